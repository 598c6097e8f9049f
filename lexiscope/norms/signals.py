"""What the fused model knows of a concept and a property, from the training concepts and the evidence."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from lexiscope.context import Arrays, Context
from lexiscope.knowledge.sparse import pack, products, source_matrices, term_matrix, unpack
from lexiscope.lexicon.vectors import mean_row, unit_rows
from lexiscope.norms import ridge
from lexiscope.norms.data import Norms, property_text

SHARPNESS = 0.7


def describe(names: Sequence[str] | np.ndarray, context: Context) -> dict[str, np.ndarray]:
    """Concepts in every view: `word` and `gloss` for an embedding, `terms` and `strengths` for a source."""
    concepts = context.concepts(names)
    views = {}
    for name, embedding in context.embeddings.items():
        views[f"word:{name}"] = unit_rows(embedding.concepts(concepts))
        views[f"gloss:{name}"] = unit_rows(embedding.glosses(concepts))
    for name, source in context.sources.items():
        views[f"terms:{name}"], views[f"strengths:{name}"] = source_matrices(source, concepts)
    return views


def _property_views(properties: np.ndarray, context: Context) -> dict[str, np.ndarray]:
    texts = list(map(property_text, properties))
    terms = list(map(context.lexicon.lemmatizer.terms, texts))
    openings = np.unique([text.partition(" ")[0] for text in texts], return_inverse=True)[1]
    counts = dict(zip(*np.unique([term for bag in terms for term in bag], return_counts=True), strict=True))
    # The rarer word carries a property: "wood" in made_of_wood.
    rarity = [{term: counts[term] ** -0.5 for term in bag} for bag in terms]
    views = {
        "terms": term_matrix({term: r / sum(bag.values()) for term, r in bag.items()} for bag in rarity),
        "length": np.array([len(bag) for bag in terms], np.float32),
        "opening": openings,
    }
    for name, embedding in context.embeddings.items():
        vectors = unit_rows(embedding.texts(texts))
        views[name] = np.nan_to_num(unit_rows(vectors - mean_row(vectors)))
    return views


class Signals:
    """Everything here that uses labels can leave a training concept's own labels out."""

    def __init__(self, model: Arrays, context: Context) -> None:
        self.model = model
        self.context = context.narrowed_to(model)
        self.known = unpack(model, "concepts")
        self.centers = unpack(model, "centers")
        self.properties = unpack(model, "property")
        self.roots = unpack(model, "labels")["roots"]
        self.holds = (self.roots > 0).astype(np.float32)

    @staticmethod
    def fit(norms: Norms, context: Context) -> Arrays:
        from scipy.sparse import csr_array

        context = context.narrowed_to(context.origins())
        views = describe(norms.concepts, context)
        centers = {name: mean_row(view) for name, view in views.items() if isinstance(view, np.ndarray)}
        terms = context.lexicon.lemmatizer.terms
        roots = np.sqrt(norms.frequencies / norms.frequencies.max())
        model = {
            **context.origins(),
            "property-terms": np.array([" ".join(terms(property_text(name))) for name in norms.properties]),
            **pack(views, "concepts"),
            **pack(centers, "centers"),
            **pack(_property_views(norms.properties, context), "property"),
            **pack({"roots": csr_array(roots)}, "labels"),
        }
        signals = Signals(model, context)
        kernels = signals.kernels(views)
        weights, penalty = ridge.mix_kernels(np.array(list(kernels.values())), roots)
        model["mixture"] = weights
        model["inverse:mixed"] = ridge.invert(signals.mixed(kernels), penalty)
        for name, kernel in signals.by_origin(kernels).items():
            model[f"inverse:{name}:alone"] = ridge.invert(kernel, 0.3).astype(np.float32)
        return model

    def kernels(self, views: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        kernels = {}
        for name, view in views.items():
            if name.startswith("terms:"):
                kernels[name] = products(view, self.known[name]).astype(float)
            elif name in self.centers:
                new, known = (unit_rows(rows - self.centers[name]) for rows in (view, self.known[name]))
                kernels[name] = ridge.kernel_of(new @ known.T, SHARPNESS)
        return kernels

    def mixed(self, kernels: dict[str, np.ndarray]) -> np.ndarray:
        return np.tensordot(self.model["mixture"], list(kernels.values()), 1)

    def by_origin(self, kernels: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """One kernel for each embedding and each source."""
        return {
            **{name: (kernels[f"word:{name}"] + kernels[f"gloss:{name}"]) / 2 for name in self.context.embeddings},
            **{name: kernels[f"terms:{name}"] for name in self.context.sources},
        }

    def concept_weights(self, names: Sequence[str]) -> np.ndarray:
        """How much each training concept counts in the prediction for these."""
        kernel = self.mixed(self.kernels(describe(names, self.context)))
        return ridge.weights_for_new(kernel, self.model["inverse:mixed"])

    def _evidence(self, views: dict[str, np.ndarray]) -> list[np.ndarray]:
        return [products(views[f"strengths:{name}"], self.properties["terms"]) for name in self.context.sources]

    def _text_fit(self, views: dict[str, np.ndarray], kind: str) -> Iterator[np.ndarray]:
        for name in self.context.embeddings:
            key = f"{kind}:{name}"
            yield np.nan_to_num(unit_rows(views[key] - self.centers[key])) @ self.properties[name].T

    def _hints(
        self, views: dict[str, np.ndarray], evidence: list[np.ndarray], fits: list[np.ndarray]
    ) -> list[np.ndarray]:
        """The label-free signals, each pooled over its sources."""
        return [np.log1p(sum(evidence, np.zeros_like(fits[0]))), sum(fits) / len(fits)]

    @cached_property
    def _known_hints(self) -> list[np.ndarray]:
        fits = [*self._text_fit(self.known, "word"), *self._text_fit(self.known, "gloss")]
        return self._hints(self.known, self._evidence(self.known), fits)

    def compute(self, views: dict[str, np.ndarray], own_rows: np.ndarray) -> Iterator[np.ndarray]:
        """Concept-by-property arrays, or ones that broadcast to that. The first two are the count of
        training concepts with the property and the ridge score. `own_rows` gives the training concept to leave out for each, or -1.
        """
        kernels = self.kernels(views)
        holds = self.holds.toarray()
        is_own = own_rows >= 0

        def weights(kernel: np.ndarray, name: str) -> np.ndarray:
            inverse = self.model[f"inverse:{name}"]
            found = ridge.weights_for_new(kernel, inverse)
            if is_own.any():
                found[is_own] = ridge.weights_leaving_out(inverse)[own_rows[is_own]]
            return found

        def total(values: np.ndarray) -> np.ndarray:
            return values.sum(axis=0) - (values[own_rows] * is_own[:, None] if is_own.any() else 0)

        def squash(scores: np.ndarray) -> np.ndarray:
            return np.arcsinh(scores * 20)

        mixed = self.mixed(kernels)
        blend = weights(mixed, "mixed")
        holders = total(holds)
        score, presence = blend @ self.roots, blend @ self.holds
        yield np.log1p(holders)
        yield squash(score)
        yield score
        yield presence
        yield squash(presence)
        yield score / np.maximum(score.max(axis=1, keepdims=True), 1e-6)
        yield np.square(presence).sum(axis=1, keepdims=True) ** 0.5
        yield total(self.roots.toarray()) / np.maximum(holders, 1)
        for name, kernel in self.by_origin(kernels).items():
            yield squash(weights(kernel, f"{name}:alone") @ self.roots)

        closeness = (mixed / self.model["mixture"].sum()).astype(np.float32)
        closeness[is_own, own_rows[is_own]] = 0
        yield closeness.max(axis=1, keepdims=True)
        yield (closeness @ self.holds) / np.maximum(holders, 1) - closeness.mean(axis=1, keepdims=True)
        by_property = self.holds.tocsc()
        yield np.maximum.reduceat(closeness[:, by_property.indices], by_property.indptr[:-1], axis=1)

        evidence = self._evidence(views)
        fits = [*self._text_fit(views, "word"), *self._text_fit(views, "gloss")]
        yield from evidence
        yield from fits
        yield self.properties["length"]
        openings = self.properties["opening"]
        for hint, known in zip(self._hints(views, evidence, fits), self._known_hints, strict=True):
            yield hint
            yield hint - blend @ known  # more than the neighbours had
            yield hint - hint.max(axis=1, keepdims=True)
            of_holders = total(known * holds)
            yield of_holders / np.maximum(holders, 1)
            yield np.broadcast_to(known.mean(axis=0), hint.shape)
        # How far evidence can be trusted for this property, and for all that begin like it (made_of, is).
        suggested = self._known_hints[0]
        right, asked = total(suggested * holds), total(suggested)
        yield (right + 0.1) / (asked + 1)
        alike = [np.bincount(openings, values.sum(axis=0))[openings] for values in (suggested * holds, suggested)]
        yield np.log((alike[0] + 1) / (alike[1] + 20))
        # Properties that say the same in other words.
        for name in self.context.embeddings:
            texts = self.properties[name]
            yield unit_rows(np.square(np.maximum(score, 0)) @ texts) @ texts.T
