"""Carry what is known of the judged properties over to a property that nobody judged.

Every concept has a profile: its truth on each judged property. A few principal components, called factors, describe
the profiles. A property is then a vector of loadings on the factors, which is estimated for a new property in two ways:

- by kernel ridge regression from the judged properties that are like it, as in two-step kernel ridge regression
  (Stock et al. 2018);
- by projecting its noisy matches with the concepts, such as what a dictionary says of each, on the factors. That
  keeps the part of them which varies between concepts as true properties do.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lexiscope.core.matrices import unit_rows
from lexiscope.modelling import ridge
from lexiscope.tasks.norms.training_concepts import combine_kernels
from lexiscope.tasks.verification.concepts import PredictedWords
from lexiscope.tasks.verification.grid import JudgedGrid
from lexiscope.tasks.verification.wording import DescribedProperties

FACTORS = 96
POWER_ITERATIONS = 2
NOISE_SHARE = 0.02  # of the first factor's variance: weaker factors are shrunk in a projection
GAMMA = 2.0  # of the Gaussian kernel between properties
TUNING_PROPERTIES = 600


class TransferData(NamedTuple):
    """The judged properties, as a transfer is fitted on them."""

    profiles: np.ndarray  # the truth of each pair, as judged or else as predicted, (concepts, properties)
    summaries: np.ndarray  # each one's base rate, and the share of the concepts that were judged on it, (properties, 2)
    properties: DescribedProperties

    @classmethod
    def of(cls, judged: JudgedGrid, concepts: PredictedWords, properties: DescribedProperties) -> "TransferData":
        is_judged = ~np.isnan(judged.truth)
        summaries = np.column_stack([judged.base_rates, is_judged.mean(axis=0, dtype=np.float32)])
        return cls(np.where(is_judged, judged.truth, concepts.profiles), summaries, properties)


class Estimates(NamedTuple):
    """What the transfer makes of some properties. Loadings have the shape (properties, factors)."""

    loadings: np.ndarray  # by the regression
    directions: np.ndarray  # by the regression on loadings of length 1, so that rare properties count as much
    means: np.ndarray  # by the regression: the mean of all the concepts' profiles, (properties,)
    base_rates: np.ndarray  # by the regression: the mean judgement, (properties,)
    judged_shares: np.ndarray  # by the regression: of the concepts that such a property was judged on, (properties,)
    cosine_loadings: np.ndarray
    evidence_loadings: np.ndarray
    similarities: np.ndarray  # the kernel with each judged property, scaled to at most 1, (properties, judged)


@dataclass(frozen=True)
class Transfer:
    """The factors of some judged properties, and the regression from their descriptions to their loadings."""

    columns: np.ndarray  # the judged properties that it knows
    profile_means: np.ndarray  # (columns,)
    components: np.ndarray  # turn a centred profile into factors, (columns, factors)
    projection: np.ndarray  # turns matches with the concepts into loadings, (concepts, factors)
    descriptions: dict[str, np.ndarray]  # of the judged properties, as unit vectors with a row for each
    kernel_weights: np.ndarray  # (descriptions,)
    penalty: float
    coefficients: np.ndarray  # of the regression, (columns, 2 * factors + 3)

    @classmethod
    def fit(
        cls, data: TransferData, columns: np.ndarray | None = None, settings: ridge.KernelCombination | None = None
    ) -> "Transfer":
        """Fit on the judged properties, or some `columns` of them. The `settings` are learnt unless given."""
        if columns is None:
            columns = np.arange(len(data.summaries))
        profiles = data.profiles[:, columns]
        profile_means = profiles.mean(axis=0)
        factors, deviations, directions = _principal_components(profiles - profile_means)
        variances = deviations**2
        projection = factors * (variances / (variances + NOISE_SHARE * variances[0]))
        wordings, matches = data.properties.at(columns)
        descriptions = _descriptions(wordings.vectors, matches.cosine.T @ projection, matches.evidence.T @ projection)
        loadings = directions * deviations

        weights, penalty = settings or _tune(descriptions, loadings)
        kernel = combine_kernels(_kernels(descriptions, descriptions), weights)
        targets = np.column_stack([loadings, unit_rows(loadings), profile_means, data.summaries[columns]])
        coefficients = _solve(kernel, penalty, targets)
        components = directions / deviations
        return cls(columns, profile_means, components, projection, descriptions, weights, penalty, coefficients)

    @property
    def settings(self) -> ridge.KernelCombination:
        return ridge.KernelCombination(self.kernel_weights, self.penalty)

    def factors(self, profiles: np.ndarray) -> np.ndarray:
        """Give the factors (items, factors) of some profiles, which cover all the judged properties."""
        return (profiles[:, self.columns] - self.profile_means) @ self.components

    def estimates(self, properties: DescribedProperties) -> Estimates:
        """Estimate some properties from their wordings, and from how those match the judged concepts."""
        wordings, matches = properties
        cosine_loadings = matches.cosine.T @ self.projection
        evidence_loadings = matches.evidence.T @ self.projection
        descriptions = _descriptions(wordings.vectors, cosine_loadings, evidence_loadings)
        kernel = combine_kernels(_kernels(descriptions, self.descriptions), self.kernel_weights)
        predicted = (kernel + 1) @ self.coefficients
        loadings, directions = np.hsplit(predicted[:, :-3], 2)
        means, base_rates, judged_shares = predicted[:, -3:].T
        similarities = kernel / np.float32(self.kernel_weights.sum())
        return Estimates(
            loadings, directions, means, base_rates, judged_shares, cosine_loadings, evidence_loadings, similarities
        )


def _principal_components(centered: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give the first U, S and V of a matrix's singular value decomposition, by the method of Halko et al. (2011)."""
    basis = centered @ np.random.default_rng(0).standard_normal((centered.shape[1], FACTORS), np.float32)
    for _ in range(POWER_ITERATIONS):
        basis = centered @ (centered.T @ np.linalg.qr(basis).Q)
    basis = np.linalg.qr(basis).Q
    directions, deviations, rotation = np.linalg.svd(centered.T @ basis, full_matrices=False)
    return basis @ rotation.T, np.maximum(deviations, 1e-3 * deviations[0] + 1e-6), directions


