"""The text that ends a run: how good its answers are, and which of its embeddings is best."""

from collections.abc import Sequence

from lexiscope.report.blocks import Table
from lexiscope.report.cells import Cell, Number, score_cell
from lexiscope.report.scorecard import KEY_TO_MARKS, Scorecard, coverage_remark
from lexiscope.report.study import Study
from lexiscope.report.wording import system_name

PROPERTIES_FOR_PRECISION_AT_10 = 10


def terminal_summary(studies: Sequence[Study], scorecard: Scorecard) -> str:
    """Give the score of the model that answers queries on each data set, and then compare the embeddings."""
    paragraphs = []
    if answering_models := _answering_models_table(studies):
        paragraphs.append(f"{answering_models.title}\n{_table_as_text(answering_models)}")
    if scorecard:
        paragraphs.append(scorecard_as_text(scorecard))
    return "\n\n".join(paragraphs)


def scorecard_as_text(scorecard: Scorecard) -> str:
    """Give the verdict on the embeddings, with their table where there are several to compare."""
    if len(scorecard.mean_places) == 1:
        return scorecard.verdict
    return "\n".join([scorecard.verdict, _table_as_text(scorecard.table), KEY_TO_MARKS])


def _answering_models_table(studies: Sequence[Study]) -> Table:
    rows: list[list[Cell]] = []
    for study in studies:
        system = study.featured_system
        if system is None:
            continue
        metric = _metric_to_read(study)
        score_by_split = {score.split: score for score in study.scores(metric=metric, **system._asdict())}
        split = next(split for split in study.splits if split in score_by_split)
        measure = f"{study.task.metrics[metric].title} on {study.task.reported_splits[split]}"
        score = score_cell(score_by_split[split])
        rows.append([f"{study.task.name}: {study.dataset}", system_name(system), score, measure])
    return Table("The models that answer queries:", ["data set", "model", "score (95% interval)", "measure"], rows)


def _metric_to_read(study: Study) -> str:
    """Choose the headline metric, except for norms whose concepts have fewer than ten properties on average.

    There even a perfect ranking fills its top ten with unlisted properties, so R-precision takes the place of
    precision@10.
    """
    if study.headline_metric != "precision@10":
        return study.headline_metric
    properties_per_concept = study.read_dataset().groupby("concept")["property"].nunique()
    if properties_per_concept.mean() < PROPERTIES_FOR_PRECISION_AT_10:
        return "r-precision"
    return study.headline_metric


def _table_as_text(table: Table) -> str:
    """Write a table's header and rows, with spaces that line its columns up."""
    text_rows = [[_cell_as_text(cell) for cell in row] for row in (table.header, table.summary, *table.rows) if row]
    widths = [max(map(len, column)) for column in zip(*text_rows, strict=True)]
    lines = []
    for texts in text_rows:
        padded = [text.ljust(width) for text, width in zip(texts, widths, strict=True)]
        lines.append("  ".join(padded).rstrip())
    return "\n".join(lines)


def _cell_as_text(cell: Cell) -> str:
    """Write a cell with its mark. Of the remarks, only that of incomplete coverage is worth a terminal's width."""
    if not isinstance(cell, Number):
        return str(cell or "")
    parts = [str(cell)]
    if cell.mark:
        parts.append(cell.mark)
    if cell.remark.startswith("covers") and cell.remark != coverage_remark(1):
        parts.append(cell.remark)
    return " ".join(parts)
