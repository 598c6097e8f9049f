"""The table that `make bench` prints, in which each row sets one step of lexiscope beside a baseline."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from benchmarks.measure import Measurement

HEADER = "| Step | Time | Baseline | Ratio | Peak | Target | |\n|---|---|---|---|---|---|---|"
MAX_SCORE_LOSS = 0.005


class HeldOutScores(NamedTuple):
    """How well the two sides' models predict, for a step whose speed must not cost accuracy. Higher is better."""

    metric: str
    ours: float
    baseline: float


@dataclass(frozen=True, kw_only=True)
class BenchmarkRow:
    """One step beside its baseline, with the limits past which the step counts as too slow or too large.

    Attributes:
        step: What lexiscope did.
        ours: What that cost.
        baseline_name: What it is compared with.
        baseline: What that cost.
        max_time_ratio: The limit on our time divided by the baseline's, if there is one.
        max_megabytes: The limit on our peak memory, if there is one.
        scores: The accuracy of both sides, if they fit models.
    """

    step: str
    ours: Measurement
    baseline_name: str
    baseline: Measurement
    max_time_ratio: float = math.inf
    max_megabytes: float | None = None
    scores: HeldOutScores | None = None

    @property
    def time_ratio(self) -> float:
        """Our time divided by the baseline's."""
        return self.ours.seconds / self.baseline.seconds

    @property
    def meets_target(self) -> bool:
        """Whether the step is within its limits on time and memory, and about as accurate as the baseline."""
        is_fast_enough = self.time_ratio <= self.max_time_ratio
        is_small_enough = self.max_megabytes is None or self.ours.peak_megabytes <= self.max_megabytes
        is_accurate_enough = self.scores is None or self.scores.ours >= self.scores.baseline - MAX_SCORE_LOSS
        return is_fast_enough and is_small_enough and is_accurate_enough

    def to_markdown(self) -> str:
        """Write the row as a line to go under `HEADER`."""
        ratio = _describe_ratio(self.time_ratio)
        if self.scores:
            ratio += f"; {self.scores.metric} {self.scores.ours:.4f} against {self.scores.baseline:.4f}"
        cells = [
            self.step,
            f"{self.ours.seconds:,.3f} s",
            f"{self.baseline_name}: {self.baseline.seconds:,.3f} s",
            ratio,
            f"{self.ours.peak_megabytes:,.0f} MB",
            *self._target_and_verdict(),
        ]
        return f"| {' | '.join(cells)} |"

    def _target_and_verdict(self) -> tuple[str, str]:
        if math.isinf(self.max_time_ratio):
            return "", ""
        target = f"≤ {_describe_ratio(self.max_time_ratio)}"
        if self.max_megabytes:
            target += f", ≤ {self.max_megabytes:,.0f} MB"
        return target, "met" if self.meets_target else "**missed**"


def _describe_ratio(time_ratio: float) -> str:
    if time_ratio < 1:
        return f"{time_ratio:.3g} ({1 / time_ratio:.3g}× faster)"
    return f"{time_ratio:.3g}"
