"""Predict a word's truth on every judged property, by kernel ridge regression on the concepts that people judged.

Data sets judge different concepts, so each group of properties with the same concepts, called a panel, has a regression
of its own. A view is one description of a concept: its word's vector, its definition's vector, its terms in a knowledge
source, or its ancestors in WordNet. The regressions share one kernel, a learnt weighted sum of the views' kernels.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from more_itertools import map_reduce
from scipy.sparse import csr_array

from lexiscope.core.items import Item
from lexiscope.core.matrices import mean_row
from lexiscope.core.protocols import Language
from lexiscope.evidence.sparse import term_matrix
from lexiscope.language.words import bare_word
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.training_concepts import combine_kernels
from lexiscope.tasks.norms.views import ConceptViews
from lexiscope.tasks.verification.grid import JudgedGrid, indicator_rows

ANCESTORS = "ancestors"  # the name of that view
ANCESTOR_DECAY = 0.9  # of an ancestor's weight, with each step up
LEAST_OVERLAP = 0.8  # of two properties' concepts, as a share of their union, for them to be in one panel
TUNING_CONCEPTS = 400
VIEW_GAMMA = 2.0  # of the Gaussian kernel on vectors
PROFILE_WEIGHT = 1.5  # of the profile kernel, beside that of all the views together
PROFILE_GAMMA = 0.25
TINY = 1e-6

# A word's neighbours are weighted by exp(this times their similarity to it, in standard deviations).
NEIGHBOR_SHARPNESS = 2.5
ATYPICAL_QUANTILE = 0.05  # of a panel's own concepts, which it is less than fully relevant to


@dataclass(frozen=True)
class Panel:
    """Some properties, and the regression on the concepts that were judged on them."""

    rows: np.ndarray
    columns: np.ndarray
    truth: np.ndarray  # with a property's base rate in any gaps, (rows, columns)
    inverse_kernel: np.ndarray  # among its concepts, (rows, rows)

    @classmethod
    def fit(
        cls, judged: JudgedGrid, rows: np.ndarray, columns: np.ndarray, kernel: np.ndarray, penalty: float
    ) -> "Panel":
        inverse_kernel = ridge.invert_kernel(kernel[rows][:, rows], penalty)
        return cls(rows, columns, judged.filled_truth(rows, columns), inverse_kernel)

    def weights(self, kernel: np.ndarray, left_out: Sequence[Sequence[int]]) -> np.ndarray:
        """Weigh its concepts for some items, from their kernel with all concepts and the rows that each leaves out."""
        position_of = {row: position for position, row in enumerate(self.rows.tolist())}
        positions = [[position_of[row] for row in rows if row in position_of] for rows in left_out]
        return ridge.prediction_weights(kernel[:, self.rows], self.inverse_kernel, positions)


@dataclass(frozen=True)
class ProfileKernel:
    """A Gaussian kernel on what a first regression predicts of words, for the panel with the most concepts.

    It measures how alike two words are in the ways that matter to truth, which small panels cannot learn by themselves.
    """

    panel: Panel
    center: np.ndarray  # (columns,)
    scale: float
    points: np.ndarray  # the concepts' predictions, centred and scaled, (concepts, columns)

    @classmethod
    def fit(cls, panel: Panel, kernel: np.ndarray, left_out: Sequence[Sequence[int]]) -> "ProfileKernel":
        predicted = panel.weights(kernel, left_out) @ panel.truth
        center = predicted.mean(axis=0)
        scale = float(np.sqrt(predicted.var(axis=0).sum())) or 1.0
        return cls(panel, center, scale, (predicted - center) / scale)

    def with_items(self, kernel: np.ndarray, left_out: Sequence[Sequence[int]]) -> np.ndarray:
        """Give the kernel (items, concepts), from the views' kernel and the concepts that each item must not use."""
        return self.with_points((self.panel.weights(kernel, left_out) @ self.panel.truth - self.center) / self.scale)

    def with_points(self, points: np.ndarray) -> np.ndarray:
        distances = (points**2).sum(axis=1, keepdims=True) + (self.points**2).sum(axis=1) - 2 * points @ self.points.T
        return np.exp(-PROFILE_GAMMA * distances)


