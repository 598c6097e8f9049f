"""Divide a design's sets into two halves, which two versions of the experiment treat in opposite ways."""

from collections.abc import Sequence

import numpy as np

from lexiscope.queries.design.balance import values_of
from lexiscope.queries.design.candidates import Candidate
from lexiscope.queries.design.measures import Measure

VERSIONS = (1, 2)


def halves(sets: Sequence[Sequence[Candidate]], measure: Measure) -> list[int]:
    """Give each set one of the `VERSIONS`. They are dealt out as 1, 2, 2, 1 down a measure, which evens it out."""
    means = values_of(sets, measure).mean(axis=1)
    ranks = np.argsort(np.argsort(-means, kind="stable"))
    return np.resize([*VERSIONS, *reversed(VERSIONS)], len(sets))[ranks].tolist()
