"""Measure a labeller against WordNet's hypernyms and against labelled glosses."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiscope.evidence.roles.iob import read_labelled_glosses
from lexiscope.evidence.roles.segments import ROLES, SUPERTYPE, Labeller, Segment, role_of, to_tags
from lexiscope.language.wordnet import WordNet

RESAMPLES = 1000


class Row(NamedTuple):
    metric: str
    subset: str
    value: float
    ci_low: float
    ci_high: float
    n: int


def is_held_out(synset_name: str) -> bool:
    """A tenth of the synsets, the same in WordNet and in any excerpt of it."""
    return zlib.crc32(synset_name.encode()) % 10 == 0


def evaluate(labeller: Labeller, wordnet: WordNet, gold: Path) -> list[Row]:
    """A measure with nothing to count is left out."""
    return _ancestor_rows(labeller, wordnet) + _token_rows(labeller, gold)


def supertype_is_ancestor(segments: list[Segment], synset_name: str, wordnet: WordNet) -> bool:
    """Whether some sense of the first supertype is a hypernym of the synset, at any distance."""
    supertype = next((text for role, text in segments if role == SUPERTYPE), None)
    if supertype is None:
        return False
    entries = wordnet.base_forms("_".join(supertype.lower().split()), "n")
    return any(sense in wordnet.ancestors(synset_name) for entry in entries for sense in entry.synsets)


def _ancestor_rows(labeller: Labeller, wordnet: WordNet) -> list[Row]:
    nouns = [synset for synset in wordnet.all_synsets() if synset.pos == "n" and is_held_out(synset.name)]
    labelled = labeller.label([(synset.gloss, "n") for synset in nouns])
    counts = [
        (supertype_is_ancestor(segments, synset.name, wordnet), 1)
        for synset, segments in zip(nouns, labelled, strict=True)
    ]
    return [_ratio("supertype-is-ancestor", "all", counts, len(nouns))] if nouns else []


def _token_rows(labeller: Labeller, gold: Path) -> list[Row]:
    glosses = read_labelled_glosses(gold)
    labelled = labeller.label([(" ".join(gloss.tokens), gloss.pos) for gloss in glosses])
    tags = [
        list(zip(gloss.tags, to_tags(segments), strict=True)) for gloss, segments in zip(glosses, labelled, strict=True)
    ]
    roles = [[(role_of(wanted), role_of(found)) for wanted, found in pairs] for pairs in tags]
    rows = []
    for metric, compared in (("token-accuracy", roles), ("token-accuracy-strict-iob", tags)):
        counts = [(sum(wanted == found for wanted, found in pairs), len(pairs)) for pairs in compared]
        rows.append(_ratio(metric, "all", counts, sum(map(len, compared))))
    for role in ROLES:
        if support := sum(wanted == role for pairs in roles for wanted, _ in pairs):
            counts = [(2 * pairs.count((role, role)), sum(pair.count(role) for pair in pairs)) for pairs in roles]
            rows.append(_ratio("token-f1", role, counts, support))
    return rows


def _ratio(metric: str, subset: str, counts: Sequence[tuple[int, int]], n: int) -> Row:
    """Summed numerators over summed denominators, one pair per gloss, with a 95% bootstrap interval."""
    table = np.array(counts, dtype=float)
    random = np.random.default_rng(0)
    totals = np.array([table[random.integers(len(table), size=len(table))].sum(0) for _ in range(RESAMPLES)])
    totals = totals[totals[:, 1] > 0]  # a resample can miss a rare role
    low, high = np.quantile(totals[:, 0] / totals[:, 1], [0.025, 0.975]).tolist()
    value = float(table[:, 0].sum() / table[:, 1].sum())
    return Row(metric, subset, value, low, high, n)
