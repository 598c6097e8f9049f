"""Kernel ridge regression for tens of thousands of items, and for targets with missing cells.

An item may be described in several ways, such as by its word's vector and by its definition's. As in multi-view
learning, each description is called a view. Each view has a Gaussian kernel on its centred unit vectors, and the
model's kernel is their weighted sum:

    k(x, z) = Σ_view weight_view · exp(gamma · (cos(x_view, z_view) - 1)).

Items are compared only with a random sample of the training items, the landmarks. This is the Nyström method
(Williams and Seeger 2001). With few training items all are landmarks, and the fit is exact.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from lexiscope.core.matrices import has_vector, mean_row, unit_rows
from lexiscope.modelling import ridge
from lexiscope.modelling.falkon import solve_ridge
from lexiscope.modelling.missing_cells import group_by_known_rows
from lexiscope.modelling.views import Views

MANY_ITEMS = 1000
GAMMA_FOR_FEW_ITEMS = 1.0
GAMMA_FOR_MANY_ITEMS = 2.0  # the nearest of many items are near enough for a narrower kernel
TUNING_ITEMS_FOR_ONE_TARGET = 2000  # several targets need fewer, since their noise averages out
EXTRA_PENALTY_FOR_MANY_ITEMS = 0.1  # as a share of k(x, x)
LEAST_VIEW_SHARE = 0.02  # of the kernels' weights; a view with less is dropped, which saves time and memory
MOST_ITEMS_PER_LANDMARK_FOR_EXACT = 1.5  # up to here the exact fit is the quicker too
ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class NystromRidge:
    """A fitted kernel ridge regression, which predicts k(x, landmarks) @ coefficients for an item x."""

    centers: Views  # each used view's mean over the training items, (n_dimensions,)
    landmarks: Views  # centred unit vectors, (n_landmarks, n_dimensions)
    gamma: float  # how fast each kernel falls as the cosine does
    kernel_weights: np.ndarray  # the weight of each view's kernel, (n_views,)
    coefficients: np.ndarray  # (n_landmarks, n_targets)

    def predict(self, views: Views) -> np.ndarray:
        """Return the predicted targets, of shape (n_items, n_targets)."""
        predictions = []
        for start in range(0, _count_items(views), ROWS_AT_ONCE):
            block = {name: vectors[start : start + ROWS_AT_ONCE] for name, vectors in views.items()}
            predictions.append(self.kernel_with_landmarks(block) @ self.coefficients)
        return np.vstack(predictions)

    def kernel_with_landmarks(self, views: Views, *, lower_triangle: bool = False) -> np.ndarray:
        """Return the weighted sum of the views' kernels, of shape (n_items, n_landmarks).

        Args:
            views: The items.
            lower_triangle: Whether to skip the work above the diagonal, where the items are the landmarks.
        """
        n_items = _count_items(views)
        n_landmarks = _count_items(self.landmarks)
        kernel = np.zeros((n_items, n_landmarks), np.float32)
        scratch = np.empty((min(n_items, ROWS_AT_ONCE), n_landmarks), np.float32)
        for start in range(0, n_items, ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            columns = slice(rows.stop if lower_triangle else None)
            block = kernel[rows, columns]
            view_kernel = scratch[: len(block), columns]
            centered = _centered_rows(views, self.centers, rows)
            for name, weight in zip(centered, self.kernel_weights, strict=True):
                _gaussian_kernel(centered[name], self.landmarks[name][columns], self.gamma, weight, out=view_kernel)
                block += view_kernel
        return kernel


class NystromFit(NamedTuple):
    """A regression, with what it predicts for its training items, which comes with the fit at little cost."""

    regression: NystromRidge
    fitted_values: np.ndarray  # (n_items, n_targets), in the missing cells too


def fit_nystrom_ridge(
    views: Views, targets: np.ndarray, *, max_landmarks: int, n_tuning_targets: int, uncentered: Collection[str] = ()
) -> NystromFit:
    """Choose the kernels' weights and the penalty, and solve for the coefficients.

    Args:
        views: The training items. A row of NaN means that the view lacks that item.
        targets: Standardised values of shape (n_items, n_targets), with NaN in the missing cells.
        max_landmarks: How many training items to keep as landmarks, unless there are few more than that.
        n_tuning_targets: The weights and the penalty minimise the leave-one-out error of so many leading columns.
        uncentered: The names of the views whose vectors are compared as they are.
    """
    n_items = len(targets)
    has_many_items = n_items > MANY_ITEMS
    gamma = GAMMA_FOR_MANY_ITEMS if has_many_items else GAMMA_FOR_FEW_ITEMS
    centers = {name: mean_row(vectors.astype(np.float32, copy=False)) for name, vectors in views.items()}
    centers |= {name: np.zeros_like(centers[name]) for name in uncentered}
    kernel_weights, penalty = _tune(views, centers, gamma, targets[:, :n_tuning_targets])
    is_used = kernel_weights >= LEAST_VIEW_SHARE * kernel_weights.sum()
    kernel_weights = kernel_weights[is_used]
    centers = dict(compress(centers.items(), is_used))
    if has_many_items:
        # The tuning sample can be fitted with hardly any penalty, but many items need one.
        penalty += EXTRA_PENALTY_FOR_MANY_ITEMS * float(kernel_weights.sum())

    is_exact = _is_exact(n_items, max_landmarks)
    landmark_rows = np.arange(n_items) if is_exact else np.random.default_rng(0).permutation(n_items)[:max_landmarks]
    landmarks = _centered_rows(views, centers, landmark_rows)
    unsolved = NystromRidge(centers, landmarks, gamma, kernel_weights.astype(np.float32), coefficients=np.empty(0))
    kernel = unsolved.kernel_with_landmarks(views, lower_triangle=is_exact)
    if is_exact:
        coefficients, fitted_values = solve_exactly(kernel, targets, penalty)
    else:
        # The kernel's rows at the landmarks are the kernel among them.
        coefficients = solve_ridge(kernel, kernel[landmark_rows], targets, penalty)
        fitted_values = kernel @ coefficients
    return NystromFit(replace(unsolved, coefficients=coefficients), fitted_values)


def solve_exactly(kernel: np.ndarray, targets: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """Fit each column of the targets on the items where it is known, with one inverse A = (K + penalty · I)⁻¹ for all.

    A fit is not changed by a cell that holds just what it predicts there. So the missing cells S of a column y are
    filled with -A[S, S]⁻¹ (A y)[S], which makes their coefficients 0, and then the coefficients are A y.

    Args:
        kernel: K, of shape (n_items, n_items) and in float32. Its lower triangle is read, and it is overwritten.
        targets: Shape (n_items, n_targets), with NaN in the missing cells.
        penalty: The ridge penalty.

    Returns:
        The coefficients and the fitted values, each in the shape of the targets.
    """
    from scipy.linalg import cho_factor, cho_solve

    penalty += ridge.rounding_jitter(kernel)
    inverse = ridge.invert_in_place(kernel, penalty)
    filled = np.nan_to_num(targets).astype(np.float32)
    coefficients_if_zero = inverse @ filled
    for is_known, columns in group_by_known_rows(targets):
        missing = np.flatnonzero(~is_known)
        if len(missing):
            among_missing = cho_factor(inverse[np.ix_(missing, missing)].T, overwrite_a=True, check_finite=False)
            cells = np.ix_(missing, columns)
            filled[cells] = -cho_solve(among_missing, coefficients_if_zero[cells], check_finite=False)
    coefficients = inverse @ filled
    coefficients[np.isnan(targets)] = 0  # exactly, where rounding leaves a trace
    return coefficients, filled - penalty * coefficients


def fitting_megabytes(n_items: int, max_landmarks: int) -> float:
    """Estimate the peak memory of `fit_nystrom_ridge`, whose matrices are float32."""
    if _is_exact(n_items, max_landmarks):
        return 2 * 4 * n_items**2 / 1e6  # the inverse, and at worst as much again among the missing cells
    return 4 * (n_items + 2 * max_landmarks) * max_landmarks / 1e6  # the kernel, and the solver's two factors


def _is_exact(n_items: int, max_landmarks: int) -> bool:
    return n_items <= MOST_ITEMS_PER_LANDMARK_FOR_EXACT * max_landmarks


def _tune(views: Views, centers: Views, gamma: float, targets: np.ndarray) -> ridge.KernelCombination:
    """Choose the weight of each view's kernel, and the penalty, by leave-one-out error on a sample of the items."""
    n_items, n_targets = targets.shape
    sample_size = max(round(TUNING_ITEMS_FOR_ONE_TARGET / n_targets**0.5), ridge.MAX_TUNING_ITEMS)
    rows = ridge.tuning_sample(n_items, sample_size)
    kernels = np.empty((len(views), len(rows), len(rows)), np.float32)
    for vectors, kernel in zip(_centered_rows(views, centers, rows).values(), kernels, strict=True):
        _gaussian_kernel(vectors, vectors, gamma, weight=1, out=kernel)
    return ridge.learn_kernel_combination(kernels, np.nan_to_num(targets[rows]))


def _count_items(views: Views) -> int:
    first_view = next(iter(views.values()))
    return len(first_view)


def _centered_rows(views: Views, centers: Views, rows: np.ndarray | slice) -> Views:
    """Return some items as centred unit vectors. One that a view lacks gets zeros, so it is equally like all others."""
    centered = {}
    for name, center in centers.items():
        unit_vectors = unit_rows(views[name][rows] - center).astype(np.float32, copy=False)
        unit_vectors[~has_vector(unit_vectors)] = 0
        centered[name] = unit_vectors
    return centered


def _gaussian_kernel(vectors: np.ndarray, landmarks: np.ndarray, gamma: float, weight: float, out: np.ndarray) -> None:
    """Write weight · exp(gamma · (cosine - 1)) between two sets of unit vectors, in few passes over the result."""
    np.matmul(gamma * vectors, landmarks.T, out=out)
    np.exp(out, out=out)
    out *= float(weight * np.exp(-gamma))
