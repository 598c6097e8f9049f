"""Exact kernel ridge regression, with leave-one-out predictions in closed form.

Let K be the kernel among the training items, Y their targets, and k the kernel between a new item and them. Then

    A = (K + 1 + penalty · I)⁻¹,    weights = (k + 1) A,    prediction = weights @ Y.

So a prediction is a weighted sum of the training items' targets. The 1 that is added to every cell of the kernel fits
the intercept. Centring the targets would do so too, but would leak each item's target into its own held-out prediction.

A, called the inverse kernel here, also gives the weights of a model trained without any item. See Rasmussen and
Williams (2006), Gaussian Processes for Machine Learning, section 5.4.2.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.matrices import row_blocks

MAX_TUNING_ITEMS = 800  # each try of a setting costs the cube of this number

# The search for the kernels' weights and the penalty, which works on their logarithms.
INITIAL_PENALTY = 0.1
LOG_BOUNDS = (-9, 3)
MAX_ITERATIONS = 10
LEAST_IMPROVEMENT = 1e-4  # of the loss, as a share, for the search to go on
ERROR_WEIGHT = 1000  # of the leave-one-out error, which is a share of the targets' sum of squares
PRIOR_WEIGHT = 0.1  # a weak prior on the starting values steadies small data sets


class KernelCombination(NamedTuple):
    """The settings of a ridge regression on a weighted sum of kernels."""

    weights: np.ndarray  # (n_kernels,)
    penalty: float


def tuning_sample(n_items: int, size: int = MAX_TUNING_ITEMS) -> np.ndarray:
    """Return the sorted rows of a fixed random sample of the items, small enough to choose settings on."""
    return np.sort(np.random.default_rng(0).permutation(n_items)[:size])


def gaussian_kernel(cosines: np.ndarray, gamma: float) -> np.ndarray:
    """Turn cosines into the Gaussian kernel exp(gamma · (cosine - 1)).

    For unit vectors x and z, that equals exp(-gamma / 2 · ‖x - z‖²). An item without a vector, whose cosines are NaN,
    gets 0: it is like no other.
    """
    return np.nan_to_num(np.exp(gamma * (cosines.astype(float) - 1)))


def invert_kernel(kernel: np.ndarray, penalty: float) -> np.ndarray:
    """Return the inverse kernel (K + 1 + penalty · I)⁻¹ in float32, for K of shape (n_training, n_training)."""
    return invert_in_blocks(lambda rows: kernel[rows], len(kernel), penalty)


def invert_in_blocks(kernel_rows: Callable[[slice], np.ndarray], n_training: int, penalty: float) -> np.ndarray:
    """Return what `invert_kernel` does, while holding no other matrix of that size.

    Args:
        kernel_rows: Computes some rows of the kernel, in the shape (n_rows, n_training).
        n_training: The number of training items.
        penalty: The ridge penalty.
    """
    with_intercept = np.empty((n_training, n_training), np.float32)
    for rows in row_blocks(n_training, n_training):
        with_intercept[rows] = kernel_rows(rows) + 1
    return invert_in_place(with_intercept, penalty + rounding_jitter(with_intercept))


def invert_in_place(kernel: np.ndarray, penalty: float) -> np.ndarray:
    """Overwrite a float32 kernel K with (K + penalty · I)⁻¹, and return it. Only its lower triangle is read."""
    from scipy.linalg import cholesky
    from scipy.linalg.lapack import spotri

    kernel[np.diag_indices(len(kernel))] += penalty
    # The transpose is in the memory order that LAPACK can overwrite, and its upper triangle is the kernel's lower.
    cholesky_factor = cholesky(kernel.T, overwrite_a=True, check_finite=False)
    inverse = spotri(cholesky_factor, overwrite_c=True)[0].T
    for rows in row_blocks(*inverse.shape):  # the upper triangle is still zeros
        inverse[rows, rows.start :] += np.triu(inverse[rows.start :, rows].T, k=1)
    return inverse


def rounding_jitter(kernel: np.ndarray) -> float:
    """Give what keeps a float32 kernel positive definite if added to its diagonal, even with duplicate items.

    Rounding errors grow with the largest eigenvalue, of which the trace is an upper bound.
    """
    return float(2 * np.finfo(np.float32).eps * np.trace(kernel))


def inverse_megabytes(n_training: int) -> float:
    """Estimate the peak memory of `invert_in_blocks`, and of storing or reading its float32 matrix."""
    return 2 * 4 * n_training**2 / 1e6


def prediction_weights(
    kernel: np.ndarray, inverse_kernel: np.ndarray, left_out: Sequence[Sequence[int]] = ()
) -> np.ndarray:
    """Return the weight of each training item in the predictions for some items.

    Leaving out a set S of training items changes the weights w to w - w[S] A[S, S]⁻¹ A[S, :], by the inverse of a block
    matrix. That is exactly what a model trained without S would give.

    Args:
        kernel: Between the items and the training items, of shape (n_items, n_training).
        inverse_kernel: A, of shape (n_training, n_training).
        left_out: For each item, the rows of the training items that its prediction must not use.

    Returns:
        Shape (n_items, n_training).
    """
    weights = (kernel + 1).astype(inverse_kernel.dtype) @ inverse_kernel
    for item_weights, rows in zip(weights, map(list, left_out), strict=False):
        if rows:
            among_left_out = inverse_kernel[np.ix_(rows, rows)]
            item_weights -= np.linalg.solve(among_left_out, item_weights[rows]) @ inverse_kernel[rows]
            item_weights[rows] = 0  # exactly, where rounding leaves a trace
    return weights.astype(np.float32)


def leave_one_out_weights(inverse_kernel: np.ndarray) -> np.ndarray:
    """Return the weights with which a model trained without each training item would predict that item.

    Args:
        inverse_kernel: A, of shape (n_training, n_training).

    Returns:
        The same shape. Row i holds -A[i, j] / A[i, i] for each other item j, and 0 for i itself.
    """
    weights = -inverse_kernel / np.diag(inverse_kernel)[:, None]
    np.fill_diagonal(weights, 0)
    return weights.astype(np.float32)


def learn_kernel_combination(kernels: np.ndarray, targets: np.ndarray) -> KernelCombination:
    """Find the weight of each kernel, and the penalty, that minimise the leave-one-out squared error.

    This is multiple kernel learning (Gönen and Alpaydin 2011), by a few steps of L-BFGS from equal weights.

    Args:
        kernels: Shape (n_kernels, n_items, n_items).
        targets: Shape (n_items, n_targets), with no missing cells.
    """
    from scipy.optimize import minimize

    kernels = kernels.astype(np.float32, copy=False)
    targets = _with_few_columns(targets.astype(np.float32))
    targets /= np.linalg.norm(targets) or 1
    equal_weights = np.full(len(kernels), 1 / len(kernels))
    initial_logs = np.log([*equal_weights, INITIAL_PENALTY])

    def loss_and_gradient(log_settings: np.ndarray) -> tuple[float, np.ndarray]:
        settings = np.exp(log_settings)
        error, gradient = _leave_one_out_error(kernels, _as_combination(settings), targets)
        gradient_in_logs = gradient * settings
        drift = log_settings - initial_logs
        loss = ERROR_WEIGHT * error + PRIOR_WEIGHT * drift @ drift
        return loss, ERROR_WEIGHT * gradient_in_logs + 2 * PRIOR_WEIGHT * drift

    optimum = minimize(
        loss_and_gradient,
        initial_logs,
        jac=True,
        method="L-BFGS-B",
        bounds=[LOG_BOUNDS] * len(initial_logs),
        options={"maxiter": MAX_ITERATIONS, "ftol": LEAST_IMPROVEMENT},
    )
    return _as_combination(np.exp(optimum.x))


def _as_combination(settings: np.ndarray) -> KernelCombination:
    """Unpack the optimiser's vector, which holds the kernels' weights and then the penalty."""
    return KernelCombination(weights=settings[:-1], penalty=float(settings[-1]))


def _with_few_columns(targets: np.ndarray) -> np.ndarray:
    """Give a matrix with no more columns than rows, and with the targets' Y Yᵀ, on which alone the error depends."""
    n_items, n_targets = targets.shape
    if n_targets <= n_items:
        return targets
    return np.transpose(np.linalg.qr(targets.T, mode="r"))


