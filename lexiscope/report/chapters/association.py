"""The chapter on association: how strongly a cue evokes a target. "The original" is the evocation_emb project."""

from typing import NamedTuple

import pandas as pd

from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.scores import Score
from lexiscope.core.trials import DEFAULT_VARIANT, OVER_SEEDS_VARIANT, SHUFFLED_VARIANT
from lexiscope.report import common_sections
from lexiscope.report.blocks import Section, Table, score_table
from lexiscope.report.cells import Cell, count_cell, number_cell, score_cell
from lexiscope.report.charts import AgreementChart
from lexiscope.report.published import differences_from_published, published_work
from lexiscope.report.search_items import SearchItems
from lexiscope.report.study import Study
from lexiscope.report.wording import system_name
from lexiscope.runs.units import unit_of
from lexiscope.tasks.base import is_ablation

CORRELATIONS = ["pearson", "spearman"]
FIT_METRICS = [*CORRELATIONS, "mse"]
# The ways to read a prediction out of the regression's two tables of vectors.
READOUT_BY_VARIANT = {DEFAULT_VARIANT: "product", "out-cosine": "out cosine", "in-cosine": "in cosine"}
VARIANTS_WITH_A_SECTION = {*READOUT_BY_VARIANT, SHUFFLED_VARIANT, OVER_SEEDS_VARIANT, "ceiling", "raw-ratings"}


class TwoWayRow(NamedTuple):
    """A row of the `two-way` analysis: the strengths of one pair in its two directions."""

    forward: float
    backward: float


class GlossRow(NamedTuple):
    """A row of the `glosses` analysis: the definition of an item that is a word sense."""

    item: str
    gloss: str


def sections(study: Study) -> list[Section]:
    """Give the sections on one set of association norms."""
    return [
        common_sections.overview(study),
        _beside_original(study),
        _forward_against_backward(study),
        common_sections.ablations(study, "Ablations run on the unseen split only."),
        common_sections.all_scores(study, FIT_METRICS),
        _first_associate(study),
        _direction(study),
        _readouts(study),
        _variants(study),
        _raw_ratings(study),
        common_sections.controls(study, "Raters disagree, so no model can be expected to correlate above this."),
    ]


def _metric_and_split(score: Score) -> str:
    return f"{score.metric} ({score.split})"


def _beside_original(study: Study) -> Section:
    """Set the original's scores under those of the same method, and of the featured one, in this run."""
    title = "Beside the original project"
    work = published_work(study)
    if work is None or study.featured_system is None:
        return Section(title, [])
    scores = study.scores(split="pairs", metric=FIT_METRICS, model=[work.best.model, study.featured_system.model])
    measured = score_table("This run and the original, on held-out pairs", study.best_model_first(scores))
    _model, _embedding, *metrics = measured.header
    figures = work.figures("scores")["saved model"]
    originals_row = ["the original's saved model", "GloVe 50d", *(number_cell(figures[metric]) for metric in metrics)]
    table = Table(measured.title, measured.header, [*measured.rows, originals_row])
    return Section(title, [table], lead=differences_from_published(study), is_open=True)


def _forward_against_backward(study: Study) -> Section:
    """Show how asymmetric the data themselves are."""
    pairs = study.analysis("two-way", TwoWayRow)
    chart = AgreementChart(f"{len(pairs):,} pairs with a strength both ways", "forward", "backward", pairs=pairs)
    rows: list[list[Cell]] = []
    for score in study.scores(variant="forward-backward", subset="two-way"):
        rows.append([score.metric, "this run", score_cell(score), count_cell(score.n)])
    if work := published_work(study):
        figures = work.figures("two-way")["ratings"]
        for metric in CORRELATIONS:
            rows.append([metric, work.source, number_cell(figures[metric], ".4f"), count_cell(figures["pairs"])])
    table = Table("Correlation of the two directions", ["correlation", "from", "value", "pairs"], rows)
    lead = (
        f"The {study.label_origin} strengths of each pair in its two directions. "
        "If association were symmetric, as a cosine is, every point would lie on the diagonal."
    )
    return Section("Forward against backward", [chart, table], lead=lead, is_open=True)


