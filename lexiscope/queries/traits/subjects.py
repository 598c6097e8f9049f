"""Gather what a run's norms say of words, for a query that is not itself about one data set of norms."""

from collections.abc import Sequence

from lexiscope.core.items import Item, WordUse
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.human_norms import HumanNorms, datasets_in_phrases
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.norms.testimony import Testimony
from lexiscope.queries.run import Run
from lexiscope.queries.traits.describer import Subject
from lexiscope.queries.traits.proposals import NormsProposer


class SubjectMaker:
    """Prepares words to be described. With `predicted`, what people listed for them is left out."""

    def __init__(self, run: Run, proposer: NormsProposer, *, predicted: bool) -> None:
        self._run = run
        self._proposer = proposer
        self._predicted = predicted
        in_phrases = datasets_in_phrases(run)
        self._norms = [HumanNorms.of(run, dataset) for dataset in in_phrases]
        self._predictors = Predictors(run, ModelChoice(), in_phrases, predicted=predicted) if in_phrases else None

    def of(self, uses: Sequence[WordUse], items: Sequence[Item]) -> list[Subject]:
        """Make a subject of each word, which is given as the user gave it and as the query resolved it."""
        predictions = self._predictors.predict(uses) if self._predictors else [None] * len(uses)
        return list(map(self._subject, items, predictions))

    def _subject(self, item: Item, prediction: Prediction | None) -> Subject:
        if self._predicted:
            return Subject(item, Testimony(item, {}, self._run.language), prediction)
        model_labelled = [trait for norms in self._norms for trait in self._proposer.model_labelled(item, norms)]
        return Subject(item, Testimony.of(item, self._run), prediction, further=model_labelled)
