"""Put into words why a property is, or is not, true of a word.

An item is a word resolved to its sense, and a concept is an item that was judged. A predicate is a property as parsed
from its wording. Every reason here is about a predicate's affirmative, and its sign is 1 for true, -1 for false and 0
for unsure.
"""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import top_k_columns
from lexiscope.modelling.resources import Resources
from lexiscope.queries.verification.facts import linked_words, stated_fact
from lexiscope.queries.verification.people import Said
from lexiscope.tasks.verification.data import LEAST_TRUTH_OF_TRUE, MOST_TRUTH_OF_FALSE
from lexiscope.tasks.verification.grid import JudgedGrid
from lexiscope.tasks.verification.predicates import Predicate

MOST_NAMED = 3
NEIGHBORS_SEARCHED = 12
OTHER_KIND_DISCOUNT = 0.1  # a hospital is near a doctor, but is not a similar thing
STRONG_LINK = 0.5  # as a share of the most evidence that any concept has
LEAST_SIMILARITY_OF_PROPERTY = 0.4
SIMILAR_PROPERTIES_SEARCHED = 3


class Likeness(NamedTuple):
    """What the model found one item and one predicate to be like."""

    concepts: np.ndarray  # each concept's weight among the item's neighbours, (concepts,)
    properties: np.ndarray  # the predicate's similarity to each judged property, (properties,)
    evidence: np.ndarray  # how strongly the sources state the predicate of each concept, (concepts,)


def peoples_reason(item: Item, predicate: Predicate, said: Said) -> list[str]:
    """Say what people said, in a sentence for each data set that they said something else in."""
    by_outcome: dict[str, list[str]] = {}
    for dataset, truth in said.judgements.items():
        by_outcome.setdefault(_outcome(truth), []).append(dataset)
    sentences = [
        f"People {outcome.format(quoted(predicate))} {item.word} ({', '.join(datasets)})."
        for outcome, datasets in by_outcome.items()
    ]
    if listed := said.affirmation or said.denial:
        sentences.append(f'People listed "{listed.text}" for {item.word} ({listed.dataset}).')
    return sentences


def _outcome(truth: float) -> str:
    if truth >= LEAST_TRUTH_OF_TRUE:
        return "judged {} true of"
    return "judged {} false of" if truth <= MOST_TRUTH_OF_FALSE else "were undecided on {} for"


def quoted(predicate: Predicate) -> str:
    return f'"{predicate.phrase}"'


