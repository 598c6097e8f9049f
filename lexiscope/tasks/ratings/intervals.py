"""90% prediction intervals, from the errors on held-out training words. They widen with a word's unfamiliarity."""

from dataclasses import dataclass

import numpy as np

COVERAGE = 0.9
ANCHORS = 4000
ROWS_AT_ONCE = 2048
# What a word's variance is with no unfamiliarity at all, in units of the mean unfamiliarity. The errors choose one.
FLOORS = (0.1, 0.3, 1, 3)
ENOUGH_ERRORS = 30


def unfamiliarity(vectors: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """One minus the cosine with the nearest of some training words."""
    blocks = (vectors[start : start + ROWS_AT_ONCE] @ anchors.T for start in range(0, len(vectors), ROWS_AT_ONCE))
    return np.maximum(1 - np.concatenate([np.empty(0), *(block.max(axis=1) for block in blocks)]), 0)


@dataclass(frozen=True)
class Margins:
    floor: float
    below: np.ndarray  # by scale
    above: np.ndarray

    @classmethod
    def fit(cls, errors: np.ndarray, unfamiliar: np.ndarray) -> "Margins":
        """`errors` are human minus predicted ratings, word by scale, in standard deviations of the scale."""

        def scaled(floor: float) -> np.ndarray:
            return errors / np.sqrt(floor + unfamiliar)[:, None]

        def misfit(floor: float) -> float:
            """The negative log-likelihood of normal errors."""
            return float(np.log(np.nanmean(scaled(floor) ** 2) + 1e-12) + np.log(floor + unfamiliar).mean())

        floor = min((share * (float(unfamiliar.mean()) or 1) for share in FLOORS), key=misfit)
        pooled, tails = scaled(floor)[~np.isnan(errors)], [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
        by_scale = (column[~np.isnan(column)] for column in scaled(floor).T)
        # This kind of quantile gives the stated coverage for a new word, also from few errors.
        ends = [np.quantile(own if len(own) >= ENOUGH_ERRORS else pooled, tails, method="weibull") for own in by_scale]
        below, above = np.transpose(ends)
        return cls(floor, np.minimum(below, 0), np.maximum(above, 0))

    def around(self, scores: np.ndarray, unfamiliar: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        width = np.sqrt(self.floor + unfamiliar)[:, None]
        return scores + width * self.below, scores + width * self.above
