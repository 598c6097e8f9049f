"""What the fused model knows of a concept and a property.

Its base is kernel ridge regression: a concept's scores are a weighted blend of the training concepts' norms.
Every signal that uses labels leaves out those of the concept's own word, in any sense. So training concepts look like
new ones, and a baseball bat learns nothing from the animal.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item, same_word
from lexiscope.core.matrices import unit_rows
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.norms.memory import Memory, mixed
from lexiscope.tasks.norms.views import ConceptViews, Hints, shared_stems

NEIGHBORS = 12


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
        self._memory, self._views = memory, views
        starts, rows = np.cumsum([0, *map(len, left_out)]), [row for own in left_out for row in own]
        self._own = csr_array((np.ones(len(rows), np.float32), rows, starts), shape=(len(left_out), len(memory.items)))
        self._kernels = views.kernels(memory.concepts)
        self._mixed = mixed(memory.mixture, self._kernels)
        # How much each training concept counts for each.
        self.blend = ridge.weights_for_new(self._mixed, memory.inverse, left_out)
        self.hints = Hints.of(views, memory.properties)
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
        yield from self._from_normed_properties()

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
                f"neighbors-score:{name}",
                _squashed((self._neighbors(kernel) @ memory.roots).toarray()),
                means="The mean root frequency in the nearest concepts, by one embedding or source alone.",
            )
        for name, texts in memory.properties.texts.items():
            yield Signal(
                f"paraphrase:{name}",
                unit_rows(np.square(np.maximum(score, 0)) @ texts) @ texts.T,
                means="How like the concept's high-scoring properties this one is in its wording.",
            )

    def _neighbors(self, kernel: np.ndarray) -> csr_array:
        """Weights on the nearest concepts, by how far each stands out from the last of them."""
        closeness = kernel.astype(np.float32)
        closeness[self._own.nonzero()] = 0
        last = max(closeness.shape[1] - NEIGHBORS - 1, 0)
        lead = np.maximum(closeness - np.partition(closeness, last, axis=1)[:, last, None], 0)
        return csr_array(lead / (lead.sum(axis=1, keepdims=True) + 0.01))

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
        by_property = self._memory.holders
        yield Signal(
            "nearest-holder",
            np.maximum.reduceat(closeness[:, by_property.indices], by_property.indptr[:-1], axis=1),
            means="How close the nearest concept that has the property is.",
        )

    def _from_words(self) -> Iterator[Signal]:
        memory, hints = self._memory, self.hints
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
        of_concept, of_property = shared_stems(self._views, memory.properties)
        yield Signal("concept-stem", of_concept, means="How much of the concept's word starts a word of the property.")
        yield Signal("property-stem", of_property, means="How much of that word of the property it is.")
        everyone = np.full((1, len(memory.items)), 1 / len(memory.items), np.float32)
        pooled = {
            "evidence": (hints.all_evidence, memory.confirmed, lambda weights: weights @ memory.evidence),
            "cosine": (hints.mean_cosine, memory.held_cosines, memory.blended_cosines),
        }
        for kind, (hint, held, blended) in pooled.items():
            yield Signal(f"hint:{kind}", hint, means="All sources' evidence together, or the mean of all the cosines.")
            yield Signal(
                f"hint-surprise:{kind}", hint - blended(self.blend), means="The hint, less that of similar concepts."
            )
            yield Signal(
                f"hint-shortfall:{kind}",
                hint - hint.max(axis=1, keepdims=True),
                means="The hint, less the concept's strongest for any property.",
            )
            yield Signal(
                f"holders-hint:{kind}",
                self._per_holder(self._total(held)),
                means="The mean hint of the concepts that have the property.",
            )
            yield Signal(f"usual-hint:{kind}", blended(everyone), means="The mean hint of all training concepts.")

    def _from_reliability(self) -> Iterator[Signal]:
        suggested, openings = self._memory.evidence, self._memory.properties.openings
        confirmed = self._memory.confirmed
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

    def _from_normed_properties(self) -> Iterator[Signal]:
        """Where properties are single words, many were normed as concepts too."""
        memory, others = self._memory, 1 - self._own.toarray()
        columns = [memory.properties.by_word.get(lemma) for lemma in self._views.lemmas]
        rows = [row for row, column in enumerate(columns) if column is not None]
        listing = np.zeros_like(others)
        listing[rows] = memory.holders[[columns[row] for row in rows]].toarray() * others[rows]
        yield Signal(
            "listed-in-return",
            np.minimum(listing @ memory.as_concepts.T, 1),
            means="Whether people listed the concept's word as a property of the property's word.",
        )
        yield Signal(
            "listed-by-listers",
            _squashed(listing @ memory.roots / (listing.sum(axis=1, keepdims=True) + 1)),
            means="The property's mean root frequency in the concepts that have the concept's word as a property.",
        )
        suggested = np.maximum(self.score, 0) ** 2 + self.hints.all_evidence**2 / 4
        through = (suggested @ memory.as_concepts) * others
        yield Signal(
            "second-hand",
            _squashed(through @ memory.roots / (through.sum(axis=1, keepdims=True) + 0.1)),
            means="The property's mean root frequency in the norms of the concept's other likely properties.",
        )
