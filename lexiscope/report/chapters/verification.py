"""The chapter on verification: how well models know whether a property is true of a concept."""

from typing import NamedTuple

import pandas as pd

from lexiscope.core.store import read_frame
from lexiscope.report import common_sections
from lexiscope.report.blocks import Section, Table, score_table
from lexiscope.report.cells import Cell, Number, count_cell, number_cell
from lexiscope.report.charts import AgreementChart
from lexiscope.report.search_items import SearchItems
from lexiscope.report.study import Study, select_rows
from lexiscope.report.wording import join_with_and
from lexiscope.tasks.verification.data import NEW_CONCEPTS, NEW_PROPERTIES
from lexiscope.tasks.verification.model import (
    LEAST_PROBABILITY_OF_YES,
    LEAST_PROBABILITY_OF_YES_IF_JUDGED,
    MOST_PROBABILITY_OF_NO,
)


class Bin(NamedTuple):
    """Some test pairs with similar probabilities."""

    predicted: float  # their mean probability
    observed: float  # the share of them that are true
    n: int


def sections(study: Study) -> list[Section]:
    """Give the sections on one set of judgements."""
    return [
        common_sections.overview(study),
        _answers(study),
        _calibration(study),
        common_sections.ablations(study, "Ablations and the shuffled control use one fold."),
        common_sections.all_scores(study),
        common_sections.controls(study),
    ]


def _answers(study: Study) -> Section:
    """Show how often `verify` would answer, and how often rightly."""
    system = study.featured_system
    if system is None:
        return Section("Yes, no or unsure", [])
    scores = [
        score._replace(split=study.task.reported_splits[split])
        for split in study.splits
        for score in study.scores(split=split, metric=["answered", "right"], **system._asdict())
    ]
    lead = (
        f"The answer is no up to a probability of {MOST_PROBABILITY_OF_NO}. It is yes from "
        f"{LEAST_PROBABILITY_OF_YES_IF_JUDGED} for a judged property, and from {LEAST_PROBABILITY_OF_YES} for a new "
        "one. The pairs are weighted so that half are true, so guessing is right half the time."
    )
    return Section("Yes, no or unsure", [score_table("Answers", scores, row_fields=["split"])], lead=lead, is_open=True)


def _calibration(study: Study) -> Section:
    """Compare the fused model's probabilities with how often they come true, here and in all data sets together."""
    pooled = read_frame(study.files.analyses["calibration"])
    system = study.featured_system
    if system is None or pooled.empty:
        return Section("Calibration", [])
    pooled = select_rows(pooled, model=system.model)
    datasets = list(pooled["dataset"].unique())
    charts = []
    rows: list[list[Cell]] = []
    for split in (NEW_CONCEPTS, NEW_PROPERTIES):
        tested = study.task.reported_splits[split]
        bins = _bins(select_rows(pooled, split=split))
        its_bins = _bins(select_rows(pooled, split=split, dataset=study.dataset))
        points = [(each.predicted, Number(each.observed)) for each in its_bins.values()]
        charts.append(AgreementChart(f"Calibration on {tested}", "predicted probability", "share true", bins=points))
        rows += [[tested, *_cells(its_bins.get(number)), *_cells(each)] for number, each in bins.items()]
    header = ["test pairs", "predicted", "true", "n", "predicted, all data sets", "true, all data sets", "n, all"]
    lead = (
        "On the diagonal, a probability means what it says. Pairs that people left undecided are not counted. "
        f"The model is fitted on {join_with_and(datasets)} together, and is not told which one a pair is from."
    )
    return Section("Calibration", [*charts, Table("Calibration", header, rows)], lead=lead)


def _bins(rows: pd.DataFrame) -> dict[int, Bin]:
    """Join the rows of the `calibration` analysis that have one bin."""
    bins = {}
    for number, members in rows.groupby("bin"):
        n = int(members["n"].sum())
        bins[number] = Bin(members["predicted"] @ members["n"] / n, members["observed"] @ members["n"] / n, n)
    return bins


def _cells(pairs: Bin | None) -> list[Cell]:
    if pairs is None:
        return [None, None, None]
    return [number_cell(pairs.predicted), number_cell(pairs.observed), count_cell(pairs.n)]


def search_items(study: Study, predictions: pd.DataFrame) -> SearchItems:
    """Offer each pair once, as it was predicted in the first of the task's splits that tests it."""
    name_columns = ["concept", "property"]
    by_split = pd.concat(select_rows(predictions, split=split) for split in study.task.reported_splits)
    pairs = by_split.drop_duplicates(name_columns).sort_values(["concept", "score"], ascending=[True, False])
    return SearchItems(
        rows=pairs[[*name_columns, "gold", "score"]].rename(columns={"gold": study.label_origin, "score": "predicted"}),
        name_columns=name_columns,
        commands={2: "verify"},
        decimals={study.label_origin: 2, "predicted": 2},
        note="A judgement runs from 0 for false to 1 for true, and a prediction is the probability that it is true.",
    )