@dataclass(frozen=True)
class PredictedWords:
    """What the regressions make of some words, without any judgement of those words."""

    views: ConceptViews
    own_concepts: csr_array  # 1 at the concepts that are the item's word, (items, concepts)
    predicted: np.ndarray  # the truth of each judged property, (items, properties)
    neighbors: np.ndarray  # the weight of each concept, by its similarity; a row sums to 1, (items, concepts)
    relevance: np.ndarray  # from 0 to 1: whether words of this kind were judged on the property, (items, properties)
    uncertainty: np.ndarray  # the regression's variance, as a share of the prior's, (items, properties)

    @cached_property
    def profiles(self) -> np.ndarray:
        """The predictions, with a property taken as false of the kinds of word that it was not judged for.

        People were asked whether animals have a beak, and not tools, because no tool has one.
        """
        return self.predicted * self.relevance


@dataclass(frozen=True)
class ConceptRegression:
    """The judged concepts in every view, and each panel's regression on them."""

    view_centers: dict[str, np.ndarray]
    views: ConceptViews
    kernel_weights: np.ndarray  # (views,)
    profile_kernel: ProfileKernel
    panels: list[Panel]
    usual_shares: list[float]  # of a concept's neighbours that are in each panel, which nearly all its concepts reach

    @classmethod
    def fit(cls, judged: JudgedGrid, uncentered: ConceptViews) -> tuple["ConceptRegression", PredictedWords]:
        """Fit the regressions, and also predict each judged concept from the others."""
        centers = {view: mean_row(vectors) for view, vectors in uncentered.vectors.items()}
        views = uncentered.centered(centers)
        kernel_by_view = views.kernels(views, VIEW_GAMMA)
        blocks = _panel_blocks(~np.isnan(judged.truth))
        largest_block = max(blocks, key=lambda block: len(block[0]))
        kernel_weights, penalty = _tune(judged, kernel_by_view, *largest_block)
        kernel = combine_kernels(kernel_by_view, kernel_weights)
        same_word = [judged.rows_of_word(item) for item in judged.items]
        profile_kernel = ProfileKernel.fit(Panel.fit(judged, *largest_block, kernel, penalty), kernel, same_word)
        kernel += PROFILE_WEIGHT * float(kernel_weights.sum()) * profile_kernel.with_points(profile_kernel.points)

        panels = [Panel.fit(judged, rows, columns, kernel, penalty) for rows, columns in blocks]
        neighbors = _neighbor_weights(kernel, same_word)
        shares = [neighbors[rows][:, rows].sum(axis=1) for rows, _ in blocks]
        usual_shares = [float(np.quantile(its_shares, ATYPICAL_QUANTILE)) for its_shares in shares]
        regression = cls(centers, views, kernel_weights, profile_kernel, panels, usual_shares)
        return regression, regression._predict(views, kernel, same_word)

    def predict(self, judged: JudgedGrid, items: Sequence[Item], uncentered: ConceptViews) -> PredictedWords:
        """Predict some items from the concepts, leaving out those that are the item's word in any sense."""
        views = uncentered.centered(self.view_centers)
        same_word = [judged.rows_of_word(item) for item in items]
        kernel = combine_kernels(views.kernels(self.views, VIEW_GAMMA), self.kernel_weights)
        kernel += PROFILE_WEIGHT * float(self.kernel_weights.sum()) * self.profile_kernel.with_items(kernel, same_word)
        return self._predict(views, kernel, same_word)

    def _predict(self, views: ConceptViews, kernel: np.ndarray, left_out: Sequence[Sequence[int]]) -> PredictedWords:
        neighbors = _neighbor_weights(kernel, left_out)
        prior_variance = (1 + PROFILE_WEIGHT) * self.kernel_weights.sum()
        n_properties = sum(len(panel.columns) for panel in self.panels)
        # These are filled with a row for each property, which is much quicker than with a column.
        predicted, relevance, uncertainty = np.empty((3, n_properties, len(kernel)), np.float32)
        for panel, usual_share in zip(self.panels, self.usual_shares, strict=True):
            weights = panel.weights(kernel, left_out)
            predicted[panel.columns] = panel.truth.T @ weights.T
            shares = neighbors[:, panel.rows].sum(axis=1)
            relevance[panel.columns] = np.minimum((shares + TINY) / (usual_share + TINY), 1)
            explained = (weights * (kernel[:, panel.rows] + 1)).sum(axis=1)
            uncertainty[panel.columns] = (prior_variance + 1 - explained) / prior_variance
        return PredictedWords(
            views, indicator_rows(left_out, kernel.shape[1]), predicted.T, neighbors, relevance.T, uncertainty.T
        )


