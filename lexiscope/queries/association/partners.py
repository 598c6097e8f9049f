"""Score the links of some words with their partners, many words at a time.

A *partner* is the other end of a link with the user's word, in either direction.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, take
from lexiscope.queries.final_model import FinalModel
from lexiscope.tasks.association.model import AssociationModel, Direction, PairScorer, append_new_items


class GuessPool:
    """Some of the model's training items, among which partners may be guessed."""

    def __init__(self, positions: np.ndarray) -> None:
        self.positions = positions


class PartnerSearch(NamedTuple):
    """A word whose links in one direction are wanted: with some named partners, and with the best of a pool."""

    item: Item
    direction: Direction
    named: Sequence[Item]
    pool: GuessPool | None = None


class PartnerScores(NamedTuple):
    """The expected strengths of a search's links."""

    named_scores: np.ndarray
    shortlist: np.ndarray  # positions among the model's training items
    shortlist_scores: np.ndarray


def score_partners(
    final: FinalModel[AssociationModel], searches: Sequence[PartnerSearch], top: int
) -> list[PartnerScores]:
    """Score each search's named partners, and a shortlist that should hold the `top` strongest of its pool."""
    if not searches:
        return []
    training_items = final.model.items
    items = [item for search in searches for item in (search.item, *search.named)]
    positions, new_items = append_new_items(training_items, items)
    position_of = dict(zip(items, positions.tolist(), strict=True))
    scorer = final.model.scorer([*training_items, *new_items], final.resources)

    numbers_by_group = defaultdict(list)
    for number, search in enumerate(searches):
        numbers_by_group[search.direction, search.pool].append(number)
    scored = {}
    for (direction, pool), numbers in numbers_by_group.items():
        group = take(searches, numbers)
        words = np.array([position_of[search.item] for search in group])
        named = [np.array([position_of[item] for item in search.named], int) for search in group]
        shortlists = (
            scorer.shortlists(words, direction, pool.positions, top) if pool else np.empty((len(group), 0), int)
        )
        partners = [np.concatenate(both) for both in zip(named, shortlists, strict=True)]
        all_scores = _score_links(scorer, words, direction, partners)
        for number, shortlist, scores in zip(numbers, shortlists, all_scores, strict=True):
            named_scores, shortlist_scores = np.split(scores, [len(searches[number].named)])
            scored[number] = PartnerScores(named_scores, shortlist, shortlist_scores)
    return [scored[number] for number in range(len(searches))]


def _score_links(
    scorer: PairScorer, words: np.ndarray, direction: Direction, partners: Sequence[np.ndarray]
) -> list[np.ndarray]:
    """Give for each word the expected strengths of its links with its partners."""
    counts = [len(positions) for positions in partners]
    ends = [np.repeat(words, counts), np.concatenate(partners)]
    cues, targets = ends if direction == "forward" else reversed(ends)
    scores = scorer.expected_strengths(cues, targets) if len(cues) else np.empty(0)
    return np.split(scores, np.cumsum(counts)[:-1])
