"""One model's predicted property norms for a query's words.

A *use* is a word as the user gave it, and an *item* is that word resolved to its sense. A *concept* is an item
that a data set has norms for.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, WordUse
from lexiscope.queries.final_model import FinalModel, ResolvedUse
from lexiscope.queries.norms.concepts import ConceptIndex, in_its_sense
from lexiscope.queries.norms.human_norms import Listing
from lexiscope.queries.norms.testimony import Testimony
from lexiscope.queries.rows import Source, Status
from lexiscope.tasks.norms.domain import DomainCheck, DomainZone
from lexiscope.tasks.norms.measures import ConceptMeasures, MeasureCalibration
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.models.fused import FusedNorms, FusedPrediction


@dataclass(frozen=True)
class Prediction:
    """What one model of norms makes of a word.

    Attributes:
        use: The word as the user gave it.
        final: The model that was asked.
        note: Why there is no prediction, or a caution about it.
        meant: The word in the sense that the user means. None for an unknown word.
        item: What the model was asked about, which may be one of its training concepts. None if it has no vector.
        scores: A score for each of the model's properties. None for a word that is unknown or not covered.
        details: What the fused model gives beside the scores. None for any other model.
        in_training: Whether the model was fitted on the item.
        domain: How well the data set covers the word, and its nearest concept there.
        measures: The predicted number of properties, and their distinctiveness.
        human_measures: The same, from people's norms.
        testimony: What people said of the word in all the run's norms, once it has been looked up.
        source: Whether the answer should go by what people listed in this data set, or by the model alone.
    """

    use: WordUse
    final: FinalModel[NormsModel]
    note: str | None = None
    meant: Item | None = None
    item: Item | None = None
    scores: np.ndarray | None = None
    details: FusedPrediction | None = None
    in_training: bool | None = None
    domain: DomainCheck = field(default_factory=lambda: DomainCheck(DomainZone.OUTSIDE))
    measures: ConceptMeasures = field(default_factory=ConceptMeasures)
    human_measures: ConceptMeasures = field(default_factory=ConceptMeasures)
    testimony: Testimony | None = None
    source: Source = "predicted"

    @property
    def dataset(self) -> str:
        return self.final.record.dataset

    @property
    def listing(self) -> Listing | None:
        """What people listed for the word in this data set."""
        return self.testimony.listings.get(self.dataset) if self.testimony else None

    @property
    def status(self) -> Status:
        if self.scores is not None or self.source == "human":
            return "ok"
        return "outside" if self.item else "unknown"

    def column_of(self, name: str) -> int | None:
        """Find a property among the model's, which lack it if only concepts without a vector have it."""
        properties = self.final.model.properties  # in alphabetical order
        column = int(np.searchsorted(properties, name))
        return column if column < len(properties) and properties[column] == name else None

    def score_of(self, name: str) -> float | None:
        """Give the model's score for a property, if it has one."""
        column = self.column_of(name)
        return None if column is None or self.scores is None else float(self.scores[column])

    def human_frequency(self, name: str) -> float | None:
        """Give how many people listed a property for the word, or None if they were not asked about this sense."""
        listing = self.listing
        if listing is None:
            return None
        return listing.frequencies.get(name, 0.0 if listing.is_complete else None)


class _ModelOutput(NamedTuple):
    scores: np.ndarray  # one for each property
    domain: DomainCheck
    details: FusedPrediction | None


def calibration_of(model: NormsModel) -> MeasureCalibration | None:
    """Give a model's calibration. Only a model that has one gives probabilities."""
    return model.calibration if isinstance(model, FusedNorms) else None


class Predictor:
    """The predictions of one data set's model."""

    def __init__(self, final: FinalModel[NormsModel], *, with_frequencies: bool = False) -> None:
        self.final = final
        self._with_frequencies = with_frequencies
        self._training_concepts = set(final.model.concepts)
        self._index = ConceptIndex(final.model.concepts, final.language)

    def predict(self, uses: Sequence[WordUse]) -> Iterator[Prediction]:
        """Yield a prediction for each use, whether or not the data set covers it."""
        return self.score(list(self.resolve(uses)))

    def resolve(self, uses: Sequence[WordUse]) -> Iterator[Prediction]:
        """Yield each use's prediction as far as it is known without asking the model, which `score` then does."""
        concepts = [self._index.spelt_as(use) for use in uses]
        others = iter(self.final.resolve([use for use, concept in zip(uses, concepts, strict=True) if not concept]))
        for use, concept in zip(uses, concepts, strict=True):
            if concept:
                yield Prediction(use, self.final, meant=concept, item=concept, in_training=True)
            else:
                yield self._unscored(use, next(others))

    def _unscored(self, use: WordUse, resolved: ResolvedUse) -> Prediction:
        if not resolved.is_answerable:
            is_known = bool(resolved.item.word) and resolved.disambiguation.is_in_sentence
            return Prediction(use, self.final, resolved.note, meant=resolved.item if is_known else None)
        # The model is asked about the training concept that the user means, or else about the word in its sense.
        item = self._index.meant_by(resolved.item) or in_its_sense(resolved.item, self.final.language)
        in_training = item in self._training_concepts
        return Prediction(use, self.final, resolved.note, meant=resolved.item, item=item, in_training=in_training)

    def take_over(self, unscored: Sequence[Prediction]) -> Iterable[Prediction]:
        """Give what `resolve` does for the words of some predictions, which may be another data set's."""
        if all(prediction.final is self.final for prediction in unscored):
            return unscored
        return self.resolve([prediction.use for prediction in unscored])

    def could_be_inside(self, unscored: Sequence[Prediction]) -> list[bool]:
        """Tell which words the data set might cover fully, which takes a small part of the time of scoring them."""
        items = _distinct_items(unscored)
        are_possible = self.final.model.could_be_inside(items, self.final.resources) if items else []
        possible_items = set(compress(items, are_possible))
        return [prediction.item in possible_items for prediction in unscored]

    def score(self, unscored: Sequence[Prediction]) -> Iterator[Prediction]:
        """Complete the predictions that `resolve` gave."""
        outputs = self._outputs(_distinct_items(unscored))
        calibration = calibration_of(self.final.model)
        for prediction in unscored:
            item = prediction.item
            if item is None:
                yield prediction
                continue
            scores, domain, details = outputs[item]
            yield replace(
                prediction,
                scores=scores,
                details=details,
                domain=domain,
                measures=calibration.measures(scores) if calibration else ConceptMeasures(),
            )

    def _outputs(self, items: Sequence[Item]) -> dict[Item, _ModelOutput]:
        if not items:
            return {}
        model = self.final.model
        resources = self.final.resources
        details: Sequence[FusedPrediction | None]
        if isinstance(model, FusedNorms):
            fused = model.predict_in_detail(items, resources, with_frequencies=self._with_frequencies)
            details = fused
            scores = np.array([detail.probabilities for detail in fused])
        else:
            details = [None] * len(items)
            scores = model.predict(items, resources)
        domain_checks = model.check_domain(items, scores, resources)
        return dict(zip(items, map(_ModelOutput, scores, domain_checks, details), strict=True))


def _distinct_items(predictions: Sequence[Prediction]) -> list[Item]:
    return list(dict.fromkeys(prediction.item for prediction in predictions if prediction.item))
