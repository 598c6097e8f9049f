"""Score the links of some words with their partners, with one call of the model.

A *partner* is the other end of a link with the user's word, in either direction.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from more_itertools import chunked

from lexiscope.core.items import Item
from lexiscope.queries.final_model import FinalModel
from lexiscope.tasks.association.model import AssociationModel, Direction, PairScorer, append_new_items


class Pool:
    """Some of the model's training items, among which partners may be guessed."""

    def __init__(self, positions: np.ndarray) -> None:
        self.positions = positions


class Search(NamedTuple):
    """A word whose links in one direction are wanted: with some named partners, and with the best of a pool."""

    item: Item
    direction: Direction
    named: Sequence[Item]
    pool: Pool | None = None


class Findings(NamedTuple):
    """The expected strengths of a search's links."""

    named_scores: np.ndarray
    shortlist: np.ndarray  # positions among the model's training items
    shortlist_scores: np.ndarray


def score_partners(final: FinalModel[AssociationModel], searches: Sequence[Search], top: int) -> list[Findings]:
    """Score each search's named partners, and a shortlist that should hold the `top` strongest of its pool."""
    if not searches:
        return []
    training_items = final.model.items
    items = [item for search in searches for item in (search.item, *search.named)]
    positions, new_items = append_new_items(training_items, items)
    position_of = dict(zip(items, positions.tolist(), strict=True))
    scorer = final.model.scorer([*training_items, *new_items], final.resources)
    asked = np.array([position_of[search.item] for search in searches])
    shortlists = _shortlists(scorer, searches, asked, top)

    # Each search has two blocks of partners: the named ones, and then its shortlist.
    blocks = []
    for search, shortlist in zip(searches, shortlists, strict=True):
        blocks += [np.array([position_of[item] for item in search.named], int), shortlist]
    block_sizes = np.array([len(block) for block in blocks])
    search_sizes = block_sizes.reshape(-1, 2).sum(axis=1)
    words = np.repeat(asked, search_sizes)
    partners = np.concatenate(blocks)
    is_forward = np.repeat([search.direction == "forward" for search in searches], search_sizes)
    cues = np.where(is_forward, words, partners)
    targets = np.where(is_forward, partners, words)

    scores = scorer.expected_strengths(cues, targets) if len(cues) else np.empty(0)
    scores_by_search = chunked(np.split(scores, np.cumsum(block_sizes)[:-1]), 2)
    return [
        Findings(named_scores, shortlist, shortlist_scores)
        for shortlist, (named_scores, shortlist_scores) in zip(shortlists, scores_by_search, strict=True)
    ]


def _shortlists(scorer: PairScorer, searches: Sequence[Search], asked: np.ndarray, top: int) -> list[np.ndarray]:
    """Shortlist each search's pool. The searches that share a pool and a direction are done together."""
    numbers_by_group = defaultdict(list)
    for number, search in enumerate(searches):
        if search.pool:
            numbers_by_group[search.direction, search.pool].append(number)
    shortlists = [np.empty(0, int)] * len(searches)
    for (direction, pool), numbers in numbers_by_group.items():
        found = scorer.shortlists(asked[numbers], direction, pool.positions, top)
        for number, shortlist in zip(numbers, found, strict=True):
            shortlists[number] = shortlist
    return shortlists
