"""What the fused model knows of a cue and a target. No signal for a pair uses that pair's own label."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse import csr_array

from lexiscope.core.items import Item, same_word
from lexiscope.core.matrices import mean_row
from lexiscope.modelling.products import PairProducts, products
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.association.data import Pairs
from lexiscope.tasks.association.model import positions
from lexiscope.tasks.association.views import TRAITS, ItemViews, Neighborhoods

ENDS = ("cue", "target")


@dataclass(frozen=True)
class Memory:
    """What the signals keep of the training items and pairs."""

    centers: dict[str, np.ndarray]
    views: ItemViews
    neighborhoods: Neighborhoods
    sums: csr_array  # cue by target: the standardised strengths, added over repeats
    counts: csr_array  # and how many they are

    @classmethod
    def of(cls, pairs: Pairs, resources: Resources) -> "Memory":
        views = ItemViews.of(pairs.items, resources)
        # On word-level data, the head word's vector would repeat the item's own.
        has_heads = any(item.is_synset for item in pairs.items)
        centers = {
            name: mean_row(own) for name, own in views.vectors.items() if has_heads or not name.startswith("head:")
        }
        views = views.centered(centers)
        ends, shape = (pairs.cues, pairs.targets), (len(pairs.items), len(pairs.items))
        standard = (pairs.strengths - pairs.strengths.mean()) / (pairs.strengths.std() or 1)
        sums = csr_array((standard.astype(np.float32), ends), shape=shape)
        counts = csr_array((np.ones(len(standard), np.float32), ends), shape=shape)
        return cls(
            centers,
            views,
            Neighborhoods.of(views, views, same_word(pairs.items, pairs.items, other_sense_only=True)),
            sums,
            counts,
        )


class Labels(NamedTuple):
    """For each pair, some training labels that bear on it."""

    sums: np.ndarray
    counts: np.ndarray


def _averaged(name: str, labels: Labels, prior: float, usable: np.ndarray | bool, *, means: str) -> Iterator[Signal]:
    """A mean that `prior` pulls towards the average strength, and how much it rests on."""
    yield Signal(name, usable * labels.sums / (labels.counts + prior), means=means)
    yield Signal(f"support:{name}", usable * np.log1p(labels.counts / prior), means="How many labels a mean rests on.")


class Signals:
    """Of pairs among some items. Here the training items come first, and after them any new ones."""

    def __init__(self, memory: Memory, known: Sequence[Item], items: Sequence[Item], resources: Resources) -> None:
        self._memory, self._known = memory, len(known)
        self._embeddings = list(resources.embeddings)
        self._rows, new = positions(known, items)
        self._views, self._around = memory.views, memory.neighborhoods
        if new:
            views = ItemViews.of(new, resources).centered(memory.centers)
            self._views = memory.views.stacked(views)
            self._around = memory.neighborhoods.stacked(
                Neighborhoods.of(views, memory.views, same_word(new, known, other_sense_only=True))
            )
        self._itself = sparse.eye_array(*self._around.weights.shape, dtype=np.float32, format="csr")

    def compute(self, cues: np.ndarray, targets: np.ndarray, hidden: np.ndarray | None = None) -> list[Signal]:
        """`cues` and `targets` are positions in the items. `hidden` (2 by pairs) treats some ends as new."""
        cues, targets = self._rows[cues], self._rows[targets]
        seen = np.array([cues, targets]) < self._known
        if hidden is not None:
            seen &= ~hidden
        dot = PairProducts(cues, targets)
        return [
            *self._from_vectors(dot),
            *self._from_evidence(dot),
            *self._from_labels(dot, seen),
            *self._of_ends(dot, seen),
        ]

    def promise(self, places: slice) -> dict[str, np.ndarray]:
        """By direction, a quick guess at how strongly some of the items are tied to each training item."""
        rows, views, known, counts = self._rows[places], self._views, self._known, self._memory.counts
        words = (
            np.nan_to_num(views.vectors[f"word:{name}"][rows]) @ views.vectors[f"word:{name}"][:known].T
            for name in self._embeddings
        )
        shared = sum(np.nan_to_num(own) for own in words) / len(self._embeddings)
        named, own = self._named, views.own_terms
        shared = shared + 0.15 * np.sqrt(products(named[rows], own[:known]) + products(own[rows], named[:known]))
        # The strengths are standardised, and this makes the weakest count for a little.
        strengths = self._memory.sums + counts * (0.5 - self._memory.sums.min())
        near, neighbors = self._itself[rows] + self._around.weights[rows], self._memory.neighborhoods.weights
        forward, backward = near @ strengths, near @ strengths.T
        return {
            "forward": shared + 0.5 * np.sqrt(forward.toarray()) + 0.2 * np.sqrt(backward.toarray()),
            "backward": shared
            + np.sqrt((backward + backward @ neighbors.T).toarray()) / 2
            + 0.2 * np.sqrt(forward.toarray()),
        }

    @cached_property
    def _named(self) -> csr_array:
        return sum(self._views.strengths.values(), self._views.own_terms)

    def _from_vectors(self, dot: PairProducts) -> Iterator[Signal]:
        vectors = self._views.vectors
        for name in self._embeddings:
            word, gloss = vectors[f"word:{name}"], vectors[f"gloss:{name}"]
            yield Signal(f"words:{name}", dot(word, word), means="The cosine of the cue and the target.")
            yield Signal(f"glosses:{name}", dot(gloss, gloss), means="The cosine of their definitions.")
            yield Signal(
                f"cue-in-gloss:{name}", dot(word, gloss), means="The cosine of the cue and the target's definition."
            )
            yield Signal(
                f"target-in-gloss:{name}", dot(gloss, word), means="The cosine of the target and the cue's definition."
            )
            if (head := vectors.get(f"head:{name}")) is not None:
                yield Signal(
                    f"heads:{name}", dot(head, head), means="For synsets, the cosine of their most usual words."
                )

    def _from_evidence(self, dot: PairProducts) -> Iterator[Signal]:
        views, own, neighbors = self._views, self._views.own_terms, self._around.weights

        def overlap(left: csr_array, right: csr_array) -> np.ndarray:
            return np.sqrt(dot(left, right))

        for name, terms in views.terms.items():
            strengths = views.strengths[name]
            yield Signal(
                f"link:{name}", overlap(strengths, own), means="How strongly a source names the target for the cue."
            )
            yield Signal(
                f"back-link:{name}", overlap(own, strengths), means="How strongly it names the cue for the target."
            )
            yield Signal(f"shared-terms:{name}", overlap(terms, terms), means="How far it says the same of both.")
        # Adding up the sources for every item would take longer than all the rest of a query.
        used, places = np.unique(np.concatenate([dot.cues, dot.targets]), return_inverse=True)
        among_used = PairProducts(*np.split(places, 2))
        evidence = sum((terms[used] for terms in views.terms.values()), own[used])
        yield Signal("shared-evidence", np.sqrt(among_used(evidence, evidence)), means="The same, over all sources.")
        yield Signal("same-word", dot(own, own), means="How far the two share words or, as synsets, synonyms.")
        yield Signal("opposite", dot(views.opposites, own), means="Whether the target is an antonym of the cue.")
        yield Signal(
            "same-category", dot(views.categories, views.categories), means="Whether they are of one WordNet category."
        )
        yield Signal(
            "shared-neighbors",
            overlap(neighbors, neighbors),
            means="How far the same training items are nearest to both.",
        )
        around = neighbors[used] @ own[: self._known]
        yield Signal(
            "link-to-neighbors",
            np.sqrt(among_used(evidence, around)),
            means="How far the cue's evidence names the target's neighbours.",
        )
        yield Signal(
            "link-from-neighbors",
            np.sqrt(among_used(around, evidence)),
            means="How far the target's evidence names the cue's neighbours.",
        )

    def _from_labels(self, dot: PairProducts, seen: np.ndarray) -> Iterator[Signal]:
        itself, neighbors = self._itself, self._around.weights
        sums, counts = self._memory.sums, self._memory.counts
        cue_seen, target_seen = seen

        def forward(left: csr_array, right: csr_array) -> Labels:
            return Labels(dot.through(left, sums, right), dot.through(left, counts, right))

        def backward(left: csr_array, right: csr_array) -> Labels:
            return Labels(dot.through(left, sums.T, right), dot.through(left, counts.T, right))

        yield from _averaged(
            "between-neighbors",
            forward(neighbors, neighbors),
            0.01,
            True,
            means="How strongly the cue's neighbours evoke the target's.",
        )
        yield from _averaged(
            "reverse",
            backward(itself, itself),
            0.5,
            cue_seen & target_seen,
            means="How strongly the target evokes the cue.",
        )
        yield from _averaged(
            "cue-to-neighbors",
            forward(itself, neighbors),
            0.05,
            cue_seen,
            means="How strongly the cue evokes the target's neighbours.",
        )
        yield from _averaged(
            "neighbors-to-target",
            forward(neighbors, itself),
            0.05,
            target_seen,
            means="How strongly the cue's neighbours evoke the target.",
        )
        yield from _averaged(
            "neighbors-to-cue",
            backward(itself, neighbors),
            0.05,
            cue_seen,
            means="How strongly the target's neighbours evoke the cue.",
        )
        yield from _averaged(
            "target-to-neighbors",
            backward(neighbors, itself),
            0.05,
            target_seen,
            means="How strongly the target evokes the cue's neighbours.",
        )
        own = forward(itself, itself)
        for end, axis, rows, end_seen in zip(ENDS, (1, 0), (dot.cues, dot.targets), seen, strict=True):
            total, number = sums.sum(axis=axis), counts.sum(axis=axis)
            others = Labels((itself @ total)[rows] - own.sums, (itself @ number)[rows] - own.counts)
            yield from _averaged(
                f"usual:{end}",
                others,
                5,
                end_seen,
                means="The mean strength of the cue's other pairs as a cue, or the target's as a target.",
            )
            nearby = Labels((neighbors @ total)[rows], (neighbors @ number)[rows])
            yield from _averaged(f"neighbors-usual:{end}", nearby, 5, True, means="The same for its neighbours.")

    def _of_ends(self, dot: PairProducts, seen: np.ndarray) -> Iterator[Signal]:
        ends = dict(zip(ENDS, (dot.cues, dot.targets), strict=True))
        for end, values in zip(ENDS, seen, strict=True):
            yield Signal(f"seen:{end}", values, means="Whether an end is among the training items.")
        for end, rows in ends.items():
            for trait, values in zip(TRAITS, self._views.traits[rows].T, strict=True):
                yield Signal(f"{trait}:{end}", values, means=TRAITS[trait])
        for end, rows in ends.items():
            mean, highest = self._around.closeness[rows].T
            yield Signal(f"crowding:{end}", mean, means="How close an end's neighbours are, on average.")
            yield Signal(f"nearest:{end}", highest, means="How close its nearest neighbour is.")
