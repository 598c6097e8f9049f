"""The chapter on discriminative attributes: does the first of two words have an attribute that the second lacks?

"The paper" is Stepanjans and Freitas (2019). Its model, edam, says yes when any of its three components does.
"""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import pandas as pd

from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.trials import NO_EMBEDDING
from lexiscope.report import common_sections
from lexiscope.report.blocks import Section, Table, pivot_table, score_table
from lexiscope.report.cells import Cell, count_cell, number_cell, score_cell
from lexiscope.report.published import PublishedFigures, differences_from_published, published_figures, published_work
from lexiscope.report.search_items import SearchItems
from lexiscope.report.study import Study
from lexiscope.report.wording import system_name
from lexiscope.tasks.attributes.models.edam import COMPONENTS

ALL_CATEGORIES = "all"  # stands for a category in the rows about all test triples
CATEGORY_NOTE = "The categories are model-labelled, on a sample of 230 test triples, so each rests on few triples."
YES_OR_NO = {True: "yes", False: "no"}


class CategoryRow(NamedTuple):
    """A row of the `categories` analysis: one system on the triples with one category of attribute."""

    embedding: str
    model: str
    category: str
    recall: float
    false_negatives: int
    false_positives: int


class OverlapRow(NamedTuple):
    """A row of the `overlaps` analysis: the share of edam's positives on which some of its components agree."""

    category: str
    positives: str  # true or false
    components: str
    share: float


class ErrorRow(NamedTuple):
    """A row of the `errors` analysis: one system's false negatives, or its false positives."""

    embedding: str
    model: str
    error: str
    count: int  # type: ignore[assignment]  # the column's name hides tuple.count
    share: float  # of all the system's errors
    examples: str


def sections(study: Study) -> list[Section]:
    """Give the sections on one set of triples."""
    return [
        common_sections.overview(study),
        _beside_paper(study),
        common_sections.ablations(study),
        common_sections.all_scores(study),
        _without_normed_concepts(study),
        _recall_by_category(study),
        _overlap_of_components(study),
        _error_analysis(study),
        common_sections.controls(study),
    ]


def _papers_cells(figures: Mapping[str, float], columns: Sequence[str]) -> list[Cell]:
    """Give the paper's figure for each column, to the two decimals that it prints, or else an empty cell."""
    return [number_cell(figures.get(column), ".2f") for column in columns]


def _beside_paper(study: Study) -> Section:
    """Set the paper's scores under those of the same method, and of the featured one, in this run."""
    title = "Beside the paper (its Table 1)"
    work = published_work(study)
    if work is None or study.featured_system is None:
        return Section(title, [])
    rows: list[list[Cell]] = []
    for score in study.ranking("test", model=[work.best.model, study.featured_system.model]):
        rows.append([system_name(score.system), "this run", score_cell(score)])
    for name, figures in work.figures("systems").items():
        rows.append([name, "paper", *_papers_cells(figures, ["macro-f1"])])
    table = Table("macro-F1 on the test triples", ["system", "from", "macro-f1"], rows)
    return Section(title, [table], lead=differences_from_published(study), is_open=True)


def _without_normed_concepts(study: Study) -> Section:
    """Score the triples that no adviser's norms can have given away, which are in subsets named `no-...`."""
    title = "Without normed concepts"
    subsets = {score.subset for score in study.all_scores() if score.subset.startswith("no-")}
    if not subsets:
        return Section(title, [])
    scores = study.scores(subset=[ALL_ITEMS, *subsets], split=study.splits[:1])
    triple_counts: dict[str, int] = {}
    for score in scores:
        triple_counts[score.subset] = max(score.n, triple_counts.get(score.subset, 0))
    table = score_table(
        "macro-F1 with and without normed concepts",
        study.best_model_first(scores),
        row_fields=["model", "embedding", "split"],
        column_of=lambda score: f"{score.subset} (n = {triple_counts[score.subset]:,})",
    )
    lead = (
        "A fused model can take advice from one trained on property norms or on judgements of truth, which a triple "
        "may restate. Each subset keeps only the triples where neither word is a concept of those data."
    )
    return Section(title, [table], lead=lead)


def _category_table(title: str, records: Sequence[CategoryRow], cell_of: Callable[[CategoryRow], Cell]) -> Table:
    """Lay records out with a row for each system and a column for each category."""
    return pivot_table(title, records, ["model", "embedding"], lambda record: record.category, cell_of)


