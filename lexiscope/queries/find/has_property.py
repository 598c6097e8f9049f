"""The criterion of `find PROPERTY`."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from more_itertools import map_reduce

from lexiscope.core.items import Item, WordUse
from lexiscope.queries.find.judgement import Judgement
from lexiscope.queries.find.property_guesses import PropertyGuesser
from lexiscope.queries.find.property_names import matching_properties
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import WordList
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.human_norms import HumanNorms
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run
from lexiscope.tasks.norms.data import property_text

PROPERTY_COLUMNS = ("property", "probability", "human", "source", "dataset")
LEAST_SHARE = 0.15  # of the score of the word's likeliest property


class HasProperty:
    """Words for which people listed a property, or among whose likely properties it is, scored by its probability.

    Attributes:
        text: The property in the user's words.
    """

    def __init__(self, run: Run, choice: ModelChoice, wanted: str, *, predicted: bool) -> None:
        """Find the wanted property in the norms. Only the data sets that have it will answer."""
        choice = choice.for_task(run, "norms")
        run.require_task("norms")
        self.text = property_text(wanted)
        self._run = run
        self._predicted = predicted
        self._norms = {dataset: HumanNorms.of(run, dataset) for dataset in choice.datasets(run, "norms")}
        all_properties = {dataset: norms.properties.tolist() for dataset, norms in self._norms.items()}
        self._properties = matching_properties(self.text, all_properties, run.language)
        self._predictors = Predictors(run, choice, list(self._properties), predicted=predicted)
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
        return (self._judgement(predictions[word.use]) for word in words)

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
            guesser = PropertyGuesser.of(norms, self._predictors.of(dataset).final.model.concepts, self._run.resources)
            guesses.append(guesser.guess(vectors, names[0], holders=list(norms.holders_of(names))))
        return np.sum(guesses, axis=0)