class ModelReasons:
    """Finds the facts and the judgements that speak for a model's answers.

    Args:
        judged: The model's judgements.
        resources: Its knowledge sources and language.
        quotable: The data sets whose wordings of properties may be shown.
    """

    def __init__(self, judged: JudgedGrid, resources: Resources, quotable: Container[str]) -> None:
        self._judged = judged
        self._resources = resources
        self._is_quotable = np.array([each.dataset in quotable for each in judged.properties])
        self._categories = np.array([_category_of(concept) for concept in judged.items])

    def sentences(
        self, item: Item, predicate: Predicate, sign: int, likeness: Likeness | None, *, may_quote_word: bool
    ) -> list[str]:
        """Give the reasons for an answer. An unsure one gets what there is on both sides.

        Args:
            item: The word.
            predicate: The property.
            sign: The answer.
            likeness: What the two resemble, if the model can tell.
            may_quote_word: Whether the answer may rest on the item's judgements of other properties.
        """
        fact = stated_fact(item, predicate, self._resources) if sign >= 0 else None
        sentences = [fact.sentence if fact else None]
        if likeness and predicate.key in self._judged.columns_by_key:
            sentences.append(self._by_similar_words(item, predicate, sign, likeness))
        elif likeness and may_quote_word:
            sentences.append(self._by_similar_property(item, sign, likeness))
        if likeness and not any(sentences):
            sentences.append(self._by_sources(item, predicate, sign, likeness))
        return [sentence for sentence in sentences if sentence] or ["This rests on the word's vector alone."]

    def _by_similar_words(self, item: Item, predicate: Predicate, sign: int, likeness: Likeness) -> str | None:
        """Name the nearest concepts that were judged on the property, with the same outcome as the answer."""
        rows = self._neighbors(item, likeness)
        truth = self._judged.truth[rows[:, None], self._judged.columns_by_key[predicate.key]]
        counts = (~np.isnan(truth)).sum(axis=1)
        means = np.nansum(truth, axis=1) / np.where(counts, counts, np.nan)
        holders = self._names(rows[means >= LEAST_TRUTH_OF_TRUE]) if sign >= 0 else ""
        others = self._names(rows[means <= MOST_TRUTH_OF_FALSE]) if sign <= 0 else ""
        outcomes = [f"{word} of {names}" for word, names in (("true", holders), ("false", others)) if names]
        return f"Among similar things, {quoted(predicate)} was judged {', but '.join(outcomes)}." if outcomes else None

    def _by_similar_property(self, item: Item, sign: int, likeness: Likeness) -> str | None:
        """Quote the nearest property that the item itself was judged on, with the same outcome as the answer."""
        columns = np.flatnonzero(self._is_quotable & (likeness.properties >= LEAST_SIMILARITY_OF_PROPERTY))
        for column in columns[np.argsort(-likeness.properties[columns])][:SIMILAR_PROPERTIES_SEARCHED].tolist():
            for row in self._judged.rows_meant_by(item, self._resources.language):
                truth = self._judged.truth[row, column]
                if (sign > 0 and truth >= LEAST_TRUTH_OF_TRUE) or (sign < 0 and truth <= MOST_TRUTH_OF_FALSE):
                    similar = self._judged.properties[column]
                    outcome = "true" if sign > 0 else "false"
                    judgement = f"was judged {outcome} of {item.word} ({similar.dataset})"
                    return f"A related property, {quoted(similar.predicate)}, {judgement}."
        return None

    def _by_sources(self, item: Item, predicate: Predicate, sign: int, likeness: Likeness) -> str:
        """Say which things the knowledge sources link with the property's words."""
        words = linked_words(item, predicate, self._resources)
        if sign >= 0 and words:
            linked = " and ".join(f'"{word}"' for word in words)
            return f"The sources link {item.word} with {linked}, though none states the property."
        is_linked = likeness.evidence > STRONG_LINK * likeness.evidence.max()
        is_linked[self._judged.rows_of_word(item)] = False
        neighbors = self._neighbors(item, likeness)
        if sign >= 0 and (names := self._names(neighbors[is_linked[neighbors]])):
            return f"The sources do not state it, but link {quoted(predicate)} with similar things, such as {names}."
        if sign < 0 and not words and is_linked.any() and not is_linked[neighbors].any():
            linked_rows = np.flatnonzero(is_linked)
            names = self._names(linked_rows[np.argsort(-likeness.evidence[linked_rows])])
            return f"The sources link {quoted(predicate)} with other things, such as {names}, and not with {item.word}."
        if sign == 0:
            return f"No source states it of {item.word}, and too little is known of things like it."
        fit = "suits" if sign > 0 else "does not suit"
        return f"No source states it. To go by its wording, it {fit} things such as {self._names(neighbors)}."

    def _neighbors(self, item: Item, likeness: Likeness) -> np.ndarray:
        """Find the concepts that a reader would find most like the item. Those of its WordNet category go first."""
        is_same_kind = (self._categories == _category_of(item)) | (item.sense is None)
        weights = np.where(is_same_kind, likeness.concepts, OTHER_KIND_DISCOUNT * likeness.concepts)
        nearest = top_k_columns(weights[None], NEIGHBORS_SEARCHED)[0]
        return nearest[weights[nearest] > 0]

    def _names(self, rows: Sequence[int] | np.ndarray) -> str:
        """List the first few of some concepts, as in "cat, dog and fox"."""
        *others, last = list(dict.fromkeys(self._judged.items[row].word for row in rows))[:MOST_NAMED] or [""]
        return f"{', '.join(others)} and {last}" if others else last


def _category_of(item: Item) -> str:
    return item.sense.category if item.sense else ""
