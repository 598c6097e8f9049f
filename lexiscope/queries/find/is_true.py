"""The criterion of `find PROPERTY`, for a property that no norms have: the model of truth judges each word."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from lexiscope.core.items import Item
from lexiscope.queries.find.judgement import PROPERTY_COLUMNS, Judgement
from lexiscope.queries.find.property_guesses import PropertyGuesser
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import WordList
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run
from lexiscope.queries.verification.verifier import Verdict, Verifier
from lexiscope.tasks.verification.data import LEAST_TRUTH_OF_TRUE

LEAST_PROBABILITY = 0.5


class IsTrue:
    """Things of which people judged a property true, or probably would, scored by that probability.

    Attributes:
        text: The property in the user's words.
    """

    def __init__(self, run: Run, verifier: Verifier, text: str, *, predicted: bool) -> None:
        self.text = text
        self._run = run
        self._verifier = verifier
        self._predicted = predicted
        self._judged = verifier.final.model.judged
        (self._predicate,) = self._judged.in_judged_wording([verifier.parse(text)])
        self._is_negated = verifier.parse(text).is_negated
        # The model takes a smokescreen to have a screen. A kind is another matter: a catfish is a fish.
        is_kind = self._predicate.phrase.startswith(("is a ", "is an "))
        self._last_term = () if is_kind or self._is_negated else tuple(run.language.terms(text)[-1:])

    @cached_property
    def _judgements(self) -> np.ndarray:
        """Each judged concept's mean truth on the property's affirmative, or NaN, of shape (concepts,)."""
        truth = self._judged.truth[:, self._judged.columns_by_key.get(self._predicate.key, [])]
        counts = (~np.isnan(truth)).sum(axis=1)
        return np.nansum(truth, axis=1) / np.where(counts, counts, np.nan)

    def listed_concepts(self) -> dict[Item, float]:
        """Give the concepts of which people judged the property true, each with their judgement."""
        truth = 1 - self._judgements if self._is_negated else self._judgements
        rows = np.flatnonzero(truth >= LEAST_TRUTH_OF_TRUE).tolist()
        return {self._judged.items[row]: float(truth[row]) for row in rows if self.was_listed(self._judged.items[row])}

    def was_listed(self, item: Item) -> bool:
        """Say whether the item is found by people's judgement, rather than by the model's."""
        if self._predicted or not self._judged.rows_of_word(item):
            return False
        said = self._verifier.said(item, self.text)
        return said is not None and said.judged_sign == (-1 if self._is_negated else 1)

    def judge(self, words: Sequence[SearchedWord], word_list: WordList) -> Iterator[Judgement]:
        """Judge each word that is of a kind which people judged."""
        things = [word.item for word in words if self._verifier.speaks_for(word.item)]
        verdicts = dict(zip(things, self._verifier.verdicts([(item, self.text) for item in things]), strict=True))
        for word in words:
            if verdict := verdicts.get(word.item):
                yield self._judgement(verdict)
            else:
                note = f"The run's judgements are of other kinds of word than '{word.use.text}'."
                yield Judgement(passes=False, status="outside", note=note)

    def _judgement(self, verdict: Verdict) -> Judgement:
        is_peoples = verdict.source == "human"
        datasets = list(verdict.said.judgements) if verdict.said and is_peoples else []
        dataset = next(iter(datasets), self._verifier.final.record.dataset)
        values = (self.text, verdict.probability, verdict.human, verdict.source, dataset)
        columns: Record = dict(zip(PROPERTY_COLUMNS, values, strict=True))
        if not (verdict.answer == "yes" if is_peoples else verdict.probability >= LEAST_PROBABILITY):
            note = "People did not find it true." if is_peoples else "Unlikely to have the property."
            return Judgement(passes=False, columns=columns, note=note)
        if not is_peoples and verdict.item.lemma.endswith(self._last_term):
            return Judgement(passes=False, columns=columns, note="It only names what the property is about.")
        human_factor = (verdict.human or 0.0) if is_peoples else 0.0
        return Judgement(passes=True, columns=columns, score_factor=verdict.probability, human_factor=human_factor)

    def quick_guesses(self, vectors: np.ndarray) -> np.ndarray:
        """Guess which words have the property, from their `joint_vectors`, far more cheaply than `judge`."""
        guesser = PropertyGuesser.of(self._run, self._judged.items)
        holders = [self._judged.items[row].text for row in np.flatnonzero(self._judgements >= LEAST_TRUTH_OF_TRUE)]
        guesses = guesser.guess(vectors, self._predicate.text, holders)
        # Abstract words lack most properties too, but the model cannot speak for them.
        return guesser.typicality(vectors) + (-guesses / 4 if self._is_negated else 2 * guesses)
