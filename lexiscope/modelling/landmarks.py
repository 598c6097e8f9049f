"""Kernel ridge regression for tens of thousands of items, and for targets with missing cells.

Every item is compared with a sample of the training items, the landmarks (Nyström's method). With few items all are
landmarks, and the fit is exact.
"""

from dataclasses import dataclass, replace

import numpy as np

from lexiscope.core.matrices import mean_row, unit_rows
from lexiscope.modelling import ridge

Views = dict[str, np.ndarray]  # by name, a matrix with a row for each item
# With many items, the nearest are near enough for a sharper kernel.
MANY_ITEMS, SHARPNESS_OF_FEW, SHARPNESS_OF_MANY = 1000, 1.0, 2.0
NOISE_OF_MANY = 0.1  # as a share of the kernel's variance
ROWS_AT_ONCE = 1024
JITTER = 1e-4
TOLERANCE = 2e-3
MOST_STEPS = 100


@dataclass(frozen=True)
class KernelRidge:
    centers: Views
    landmarks: Views
    sharpness: float
    mixture: np.ndarray  # each view's weight
    coefficients: np.ndarray  # landmark by target

    @classmethod
    def fit(cls, views: Views, targets: np.ndarray, most_landmarks: int, tuned_on: int) -> "KernelRidge":
        """The views' weights and the penalty minimise the leave-one-out error of the first `tuned_on` targets."""
        centers = {name: mean_row(view) for name, view in views.items()}
        order = np.random.default_rng(0).permutation(len(targets))
        sample, sharpness = (
            ridge.tuning_sample(len(targets)),
            SHARPNESS_OF_MANY if len(targets) > MANY_ITEMS else SHARPNESS_OF_FEW,
        )
        kernels = np.array([_kernel(own, own, sharpness) for own in _centered(views, centers, sample).values()], float)
        mixture, penalty = ridge.mix_kernels(kernels, np.nan_to_num(targets[sample, :tuned_on]))
        # A small sample can be fitted with hardly any penalty, but many items need one.
        penalty += NOISE_OF_MANY * mixture.sum() if len(targets) > MANY_ITEMS else 0
        chosen = order[:most_landmarks]
        unsolved = cls(centers, _centered(views, centers, chosen), sharpness, mixture.astype(np.float32), np.empty(0))
        similarities = unsolved._similarities(views)
        del views  # as large as all that solving needs
        return replace(unsolved, coefficients=_solve(similarities, similarities[chosen], targets, penalty))

    def predict(self, views: Views) -> np.ndarray:
        return self._similarities(views) @ self.coefficients

    def _similarities(self, views: Views) -> np.ndarray:
        count, landmarks = (len(next(iter(own.values()))) for own in (views, self.landmarks))
        total = np.zeros((count, landmarks), np.float32)
        for start in range(0, count, ROWS_AT_ONCE):
            block = slice(start, start + ROWS_AT_ONCE)
            for weight, (name, rows) in zip(self.mixture, _centered(views, self.centers, block).items(), strict=True):
                total[block] += weight * _kernel(rows, self.landmarks[name], self.sharpness)
        return total


def megabytes_for(items: int, most_landmarks: int) -> float:
    size = min(items, most_landmarks)
    return (4 * items * size + 20 * size**2) / 1e6


def _centered(views: Views, centers: Views, rows: np.ndarray | slice) -> Views:
    """An item that a view lacks is at its centre, as like every other item as they are on average."""
    return {name: np.nan_to_num(unit_rows(views[name][rows] - own)).astype(np.float32) for name, own in centers.items()}


def _kernel(rows: np.ndarray, landmarks: np.ndarray, sharpness: float) -> np.ndarray:
    kernel = rows @ landmarks.T
    kernel -= 1
    kernel *= sharpness
    return np.exp(kernel, out=kernel)


def _solve(similarities: np.ndarray, among_landmarks: np.ndarray, targets: np.ndarray, penalty: float) -> np.ndarray:
    """Conjugate gradients on all targets at once, preconditioned as in FALKON (Rudi, Carratino and Rosasco 2017)."""
    from scipy.linalg import cho_solve, cholesky, solve_triangular
    from scipy.linalg.lapack import dlauum

    count, size = similarities.shape
    diagonal = np.diag_indices(size)
    kernel = among_landmarks.astype(float, order="F")
    kernel[diagonal] *= 1 + JITTER
    root = cholesky(kernel, overwrite_a=True, check_finite=False)
    # What the landmarks miss of the other items is noise too. Without this, a held-out landmark is fitted wildly.
    sample = solve_triangular(root, similarities[:: 1 + count // ROWS_AT_ONCE].T, trans="T", check_finite=False)
    penalty += max(among_landmarks.diagonal().mean() - (sample**2).sum(axis=0).mean(), 0)
    guess = dlauum(root)[0]  # root @ root.T
    guess *= count / size
    guess[diagonal] += penalty
    preconditioner = cholesky(guess, overwrite_a=True, check_finite=False), False
    is_known = ~np.isnan(targets)

    def coefficients(weights: np.ndarray) -> np.ndarray:
        return solve_triangular(root, weights, check_finite=False).astype(np.float32)

    def pulled_back(errors: np.ndarray) -> np.ndarray:
        return solve_triangular(root, (errors.T @ similarities).T, trans="T", check_finite=False)

    residual = pulled_back(np.nan_to_num(targets).astype(np.float32))
    weights, direction, previous = np.zeros_like(residual), np.zeros_like(residual), np.ones(targets.shape[1])
    first = None
    for _ in range(MOST_STEPS):
        eased = cho_solve(preconditioner, residual, check_finite=False)
        left = np.maximum((residual * eased).sum(axis=0), 1e-30)
        first = left if first is None else first
        if (left <= np.maximum(TOLERANCE**2 * first, 1e-20)).all():
            break
        direction, previous = eased + left / previous * direction, left
        change = pulled_back(is_known * (similarities @ coefficients(direction))) + penalty * direction
        step = left / np.maximum((direction * change).sum(axis=0), 1e-30)
        weights += step * direction
        residual -= step * change
    return coefficients(weights)
