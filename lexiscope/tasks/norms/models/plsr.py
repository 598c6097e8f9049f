"""Partial least squares regression from vectors to property shares."""

from collections.abc import Sequence

import numpy as np

from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.norms.data import Norms


def fit(norms: Norms, context: Context, components: int) -> Arrays:
    """PLS2 by deflating the cross-product matrix, which is exact where the usual iteration is slow."""
    vectors, shares = context.vectors(norms.concepts).astype(float), norms.shares.astype(float)
    center, intercept = vectors.mean(axis=0), shares.mean(axis=0)
    # Working in the span of the training concepts bounds every matrix by their number.
    left, singular, basis = np.linalg.svd(vectors - center, full_matrices=False)
    rank = int((singular > 1e-6 * singular[0]).sum())
    inputs, basis = (left * singular)[:, :rank], basis[:rank]
    outputs = shares - intercept
    gram = outputs @ outputs.T
    remaining, directions = inputs.copy(), []
    cross = remaining.T @ gram @ remaining
    for _ in range(min(components, rank)):
        direction = _leading_eigenvector(cross)
        score = remaining @ direction
        loading = remaining.T @ score / (score @ score)
        pulled = remaining.T @ (gram @ score)
        cross += (
            (score @ gram @ score) * np.outer(loading, loading) - np.outer(loading, pulled) - np.outer(pulled, loading)
        )
        remaining -= np.outer(score, loading)
        directions.append(direction)
    weights = np.array(directions).T
    loadings = np.linalg.lstsq(inputs @ weights, outputs, rcond=None)[0]
    return {"center": center, "weights": basis.T @ weights, "loadings": loadings, "intercept": intercept}


def _leading_eigenvector(matrix: np.ndarray) -> np.ndarray:
    from scipy.linalg import eigh

    return eigh(matrix, subset_by_index=[len(matrix) - 1] * 2)[1][:, 0]


def predict(model: Arrays, concepts: Sequence[str], context: Context) -> np.ndarray:
    return (context.vectors(concepts) - model["center"]) @ model["weights"] @ model["loadings"] + model["intercept"]
