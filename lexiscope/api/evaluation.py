"""What `evaluate` returns."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.trials import DEFAULT_VARIANT, OVER_SEEDS_VARIANT
from lexiscope.errors import LexiscopeError
from lexiscope.tasks.registry import TASKS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

THREE_DECIMALS = "{:.3f}".format


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """The scores of some embeddings, as pandas frames. Printing it shows `headline`.

    Attributes:
        scores: Every measure, with the columns of `metrics.parquet`: one row for each task, data set, embedding, model,
            split, subset and metric, with its `value` and its 95% interval from `ci_low` to `ci_high`.
        comparisons: Paired tests. Rows of `kind` "embeddings" compare two embeddings under one model, rows of
            "series" do so over the seeds of learnt embeddings, and others compare models. `p_holm` is corrected for the
            number of tests.
        coverage: How many of each data set's items each embedding has a vector for. Where embeddings differ in that,
            compare the rows of `scores` whose `subset` is "common".
        gaps: Each embedding against the mean of the others, by property, scale and kind of word.
        predictions: For each task, every prediction for a test item.

    Example:
        >>> result = lexiscope.evaluate({"glove": "starter-glove"}, config="configs/starter.yaml")
        >>> result.scores.query("task == 'ratings' and metric == 'pearson'")
        >>> result.predictions["norms"].head()
        >>> result.plot().savefig("scorecard.pdf")
    """

    scores: pd.DataFrame
    comparisons: pd.DataFrame
    coverage: pd.DataFrame
    gaps: pd.DataFrame
    predictions: dict[str, pd.DataFrame]

    @property
    def headline(self) -> pd.DataFrame:
        """The rows of `scores` with each task's main metric on its main split, over all test items.

        An embedding that was learnt with several seeds has one row, with its mean over them.
        """
        scores = self.scores
        main_metric = scores["task"].map({name: task.headline_metric for name, task in TASKS.items()})
        main_split = scores["task"].map({name: next(iter(task.reported_splits)) for name, task in TASKS.items()})
        is_main = (scores["metric"] == main_metric) & (scores["split"] == main_split)
        is_over_seeds = scores["variant"] == OVER_SEEDS_VARIANT
        is_averaged_away = scores["model"].isin(scores["model"][is_over_seeds])
        is_default = (scores["variant"] == DEFAULT_VARIANT) & ~is_averaged_away
        is_overall = (is_default | is_over_seeds) & (scores["subset"] == ALL_ITEMS)
        return scores[is_main & is_overall].drop(columns=["variant", "subset"]).reset_index(drop=True)

    def plot(self) -> "Figure":
        """Draw the report's scorecard.

        Returns:
            A matplotlib figure with a panel for each data set, and a row in it for each embedding. With only one
            embedding, it has one panel, with a row for each data set.

        Raises:
            LexiscopeError: If no model was fitted on one embedding alone.
        """
        from lexiscope.report.scorecard import Scorecard  # imports matplotlib

        scorecard = Scorecard.of(self.scores, self.comparisons, self.coverage)
        if not scorecard:
            raise LexiscopeError("The scorecard needs a model that uses one embedding alone, such as kernel.")
        return scorecard.chart.figure()

    def __repr__(self) -> str:
        """Show each task's main measure."""
        return self.headline.to_string(index=False, float_format=THREE_DECIMALS)

    def _repr_html_(self) -> str:
        return self.headline.to_html(index=False, float_format=THREE_DECIMALS)
