"""Means and correlations of ratings under a cluster bootstrap, for all resamples and scales at once."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lexiscope.core.statistics import bootstrap_weights
from lexiscope.tasks.ratings.data import Ratings

MOST_CLUSTERS = 2000


class FamilyBootstrap:
    """A bootstrap that resamples whole word families, since the senses and forms of a word are rated alike.

    Where there are more families than `MOST_CLUSTERS`, several make up each cluster, to save time. For the cluster
    bootstrap see Field and Welsh (2007), Bootstrapping clustered data, JRSS B 69.

    Each method takes matrices of shape (items, scales), in which NaN is a missing cell, and returns its statistic
    with shape (1 + resamples, scales). The first row is for the data as they are.
    """

    def __init__(self, ratings: Ratings) -> None:
        # Each item gets a number below MOST_CLUSTERS, which its whole family shares.
        cluster_of_item = ratings.family_groups(MOST_CLUSTERS)
        item_count = len(cluster_of_item)
        self._cluster_by_item = csr_array((np.ones(item_count), (cluster_of_item, np.arange(item_count))))
        # How often each cluster is drawn, shape (1 + resamples, clusters). The first row is all ones.
        self._cluster_weights = bootstrap_weights(self._cluster_by_item.shape[0])

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Compute each scale's mean over the cells that are not missing."""
        is_present = ~np.isnan(values)
        return self._sum(np.nan_to_num(values)) / self._sum(is_present.astype(float))

    def pearson(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Compute each scale's Pearson correlation over the cells that both matrices have."""
        first, second = on_shared_cells(first, second)
        # Centring changes no correlation, and keeps the differences of moments below from losing precision.
        first = first - np.nanmean(first, axis=0)
        second = second - np.nanmean(second, axis=0)
        terms = [~np.isnan(first), first, second, first * second, first * first, second * second]
        count, *sums = np.hsplit(self._sum(np.nan_to_num(np.hstack(terms))), len(terms))  # in one matrix product
        first_mean, second_mean, mean_product, first_mean_square, second_mean_square = np.array(sums) / count
        covariance = mean_product - first_mean * second_mean
        first_variance = first_mean_square - first_mean**2
        second_variance = second_mean_square - second_mean**2
        return covariance / np.sqrt(first_variance * second_variance)

    def spearman(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Compute each scale's Spearman correlation. The cells are ranked once, not again in each resample."""
        first, second = on_shared_cells(first, second)
        return self.pearson(pd.DataFrame(first).rank().to_numpy(), pd.DataFrame(second).rank().to_numpy())

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return self._cluster_weights @ (self._cluster_by_item @ values)


def on_shared_cells(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Copy two matrices of one shape, with NaN in both wherever either has it."""
    is_missing = np.isnan(first) | np.isnan(second)
    return np.where(is_missing, np.nan, first), np.where(is_missing, np.nan, second)
