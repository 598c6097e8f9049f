"""What the fused model knows of a concept and a property.

Its base is kernel ridge regression: a concept's scores are a weighted blend of the training concepts' norms.
Every signal that uses labels leaves out those of the concept's own word, in any sense. So training concepts look like
new ones, and a baseball bat learns nothing from the animal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, same_word
from lexiscope.core.matrices import mean_row, unit_rows
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.views import ConceptViews, Hints, PropertyViews

LONE_KERNEL_PENALTY = 0.3


@dataclass(frozen=True)
class Memory:
    """What the signals keep of the training concepts."""

    items: list[Item]
    centers: dict[str, np.ndarray]
    concepts: ConceptViews
    properties: PropertyViews
    roots: csr_array  # the labels
    mixture: np.ndarray  # each view's weight in the mixed kernel
    inverse: np.ndarray  # of the mixed kernel
    lone_inverses: dict[str, np.ndarray]  # of each embedding's and source's kernel
    evidence: csr_array  # the training concepts' own hints
    cosines: np.ndarray

    @classmethod
    def of(cls, norms: Norms, resources: Resources) -> "Memory":
        views = ConceptViews.of(norms.items, resources)
        centers = {name: mean_row(vectors) for name, vectors in views.vectors.items()}
        concepts, properties = views.centered(centers), PropertyViews.of(norms.properties, resources)
        kernels = concepts.kernels(concepts)
        mixture, penalty = ridge.mix_kernels(np.array(list(kernels.values())), norms.roots)
        lone = _by_origin(kernels)
        hints = Hints.of(concepts, properties)
        return cls(
            items=norms.items,
            centers=centers,
            concepts=concepts,
            properties=properties,
            roots=csr_array(norms.roots),
            mixture=mixture,
            inverse=ridge.invert(np.tensordot(mixture, list(kernels.values()), 1), penalty),
            lone_inverses={
                name: ridge.invert(own, LONE_KERNEL_PENALTY).astype(np.float32) for name, own in lone.items()
            },
            evidence=csr_array(hints.all_evidence),
            cosines=hints.mean_cosine,
        )

    @cached_property
    def holds(self) -> csr_array:
        """1 where a training concept has a property."""
        return (self.roots > 0).astype(np.float32)


def _by_origin(kernels: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """One kernel for each embedding and each source."""
    found = {}
    for view, kernel in kernels.items():
        kind, _, name = view.partition(":")
        if kind != "gloss":
            found[name] = kernel if kind == "terms" else (kernel + kernels[f"gloss:{name}"]) / 2
    return found


def _squashed(scores: np.ndarray) -> np.ndarray:
    """Spreads the small scores, among which most of the choosing is done."""
    return np.arcsinh(scores * 20)


class Signals:
    """Of some concepts. Each signal is a concept-by-property array, or one that broadcasts to that."""

    def __init__(self, memory: Memory, views: ConceptViews, left_out: Sequence[Sequence[int]]) -> None:
        """`left_out` gives each concept the training concepts that are its own word, in whatever sense."""
        self._memory, self._views, self._left_out = memory, views, left_out
        starts, rows = np.cumsum([0, *map(len, left_out)]), [row for own in left_out for row in own]
        self._own = csr_array((np.ones(len(rows), np.float32), rows, starts), shape=(len(left_out), len(memory.items)))
        self._kernels = views.kernels(memory.concepts)
        self._mixed = np.tensordot(memory.mixture, list(self._kernels.values()), 1)
        self.blend = ridge.weights_for_new(
            self._mixed, memory.inverse, left_out
        )  # how much each training concept counts for each
        self.holders = self._total(memory.holds)
        self.score = self.blend @ memory.roots

    @classmethod
    def of(cls, items: Sequence[Item], memory: Memory, resources: Resources) -> "Signals":
        views = ConceptViews.of(items, resources).centered(memory.centers)
        return cls(memory, views, same_word(items, memory.items))

    def __iter__(self) -> Iterator[Signal]:
        yield from self._from_regression()
        yield from self._from_closeness()
        yield from self._from_words()
        yield from self._from_reliability()

    def _total(self, values: csr_array) -> np.ndarray:
        """The sum of each column over the training concepts, less those that are left out."""
        return values.sum(axis=0) - (self._own @ values).toarray() if self._own.nnz else values.sum(axis=0)

    def _per_holder(self, totals: np.ndarray) -> np.ndarray:
        return totals * (1 / np.maximum(self.holders, 1))

    def _from_regression(self) -> Iterator[Signal]:
        memory, score = self._memory, self.score
        presence = self.blend @ memory.holds
        yield Signal("holders", np.log1p(self.holders), means="How many training concepts have the property.")
        yield Signal("score", score, means="The root of how often people would list it, by regression on all views.")
        yield Signal("small-score", _squashed(score), means="The score, with its small values spread out.")
        yield Signal("presence", presence, means="The same regression, on whether a concept has the property at all.")
        yield Signal("small-presence", _squashed(presence), means="The presence, with its small values spread out.")
        yield Signal(
            "share-of-best",
            score / np.maximum(score.max(axis=1, keepdims=True), 1e-6),
            means="The score as a share of the concept's highest.",
        )
        yield Signal(
            "confidence",
            np.linalg.norm(presence, axis=1, keepdims=True),
            means="How much the regression says of this concept, over all properties.",
        )
        yield Signal(
            "usual-frequency",
            self._per_holder(self._total(memory.roots)),
            means="The mean root frequency of the property in the concepts that have it.",
        )
        for name, kernel in _by_origin(self._kernels).items():
            yield Signal(
                f"lone-score:{name}",
                _squashed(ridge.weights_for_new(kernel, memory.lone_inverses[name], self._left_out) @ memory.roots),
                means="The small-score from one embedding or source alone.",
            )
        for name, texts in memory.properties.texts.items():
            yield Signal(
                f"paraphrase:{name}",
                unit_rows(np.square(np.maximum(score, 0)) @ texts) @ texts.T,
                means="How like the concept's high-scoring properties this one is in its wording.",
            )

    def _from_closeness(self) -> Iterator[Signal]:
        holds = self._memory.holds
        closeness = (self._mixed / self._memory.mixture.sum()).astype(np.float32)
        closeness[self._own.nonzero()] = 0
        yield Signal(
            "nearest-concept", closeness.max(axis=1, keepdims=True), means="How close the nearest training concept is."
        )
        yield Signal(
            "holders-closeness",
            self._per_holder(closeness @ holds) - closeness.mean(axis=1, keepdims=True),
            means="How much closer the concepts that have the property are than the average one.",
        )
        by_property = holds.tocsc()
        yield Signal(
            "nearest-holder",
            np.maximum.reduceat(closeness[:, by_property.indices], by_property.indptr[:-1], axis=1),
            means="How close the nearest concept that has the property is.",
        )

    def _from_words(self) -> Iterator[Signal]:
        memory, hints = self._memory, Hints.of(self._views, self._memory.properties)
        for name, values in hints.evidence.items():
            yield Signal(
                f"evidence:{name}", values, means="How strongly a source ties the property's words to the concept."
            )
        for view, values in hints.cosines.items():
            yield Signal(
                f"cosine:{view}", values, means="The cosine of the property's text with the word or its gloss."
            )
        lengths = np.array([len(words) for words in memory.properties.words], np.float32)
        yield Signal("length", lengths, means="The number of content words in the property.")
        pooled = {"evidence": (hints.all_evidence, memory.evidence), "cosine": (hints.mean_cosine, memory.cosines)}
        for kind, (hint, known) in pooled.items():
            yield Signal(f"hint:{kind}", hint, means="All sources' evidence together, or the mean of all the cosines.")
            yield Signal(
                f"hint-surprise:{kind}", hint - self.blend @ known, means="The hint, less that of similar concepts."
            )
            yield Signal(
                f"hint-shortfall:{kind}",
                hint - hint.max(axis=1, keepdims=True),
                means="The hint, less the concept's strongest for any property.",
            )
            yield Signal(
                f"holders-hint:{kind}",
                self._per_holder(self._total(csr_array(memory.holds * known))),
                means="The mean hint of the concepts that have the property.",
            )
            yield Signal(f"usual-hint:{kind}", known.mean(axis=0), means="The mean hint of all training concepts.")

    def _from_reliability(self) -> Iterator[Signal]:
        suggested, openings = self._memory.evidence, self._memory.properties.openings
        confirmed = suggested * self._memory.holds
        yield Signal(
            "reliability",
            (self._total(confirmed) + 0.1) / (self._total(suggested) + 1),
            means="How often people listed this property when the sources suggested it.",
        )
        groups = csr_array((np.ones(len(openings)), (np.arange(len(openings)), openings)))
        right, asked = (self._total(values @ groups)[..., openings] for values in (confirmed, suggested))
        yield Signal(
            "kind-reliability",
            np.log((right + 1) / (asked + 20)),
            means="The log of the same over all properties with this first word, such as made or has.",
        )
