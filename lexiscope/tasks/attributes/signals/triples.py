"""Gather every group's signals for both words of some triples.

A triple asks whether one word, the pivot, has an attribute that another, the comparison, lacks. A signal is one named
input of the model that answers, and a group holds the signals of one knowledge source, embedding or other task's model
(an adviser).
"""

from collections.abc import Sequence
from typing import cast

import numpy as np

from lexiscope.evidence.plainness import KINDS_THAT_STATE_NOTHING
from lexiscope.modelling.resources import Fitted, Resources, task_of
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.signals.group import MeasuredPairs, SignalGroup, halves_of
from lexiscope.tasks.attributes.signals.knowledge import DefinitionMentions, PlainFacts, SourceLinks
from lexiscope.tasks.attributes.signals.properties import PredictedProperties
from lexiscope.tasks.attributes.signals.ratings import PredictedDegrees
from lexiscope.tasks.attributes.signals.similarity import EmbeddingSimilarity
from lexiscope.tasks.attributes.signals.truth import PredictedTruths


class TripleSignals:
    """The signals of some triples, with the measurements behind them.

    Attributes:
        pairs: Each pivot with its attribute, and after them each comparison with its attribute.
        groups: The groups of signals.
        rows: For each of those pairs, its position in the lists of `measurements`.
        measurements: For each group, its measurements.
        signals: The signals of all groups, whose values have the same positions.
        group_of_signal: For each signal, the position of its group.
        values: Of shape (2, triples, signals), with the pivots first. A missing value is NaN.
    """

    def __init__(self, triples: Sequence[Triple], resources: Resources) -> None:
        self.pairs = halves_of(triples)
        measured, self.rows = MeasuredPairs.holding(self.pairs, resources)
        self.groups = _signal_groups(resources)
        # A measurement is what a group found for a pair, such as a list of facts or two cosines.
        self.measurements = [measured.measurements(group) for group in self.groups]
        self.signals: list[Signal] = []
        self.group_of_signal: list[int] = []
        for position, group in enumerate(self.groups):
            for signal in measured.signals(group):
                self.signals.append(signal)
                self.group_of_signal.append(position)
        by_pair = np.stack([signal.values for signal in self.signals], axis=1, dtype=float)
        self.values = by_pair[self.rows].reshape(2, len(triples), -1)


def _signal_groups(resources: Resources) -> list[SignalGroup]:
    """Make every group of signals that the resources allow, always in the same order.

    A source gives any fact that links a word to the attribute (`SourceLinks`), and those that say it outright
    (`PlainFacts`). A dictionary also gives the attribute's definition where that names the word (`DefinitionMentions`).
    An adviser's name, such as norms.mcrae, starts with its task.
    """
    language = resources.language
    sources = resources.sources
    advisers = cast(dict[str, Fitted], resources.advisers)
    models_of_ratings = {name: model for name, model in advisers.items() if task_of(name) == "ratings"}
    models_of_norms = {name: model for name, model in advisers.items() if task_of(name) == "norms"}
    models_of_truth = {name: model for name, model in advisers.items() if task_of(name) == "verification"}
    stating_sources = {name: source for name, source in sources.items() if source.kind not in KINDS_THAT_STATE_NOTHING}
    dictionaries = {name: source for name, source in sources.items() if source.kind == "definition"}

    groups: list[SignalGroup] = [SourceLinks(name, source, language) for name, source in sources.items()]
    groups += [PlainFacts(name, source, language) for name, source in stating_sources.items()]
    groups += [DefinitionMentions(name, source, language) for name, source in dictionaries.items()]
    groups += [EmbeddingSimilarity(name, embedder, language) for name, embedder in resources.embeddings.items()]
    groups += [PredictedProperties(name, model, language) for name, model in models_of_norms.items()]
    groups += [PredictedTruths(name, model, language) for name, model in models_of_truth.items()]
    if models_of_ratings:
        groups.append(PredictedDegrees(models_of_ratings, language))
    return groups
