"""What people listed in a run's property norms.

An *item* is a word resolved to its sense, and a *concept* is an item that a data set has norms for. A *production
frequency* is the number of people who listed a property for a concept.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress
from math import hypot
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, WordUse
from lexiscope.core.store import read_table
from lexiscope.evidence.plainness import LEAST_SENSE_PROBABILITY
from lexiscope.language.words import bare_word, normalize
from lexiscope.queries.norms.concepts import ConceptIndex, compounds_of
from lexiscope.queries.run import Run
from lexiscope.tasks.norms.data import frequency_matrix, property_text
from lexiscope.tasks.norms.measures import ConceptMeasures, human_measures, unit_frequencies
from lexiscope.tasks.norms.model import NormsModel

# A word's ordinary sense gets the benefit of the doubt up to this probability, which is not enough to quote people.
LEAST_PROBABILITY_OF_ORDINARY_SENSE = 0.88


class Listing(NamedTuple):
    """The properties that people listed for a word in its sense, in one data set."""

    concept: str  # the word, as the data set spells it
    frequencies: Mapping[str, float]  # by the name of each property, the commonest first
    # Whether people were asked about this very sense. If they were given the bare word, only what fits it is kept.
    is_complete: bool = True

    def overlap(self, other: "Listing") -> float:
        """Give the cosine of two listings' frequencies."""
        product = sum(frequency * other.frequencies.get(name, 0) for name, frequency in self.frequencies.items())
        return min(product / hypot(*self.frequencies.values()) / hypot(*other.frequencies.values()), 1.0)


