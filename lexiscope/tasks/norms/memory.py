"""What the fused model keeps of its training concepts. Nothing in it is a full concept-by-property matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from lexiscope.core.items import Item
from lexiscope.core.matrices import blocks, mean_row
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import Norms
from lexiscope.tasks.norms.views import ConceptViews, Hints, PropertyViews


@dataclass(frozen=True)
class Memory:
    items: list[Item]
    centers: dict[str, np.ndarray]
    concepts: ConceptViews
    properties: PropertyViews
    roots: csr_array  # the labels
    mixture: np.ndarray  # each view's weight in the mixed kernel
    inverse: np.ndarray  # of the mixed kernel
    evidence: csr_array  # the training concepts' own hints
    held_cosines: csr_array  # with the properties that they have

    @classmethod
    def of(cls, norms: Norms, resources: Resources) -> "Memory":
        views = ConceptViews.of(norms.items, resources)
        centers = {name: mean_row(vectors) for name, vectors in views.vectors.items()}
        concepts, properties = views.centered(centers), PropertyViews.of(norms.properties, resources)
        count, holds = len(norms.items), norms.holds
        sample = ridge.tuning_sample(count)
        kernels = np.array(list(concepts[sample].kernels(concepts[sample]).values()))
        mixture, penalty = ridge.mix_kernels(kernels, norms.subset(sample).roots.toarray())
        inverse = ridge.invert_in_blocks(lambda rows: mixed(mixture, concepts[rows].kernels(concepts)), count, penalty)
        evidence, cosines = [], []
        for rows in blocks(*holds.shape):
            hints = Hints.of(concepts[rows], properties)
            evidence.append(csr_array(hints.all_evidence))
            cosines.append(csr_array(holds[rows] * hints.mean_cosine))
        hinted = vstack(evidence, "csr"), vstack(cosines, "csr")
        return cls(norms.items, centers, concepts, properties, norms.roots, mixture, inverse, *hinted)

    @cached_property
    def holds(self) -> csr_array:
        """1 where a training concept has a property."""
        return self.roots.sign()

    @cached_property
    def holders(self) -> csr_array:
        """The same, property by concept."""
        return self.holds.T.tocsr()

    @cached_property
    def confirmed(self) -> csr_array:
        """The evidence for the properties that people did list."""
        return self.evidence * self.holds

    @cached_property
    def as_concepts(self) -> csr_array:
        """Property by concept: 1 where the property is a word that was itself normed."""
        by_word = self.properties.by_word
        rows = [row for row, lemma in enumerate(self.concepts.lemmas) if lemma in by_word]
        columns = [by_word[self.concepts.lemmas[row]] for row in rows]
        return csr_array((np.ones(len(rows), np.float32), (columns, rows)), shape=self.roots.shape[::-1])

    def blended_cosines(self, weights: np.ndarray) -> np.ndarray:
        """Weighted sums of the training concepts' mean cosines with each property."""
        texts = self.properties.texts
        return np.mean([weights @ self._word_and_gloss[name] @ own.T for name, own in texts.items()], axis=0)

    @cached_property
    def _word_and_gloss(self) -> dict[str, np.ndarray]:
        return {name: self.concepts.both(name) for name in self.properties.texts}

    @property
    def width(self) -> int:
        """Of the widest matrix that has a row for each concept asked about."""
        return max(self.roots.shape)


def mixed(mixture: np.ndarray, kernels: dict[str, np.ndarray]) -> np.ndarray:
    return np.tensordot(mixture, list(kernels.values()), 1)