def _recall_by_category(study: Study) -> Section:
    records = study.best_model_first(study.analysis("categories", CategoryRow))
    measured = _category_table("Recall by category", records, lambda record: number_cell(record.recall))
    _model, _embedding, *categories = measured.header
    rows = list(measured.rows)
    if {"edam", *COMPONENTS} <= {record.model for record in records}:
        gains = [number_cell(_gain_of_edam(records, category)) for category in categories]
        rows.append(["gain of edam", NO_EMBEDDING, *gains])
    lead = "The share of discriminative test triples that a model finds. The gain is relative to the best component."
    has_categorised_triples = len(categories) > 1  # beside the column for all triples
    if has_categorised_triples:
        lead += f" {CATEGORY_NOTE}"
        for name, figures in published_figures(study, "recall").items():
            rows.append([f"paper: {name}", NO_EMBEDDING, *_papers_cells(figures, categories)])
    table = Table(measured.title, measured.header, rows)
    return Section("Recall by category (the paper's Table 2)", [table], lead=lead)


def _gain_of_edam(records: Sequence[CategoryRow], category: str) -> float | None:
    """Give the proportion by which edam's recall exceeds its best component's, unless that is zero."""
    recall_by_model = {record.model: record.recall for record in records if record.category == category}
    best_recall = max(recall_by_model[component] for component in COMPONENTS)
    if best_recall == 0:
        return None
    return recall_by_model["edam"] / best_recall - 1


def _overlap_of_components(study: Study) -> Section:
    overall = _overlap_table(
        "Overlap among true and false positives",
        study.analysis("overlaps", OverlapRow, category=ALL_CATEGORIES),
        row_field="positives",
        papers_figures=published_figures(study, "overlap"),
    )
    true_positives = study.analysis("overlaps", OverlapRow, positives="true")
    by_category = _overlap_table(
        "Overlap among true positives, by category",
        [overlap for overlap in true_positives if overlap.category != ALL_CATEGORIES],
        row_field="category",
        papers_figures=published_figures(study, "overlap by category"),
    )
    note = CATEGORY_NOTE if by_category else None
    lead = "Of the test triples where edam says yes, rightly or wrongly, the share where several components agree."
    return Section("Overlap of the components (the paper's Tables 3 and 4)", [overall, note, by_category], lead=lead)


def _overlap_table(title: str, overlaps: list[OverlapRow], row_field: str, papers_figures: PublishedFigures) -> Table:
    """Tabulate the overlap of each group of components, and their mean. The paper's row follows each of this run's."""
    measured = pivot_table(
        title,
        overlaps,
        row_fields=[row_field],
        column_of=lambda overlap: overlap.components,
        cell_of=lambda overlap: number_cell(overlap.share),
    )
    columns = [*measured.header[1:], "average"]
    rows = []
    for label, *cells in measured.rows:
        mean_share = fmean(overlap.share for overlap in overlaps if getattr(overlap, row_field) == label)
        rows.append([label, "this run", *cells, number_cell(mean_share)])
        if figures := papers_figures.get(str(label)):
            rows.append([label, "paper", *_papers_cells(figures, columns)])
    return Table(title, [row_field, "from", *columns], rows)


def _error_analysis(study: Study) -> Section:
    records = study.best_model_first(study.analysis("categories", CategoryRow))
    categorised = [record for record in records if record.category != ALL_CATEGORIES]
    blocks = (
        _error_table(study),
        CATEGORY_NOTE if categorised else None,
        _category_table("False negatives by category", categorised, lambda record: count_cell(record.false_negatives)),
        _category_table("False positives by category", categorised, lambda record: count_cell(record.false_positives)),
    )
    lead = "A false negative misses a difference, and a false positive invents one."
    return Section("Error analysis (the paper's section 5.1)", blocks, lead=lead)


def _error_table(study: Study) -> Table:
    """Tabulate each system's two kinds of error, and then the paper's shares of them."""
    rows: list[list[Cell]] = []
    for errors in study.best_model_first(study.analysis("errors", ErrorRow)):
        figures = [count_cell(errors.count), number_cell(errors.share)]
        rows.append([errors.model, errors.embedding, errors.error, *figures, errors.examples])
    for model, shares in published_figures(study, "errors").items():
        for error, share in shares.items():
            rows.append([f"paper: {model}", NO_EMBEDDING, error, None, number_cell(share, ".2f"), None])
    header = ["model", "embedding", "error", "count", "share of errors", "random examples"]
    return Table("Errors on the test triples", header, rows)


def search_items(study: Study, predictions: pd.DataFrame) -> SearchItems:
    """Offer each test and validation triple, with its label and the model's answer."""
    name_columns = ["pivot", "comparison", "attribute"]
    triples = predictions.sort_values([*name_columns, "split"])
    answers = {study.label_origin: triples["gold"].map(YES_OR_NO), "predicted": triples["predicted"].map(YES_OR_NO)}
    return SearchItems(
        rows=triples[[*name_columns, "split"]].assign(**answers),
        name_columns=name_columns,
        commands={2: "contrast", 3: "explain"},
        note="Yes means that the pivot has the attribute and the comparison lacks it.",
    )