def all_views(items: Sequence[Item], resources: Resources) -> ConceptViews:
    """Describe some items in every embedding and knowledge source, and by their ancestors."""
    views = ConceptViews.of(items, resources)
    lineages = [_lineage(item, resources.language) for item in items]
    kinds = [{resources.language.term(bare_word(name).split()[-1]): 1.0 for name in lineage} for lineage in lineages]
    return replace(
        views,
        term_vectors=views.term_vectors | {ANCESTORS: term_matrix(lineages)},
        term_strengths=views.term_strengths | {ANCESTORS: term_matrix(kinds)},
    )


def _lineage(item: Item, language: Language) -> dict[str, float]:
    """Weigh an item's sense and its ancestors, the nearest most, as a vector of length 1."""
    names = [item.sense.name, *language.ancestors(item.sense)] if item.sense else []
    weights = ANCESTOR_DECAY ** np.arange(len(names))
    return dict(zip(names, (weights / np.linalg.norm(weights)).tolist(), strict=True))


def _panel_blocks(is_judged: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Group the columns of a mask (concepts, properties) that have nearly the same rows, as rows and columns."""
    by_pattern = map_reduce(range(is_judged.shape[1]), lambda column: is_judged[:, column].tobytes())
    groups: list[list[int]] = []
    for columns in sorted(by_pattern.values(), key=lambda columns: -is_judged[:, columns[0]].sum()):
        pattern = is_judged[:, columns[0], None]
        seeds = is_judged[:, [group[0] for group in groups]]
        overlaps = (seeds & pattern).sum(axis=0) / (seeds | pattern).sum(axis=0)
        if groups and overlaps.max() >= LEAST_OVERLAP:
            groups[overlaps.argmax()] += columns
        else:
            groups.append(columns)
    return [(np.flatnonzero(is_judged[:, columns].any(axis=1)), np.array(columns)) for columns in groups]


def _tune(
    judged: JudgedGrid, kernel_by_view: dict[str, np.ndarray], rows: np.ndarray, columns: np.ndarray
) -> ridge.KernelCombination:
    """Choose the weight of each view's kernel, and the penalty, by leave-one-out error on a sample of one panel."""
    sample = np.random.default_rng(0).permutation(rows)[:TUNING_CONCEPTS]
    kernels = np.array([kernel[np.ix_(sample, sample)] for kernel in kernel_by_view.values()])
    return ridge.learn_kernel_combination(kernels, judged.filled_truth(sample, columns))


def _neighbor_weights(kernel: np.ndarray, left_out: Sequence[Sequence[int]]) -> np.ndarray:
    """Turn a kernel (items, concepts) into weights that favour the nearest concepts, and are 0 for those left out."""
    z_scores = (kernel - kernel.mean(axis=1, keepdims=True)) / (kernel.std(axis=1, keepdims=True) + TINY)
    for item_scores, rows in zip(z_scores, left_out, strict=True):
        item_scores[rows] = -np.inf
    weights = np.exp(NEIGHBOR_SHARPNESS * (z_scores - z_scores.max(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)
