"""Concepts and properties as each embedding and knowledge source sees them. No label is used here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.core.matrices import mean_row, unit_rows
from lexiscope.evidence.sparse import source_matrices, term_matrix
from lexiscope.modelling import ridge
from lexiscope.modelling.products import products
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import property_text
from lexiscope.vectors.meanings import meanings

SHARPNESS = 0.7


@dataclass(frozen=True)
class ConceptViews:
    """Each matrix has a row for each concept."""

    vectors: dict[str, np.ndarray]  # `word:NAME` and `gloss:NAME`, for each embedding
    terms: dict[str, csr_array]  # by source: its terms for the concept, the rare ones weighing most
    strengths: dict[str, csr_array]  # by source: how strongly it states each term

    @classmethod
    def of(cls, items: Sequence[Item], resources: Resources) -> "ConceptViews":
        views = cls({}, {}, {})
        for name, embedder in resources.embeddings.items():
            views.vectors[f"word:{name}"] = meanings(embedder, items, resources.language)
            views.vectors[f"gloss:{name}"] = unit_rows(embedder.glosses(items))
        for name, source in resources.sources.items():
            views.terms[name], views.strengths[name] = source_matrices(source, items)
        return views

    def centered(self, centers: dict[str, np.ndarray]) -> "ConceptViews":
        return replace(self, vectors={name: unit_rows(own - centers[name]) for name, own in self.vectors.items()})

    def kernels(self, known: "ConceptViews") -> dict[str, np.ndarray]:
        """In each view, how alike these concepts and the known ones are."""
        return {
            **{
                name: ridge.kernel_of(products(own, known.vectors[name]), SHARPNESS)
                for name, own in self.vectors.items()
            },
            **{f"terms:{name}": products(own, known.terms[name]).astype(float) for name, own in self.terms.items()},
        }


@dataclass(frozen=True)
class PropertyViews:
    """Each has a row for each property."""

    words: list[list[str]]  # its terms
    terms: csr_array  # the same, weighted
    openings: np.ndarray  # numbers the properties by their first word, such as `made` or `has`
    texts: dict[str, np.ndarray]  # by embedding

    @classmethod
    def of(cls, properties: np.ndarray, resources: Resources) -> "PropertyViews":
        texts = list(map(property_text, properties))
        words = list(map(resources.language.terms, texts))
        counts = Counter(term for bag in words for term in bag)
        # The rarer word carries a property: "wood" in made_of_wood.
        rarities = [{term: counts[term] ** -0.5 for term in bag} for bag in words]
        terms = term_matrix({term: own / sum(bag.values()) for term, own in bag.items()} for bag in rarities)
        openings = np.unique([text.partition(" ")[0] for text in texts], return_inverse=True)[1]
        vectors = {name: unit_rows(embedder.texts(texts)) for name, embedder in resources.embeddings.items()}
        centered = {name: np.nan_to_num(unit_rows(own - mean_row(own))) for name, own in vectors.items()}
        return cls(words, terms, openings, centered)


@dataclass(frozen=True)
class Hints:
    """What ties concepts to properties' own words: concept-by-property matrices."""

    evidence: dict[str, np.ndarray]  # by source
    cosines: dict[str, np.ndarray]  # by view, with the property's text

    @classmethod
    def of(cls, concepts: ConceptViews, properties: PropertyViews) -> "Hints":
        evidence = {name: products(own, properties.terms) for name, own in concepts.strengths.items()}
        cosines = {
            f"{kind}:{name}": np.nan_to_num(concepts.vectors[f"{kind}:{name}"]) @ texts.T
            for kind in ("word", "gloss")
            for name, texts in properties.texts.items()
        }
        return cls(evidence, cosines)

    @property
    def all_evidence(self) -> np.ndarray:
        nothing = np.zeros_like(next(iter(self.cosines.values())))
        return np.log1p(sum(self.evidence.values(), nothing))

    @property
    def mean_cosine(self) -> np.ndarray:
        return np.mean(list(self.cosines.values()), axis=0)
