"""A signal from the models of ratings, for an attribute that is a matter of degree, such as big.

A signal is one named input of the model that decides whether an attribute tells two words apart.

There is a model of ratings for each data set, named like ratings.binder, with a column for each of its scales. A
`MeasuringScale` is a column of one such model that measures an attribute, as size does big. Its `weight` is negative
where the attribute is the scale's low end, and the sizes of an attribute's weights add up to 1.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.evidence.citations import Evidence
from lexiscope.modelling.resources import Fitted, dataset_of
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.degrees import MeasuringScale, scales_measuring
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, SignalGroup, WordAndAttribute
from lexiscope.tasks.ratings.model import RatingsModel


class Degree(NamedTuple):
    """How much of an attribute a word has. All but the first field are of the scale with the most weight."""

    z_score: float  # the weighted mean over the attribute's scales, where higher is more of the attribute
    dataset: str
    scale: str
    rating: float  # in the scale's own unit
    direction: int  # 1 if a high rating is much of the attribute, and -1 if it is little
    is_exact: bool  # as for `MeasuringScale`


class PredictedDegrees(SignalGroup[tuple[Fitted[RatingsModel], ...], Degree | None]):
    """The word's predicted ratings on the scales that measure the attribute, or None if no scale does."""

    kind = "degree"
    trust = 5.0  # few triples have a scale, and it measures the very thing that they ask

    def __init__(self, rating_models: Mapping[str, Fitted[RatingsModel]], language: Language) -> None:
        """Consult all the models of ratings together."""
        super().__init__("ratings", tuple(rating_models.values()), language)
        self._rating_models = rating_models

    def measure(self, measured: MeasuredPairs) -> list[Degree | None]:
        pairs = measured.pairs
        attributes = {pair.attribute for pair in pairs}
        scales_of = {
            attribute: scales_measuring(attribute, self._rating_models, self.language) for attribute in attributes
        }
        models_measuring = {
            attribute: {scale.model_name for scale in scales} for attribute, scales in scales_of.items()
        }
        z_scores = {}
        for name in self._rating_models:
            measured_attributes = {attribute for attribute in attributes if name in models_measuring[attribute]}
            words = dict.fromkeys(word for word, attribute in pairs if attribute in measured_attributes)
            z_scores[name] = self._z_scores(name, list(words))

        degrees: list[Degree | None] = []
        for word, attribute in pairs:
            scales = scales_of[attribute]
            on_scales = [z_scores[scale.model_name][word][scale.column] for scale in scales]
            degrees.append(self._degree(scales, on_scales) if scales else None)
        return degrees

    def _z_scores(self, model_name: str, words: Sequence[Item]) -> dict[Item, np.ndarray]:
        """Predict each word's z-scores on all of one model's scales, by a fit that never saw its ratings."""
        if not words:
            return {}
        fitted = self._rating_models[model_name]
        # A word's canonical form is the one spelling for its meaning: bat, for Bats.
        rows = fitted.model.held_out_z_scores([word.canonical for word in words], fitted.resources)
        return dict(zip(words, rows, strict=True))

    def _degree(self, scales: Sequence[MeasuringScale], z_scores: Sequence[float]) -> Degree:
        """Combine a word's z-scores on the attribute's scales, of which the weightiest comes first."""
        main_scale = scales[0]
        model = self._rating_models[main_scale.model_name].model
        column = main_scale.column
        # The model keeps each scale's mean, standard deviation and range, in the unit of the human ratings.
        rating = z_scores[0] * model.scale_deviations[column] + model.scale_means[column]
        return Degree(
            z_score=float(sum(scale.weight * z_score for scale, z_score in zip(scales, z_scores, strict=True))),
            dataset=dataset_of(main_scale.model_name),
            scale=model.scales[column],
            rating=float(np.clip(rating, model.lowest[column], model.highest[column])),
            direction=int(np.sign(main_scale.weight)),
            is_exact=main_scale.is_exact,
        )

    def signals(self, measurements: Sequence[Degree | None]) -> Iterator[Signal]:
        yield Signal(
            "degree",
            np.array([degree.z_score if degree else np.nan for degree in measurements]),
            means="For an adjective of degree, the word's predicted rating on the scales that measure it.",
        )

    def evidence(self, pair: WordAndAttribute, measurement: Degree | None) -> Evidence:
        assert measurement, "A missing degree contributes nothing, so it is never cited."
        word = pair.word.text
        scale = f'"{measurement.scale}" of {measurement.dataset}'
        text = f"{word} is predicted to be rated {measurement.rating:.1f} on {scale}"
        return {"word": word, "source": self.name, "text": text}
