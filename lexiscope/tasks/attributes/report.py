"""The sections on discriminative attributes."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from lexiscope.report import common
from lexiscope.report.blocks import Cell, Section, Table, count, cross_table, number, score
from lexiscope.report.common import SYSTEM
from lexiscope.report.published import differences, published
from lexiscope.report.study import Study, records, system_name, system_of
from lexiscope.tasks.attributes.answer import COMPONENTS

TITLE = "Discriminative attributes"
LEAD = (
    "Does wine tell brandy from whiskey? A model says whether the first word has the attribute and the second "
    "lacks it. dbm reads definitions, ckg commonsense edges and vfm what images show; edam says yes when any of them "
    "does. Models are fitted on the validation triples, whose own scores are cross-validated. "
    "Intervals come from resampling whole attributes."
)
CATEGORY_NOTE = "The categories are model-labelled, on a sample of 230 test triples, so each rests on few triples."


def sections(study: Study) -> list[Section]:
    scores = study.in_order(study.scores())
    return [
        Section("Models and embeddings", "", common.score_charts(study, study.splits), is_open=True),
        Section("Beside the paper (its Table 1)", differences(study), [_beside_paper(study)], is_open=True),
        common.ablations(study),
        Section("All scores", "", [cross_table("macro-F1", SYSTEM, scores, lambda row: row.split)]),
        _without_normed_concepts(study),
        _recall(study),
        _overlaps(study),
        _errors(study),
        common.controls(study),
    ]


def _beside_paper(study: Study) -> Table | None:
    if not (work := published(study)) or not study.featured:
        return None
    measured = study.ranking("test", model=[work["best"]["model"], study.featured.model])
    rows: list[list[Cell]] = [[system_name(system_of(row)), "this run", score(row)] for row in measured]
    rows += [[system["name"], "paper", number(system["macro-f1"], ".2f")] for system in work["systems"]]
    return Table("macro-F1 on the test triples", ["system", "from", "macro-f1"], rows)


def _without_normed_concepts(study: Study) -> Section:
    subsets = {row.subset for row in records(study.metrics) if row.subset.startswith("no-")}
    rows = study.scores(subset=["all", *subsets], split=study.splits[:1]) if subsets else []
    sizes = {subset: max((row.n for row in rows if row.subset == subset), default=0) for subset in ("all", *subsets)}
    table = cross_table(
        "macro-F1 with and without normed concepts",
        [*SYSTEM, "split"],
        study.in_order(rows),
        lambda row: f"{row.subset} (n = {sizes[row.subset]:,})",
    )
    lead = (
        "A fused model can take advice from one trained on property norms, which a triple may restate. "
        "The subset keeps only the triples where neither word is a normed concept."
    )
    return Section("Without normed concepts", lead, [table])


def _papers_row(
    keys: Sequence[str], names: Sequence[str], values: Iterable[float], columns: Sequence[str]
) -> list[Cell]:
    by_name = dict(zip(names, values, strict=True))
    return [*keys, *(number(by_name.get(column), ".2f") for column in columns)]


def _recall(study: Study) -> Section:
    found = study.in_order(records(study.analysis("categories")))
    table = cross_table("Recall by category", SYSTEM, found, lambda row: row.category, lambda row: number(row.recall))
    rows, categories = list(table.rows), table.header[len(SYSTEM) :]
    recall = {(row.model, row.category): row.recall for row in found}
    if {"edam", *COMPONENTS} <= {row.model for row in found}:
        best = {category: max(recall[model, category] for model in COMPONENTS) for category in categories}
        gains = [number(recall["edam", name] / value - 1) if value else None for name, value in best.items()]
        rows.append(["gain of edam", "none", *gains])
    if (work := published(study)) and len(categories) > 1:
        for name, values in (*work["recall"].items(), ("gain of edam", work["gain"])):
            rows.append(_papers_row([f"paper: {name}", "none"], work["categories"], values, categories))
    lead = "The share of discriminative test triples that a model finds. The gain is relative to the best component."
    if len(categories) > 1:
        lead += f" {CATEGORY_NOTE}"
    return Section("Recall by category (the paper's Table 2)", lead, [Table(table.title, table.header, rows)])


def _overlap_table(title: str, key: str, found: list[Any], work: dict[str, Any], figures: str) -> Table:
    table = cross_table(title, [key], found, lambda row: row.components, lambda row: number(row.share))
    columns, rows = [*table.header[1:], "mean"], []
    for name, *cells in table.rows:
        shares = [row.share for row in found if getattr(row, key) == name]
        rows.append([name, "this run", *cells, number(fmean(shares))])
        if values := work.get(figures, {}).get(name):
            rows.append(_papers_row([str(name), "paper"], work["components"], values, columns))
    return Table(title, [key, "from", *columns], rows)


def _overlaps(study: Study) -> Section:
    overlaps, work = study.analysis("overlaps"), published(study)
    overall = records(overlaps, category="all")
    by_category = [row for row in records(overlaps, positives="true") if row.category != "all"]
    lead = "Of the test triples where edam says yes, rightly or wrongly, the share where several components agree."
    blocks = [
        _overlap_table("Overlap among true and false positives", "positives", overall, work, "overlap"),
        by_category and CATEGORY_NOTE,
        _overlap_table(
            "Overlap among true positives, by category", "category", by_category, work, "overlap_by_category"
        ),
    ]
    return Section("Overlap of the components (the paper's Tables 3 and 4)", lead, blocks)


def _errors(study: Study) -> Section:
    papers_shares = published(study).get("false_negative_share", {})
    rows = []
    for row in study.in_order(records(study.analysis("errors"))):
        share = papers_shares.get(row.model)
        if share is not None and row.error == "false positive":
            share = 1 - share
        shares = [number(row.share), *[number(share, ".2f")] * bool(papers_shares)]
        rows.append([row.model, row.embedding, row.error, count(row.count), *shares, row.examples])
    header = [*SYSTEM, "error", "count", "share of errors", *["paper"] * bool(papers_shares), "random examples"]
    by_category = [row for row in study.in_order(records(study.analysis("categories"))) if row.category != "all"]
    tables = [
        cross_table(
            "False negatives by category", SYSTEM, by_category, _category, lambda row: count(row.false_negatives)
        ),
        cross_table(
            "False positives by category", SYSTEM, by_category, _category, lambda row: count(row.false_positives)
        ),
    ]
    lead = "A false negative misses a difference, and a false positive invents one. Search for a triple to see why."
    blocks = [Table("Errors on the test triples", header, rows), by_category and CATEGORY_NOTE, *tables]
    return Section("Error analysis (the paper's section 5.1)", lead, blocks)


def _category(row: Any) -> str:
    return row.category
