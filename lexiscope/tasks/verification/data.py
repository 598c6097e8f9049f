"""People's judgements of whether properties are true of concepts, and their splits into training and test pairs.

An item is a word resolved to its sense, and a concept is an item that people judged. A word's family is all its senses,
forms and spellings. A predicate is a property as parsed from its wording.

All of a run's data sets are held together, since they share concepts and properties, which must be held out of all at
once. Each data set keeps its own wording of a property.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np
import pyarrow as pa

from lexiscope.core.holdout import in_listed_families
from lexiscope.core.items import Item, take
from lexiscope.core.metrics import Split
from lexiscope.core.protocols import Language
from lexiscope.core.store import numpy_array
from lexiscope.language.words import lookup_terms
from lexiscope.tasks.verification.predicates import Predicate, parse_predicate
from lexiscope.vectors.embedders import texts_to_encode

# Between these, people were divided or unsure, and the pair is not scored.
MOST_TRUTH_OF_FALSE = 0.25
LEAST_TRUTH_OF_TRUE = 0.75

FOLDS = 5
NEW_CONCEPTS = "concepts"
NEW_PROPERTIES = "properties"
BOTH_NEW = "both"
TEST_CONCEPTS = "test"  # those that a data set's authors or the config's `test` hold out


@dataclass(frozen=True)
class VerificationOptions:
    """What the config says about testing.

    Attributes:
        test: Words whose families are the concepts of the split `test`, in place of the data sets' own.
    """

    test: list[str] | None = None


@dataclass(frozen=True)
class JudgedProperty:
    """A property that one data set asked about."""

    dataset: str
    wording: str  # as the data set has it
    predicate: Predicate
    topic: str  # its rarest word, which it shares with its paraphrases


@dataclass(frozen=True)
class Judgements:
    """Judged pairs of a concept and a property. A row is a pair.

    Attributes:
        items: The concepts.
        families: The word family of each concept.
        properties: The properties.
        concept_of_pair: Each pair's position in `items`, shape (pairs,).
        property_of_pair: Its position in `properties`, shape (pairs,).
        truth: People's judgement of the property as it is worded, from 0 for false to 1 for true, shape (pairs,).
        is_test: A mask of the pairs of the split `test`, shape (pairs,).
        has_chosen_test: Whether the config chose those, rather than the data sets' authors.
    """

    items: list[Item]
    families: list[str]
    properties: list[JudgedProperty]
    concept_of_pair: np.ndarray
    property_of_pair: np.ndarray
    truth: np.ndarray
    is_test: np.ndarray
    has_chosen_test: bool = False

    def subset(self, rows: np.ndarray) -> "Judgements":
        """Keep some pairs, with no trace of the concepts and properties that only the others have."""
        concepts, concept_of_pair = renumbered(self.concept_of_pair[rows])
        properties, property_of_pair = renumbered(self.property_of_pair[rows])
        return Judgements(
            items=take(self.items, concepts),
            families=take(self.families, concepts),
            properties=take(self.properties, properties),
            concept_of_pair=concept_of_pair,
            property_of_pair=property_of_pair,
            truth=self.truth[rows],
            is_test=self.is_test[rows],
        )

    @property
    def predicates(self) -> list[Predicate]:
        """The predicate of each property."""
        return [judged.predicate for judged in self.properties]

    def grid(self) -> np.ndarray:
        """Give the truth of each property's affirmative, in (concepts, properties), with NaN where nobody judged."""
        is_negated = np.array([predicate.is_negated for predicate in self.predicates])[self.property_of_pair]
        grid = np.full((len(self.items), len(self.properties)), np.nan, np.float32)
        grid[self.concept_of_pair, self.property_of_pair] = np.where(is_negated, 1 - self.truth, self.truth)
        return grid

    def claims(self) -> Iterator[tuple[Item, str]]:
        """Yield each concept with each property that all its raters affirmed."""
        texts = [predicate.text for predicate in self.predicates]
        rows, columns = np.nonzero(self.grid() == 1)
        return zip(take(self.items, rows.tolist()), take(texts, columns.tolist()), strict=True)

    def texts(self, language: Language) -> set[str]:
        """Gather all that the models will ask an encoder for, about the concepts and about the properties."""
        for_facts = {text for item in self.items for text in language.texts_to_weigh_facts_of(item)}
        return texts_to_encode(self.items, language) | for_facts | {predicate.text for predicate in self.predicates}

    def folds(self, count: int) -> list[Split]:
        """Make the first `count` of five splits, each of which holds out a fifth of the families and of the topics.

        Its test pairs are those with a new concept, a new property, or both. A family's or a topic's fold depends on
        its name alone, so adding a data set changes nothing for the others.
        """
        concept_folds = _folds_of(self.families)[self.concept_of_pair]
        property_folds = _folds_of([judged.topic for judged in self.properties])[self.property_of_pair]
        masks = [(concept_folds == fold) | (property_folds == fold) for fold in range(count)]
        return [Split(str(fold), np.flatnonzero(~mask), np.flatnonzero(mask)) for fold, mask in enumerate(masks)]

    def test_split(self) -> Split:
        """Make the split `test`, whose concepts are held out of every data set. It may have no test pairs."""
        test_families = take(self.families, np.unique(self.concept_of_pair[self.is_test]))
        is_held_out = np.isin(self.families, test_families)[self.concept_of_pair]
        return Split(TEST_CONCEPTS, np.flatnonzero(~is_held_out), np.flatnonzero(self.is_test))

    def novelty(self, split: Split) -> dict[str, np.ndarray]:
        """Divide a split's test pairs by what is new in them, as masks of shape (test pairs,)."""
        if split.name == TEST_CONCEPTS:
            return {TEST_CONCEPTS: np.ones(len(split.test), bool)}
        fold = int(split.name)
        is_new_concept = (_folds_of(self.families) == fold)[self.concept_of_pair[split.test]]
        topics = [judged.topic for judged in self.properties]
        is_new_property = (_folds_of(topics) == fold)[self.property_of_pair[split.test]]
        return {
            NEW_CONCEPTS: is_new_concept & ~is_new_property,
            NEW_PROPERTIES: is_new_property & ~is_new_concept,
            BOTH_NEW: is_new_concept & is_new_property,
        }


