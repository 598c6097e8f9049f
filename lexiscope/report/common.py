"""The sections that every task has: scores, ablations, controls, coverage and paired tests."""

from collections.abc import Sequence
from typing import Any

from lexiscope.report.blocks import (
    Cell,
    Section,
    Table,
    count,
    cross_table,
    difference,
    listing,
    number,
    p_value,
    score,
)
from lexiscope.report.charts import Dot, DotChart
from lexiscope.report.findings import measure_name
from lexiscope.report.published import published
from lexiscope.report.study import SIGNIFICANCE, Study, is_confirmed, records, rival_of, system_name, system_of

SYSTEM = ("model", "embedding")
COLOURS = 6
MISSING_SHOWN = 12


def split_and_metric(row: Any) -> str:
    return f"{row.metric} ({row.split})"


def test_cells(test: Any) -> list[Cell]:
    return [difference(test), p_value(test.p_holm)] if test else [None, None]


def score_charts(study: Study, splits: Sequence[str]) -> list[DotChart]:
    colours = {name: f"series-{place % COLOURS}" for place, name in enumerate(study.run["embeddings"])}
    work, charts = published(study), []
    for split in splits:
        dots = [
            Dot(row.model, row.embedding * (row.embedding in colours), score(row), colours.get(row.embedding, "ink"))
            for row in study.ranking(split)
        ]
        title, reference = measure_name(study, split), None
        if work and work["best"]["split"] == split:
            reference = work["best"]["value"]
            title += f". Dashed: {reference}, from {work['source']}"
        charts.append(DotChart(title, dots, reference))
    return charts


def ablations(study: Study, remark: str = "") -> Section:
    charts = [
        DotChart(
            f"Change in {measure_name(study, split)}",
            [
                Dot(row.variant.replace("-", " ", 1), "", difference(row), "ink" if is_confirmed(row) else "hollow")
                for row in study.ablations(split)
            ],
            reference=0,
        )
        for split in study.splits
    ]
    lead = (
        "Each row refits the fused model without one input, and shows the paired difference from the whole model. "
        f"Left of zero, the input helps. A filled dot is confirmed by the corrected test. {remark}"
    )
    return Section("Ablations", lead, charts, is_open=True)


def evidence(study: Study) -> Section:
    used = study.fused_sources()
    sentences = []
    if used:
        sentences.append(f"The fused model consults {listing(used)}.")
    refused = [] if used is None else [source for source in study.run["sources"] if source not in used]
    if refused:
        sentences.append(f"Refused as evidence, for restating {study.dataset}: {listing(refused)}.")
    elif used:
        sentences.append(f"No source was refused for restating {study.dataset}.")
    return Section("Evidence used and refused", "", [" ".join(sentences)], is_open=bool(refused))


def controls(study: Study, ceiling: str = "") -> Section:
    rows = []
    for shuffled in study.scores(variant="shuffled", split=study.splits, metric=study.metric):
        real = system_of(shuffled)._replace(variant="default")
        test = study.paired_test(real, system_of(shuffled), shuffled.split)
        for row in study.ranking(shuffled.split, **real._asdict()):
            rows.append([row.model, row.embedding, row.split, score(row), score(shuffled), *test_cells(test)])
    header = [*SYSTEM, "split", "real vectors", "shuffled", "difference", "corrected p"]
    ceilings = cross_table("Ceiling", ["split"], study.scores(variant="ceiling", split=study.splits))
    lead = "The control gives each word another word's vector, so its score owes nothing to meaning."
    blocks = [Table(f"{study.metric} with real and shuffled vectors", header, rows), ceilings and ceiling, ceilings]
    return Section("Shuffled control and ceiling" if ceilings else "Shuffled control", lead * bool(rows), blocks)


def coverage(study: Study) -> Section:
    vocabulary = [
        [
            row.embedding,
            count(row.covered),
            count(row.total),
            number(row.covered / row.total),
            ", ".join(row.missing.split(", ")[:MISSING_SHOWN]),
        ]
        for row in records(study.analysis("coverage"))
    ]
    scores = study.in_order(study.scores(subset=["all", "common"], split=study.splits[:1], metric=study.metric))
    blocks = [
        Table("Items with a vector", ["embedding", "covered", "total", "share", "first missing items"], vocabulary),
        cross_table(
            f"{measure_name(study, study.splits[0])}, own and common" if scores else "",
            SYSTEM,
            scores,
            lambda row: "own items" if row.subset == "all" else "common items",
        ),
    ]
    lead = (
        "A model is scored on the items that its embedding has a vector for. "
        "The common items are those that every embedding has, on which scores compare fairly."
    )
    return Section("Vocabulary coverage", lead, blocks)


def paired_tests(study: Study) -> Section:
    header = ["first", "second", "split", "difference", "p", "corrected p", "confirmed", "n"]
    tables = [
        Table(
            f"Between {kind}: {study.metric}, first minus second",
            header,
            [
                [
                    *map(system_name, (system_of(row), rival_of(row))),
                    row.split,
                    difference(row),
                    *map(p_value, (row.p_value, row.p_holm)),
                    "yes" if is_confirmed(row) else "no",
                    count(row.n),
                ]
                for row in records(study.comparisons, kind=kind)
            ],
        )
        for kind in ("models", "embeddings", "variants")
    ]
    lead = (
        "Both sides of a test are scored on the same items. The p-values are corrected by Holm's method within "
        f"each table and split, and a difference is confirmed below {SIGNIFICANCE}. The intervals are not corrected."
    )
    return Section("Paired tests", lead, tables)
