"""The criterion of `find PROPERTY`."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from more_itertools import map_reduce

from lexiscope.core.items import Item, WordUse
from lexiscope.errors import LexiscopeError
from lexiscope.queries.find.is_true import IsTrue
from lexiscope.queries.find.judgement import PROPERTY_COLUMNS, Judgement
from lexiscope.queries.find.property_guesses import PropertyGuesser
from lexiscope.queries.find.property_names import PropertiesByDataset, matching_properties, unknown_property
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import WordList
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.human_norms import HumanNorms, datasets_in_phrases
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run
from lexiscope.queries.verification.verifier import Verifier
from lexiscope.queries.verification.verify import faults_of_wordings
from lexiscope.tasks.norms.data import property_text

LEAST_SHARE = 0.15  # of the score of the word's likeliest property
LEAST_TRUTH = 0.5  # of a guess about a thing


def property_criterion(run: Run, choice: ModelChoice, wanted: str, *, predicted: bool) -> "HasProperty | IsTrue":
    """Make the criterion for a property: by the norms that have it, or else by the run's model of truth."""
    text = property_text(wanted)
    language = run.language
    norms_choice = choice.for_task(run, "norms")
    verifier = Verifier.of(run, predicted=predicted) if Verifier.is_in(run) else None
    if verifier is None:
        run.require_task("norms")
    datasets = norms_choice.datasets(run, "norms")
    if verifier and " " in text and not norms_choice.dataset:
        # Norms of single words have "fish" for a lake too, so they cannot say what "is a fish".
        datasets = datasets_in_phrases(run)
    all_properties = {dataset: HumanNorms.of(run, dataset).properties.tolist() for dataset in datasets}
    key_of = (lambda wording: verifier.parse(wording).key) if verifier else None
    if properties := matching_properties(text, all_properties, language, key_of):
        return HasProperty(run, norms_choice, text, properties, None if predicted else verifier, predicted=predicted)
    if verifier is None or norms_choice.dataset or faults_of_wordings(verifier, [text]):
        raise unknown_property(text, all_properties, language)
    predicate = verifier.parse(text)
    # A lone word may be a slip for a known one, and does not say how it applies.
    if " " not in text and (predicate.is_negated or not verifier.is_judged(text)):
        raise LexiscopeError(
            f"{unknown_property(text, all_properties, language)} For a new property, give a phrase with a verb, "
            "such as 'is a toy' or 'has a lid'."
        )
    reading = f"{'not: ' if predicate.is_negated else ''}{predicate.phrase}"
    print(f"No norms have the property {text!r}, so things are judged on {reading!r}.", file=sys.stderr)
    return IsTrue(run, verifier, text, predicted=predicted)