def _leave_one_out_error(
    kernels: np.ndarray, combination: KernelCombination, targets: np.ndarray
) -> tuple[float, np.ndarray]:
    """Compute the sum of the squared leave-one-out residuals, (A Y)[i] / A[i, i] for item i, and its gradient.

    Args:
        kernels: Shape (n_kernels, n_items, n_items), in float32.
        combination: The weights and the penalty to try.
        targets: Y, of shape (n_items, n_targets), in float32.

    Returns:
        The error, and its derivatives by each kernel's weight and then by the penalty, of shape (n_kernels + 1,).
    """
    kernel = np.tensordot(combination.weights.astype(np.float32), kernels, 1)
    kernel += 1
    inverse_kernel = invert_in_place(kernel, combination.penalty + rounding_jitter(kernel))
    diagonal = np.diag(inverse_kernel)[:, None]
    coefficients = inverse_kernel @ targets
    residuals = coefficients / diagonal
    squared_residuals = (residuals**2).sum(axis=1, keepdims=True)

    # The chain rule, with dA = -A dK A: first through the diagonal of A, and then through A Y.
    scaled_rows = inverse_kernel * np.sqrt(squared_residuals / diagonal)
    half_gradient_by_kernel = scaled_rows.T @ scaled_rows
    half_gradient_by_kernel -= inverse_kernel @ (residuals / diagonal) @ coefficients.T
    by_weights = np.tensordot(kernels, half_gradient_by_kernel, 2)
    by_penalty = np.trace(half_gradient_by_kernel)
    return float(squared_residuals.sum()), 2 * np.append(by_weights, by_penalty).astype(float)
