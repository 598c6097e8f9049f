"""Bayesian linear regression for few items, averaged over its settings so that none has to be tuned.

A target y is explained by many *features* X, which each count a little, and by one of some *candidates* Z, which may
count a lot:

    y = intercept + X w + Z[:, j] b + e,    w ~ N(0, v I),    b ~ N(0, v · CANDIDATE_VARIANCE),    e ~ N(0, v · noise).

A hypothesis is one candidate j with one level of noise. The intercept, w, b and v are integrated out, which gives each
hypothesis's marginal likelihood in closed form, and the coefficients are averaged with those likelihoods as weights.
See Hoeting, Madigan, Raftery and Volinsky (1999), Bayesian model averaging: a tutorial.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

NOISE_LEVELS = (0.02, 0.05, 0.12, 0.3, 0.7, 1.6, 4.0)  # for features whose variances sum to about 1
CANDIDATE_VARIANCE = 3.0
SMALLEST_SQUARES = 1e-12  # keeps the logarithm finite for a target that is constant


@dataclass(frozen=True)
class AveragedRegression:
    """A fitted regression with several targets, each of which has its own weights for the hypotheses."""

    feature_means: np.ndarray  # (n_features,)
    axes: np.ndarray  # the principal axes of the training features, (n_features, n_features)
    axis_squares: np.ndarray  # the training items' sum of squares along each, (n_features,)
    feature_weights: np.ndarray  # (n_features, n_targets)
    candidate_weights: np.ndarray  # (n_candidates, n_targets)
    intercepts: np.ndarray  # (n_targets,)
    # These two are geometric means over the hypotheses, each of shape (n_targets,).
    noise: np.ndarray
    unit_variance: np.ndarray  # v

    def predict(self, features: np.ndarray, candidates: np.ndarray) -> np.ndarray:
        """Return the expected targets, of shape (n_items, n_targets)."""
        return self.intercepts + features @ self.feature_weights + candidates @ self.candidate_weights

    def deviations(self, features: np.ndarray, unseen_variances: np.ndarray) -> np.ndarray:
        """Return the standard deviations of the predictions' errors, of shape (n_items, n_targets).

        Args:
            features: Shape (n_items, n_features).
            unseen_variances: How much of each item the features leave out, as a sum of squares, (n_items,).
        """
        squared_coordinates = ((features - self.feature_means) @ self.axes) ** 2
        variances_along_axes = self.noise / (self.axis_squares[:, None] + self.noise)
        variances = self.noise + squared_coordinates @ variances_along_axes + unseen_variances[:, None]
        return np.sqrt(self.unit_variance * variances)


class _Products(NamedTuple):
    """Inner products among the centred candidates Z and targets Y, in the metric of some matrix A."""

    candidates: np.ndarray  # the diagonal of Zᵀ A Z, (n_candidates, 1)
    mixed: np.ndarray  # Zᵀ A Y, (n_candidates, n_targets)
    targets: np.ndarray  # the diagonal of Yᵀ A Y, (n_targets,)

    @classmethod
    def of(cls, candidates: np.ndarray, targets: np.ndarray) -> "_Products":
        """Take the plain products, where A is the identity."""
        return cls((candidates**2).sum(axis=0)[:, None], candidates.T @ targets, (targets**2).sum(axis=0))


def fit_averaged_regression(
    features: np.ndarray, candidates: np.ndarray, priors: np.ndarray, targets: np.ndarray
) -> AveragedRegression:
    """Fit each target. One eigendecomposition serves all the targets and hypotheses.

    Args:
        features: X, of shape (n_items, n_features).
        candidates: Z, of shape (n_items, n_candidates), each with a variance near 1. Zeros stand for no candidate.
        priors: How likely each candidate is beforehand to be the one, in any unit, (n_candidates,).
        targets: Shape (n_items, n_targets), in any units and with no missing cells.
    """
    feature_means = features.mean(axis=0)
    candidate_means = candidates.mean(axis=0)
    target_means = targets.mean(axis=0)
    features = features - feature_means
    candidates = candidates - candidate_means
    targets = targets - target_means

    axis_squares, axes = np.linalg.eigh(features.T @ features)
    axis_squares = np.maximum(axis_squares, 0)
    projected_candidates = axes.T @ (features.T @ candidates)
    projected_targets = axes.T @ (features.T @ targets)
    plain = _Products.of(candidates, targets)

    # These three have the shape (n_noise_levels, n_candidates, n_targets).
    log_likelihoods = np.empty((len(NOISE_LEVELS), *plain.mixed.shape))
    log_unit_variances = np.empty_like(log_likelihoods)
    slopes = np.empty_like(log_likelihoods)
    degrees_of_freedom = len(targets) - 1
    for level, noise in enumerate(NOISE_LEVELS):
        # By Woodbury's identity, (X Xᵀ + noise · I)⁻¹ is the identity less what the features explain, over the noise.
        shrinkage = 1 / np.sqrt(axis_squares + noise)[:, None]
        explained = _Products.of(shrinkage * projected_candidates, shrinkage * projected_targets)
        precisions = (plain.candidates - explained.candidates) / noise + 1 / CANDIDATE_VARIANCE
        slopes[level] = (plain.mixed - explained.mixed) / noise / precisions
        squares = (plain.targets - explained.targets) / noise - precisions * slopes[level] ** 2
        log_unit_variances[level] = np.log(squares.clip(SMALLEST_SQUARES) / degrees_of_freedom)
        log_complexities = np.log1p(axis_squares / noise).sum() + np.log(precisions)
        log_likelihoods[level] = (
            -(degrees_of_freedom * (np.log(noise) + log_unit_variances[level]) + log_complexities) / 2
        )

    posteriors = priors[:, None] * np.exp(log_likelihoods - log_likelihoods.max(axis=(0, 1)))
    posteriors /= posteriors.sum(axis=(0, 1))
    noise_posteriors = posteriors.sum(axis=1)
    weighted_slopes = posteriors * slopes
    axis_weights = np.zeros_like(projected_targets)
    for level, noise in enumerate(NOISE_LEVELS):
        remainders = projected_targets * noise_posteriors[level] - projected_candidates @ weighted_slopes[level]
        axis_weights += remainders / (axis_squares[:, None] + noise)

    feature_weights = axes @ axis_weights
    candidate_weights = weighted_slopes.sum(axis=0)
    return AveragedRegression(
        feature_means=feature_means,
        axes=axes,
        axis_squares=axis_squares,
        feature_weights=feature_weights,
        candidate_weights=candidate_weights,
        intercepts=target_means - feature_means @ feature_weights - candidate_means @ candidate_weights,
        noise=np.exp(np.log(NOISE_LEVELS) @ noise_posteriors),
        unit_variance=np.exp((posteriors * log_unit_variances).sum(axis=(0, 1))),
    )
