"""Kernel ridge regression as weights over the training concepts, with leave-one-out in closed form."""

from collections.abc import Callable, Sequence

import numpy as np

from lexiscope.core.matrices import blocks

TUNING_ITEMS = 800  # settings are chosen on so many, since each try costs the cube of their number


def tuning_sample(count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:TUNING_ITEMS])


def kernel_of(cosines: np.ndarray, sharpness: float) -> np.ndarray:
    """A Gaussian kernel on unit vectors. A concept without a vector (NaN) is like no other."""
    return np.nan_to_num(np.exp(sharpness * (cosines.astype(float) - 1)))


def invert(kernel: np.ndarray, penalty: float) -> np.ndarray:
    """The constant added to the kernel is the intercept. Centring the labels would leak each into its own fit."""
    return np.linalg.inv(kernel + 1 + penalty * np.eye(len(kernel)))


def invert_in_blocks(kernel_rows: Callable[[slice], np.ndarray], count: int, penalty: float) -> np.ndarray:
    """As `invert`, holding one matrix where that holds four."""
    from scipy.linalg import cholesky
    from scipy.linalg.lapack import dpotri

    kernel = np.empty((count, count))
    for rows in blocks(count, count):
        kernel[rows] = kernel_rows(rows) + 1
    kernel[np.diag_indices(count)] += penalty
    root = cholesky(kernel.T, overwrite_a=True, check_finite=False)
    upper, inverse = dpotri(root, overwrite_c=True)[0], np.empty((count, count), np.float32)
    for rows in blocks(count, count):
        inverse[rows] = upper[rows] + upper.T[rows]
    inverse[np.diag_indices(count)] /= 2
    return inverse


def inverse_megabytes(count: int) -> float:
    return 12 * count**2 / 1e6


def weights_for_new(kernel: np.ndarray, inverse: np.ndarray, left_out: Sequence[Sequence[int]] = ()) -> np.ndarray:
    """`left_out` gives each row some training rows. It gets the weights of a model trained without those."""
    weights = (kernel + 1).astype(inverse.dtype) @ inverse
    for own, rows in zip(weights, map(list, left_out), strict=False):
        if rows:
            own -= np.linalg.solve(inverse[np.ix_(rows, rows)], own[rows]) @ inverse[rows]
            own[rows] = 0
    return weights.astype(np.float32)


def weights_leaving_out(inverse: np.ndarray) -> np.ndarray:
    """For each training concept, the weights that a model trained without it would give."""
    weights = -inverse / np.diag(inverse)[:, None]
    np.fill_diagonal(weights, 0)
    return weights.astype(np.float32)


def mix_kernels(kernels: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, float]:
    """The weight of each kernel, and the penalty, that minimise the leave-one-out squared error."""
    from scipy.optimize import minimize

    gram = (targets @ targets.T).astype(float)
    gram /= np.trace(gram)
    start = np.log([*np.full(len(kernels), 1 / len(kernels)), 0.1])

    def error(logs: np.ndarray) -> tuple[float, np.ndarray]:
        *weights, penalty = np.exp(logs)
        inverse = invert(np.tensordot(weights, kernels, 1), penalty)
        diagonal, pulled = np.diag(inverse), inverse @ gram
        residuals = (pulled * inverse).sum(axis=1) / diagonal**2
        slope = -inverse @ (2 * pulled / diagonal[:, None] ** 2 - np.diag(2 * residuals / diagonal)) @ inverse
        gradient = np.append(np.tensordot(kernels, slope, 2), np.trace(slope)) * np.exp(logs)
        drift = logs - start  # a weak pull to equal weights steadies small data sets
        return 1000 * residuals.sum() + 0.1 * drift @ drift, 1000 * gradient + 0.2 * drift

    best = minimize(error, start, jac=True, method="L-BFGS-B", bounds=[(-9, 3)] * len(start), options={"maxiter": 10})
    return np.exp(best.x[:-1]), float(np.exp(best.x[-1]))