def is_clear(truth: np.ndarray) -> np.ndarray:
    """Mark the judgements that count as true or as false."""
    return (truth <= MOST_TRUTH_OF_FALSE) | (truth >= LEAST_TRUTH_OF_TRUE)


def renumbered(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the distinct numbers and each one's position among them, as `np.unique` would, but without sorting."""
    is_used = np.bincount(numbers) > 0
    return np.flatnonzero(is_used), (np.cumsum(is_used, dtype=np.int32) - 1)[numbers]


def _folds_of(names: Sequence[str]) -> np.ndarray:
    return np.array([crc32(name.encode()) % FOLDS for name in names], int)


def load_judgements(table: pa.Table, options: VerificationOptions, language: Language) -> Judgements:
    """Make judgements of a pooled table, which has the column `dataset` beside those of a reader's table."""
    datasets, dataset_of_pair = _coded(table["dataset"])
    names, name_of_pair = _coded(table["concept"])
    wordings, wording_of_pair = _coded(table["property"])

    concepts: dict[tuple[str, str | None], int] = {}  # by lemma and sense
    items: list[Item] = []
    concept_of_pair = np.empty(len(table), np.int32)
    for dataset in range(len(datasets)):
        rows = np.flatnonzero(dataset_of_pair == dataset)
        its_names, position_of_row = renumbered(name_of_pair[rows])
        positions = []
        for item in _concepts_named(take(names, its_names), language):
            positions.append(concepts.setdefault((item.lemma, item.sense_name or item.cue), len(items)))
            if len(concepts) > len(items):
                items.append(item)
        concept_of_pair[rows] = np.array(positions)[position_of_row]

    codes, property_of_pair = renumbered(dataset_of_pair * len(wordings) + wording_of_pair)
    properties = [
        _judged_property(datasets[code // len(wordings)], wordings[code % len(wordings)], language) for code in codes
    ]
    families = [language.family_key(item.text) for item in items]
    truth = numpy_array(table["truth"])
    is_test = numpy_array(table["is_test"])
    if options.test is not None:
        is_test = in_listed_families(families, options.test, language)[concept_of_pair]
    return _with_repeats_averaged(
        Judgements(
            items, families, properties, concept_of_pair, property_of_pair, truth, is_test, options.test is not None
        )
    )


def _coded(column: pa.ChunkedArray) -> tuple[list[str], np.ndarray]:
    """Give a column's distinct texts, and each row's position among them."""
    encoded = column.combine_chunks().dictionary_encode()
    return encoded.dictionary.to_pylist(), numpy_array(encoded.indices)


def _concepts_named(names: Sequence[str], language: Language) -> list[Item]:
    """Give each word the sense that raters would think of. Among things, that is a noun's: a fly is an insect."""
    concepts = []
    for name, in_list in zip(names, language.items(names), strict=True):
        alone = language.item(name)
        is_noun = alone.sense is not None and alone.sense.pos == "n"
        concept = alone if is_noun else in_list
        concepts.append(language.as_word(concept) if concept.is_synset else concept)
    return concepts


def _judged_property(dataset: str, wording: str, language: Language) -> JudgedProperty:
    predicate = parse_predicate(wording, language)
    terms = lookup_terms(predicate.key, language)
    rarest = min(terms, key=lambda term: (term.isdigit(), language.stored_zipf(term), term))
    return JudgedProperty(dataset, wording, predicate, topic=language.family_key(rarest))


def _with_repeats_averaged(data: Judgements) -> Judgements:
    """Join the pairs whose concepts turned out to be one, as those of tooth and teeth do."""
    cells = data.concept_of_pair.astype(np.int64) * len(data.properties) + data.property_of_pair
    distinct_cells, cell_of_pair = renumbered(cells)
    concept_of_pair, property_of_pair = np.divmod(distinct_cells, len(data.properties))
    return replace(
        data,
        concept_of_pair=concept_of_pair.astype(np.int32),
        property_of_pair=property_of_pair.astype(np.int32),
        truth=(np.bincount(cell_of_pair, data.truth) / np.bincount(cell_of_pair)).astype(np.float32),
        is_test=np.bincount(cell_of_pair, data.is_test) > 0,
    )
