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

from lexiscope.core.items import Item
from lexiscope.core.matrices import mean_row
from lexiscope.core.protocols import Language
from lexiscope.evidence.sparse import term_matrix
from lexiscope.language.words import bare_word
from lexiscope.modelling import ridge
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.norms.training_concepts import combine_kernels
from lexiscope.tasks.norms.views import ConceptViews
from lexiscope.tasks.verification.grid import JudgedGrid

ANCESTORS = "ancestors"  # the name of that view
ANCESTOR_DECAY = 0.9  # of an ancestor's weight, with each step up
LEAST_OVERLAP = 0.8  # of two properties' concepts, as a share of their union, for them to be in one panel
TUNING_CONCEPTS = 400

# A word's neighbours are weighted by exp(this times their similarity to it, in standard deviations).
NEIGHBOR_SHARPNESS = 1.5
ATYPICAL_QUANTILE = 0.05  # of a panel's own concepts, which it is less than fully relevant to


@dataclass(frozen=True)
class Panel:
    """Some properties, and the concepts that were judged on them."""

    rows: np.ndarray
    columns: np.ndarray
    truth: np.ndarray  # with a property's base rate in any gaps, (rows, columns)
    inverse_kernel: np.ndarray  # among its concepts, (rows, rows)
    usual_share: float  # of a concept's neighbours that are in the panel, which nearly all its own concepts reach


@dataclass(frozen=True)
class PredictedWords:
    """What the regressions make of some words, without any judgement of those words."""

    views: ConceptViews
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
    panels: list[Panel]

    @classmethod
    def fit(cls, judged: JudgedGrid, uncentered: ConceptViews) -> tuple["ConceptRegression", PredictedWords]:
        """Fit the regressions, and also predict each judged concept from the others."""
        centers = {view: mean_row(vectors) for view, vectors in uncentered.vectors.items()}
        views = uncentered.centered(centers)
        kernel_by_view = views.kernels(views)
        blocks = _panel_blocks(~np.isnan(judged.truth))
        kernel_weights, penalty = _tune(judged, kernel_by_view, *max(blocks, key=lambda block: len(block[0])))
        kernel = combine_kernels(kernel_by_view, kernel_weights)
        neighbors = _neighbor_weights(kernel, judged, judged.items)
        panels = []
        for rows, columns in blocks:
            shares = neighbors[np.ix_(rows, rows)].sum(axis=1)
            inverse_kernel = ridge.invert_kernel(kernel[np.ix_(rows, rows)], penalty)
            usual_share = float(np.quantile(shares, ATYPICAL_QUANTILE))
            panels.append(Panel(rows, columns, judged.filled_truth(rows, columns), inverse_kernel, usual_share))
        regression = cls(centers, views, kernel_weights, panels)
        return regression, regression._predict(judged, judged.items, views, kernel)

    def predict(self, judged: JudgedGrid, items: Sequence[Item], uncentered: ConceptViews) -> PredictedWords:
        """Predict some items from the concepts, leaving out those that are the item's word in any sense."""
        views = uncentered.centered(self.view_centers)
        return self._predict(judged, items, views, combine_kernels(views.kernels(self.views), self.kernel_weights))

    def _predict(
        self, judged: JudgedGrid, items: Sequence[Item], views: ConceptViews, kernel: np.ndarray
    ) -> PredictedWords:
        neighbors = _neighbor_weights(kernel, judged, items)
        same_word = [judged.rows_of_word(item) for item in items]
        prior_variance = self.kernel_weights.sum()
        predicted, relevance, uncertainty = np.empty((3, len(items), len(judged.properties)), np.float32)
        for panel in self.panels:
            position_of = {row: position for position, row in enumerate(panel.rows.tolist())}
            left_out = [[position_of[row] for row in rows if row in position_of] for rows in same_word]
            its_kernel = kernel[:, panel.rows]
            weights = ridge.prediction_weights(its_kernel, panel.inverse_kernel, left_out)
            predicted[:, panel.columns] = weights @ panel.truth
            shares = neighbors[:, panel.rows].sum(axis=1, keepdims=True)
            relevance[:, panel.columns] = np.minimum((shares + 1e-6) / (panel.usual_share + 1e-6), 1)
            explained = (weights * (its_kernel + 1)).sum(axis=1, keepdims=True)
            uncertainty[:, panel.columns] = (prior_variance + 1 - explained) / prior_variance
        return PredictedWords(views, predicted, neighbors, relevance, uncertainty)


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


def _neighbor_weights(kernel: np.ndarray, judged: JudgedGrid, items: Sequence[Item]) -> np.ndarray:
    """Turn a kernel (items, concepts) into weights that favour the nearest concepts, apart from the item's own word."""
    z_scores = (kernel - kernel.mean(axis=1, keepdims=True)) / (kernel.std(axis=1, keepdims=True) + 1e-6)
    for item_scores, item in zip(z_scores, items, strict=True):
        item_scores[judged.rows_of_word(item)] = -np.inf
    weights = np.exp(NEIGHBOR_SHARPNESS * (z_scores - z_scores.max(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)