def _descriptions(
    vectors: dict[str, np.ndarray], cosine_loadings: np.ndarray, evidence_loadings: np.ndarray
) -> dict[str, np.ndarray]:
    by_wording = {f"wording:{name}": matrix for name, matrix in vectors.items()}
    return by_wording | {"cosines": unit_rows(cosine_loadings), "evidence": unit_rows(evidence_loadings)}


def _kernels(first: dict[str, np.ndarray], second: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Give the Gaussian kernel exp(gamma · (cosine - 1)) between two sets of properties, in each description."""
    kernels = {}
    for name, vectors in first.items():
        kernel = (GAMMA * vectors) @ second[name].T
        kernel -= GAMMA
        kernels[name] = np.exp(kernel, out=kernel)
    return kernels


def _tune(descriptions: dict[str, np.ndarray], targets: np.ndarray) -> ridge.KernelCombination:
    rows = np.random.default_rng(0).permutation(len(targets))[:TUNING_PROPERTIES]
    sample = {name: vectors[rows] for name, vectors in descriptions.items()}
    return ridge.learn_kernel_combination(np.array(list(_kernels(sample, sample).values())), targets[rows])


def _solve(kernel: np.ndarray, penalty: float, targets: np.ndarray) -> np.ndarray:
    """Give (K + 1 + penalty · I)⁻¹ Y, overwriting K."""
    from scipy.linalg import cho_factor, cho_solve

    kernel += 1
    kernel[np.diag_indices(len(kernel))] += penalty + ridge.rounding_jitter(kernel)
    return cho_solve(cho_factor(kernel.T, overwrite_a=True, check_finite=False), targets, check_finite=False)