class HumanNorms:
    """One data set's production frequencies.

    Attributes:
        dataset: Its name.
        is_from_people: Whether people gave the properties. They did not in model-labelled data.
        concepts: The concepts, as it spells them, in alphabetical order.
        properties: The properties likewise, of shape (n_properties,).
    """

    def __init__(self, run: Run, dataset: str) -> None:
        self._run = run
        self._language = run.language
        self.is_from_people = not run.manifest.dataset("norms", dataset).model_labelled
        self.dataset = dataset
        concepts, self.properties, self._frequencies = frequency_matrix(read_table(run.folder.table("norms", dataset)))
        self.concepts: list[str] = concepts.tolist()
        self._row_of = {concept: row for row, concept in enumerate(self.concepts)}

    @classmethod
    def of(cls, run: Run, dataset: str) -> "HumanNorms":
        """Open one of a run's data sets, or give the one that an earlier query opened."""
        return run.opened_once((cls, dataset), lambda: cls(run, dataset))

    def listing(self, item: Item) -> Listing | None:
        """Give what people listed for the item in its sense. Model-labelled data has nothing to give."""
        alike = {name for word in (item.word, item.lemma) for name in self._concepts_by_stem.get(_stem(word), ())}
        if not alike or not self.is_from_people:
            return None
        index = self._cued_index or ConceptIndex([self._language.item(name) for name in sorted(alike)], self._language)
        if concept := index.meant_by(item) or index.of_related_sense(item):
            return self.listing_of_concept(concept.text)
        if concept := index.of_all_senses(item):
            return self._part_that_fits(self.listing_of_concept(concept.text), item)
        return None

    def model_labels(self, item: Item) -> Mapping[str, float]:
        """Give the frequencies of an item's properties if a language model wrote them, and otherwise none."""
        concept = None if self.is_from_people else self._concepts_by_name.get(item.key)
        return self.listing_of_concept(concept).frequencies if concept else {}

    @cached_property
    def _concepts_by_name(self) -> dict[str, str]:
        return {normalize(concept): concept for concept in self.concepts}

    def item_of(self, concept: str) -> Item:
        """Resolve one of the `concepts` to the sense that it has in this data set."""
        item = self._cued_index.spelt_as(WordUse(concept)) if self._cued_index else None
        return item or self._language.item(concept)

    @cached_property
    def _concepts_by_stem(self) -> dict[str, list[str]]:
        by_stem = defaultdict(list)
        for concept in self.concepts:
            for word in (bare_word(concept), *compounds_of(concept)):
                by_stem[_stem(self._language.spelling(word))].append(concept)
        return by_stem

    @cached_property
    def _cued_index(self) -> ConceptIndex | None:
        """The concepts in the senses that the model read them in, unless no concept says which sense it has."""
        if all(bare_word(concept) == normalize(concept) for concept in self.concepts):
            return None
        modelled = self._run.final_model("norms", NormsModel, self.dataset).model.concepts
        without_vector = sorted(self._row_of.keys() - {concept.text for concept in modelled})
        return ConceptIndex([*modelled, *map(self._language.item, without_vector)], self._language)

    def listing_of_concept(self, concept: str) -> Listing:
        """Give all that was listed for one of the `concepts`."""
        row = self._row_of[concept]
        start, end = self._frequencies.indptr[row : row + 2]
        names = self.properties[self._frequencies.indices[start:end]].tolist()
        listed = zip(names, self._frequencies.data[start:end].tolist(), strict=True)
        return Listing(concept, dict(sorted(listed, key=lambda pair: -pair[1])))

    def _part_that_fits(self, listing: Listing, item: Item) -> Listing | None:
        """Keep those of a homonym's properties that are likely to have been said of the item's sense."""
        texts = [property_text(name) for name in listing.frequencies]
        least_probability = LEAST_PROBABILITY_OF_ORDINARY_SENSE if item.is_ordinary else LEAST_SENSE_PROBABILITY
        fits = self._language.fact_probabilities(item, texts) >= least_probability
        frequencies = dict(compress(listing.frequencies.items(), fits))
        return Listing(listing.concept, frequencies, is_complete=False) if frequencies else None

    def columns_of(self, properties: Sequence[str] | np.ndarray) -> np.ndarray:
        """Find the positions of some of the `properties`."""
        return np.searchsorted(self.properties, properties)

    def holders_of(self, properties: Sequence[str]) -> dict[str, float]:
        """Give the concepts that have any of some properties, each with its highest frequency for one."""
        frequencies = self._frequencies[:, self.columns_of(properties)].toarray().max(axis=1)
        return {self.concepts[row]: float(frequencies[row]) for row in np.flatnonzero(frequencies)}

    @cached_property
    def holder_rows(self) -> dict[str, list[int]]:
        """By the name of each property, the positions among `concepts` of those that have it."""
        by_property = self._frequencies.tocsc()
        rows = np.split(by_property.indices, by_property.indptr[1:-1])
        return {name: its_rows.tolist() for name, its_rows in zip(self.properties.tolist(), rows, strict=True)}

    @cached_property
    def is_in_phrases(self) -> bool:
        """Whether most properties are phrases, such as "has wings", and not single words."""
        return 2 * sum(map(str.isalpha, self.properties.tolist())) < len(self.properties)

    def measures(self, concept: str) -> ConceptMeasures:
        """Give a concept's number of properties, and their mean distinctiveness."""
        return ConceptMeasures(*self._measures[self._row_of[concept]].tolist())

    @cached_property
    def _measures(self) -> np.ndarray:
        return human_measures(self._frequencies)

    def cosines(self, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Give each concept's cosine with a vector that has values at some columns, in the shape (n_concepts,)."""
        vector = np.zeros(len(self.properties))
        vector[columns] = values
        return self._unit_frequencies @ vector / np.linalg.norm(vector)

    @cached_property
    def _unit_frequencies(self) -> csr_array:
        return unit_frequencies(self._frequencies)


def datasets_in_phrases(run: Run) -> list[str]:
    """List those of a run's norms whose properties are phrases."""
    return [dataset for dataset in run.dataset_names("norms") if HumanNorms.of(run, dataset).is_in_phrases]


def _stem(word: str) -> str:
    """Cut off what a regular plural adds or changes, so that berry and berries come out alike."""
    return word.rstrip("seiy")
