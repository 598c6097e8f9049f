"""The scales of a run's data sets, and the names by which a user may ask for them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.queries.human_ratings.dataset import HumanRatings, WordRatings
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.run import Run

# What the field calls each scale, beside the name that it has in the catalogue.
OTHER_NAMES = {
    "acquisition": ("aoa", "age of acquisition", "acquisition age"),
    "arousal": ("aro", "arou"),
    "concreteness": ("conc", "cnc", "concrete"),
    "dominance": ("dom",),
    "familiarity": ("fam", "familiar"),
    "gender": ("gend", "gender association"),
    "imageability": ("imag", "img", "imagery", "imagability"),
    "prevalence": ("prev", "word prevalence"),
    "size": ("semantic size",),
    "valence": ("val", "pleasantness"),
    "auditory": ("hearing",),
    "gustatory": ("gustation",),
    "interoceptive": ("interoception",),
    "olfactory": ("olfaction",),
    "foot": ("foot leg",),
    "hand": ("hand arm",),
    "mouth": ("mouth throat",),
}
USUAL_NAME = {other: usual for usual, others in OTHER_NAMES.items() for other in others}


class RatedScale(NamedTuple):
    """One data set's scale."""

    dataset: HumanRatings
    name: str

    @property
    def full_name(self) -> str:
        """The name that tells it from other data sets' scales, such as `glasgow.valence`."""
        return f"{self.dataset.name}.{self.name}".lower()

    @property
    def rating_count(self) -> int:
        return self.dataset.rating_counts[self.name]

    @property
    def is_modelled(self) -> bool:
        return not self.dataset.record.is_looked_up

    @property
    def is_human(self) -> bool:
        return not self.dataset.record.model_labelled

    def word_ratings(self) -> WordRatings:
        """Give the ratings of the stimuli that have no sentence."""
        return self.dataset.word_ratings(self.name)

    def without_model_error(self) -> LexiscopeError:
        """Make the error for a user who wants predictions of a scale that is only looked up."""
        return LexiscopeError(
            f"{self.full_name} is only looked up, so no model predicts it. Leave out --predicted, or remove `lookup` "
            "from its entry in the config and run again."
        )

    def is_called(self, name: str) -> bool:
        """Say whether a user's name means this scale: `aoa` is that of any data set, and `glasgow.aoa` that of one."""
        scale = name.lower().removeprefix(f"{self.dataset.name.lower()}.")
        return usual_name(self.name) in (usual_name(scale), usual_name(name))


def chosen_scales(run: Run, choice: ModelChoice) -> list[RatedScale]:
    """List the scales of the chosen data set, or else of all, in the config's order."""
    if not run.ratings:
        run.require_task("ratings")
    datasets = list(run.ratings.values())
    if choice.dataset:
        datasets = [dataset for dataset in datasets if dataset.name.lower() == choice.dataset.lower()]
        if not datasets:
            raise LexiscopeError(f"The run {run.name}: {unknown_name('dataset', choice.dataset, run.ratings)}")
    return [RatedScale(dataset, name) for dataset in datasets for name in dataset.rating_counts]


def scales_called(name: str, scales: Sequence[RatedScale], other_measures: Iterable[str] = ()) -> list[RatedScale]:
    """Keep the scales that a user's name means. If there are none, the error suggests `other_measures` too."""
    called = [scale for scale in scales if scale.is_called(name)]
    if not called:
        valid = [*other_measures, *(scale.name.lower() for scale in scales), *(scale.full_name for scale in scales)]
        raise LexiscopeError(unknown_name("scale", name.lower(), dict.fromkeys(valid)))
    return called


def usual_name(name: str) -> str:
    """Give the one name that a scale has under all its spellings: `acquisition`, for `AoA`."""
    words = re.sub(r"[\s_-]+", " ", name.lower())
    return USUAL_NAME.get(words, words)
