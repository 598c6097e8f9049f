"""Concepts and properties as each embedding and knowledge source sees them. No label is used here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile

import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.core.matrices import mean_row, unit_rows
from lexiscope.core.protocols import Language
from lexiscope.evidence.sparse import source_matrices, term_matrix
from lexiscope.language.words import terms_of_word
from lexiscope.modelling import ridge
from lexiscope.modelling.products import products
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.data import property_text
from lexiscope.vectors.meanings import meanings

SHARPNESS = 0.7
STEM = 3  # letters


@dataclass(frozen=True)
class ConceptViews:
    """Each matrix has a row for each concept."""

    lemmas: list[str]  # each as a term that stands for its sense
    vectors: dict[str, np.ndarray]  # `word:NAME` and `gloss:NAME`, for each embedding
    terms: dict[str, csr_array]  # by source: its terms for the concept, the rare ones weighing most
    strengths: dict[str, csr_array]  # by source: how strongly it states each term

    @classmethod
    def of(cls, items: Sequence[Item], resources: Resources) -> "ConceptViews":
        views = cls([_own_word(item, resources.language) for item in items], {}, {}, {})
        for name, embedder in resources.embeddings.items():
            views.vectors[f"word:{name}"] = meanings(embedder, items, resources.language)
            views.vectors[f"gloss:{name}"] = unit_rows(embedder.glosses(items))
        for name, source in resources.sources.items():
            views.terms[name], views.strengths[name] = source_matrices(source, items)
        return views

    def centered(self, centers: dict[str, np.ndarray]) -> "ConceptViews":
        return replace(self, vectors={name: unit_rows(own - centers[name]) for name, own in self.vectors.items()})

    def __getitem__(self, rows: np.ndarray | slice) -> "ConceptViews":
        return ConceptViews(
            [self.lemmas[row] for row in np.arange(len(self.lemmas))[rows]],
            {name: own[rows] for name, own in self.vectors.items()},
            {name: own[rows] for name, own in self.terms.items()},
            {name: own[rows] for name, own in self.strengths.items()},
        )

    def both(self, embedding: str) -> np.ndarray:
        """The mean of the word's vector and the gloss's."""
        return (
            np.nan_to_num(self.vectors[f"word:{embedding}"]) + np.nan_to_num(self.vectors[f"gloss:{embedding}"])
        ) / 2

    def kernels(self, known: "ConceptViews") -> dict[str, np.ndarray]:
        """In each view, how alike these concepts and the known ones are."""
        return {
            **{
                name: ridge.kernel_of(products(own, known.vectors[name]), SHARPNESS)
                for name, own in self.vectors.items()
            },
            **{f"terms:{name}": products(own, known.terms[name]).astype(float) for name, own in self.terms.items()},
        }


def _own_word(item: Item, language: Language) -> str:
    """What people say of the bare word may be of another sense, so a cue takes its place."""
    return language.term(item.compound or item.hint or item.lemma)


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
        words = [terms_of_word(text, resources.language) for text in texts]
        counts = Counter(term for bag in words for term in bag)
        # The rarer word carries a property: "wood" in made_of_wood.
        rarities = [{term: counts[term] ** -0.5 for term in bag} for bag in words]
        terms = term_matrix({term: own / sum(bag.values()) for term, own in bag.items()} for bag in rarities)
        openings = np.unique([text.partition(" ")[0] for text in texts], return_inverse=True)[1]
        vectors = {name: unit_rows(embedder.texts(texts)) for name, embedder in resources.embeddings.items()}
        centered = {name: np.nan_to_num(unit_rows(own - mean_row(own))) for name, own in vectors.items()}
        return cls(words, terms, openings, centered)

    @cached_property
    def by_word(self) -> dict[str, int]:
        """The properties that are a single word, as in Buchanan's norms."""
        return {words[0]: column for column, words in enumerate(self.words) if len(words) == 1}

    @cached_property
    def by_stem(self) -> dict[str, list[tuple[int, str]]]:
        found = defaultdict(list)
        for column, words in enumerate(self.words):
            for word in words:
                found[word[:STEM]].append((column, word))
        return found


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


def shared_stems(concepts: ConceptViews, properties: PropertyViews) -> tuple[np.ndarray, np.ndarray]:
    """Where the concept and a word of the property start alike, the share of each that they have in common."""
    of_concept, of_property = np.zeros((2, len(concepts.lemmas), len(properties.words)), np.float32)
    for row, lemma in enumerate(concepts.lemmas):
        for column, word in properties.by_stem.get(lemma[:STEM], ()):
            length = sum(takewhile(bool, map(str.__eq__, lemma, word)))
            of_concept[row, column], of_property[row, column] = length / len(lemma), length / len(word)
    return of_concept, of_property
