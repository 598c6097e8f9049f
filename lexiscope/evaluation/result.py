"""What `evaluate` returns."""

from dataclasses import dataclass
from itertools import cycle
from typing import TYPE_CHECKING

import pandas as pd

from lexiscope.tasks.registry import TASKS

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    scores: pd.DataFrame  # with the columns of metrics.parquet
    comparisons: pd.DataFrame  # paired tests between the embeddings, and between the models
    coverage: pd.DataFrame  # how many of each data set's items each embedding has
    predictions: dict[str, pd.DataFrame]  # by task

    @property
    def headline(self) -> pd.DataFrame:
        """Each task's main metric on its main split."""
        main = [
            (task.name, next(iter(task.reported_splits)), task.headline, "default", "all") for task in TASKS.values()
        ]
        is_main = pd.MultiIndex.from_frame(self.scores[["task", "split", "metric", "variant", "subset"]]).isin(main)
        return self.scores[is_main].drop(columns=["variant", "subset"]).reset_index(drop=True)

    def plot(self) -> "Figure":
        """The scorecard: a panel for each data set, with a row for each embedding and model."""
        from matplotlib.figure import Figure

        from lexiscope.core.metrics import System
        from lexiscope.report.blocks import Number
        from lexiscope.report.charts import COLOURS, INK, Dot, DotChart, style
        from lexiscope.report.study import system_name

        colours = dict(zip(self.coverage["embedding"].unique(), cycle(COLOURS)))
        charts = []
        for (task, dataset), rows in self.headline.groupby(["task", "dataset"], sort=False):
            dots = [
                Dot(
                    system_name(System(row.embedding, row.model)),
                    Number(row.value, row.ci_low, row.ci_high),
                    colours.get(row.embedding, INK),
                )
                for row in rows.sort_values("value", ascending=False).itertuples()
            ]
            own = TASKS[task]
            charts.append(
                DotChart(f"{own.title}: {dataset}", f"{own.metrics[own.headline].title}, with 95% intervals", dots)
            )
        with style():
            figure = Figure((6, sum(chart.inches[1] + 0.4 for chart in charts)), layout="constrained")
            panels = figure.subplots(
                len(charts), squeeze=False, height_ratios=[len(chart.dots) + 1 for chart in charts]
            )
            for chart, (axes,) in zip(charts, panels, strict=True):
                chart.draw(axes)
                axes.set_title(chart.title, loc="left", fontweight="bold")
        return figure

    def __repr__(self) -> str:
        return self.headline.to_string(index=False, float_format="{:.3f}".format)

    def _repr_html_(self) -> str:
        return self.headline.to_html(index=False, float_format="{:.3f}".format)
