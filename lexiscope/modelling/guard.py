"""The guard against a data set's own copy: a source that restates the labels is no evidence for them."""

import sys
from dataclasses import replace

from lexiscope.core.protocols import Dataset
from lexiscope.evidence.overlap import claimed_terms, overlap, restates
from lexiscope.modelling.resources import Resources


def independent_of(data: Dataset, offered: Resources) -> Resources:
    """Drop each source that restates the data set, and each adviser that consulted such a source."""
    claims = claimed_terms(data.claims(), offered.language) if offered.sources else set()
    sources = {name: own for name, own in offered.sources.items() if not restates(*overlap(claims, own.path))}
    for name in offered.sources.keys() - sources.keys():
        print(f"{name} restates this data set, so it is not evidence for it.", file=sys.stderr)
    advisers = {task: own for task, own in offered.advisers.items() if own.resources.sources.keys() <= sources.keys()}
    return replace(offered, sources=sources, advisers=advisers)
