"""The signals from which the fused model decides whether people would list a property for an item.

A signal is one named input of the model's networks. Each module has one family of them. They are computed for a
`Shortlist` of each item's properties, and their values broadcast to the shape (n_items, n_shortlisted).
"""

from collections.abc import Iterator

from lexiscope.modelling.signals import Signal
from lexiscope.tasks.norms.shortlist import Shortlist
from lexiscope.tasks.norms.signals.cross_listing import cross_listing_signals
from lexiscope.tasks.norms.signals.hints import hint_signals
from lexiscope.tasks.norms.signals.regression import regression_signals
from lexiscope.tasks.norms.signals.similarity import similarity_signals


def norms_signals(shortlist: Shortlist) -> Iterator[Signal]:
    """Compute the signals one by one, in the order of the networks' inputs."""
    yield from regression_signals(shortlist)
    yield from similarity_signals(shortlist)
    yield from hint_signals(shortlist)
    yield from cross_listing_signals(shortlist)