class HasProperty:
    """Words for which people listed a property, or among whose likely properties it is, scored by its probability.

    Args:
        run: The run.
        choice: The model of norms.
        text: The property in the user's words.
        properties: Those that it means, by data set. Only these data sets will answer.
        verifier: Checks the guesses about things.
        predicted: Whether to go by the model of norms alone.
    """

    def __init__(
        self,
        run: Run,
        choice: ModelChoice,
        text: str,
        properties: PropertiesByDataset,
        verifier: Verifier | None,
        *,
        predicted: bool,
    ) -> None:
        self.text = text
        self._run = run
        self._verifier = verifier
        self._predicted = predicted
        self._properties = properties
        self._norms = {dataset: HumanNorms.of(run, dataset) for dataset in properties}
        self._predictors = Predictors(run, choice, list(properties), predicted=predicted)
        self._dataset_listing = cache(self._find_dataset_listing)

    def listed_concepts(self) -> dict[Item, float]:
        """Give the concepts for which people listed the property, each with how many did in the first such data set."""
        frequencies: dict[Item, float] = {}
        for dataset, names in self._properties.items():
            norms = self._norms[dataset]
            if norms.is_from_people and not self._predicted:
                for concept, frequency in norms.holders_of(names).items():
                    frequencies.setdefault(norms.item_of(concept), frequency)
        return frequencies

    def was_listed(self, item: Item) -> bool:
        """Say whether the item is found by people's word, rather than by the model's."""
        return self._dataset_listing(item) is not None

    def _find_dataset_listing(self, item: Item) -> str | None:
        """Name the first data set in which people listed the property for an item."""
        if self._predicted:
            return None
        for dataset, names in self._properties.items():
            listing = self._norms[dataset].listing(item)
            if listing and not listing.frequencies.keys().isdisjoint(names):
                return dataset
        return None

    def judge(self, words: Sequence[SearchedWord], word_list: WordList) -> Iterator[Judgement]:
        """Judge each word by a data set in which people listed the property for it, or else by the best for it."""
        uses_by_dataset = map_reduce(words, lambda word: self._dataset_listing(word.item), lambda word: word.use)
        predictions: dict[WordUse, Prediction] = {}
        for dataset, uses in uses_by_dataset.items():
            predictors = self._predictors.only(dataset) if dataset else self._predictors
            predictions |= zip(uses, predictors.predict(uses), strict=True)
        judgements = [self._judgement(predictions[word.use]) for word in words]
        return iter(self._verified(words, judgements) if self._verifier else judgements)

    def _verified(self, words: Sequence[SearchedWord], judgements: list[Judgement]) -> list[Judgement]:
        """Fail the guesses about things that are probably false."""
        verifier = self._verifier
        assert verifier
        guesses = {
            position: (word.item, property_text(str(judgement.columns["property"])))
            for position, (word, judgement) in enumerate(zip(words, judgements, strict=True))
            if judgement.passes and not judgement.human_factor and verifier.speaks_for(word.item)
        }
        for position, verdict in zip(guesses, verifier.verdicts(list(guesses.values())), strict=True):
            # The model is unsure of most properties that nobody judged, so there it takes a no.
            is_doubtful = verifier.is_judged(verdict.predicate.phrase) and verdict.probability < LEAST_TRUTH
            if verdict.answer == "no" or (is_doubtful and verdict.answer != "yes"):
                judgements[position] = replace(judgements[position], passes=False, note="Probably false of it.")
        return judgements

    def _judgement(self, prediction: Prediction) -> Judgement:
        if prediction.status != "ok" or prediction.testimony is None:
            return Judgement(passes=False, status=prediction.status, note=prediction.note)
        name = max(self._properties[prediction.dataset], key=lambda name: self._support(prediction, name))
        frequency, probability = self._support(prediction, name)
        values = (
            name,
            prediction.score_of(name),
            prediction.human_frequency(name),
            "human" if frequency else "predicted",
            prediction.dataset,
        )
        columns: Record = dict(zip(PROPERTY_COLUMNS, values, strict=True))
        is_likely = prediction.scores is not None and probability >= LEAST_SHARE * prediction.scores.max()
        if not (frequency or is_likely):
            return Judgement(passes=False, columns=columns, note="Unlikely to be given the property.")
        if prediction.testimony.is_opposite(name):
            return Judgement(passes=False, columns=columns, note="The opposite of the property.")
        if not (frequency or self._predicted) and prediction.testimony.rules_out(name):
            return Judgement(passes=False, columns=columns | {"source": "human"}, note="People denied the property.")
        return Judgement(passes=True, columns=columns, score_factor=probability, human_factor=frequency)

    def _support(self, prediction: Prediction, name: str) -> tuple[float, float]:
        """Give how many people listed a property for a word, if they count, and then the model's score."""
        frequency = None if self._predicted else prediction.human_frequency(name)
        return frequency or 0.0, prediction.score_of(name) or 0.0

    def quick_guesses(self, vectors: np.ndarray) -> np.ndarray:
        """Guess which words have the property, from their `joint_vectors`, far more cheaply than `judge`."""
        guesses = []
        for dataset, names in self._properties.items():
            norms = self._norms[dataset]
            guesser = PropertyGuesser.of(self._run, self._predictors.of(dataset).final.model.concepts)
            guesses.append(guesser.guess(vectors, names[0], holders=list(norms.holders_of(names))))
        return np.sum(guesses, axis=0)
