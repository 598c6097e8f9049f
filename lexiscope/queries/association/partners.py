"""Score the links of some words with their partners, in both directions, with one call of the model."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.queries.final_model import FinalModel
from lexiscope.tasks.association.model import AssociationModel

# Forward, the user's cue brings the partner to mind. Backward, the partner brings the cue to mind.
Direction = Literal["forward", "backward"]
DIRECTIONS: tuple[Direction, ...] = ("forward", "backward")


class CueAndTarget(NamedTuple):
    """A cue, and its one partner. Without a target, the partners are a shortlist of the training items."""

    cue: Item
    target: Item | None


class ScoredPartners(NamedTuple):
    """A cue's partners in one direction."""

    indices: np.ndarray  # for a shortlist, into the model's training items
    scores: np.ndarray  # the expected strength of the link with each


def score_partners(
    final: FinalModel[AssociationModel], asked: Sequence[CueAndTarget], top: int
) -> list[dict[Direction, ScoredPartners]]:
    """Score each cue's partners.

    Args:
        final: The model of association.
        asked: The cues, with or without their targets.
        top: How many of a lone cue's strongest partners its shortlist should hold.
    """
    if not asked:
        return []
    asked_items = [item for pair in asked for item in pair if item is not None]
    items = list(dict.fromkeys([*final.model.items, *asked_items]))
    index_of = {item: index for index, item in enumerate(items)}
    lone_cues = [cue for cue, target in asked if target is None]
    scorer = final.model.scorer(items, final.resources)
    lone_positions = np.array([index_of[cue] for cue in lone_cues], int)
    candidates = np.arange(len(final.model.items))
    shortlists = {direction: scorer.shortlists(lone_positions, direction, candidates, top) for direction in DIRECTIONS}

    # There is one block of partners for each cue going forward, and then one for each cue going backward.
    blocks: list[np.ndarray] = []
    for direction in DIRECTIONS:
        remaining_shortlists = iter(shortlists[direction])
        for _, target in asked:
            blocks.append(next(remaining_shortlists) if target is None else np.array([index_of[target]]))
    block_sizes = [len(block) for block in blocks]
    cues = np.repeat([index_of[cue] for cue, _ in asked] * len(DIRECTIONS), block_sizes)
    partners = np.concatenate(blocks)
    is_forward = np.repeat(np.arange(len(blocks)) < len(asked), block_sizes)
    links = (np.where(is_forward, cues, partners), np.where(is_forward, partners, cues))

    scores_by_block = np.split(scorer.expected_strengths(*links), np.cumsum(block_sizes)[:-1])
    scored = list(map(ScoredPartners, blocks, scores_by_block))
    forward_and_backward = zip(scored[: len(asked)], scored[len(asked) :], strict=True)
    return [{"forward": forward, "backward": backward} for forward, backward in forward_and_backward]