def _first_associate(study: Study) -> Section:
    prefix = "first-associate-"
    scores = study.best_model_first(score for score in study.scores() if score.metric.startswith(prefix))
    table = score_table("First associate", scores, column_of=lambda score: score.metric.removeprefix(prefix))
    lead = (
        "For a sample of unseen cues, a model ranks every target in the data set. This is where it puts the cue's "
        "strongest response: the median rank, the mean reciprocal rank, and the share in the top ten."
    )
    return Section("Rank of the first associate", [table], lead=lead)


def _direction(study: Study) -> Section:
    scores = study.best_model_first(study.scores(subset="two-way", metric="direction-accuracy"))
    table = score_table("Direction accuracy", scores, column_of=lambda score: score.split)
    lead = (
        "Of the test pairs with unequal strengths in their two directions, the share where the model scores the "
        "stronger one higher. A tie counts half, so a symmetric model gets 0.5."
    )
    return Section("Direction", [table], lead=lead)


def _readouts(study: Study) -> Section:
    models = [score.model for score in study.scores(variant="out-cosine")]
    scores = []
    for variant, readout in READOUT_BY_VARIANT.items():
        for score in study.scores(variant=variant, model=models, metric=CORRELATIONS):
            scores.append(score._replace(variant=readout))
    table = score_table(
        "Product and cosines",
        study.best_model_first(scores),
        row_fields=["model", "embedding", "variant"],
        column_of=_metric_and_split,
    )
    lead = (
        "The regression learns an out vector and an in vector for each item, and predicts from their asymmetric "
        "product. The cosines use one of the two trained tables alone."
    )
    return Section("Out and in cosines against the product", [table], lead=lead)


def _variants(study: Study) -> Section:
    rows = [
        _variant_row(study, correlation)
        for correlation in study.all_scores(subset=ALL_ITEMS, metric="pearson")
        if correlation.variant not in VARIANTS_WITH_A_SECTION and not is_ablation(correlation.variant)
    ]
    header = ["variant", "of", "split", "pearson", "mse", "change in pearson", "corrected p"]
    lead = "A variant with another target is scored against that target, so it has no paired test."
    return Section("Variants of the regression", [Table("Variants", header, rows)], lead=lead)


def _variant_row(study: Study, correlation: Score) -> list[Cell]:
    """Give a variant's correlation and squared error on one split, and its paired test against the default."""
    system = correlation.system
    default = system._replace(variant=DEFAULT_VARIANT)
    squared_errors = study.scores(split=correlation.split, metric="mse", **system._asdict())
    return [
        system.variant,
        system_name(default),
        correlation.split,
        score_cell(correlation),
        score_cell(squared_errors[0]) if squared_errors else None,
        *common_sections.comparison_cells(study.comparison(system, default, correlation.split)),
    ]


def _raw_ratings(study: Study) -> Section:
    scores = study.best_model_first(study.scores(variant="raw-ratings"))
    table = score_table("Against the raw ratings", scores, column_of=_metric_and_split)
    lead = (
        "Standardising each rater's scores spreads the pairs that everyone rated zero. "
        "These are the same predictions against the mean of the ratings as they were given."
    )
    return Section("Raw ratings", [table], lead=lead)


def search_items(study: Study, predictions: pd.DataFrame) -> SearchItems:
    """Offer each held-out pair, with a cue's strongest targets first."""
    rows = predictions.sort_values(["cue", "gold", "target", "split"], ascending=[True, False, True, True])
    rows = rows[["cue", "target", "split", "gold", "score"]]
    unit = unit_of(study.dataset_record, study.read_dataset()["strength"].tolist())
    return SearchItems(
        rows=rows.rename(columns={"gold": study.label_origin, "score": "predicted"}),
        name_columns=["cue", "target"],
        commands={1: "evoke", 2: "evoke"},
        decimals={study.label_origin: 3, "predicted": 3},
        note=f"Strengths are {unit}. Most pairs were used in training, so a cue's strongest targets may be missing.",
        glosses=dict(study.analysis("glosses", GlossRow)),
    )
