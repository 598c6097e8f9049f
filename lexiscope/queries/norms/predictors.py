"""Choose the norms that answer for each word: those in which people described it, or else those that cover it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import TypeVar

from more_itertools import flatten, split_into

from lexiscope.core.items import Item, WordUse
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.human_norms import HumanNorms
from lexiscope.queries.norms.predictions import Prediction, Predictor
from lexiscope.queries.norms.testimony import Testimony
from lexiscope.queries.rows import join_notes
from lexiscope.queries.run import Run
from lexiscope.tasks.norms.domain import DomainZone
from lexiscope.tasks.norms.measures import ConceptMeasures
from lexiscope.tasks.norms.model import NormsModel

UNKNOWN_COVERAGE = -1  # below every `DomainZone`

Word = TypeVar("Word")
Result = TypeVar("Result")
NumberedGroups = dict[int, list[Prediction]]  # by the position of each group of words among those asked about


class Predictors:
    """Several data sets of norms, which are tried in order. Each is opened when it is first needed."""

    def __init__(
        self,
        run: Run,
        choice: ModelChoice,
        datasets: Sequence[str] = (),
        *,
        predicted: bool,
        with_frequencies: bool = False,
    ) -> None:
        """Take the given data sets, or else those that the user's choice allows.

        With `predicted`, answers go by the models alone. With `with_frequencies`, the details of a prediction also say
        how often people would list each property.
        """
        run.require_task("norms")
        self._run = run
        self._choice = choice
        names = {name.lower(): name for name in run.dataset_names("norms")}
        self._datasets = [names.get(name.lower(), name) for name in datasets or choice.datasets(run, "norms")]
        self._predicted = predicted
        self._with_frequencies = with_frequencies
        self._opened: dict[str, Predictor] = {}

    def of(self, dataset: str) -> Predictor:
        """Give one data set's predictor."""
        if dataset not in self._opened:
            final = self._choice.final_model(self._run, "norms", NormsModel, dataset)
            self._opened[dataset] = Predictor(final, with_frequencies=self._with_frequencies)
        return self._opened[dataset]

    def only(self, *datasets: str) -> "Predictors":
        """Give the same predictors, but let just some data sets answer."""
        restricted = copy(self)
        restricted._datasets = list(datasets)
        return restricted

    @property
    def datasets(self) -> Sequence[str]:
        return self._datasets

    @property
    def first(self) -> Predictor:
        return self.of(self._datasets[0])

    def predict(self, uses: Sequence[WordUse]) -> list[Prediction]:
        """Predict each word from the data set that suits it best."""
        return self.complete(list(self.first.resolve(uses)))

    def complete(self, unscored: Sequence[Prediction]) -> list[Prediction]:
        """Do as `predict` does, for words that any data set's predictor has resolved."""
        return [group[0] for group in self._complete_groups({index: [word] for index, word in enumerate(unscored)})]

    def predict_groups(self, groups: Sequence[Sequence[WordUse]]) -> list[list[Prediction]]:
        """Predict all words of a group from one data set.

        That is the first in which people described them all, or else the first that has them all inside its domain,
        or else the one that covers them best.
        """
        return self._complete_groups(_for_all_words(self.first.resolve, dict(enumerate(groups))))

    def _complete_groups(self, unscored: NumberedGroups) -> list[list[Prediction]]:
        items = {prediction.meant for prediction in flatten(unscored.values())}
        testimonies = {item: Testimony.of(item, self._run) for item in items if item}
        chosen = {} if self._predicted else self._score_normed(unscored, testimonies)
        by_dataset = self._score_until_inside(
            {index: group for index, group in unscored.items() if index not in chosen}
        )
        for index in unscored.keys() - chosen.keys():
            candidates = [scored[index] for scored in by_dataset.values() if index in scored]
            chosen[index] = max(candidates, key=_worst_coverage)  # the first of equals
        return [
            [self._withheld_if_outside(self._with_testimony(prediction, testimonies)) for prediction in chosen[index]]
            for index in unscored
        ]

    def _score_normed(self, groups: NumberedGroups, testimonies: Mapping[Item, Testimony]) -> NumberedGroups:
        """Score each group whose words people described, by the first data set that has them all."""

        def is_normed(prediction: Prediction, dataset: str) -> bool:
            return prediction.meant is not None and dataset in testimonies[prediction.meant].listings

        scored: NumberedGroups = {}
        for dataset in self._datasets:
            normed = {
                index: group
                for index, group in groups.items()
                if index not in scored and all(is_normed(prediction, dataset) for prediction in group)
            }
            if normed:
                predictor = self.of(dataset)
                scored |= _for_all_words(predictor.score, _for_all_words(predictor.take_over, normed))
        return scored

    def _with_testimony(self, prediction: Prediction, testimonies: Mapping[Item, Testimony]) -> Prediction:
        """Add what people said of the word, which the model was not shown."""
        if prediction.meant is None:
            return prediction
        prediction = replace(prediction, testimony=testimonies[prediction.meant])
        listing = prediction.listing
        if listing and listing.is_complete:
            measures = HumanNorms.of(self._run, prediction.dataset).measures(listing.concept)
            prediction = replace(prediction, human_measures=measures)
        return replace(prediction, source="human") if listing and not self._predicted else prediction

    def _score_until_inside(self, groups: NumberedGroups) -> dict[str, NumberedGroups]:
        """Have each data set in turn score the groups that none before it has inside.

        Scoring is slow, so a data set postpones the groups that it cannot have inside. It scores one of those only if
        no later data set has it inside either.
        """
        scored: dict[str, NumberedGroups] = {}
        postponed: dict[str, NumberedGroups] = {}
        unsettled = groups
        for dataset in self._datasets:
            if not unsettled:
                break
            predictor = self.of(dataset)
            unscored = _for_all_words(predictor.take_over, unsettled)
            if dataset != self._datasets[-1]:
                chances = _for_all_words(predictor.could_be_inside, unscored)
                postponed[dataset] = {index: unscored.pop(index) for index in chances if not all(chances[index])}
            scored[dataset] = _for_all_words(predictor.score, unscored)
            inside = {index for index, group in scored[dataset].items() if _worst_coverage(group) == DomainZone.INSIDE}
            unsettled = {index: group for index, group in unsettled.items() if index not in inside}
        for dataset, unscored in postponed.items():
            still_needed = {index: group for index, group in unscored.items() if index in unsettled}
            scored[dataset] |= _for_all_words(self.of(dataset).score, still_needed)
        return scored

    def _withheld_if_outside(self, prediction: Prediction) -> Prediction:
        """Withhold the scores of a word that no norms cover. A data set that the user names answers, with a caution."""
        if prediction.item is None or prediction.domain.zone > DomainZone.OUTSIDE:
            return prediction
        word = prediction.use.text
        dataset = prediction.dataset
        if self._choice.dataset:
            caution = f"'{word}' is unlike the concepts of {dataset}. Do not trust its prediction."
            return replace(prediction, note=join_notes([prediction.note, caution]))
        notes = [prediction.note]
        if prediction.source != "human":
            notes += [self._outside_note(word, dataset), self._homonym_note(prediction.item)]
        return replace(prediction, note=join_notes(notes), scores=None, details=None, measures=ConceptMeasures())

    def _outside_note(self, word: str, nearest_dataset: str) -> str:
        untried = [name for name in self._run.dataset_names("norms") if name not in self._datasets]
        remedy = f"Try --dataset {untried[0]}" if untried else "Add norms that have such words"
        return (
            f"'{word}' is outside what the norms of {' and '.join(self._datasets)} cover. "
            f"{remedy}, or insist on a guess with --dataset {nearest_dataset}."
        )

    def _homonym_note(self, item: Item) -> str | None:
        if item.sense is None or len(self._run.language.senses(item.lemma)) <= 1:
            return None
        return f"It was read as {item.sense.name}: {item.sense.gloss}. A cue in brackets picks another sense."


def _for_all_words(
    work: Callable[[Sequence[Word]], Iterable[Result]], groups: Mapping[int, Sequence[Word]]
) -> dict[int, list[Result]]:
    """Work on the words of all groups in one batch, and group the results as the words were."""
    results = work(list(flatten(groups.values())))
    return dict(zip(groups, split_into(results, map(len, groups.values())), strict=True))


def _worst_coverage(group: Sequence[Prediction]) -> int:
    """Give the lowest `DomainZone` among a group's words."""
    return min(prediction.domain.zone if prediction.item else UNKNOWN_COVERAGE for prediction in group)
