"""What the fused model knows of a concept and a property, from the training concepts and the evidence."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from lexiscope.evidence.sparse import Views, pack, products, source_matrices, term_matrix, unpack
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Arrays, Context, Names
from lexiscope.tasks.norms.data import Norms, property_text
from lexiscope.vectors.embedders import mean_row, unit_rows

SHARPNESS = 0.7
LONE_KERNEL_PENALTY = 0.3


def describe(names: Names, context: Context) -> Views:
    """Concepts in every view: `word` and `gloss` for an embedding, `terms` and `strengths` for a source."""
    concepts = context.concepts(names)
    views = {}
    for name, embedding in context.embeddings.items():
        views[f"word:{name}"] = unit_rows(embedding.concepts(concepts))
        views[f"gloss:{name}"] = unit_rows(embedding.glosses(concepts))
    for name, source in context.sources.items():
        views[f"terms:{name}"], views[f"strengths:{name}"] = source_matrices(source, concepts)
    return views


def _describe_properties(properties: np.ndarray, context: Context) -> Views:
    texts = list(map(property_text, properties))
    terms = list(map(context.lexicon.lemmatizer.terms, texts))
    counts = Counter(term for bag in terms for term in bag)
    # The rarer word carries a property: "wood" in made_of_wood.
    rarity = [{term: counts[term] ** -0.5 for term in bag} for bag in terms]
    views = {
        "words": np.array([" ".join(bag) for bag in terms]),
        "terms": term_matrix({term: r / sum(bag.values()) for term, r in bag.items()} for bag in rarity),
        "length": np.array([len(bag) for bag in terms], np.float32),
        "opening": np.unique([text.partition(" ")[0] for text in texts], return_inverse=True)[1],
    }
    for name, embedding in context.embeddings.items():
        vectors = unit_rows(embedding.texts(texts))
        views[f"text:{name}"] = np.nan_to_num(unit_rows(vectors - mean_row(vectors)))
    return views


def fit_signals(norms: Norms, context: Context) -> Arrays:
    origins = context.origins()
    context = context.narrowed_to(origins)
    views = describe(norms.concepts, context)
    centers = {name: mean_row(view) for name, view in views.items() if isinstance(view, np.ndarray)}
    roots = np.sqrt(norms.frequencies / norms.frequencies.max())
    model = {
        **origins,
        **pack(_centered(views, centers), "known"),
        **pack(centers, "centers"),
        **pack(_describe_properties(norms.properties, context), "property"),
        **pack({"roots": csr_array(roots)}, "labels"),
    }
    signals = Signals(model, context)
    kernels = signals.kernels(signals.known)
    model["mixture"], penalty = ridge.mix_kernels(np.array(list(kernels.values())), roots)
    model["inverse"] = ridge.invert(signals.mixed(kernels), penalty)
    for name, kernel in signals.by_origin(kernels).items():
        model[f"inverse:{name}"] = ridge.invert(kernel, LONE_KERNEL_PENALTY).astype(np.float32)
    evidence, fit = _pooled(*signals.hints(signals.known))
    return model | pack({"evidence": csr_array(evidence), "fit": fit}, "pooled")


def _centered(views: Views, centers: Views) -> Views:
    return views | {name: unit_rows(views[name] - center) for name, center in centers.items()}


def _pooled(evidence: list[np.ndarray], fits: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.log1p(sum(evidence, np.zeros_like(fits[0]))), np.mean(fits, axis=0)


def _weights(kernel: np.ndarray, inverse: np.ndarray, own_rows: np.ndarray) -> np.ndarray:
    weights = ridge.weights_for_new(kernel, inverse)
    weights[own_rows >= 0] = ridge.weights_leaving_out(inverse, own_rows[own_rows >= 0])
    return weights


def _squashed(scores: np.ndarray) -> np.ndarray:
    return np.arcsinh(scores * 20)


class Signals:
    """Everything here that uses labels can leave a training concept's own labels out."""

    def __init__(self, model: Arrays, context: Context) -> None:
        self.model = model
        self.context = context.narrowed_to(model)
        self.known = unpack(model, "known")
        self.properties = unpack(model, "property")
        self.roots = unpack(model, "labels")["roots"]
        self.holds = (self.roots > 0).astype(np.float32)
        self._centers = unpack(model, "centers")

    def views(self, names: Names) -> Views:
        return _centered(describe(names, self.context), self._centers)

    def own_rows(self, names: Names) -> np.ndarray:
        """Which training concept each is, or -1."""
        rows = {key: row for row, key in enumerate(self.model["keys"].tolist())}
        return np.array([rows.get(key, -1) for key in self.context.keys(names)])

    def kernels(self, views: Views) -> Arrays:
        kernels = {}
        for name, view in views.items():
            if not name.startswith("strengths:"):
                cosines = products(view, self.known[name]).astype(float)
                kernels[name] = ridge.kernel_of(cosines, SHARPNESS) if name in self._centers else cosines
        return kernels

    def mixed(self, kernels: Arrays) -> np.ndarray:
        return np.tensordot(self.model["mixture"], list(kernels.values()), 1)

    def by_origin(self, kernels: Arrays) -> Arrays:
        """One kernel for each embedding and each source."""
        return {
            **{name: (kernels[f"word:{name}"] + kernels[f"gloss:{name}"]) / 2 for name in self.context.embeddings},
            **{name: kernels[f"terms:{name}"] for name in self.context.sources},
        }

    def concept_weights(self, names: Names) -> np.ndarray:
        """How much each training concept counts in the prediction for these."""
        return _weights(self.mixed(self.kernels(self.views(names))), self.model["inverse"], self.own_rows(names))

    def hints(self, views: Views) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """Without labels: each source's evidence for a property's words, and each view's cosine with its text."""
        evidence = [products(views[f"strengths:{name}"], self.properties["terms"]) for name in self.context.sources]
        fits = [
            np.nan_to_num(views[f"{kind}:{name}"]) @ self.properties[f"text:{name}"].T
            for kind in ("word", "gloss")
            for name in self.context.embeddings
        ]
        return evidence, fits

    def compute(self, views: Views, own_rows: np.ndarray) -> Iterator[np.ndarray]:
        """Concept-by-property arrays, or ones that broadcast to that; first the count of holders and the score.

        `own_rows` gives, for each concept, the training concept to leave out, or -1.
        """
        kernels, is_own = self.kernels(views), own_rows >= 0

        def total(values: csr_array) -> np.ndarray:
            return values.sum(axis=0) - (values[own_rows].toarray() * is_own[:, None] if is_own.any() else 0)

        mixed = self.mixed(kernels)
        blend = _weights(mixed, self.model["inverse"], own_rows)
        holders = total(self.holds)
        per_holder = 1 / np.maximum(holders, 1)
        score, presence = blend @ self.roots, blend @ self.holds
        yield from (np.log1p(holders), score, _squashed(score), presence, _squashed(presence))
        yield score / np.maximum(score.max(axis=1, keepdims=True), 1e-6)
        yield np.linalg.norm(presence, axis=1, keepdims=True)
        yield total(self.roots) * per_holder
        for name, kernel in self.by_origin(kernels).items():
            yield _squashed(_weights(kernel, self.model[f"inverse:{name}"], own_rows) @ self.roots)
        # Properties that say the same in other words.
        for name in self.context.embeddings:
            texts = self.properties[f"text:{name}"]
            yield unit_rows(np.square(np.maximum(score, 0)) @ texts) @ texts.T

        closeness = (mixed / self.model["mixture"].sum()).astype(np.float32)
        closeness[is_own, own_rows[is_own]] = 0
        yield closeness.max(axis=1, keepdims=True)
        yield (closeness @ self.holds) * per_holder - closeness.mean(axis=1, keepdims=True)
        by_property = self.holds.tocsc()
        yield np.maximum.reduceat(closeness[:, by_property.indices], by_property.indptr[:-1], axis=1)

        evidence, fits = self.hints(views)
        yield from (*evidence, *fits, self.properties["length"])
        pooled = unpack(self.model, "pooled")
        for hint, known in zip(_pooled(evidence, fits), (pooled["evidence"], pooled["fit"]), strict=True):
            yield from (hint, hint - blend @ known, hint - hint.max(axis=1, keepdims=True))
            yield from (total(csr_array(self.holds * known)) * per_holder, known.mean(axis=0))
        # How far evidence can be trusted for this property, and for all that begin like it (made_of, is).
        suggested, openings = pooled["evidence"], self.properties["opening"]
        confirmed = suggested * self.holds
        yield (total(confirmed) + 0.1) / (total(suggested) + 1)
        groups = csr_array((np.ones(len(openings)), (np.arange(len(openings)), openings)))
        right, asked = (total(values @ groups)[..., openings] for values in (confirmed, suggested))
        yield np.log((right + 1) / (asked + 20))
