"""Solve Nyström kernel ridge regression by preconditioned conjugate gradients.

The method follows FALKON (Rudi, Carratino and Rosasco 2017), extended to targets with missing cells. Let K_nm be the
kernel between the n items and the m landmarks, and K_mm that among the landmarks. For a target y, the coefficients c
minimise

    ‖M (K_nm c - y)‖² + penalty · cᵀ K_mm c,

where the diagonal matrix M is 1 at the items whose y is known and 0 elsewhere. The normal equations are

    (K_nmᵀ M K_nm + penalty · K_mm) c = K_nmᵀ M y.

If the items were just n/m copies of the landmarks, their matrix would be n/m · K_mm (K_mm + penalty · m/n · I). That is
nearly a multiple of (K_mm + shift · I)², with a shift of penalty · m/2n. So one Cholesky factor preconditions them.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from lexiscope.modelling.ridge import rounding_jitter

APPROXIMATION_SAMPLE = 128  # the most items on which the landmarks' approximation error is measured
MAX_ITERATIONS = 100
RELATIVE_TOLERANCE = 5e-3  # of the residual's norm, against its starting value
NEGLIGIBLE_SQUARED_NORM = 1e-20
MIN_DIVISOR = 1e-30

LinearMap = Callable[[np.ndarray], np.ndarray]


def solve_ridge(
    item_kernel: np.ndarray, landmark_kernel: np.ndarray, targets: np.ndarray, penalty: float
) -> np.ndarray:
    """Fit a kernel ridge regression to each column of the targets, on the items where that column is known.

    Args:
        item_kernel: K_nm, of shape (n_items, n_landmarks), in float32.
        landmark_kernel: K_mm, of shape (n_landmarks, n_landmarks), in float32.
        targets: Shape (n_items, n_targets), with NaN in the missing cells.
        penalty: The ridge penalty, to which the error of the landmarks' approximation is added.

    Returns:
        The coefficients, of shape (n_landmarks, n_targets). The fitted values are `item_kernel @ coefficients`.
    """
    n_items, n_landmarks = item_kernel.shape
    solve_shifted = _shifted_solver(landmark_kernel, shift=penalty * n_landmarks / (2 * n_items))
    # What the landmarks miss of the other items is noise too. Without this, a held-out landmark is fitted wildly.
    penalty += _approximation_error(item_kernel, landmark_kernel, solve_shifted)
    is_known = ~np.isnan(targets)

    def project_on_landmarks(by_item: np.ndarray) -> np.ndarray:
        """Multiply by K_nmᵀ, in the order that is quicker."""
        return (by_item.T @ item_kernel).T

    def apply_normal_matrix(coefficients: np.ndarray) -> np.ndarray:
        fitted_values = item_kernel @ coefficients
        return project_on_landmarks(is_known * fitted_values) + penalty * (landmark_kernel @ coefficients)

    def precondition(residual: np.ndarray) -> np.ndarray:
        return solve_shifted(solve_shifted(residual))

    right_side = project_on_landmarks(np.nan_to_num(targets).astype(np.float32))
    return _conjugate_gradients(apply_normal_matrix, precondition, right_side)


def _shifted_solver(kernel: np.ndarray, shift: float) -> LinearMap:
    """Return multiplication by (kernel + shift · I)⁻¹."""
    from scipy.linalg import cho_factor, cho_solve

    shifted = kernel.copy()
    shifted[np.diag_indices(len(kernel))] += shift + rounding_jitter(kernel)
    # The transpose is the same symmetric matrix, in the memory order that LAPACK can overwrite.
    factor = cho_factor(shifted.T, overwrite_a=True, check_finite=False)
    return partial(cho_solve, factor, check_finite=False)


def _approximation_error(item_kernel: np.ndarray, landmark_kernel: np.ndarray, solve: LinearMap) -> float:
    """Estimate the part of an item's variance k(x, x) that the landmarks do not explain.

    Approximating x by the landmarks with weights w leaves k(x, x) - 2 wᵀ k_mx + wᵀ K_mm w. `solve` gives good weights.
    """
    stride = 1 + len(item_kernel) // APPROXIMATION_SAMPLE
    sample = item_kernel[::stride].T
    weights = solve(sample)
    explained_variances = (weights * (2 * sample - landmark_kernel @ weights)).sum(axis=0)
    return float(max(landmark_kernel.diagonal().mean() - explained_variances.mean(), 0))


def _conjugate_gradients(apply_matrix: LinearMap, precondition: LinearMap, right_side: np.ndarray) -> np.ndarray:
    """Solve A x = b for every column b at once (Hestenes and Stiefel 1952).

    Args:
        apply_matrix: Multiplies by A, which is symmetric and positive definite, and may differ between columns.
        precondition: Multiplies by an approximate inverse of A.
        right_side: Shape (n_unknowns, n_columns).

    Returns:
        The solutions, in the shape of `right_side`.
    """
    residual = np.copy(right_side)
    solution = np.zeros_like(residual)
    direction = np.zeros_like(residual)
    previous_squared_norm = np.ones_like(residual[0])
    for iteration in range(MAX_ITERATIONS):
        preconditioned = precondition(residual)
        squared_norm = np.maximum((residual * preconditioned).sum(axis=0), MIN_DIVISOR)
        if iteration == 0:
            threshold = np.maximum(RELATIVE_TOLERANCE**2 * squared_norm, NEGLIGIBLE_SQUARED_NORM)
        if (squared_norm <= threshold).all():
            break
        direction = preconditioned + squared_norm / previous_squared_norm * direction
        mapped_direction = apply_matrix(direction)
        curvature = np.maximum((direction * mapped_direction).sum(axis=0), MIN_DIVISOR)
        step_size = squared_norm / curvature
        solution += step_size * direction
        residual -= step_size * mapped_direction
        previous_squared_norm = squared_norm
    return solution
