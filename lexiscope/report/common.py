"""The sections that every task has: scores, ablations, controls, coverage and paired tests."""

from collections.abc import Sequence
from itertools import cycle

from lexiscope.core.scores import Comparison, Coverage, Gap, Score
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
    score_table,
)
from lexiscope.report.charts import COLOURS, INK, Dot, DotChart
from lexiscope.report.published import published
from lexiscope.report.study import (
    SIGNIFICANCE,
    Study,
    is_confirmed,
    system_name,
)

SYSTEM = ("model", "embedding")
GAPS_SHOWN = 4


def split_and_metric(row: Score) -> str:
    return f"{row.metric} ({row.split})"


def test_cells(test: Comparison | None) -> list[Cell]:
    return [difference(test), p_value(test.p_holm)] if test else [None, None]


def overview(study: Study) -> Section:
    colours = dict(zip(sorted(study.run.embeddings), cycle(COLOURS)))
    work, charts = published(study), []
    for split in study.splits:
        dots = [
            Dot(system_name(row.system), score(row), colours.get(row.embedding, INK)) for row in study.ranking(split)
        ]
        title, reference = study.measure_name(split), None
        if work and work.best.split == split:
            reference = work.best.value, f"{work.best.value}, from {work.source}"
        charts.append(DotChart(title, study.task.metrics[study.metric].title, dots, reference))
    return Section("Models and embeddings", "", charts, is_open=True)


def gaps(study: Study) -> Section:
    found = study.analysis("gaps", Gap)
    models = list(dict.fromkeys(row.model for row in found))
    model = next((own for own in models if own == study.task.quick_model), next(iter(models), ""))
    tables = []
    for kind in dict.fromkeys(row.kind for row in found):
        rows: list[list[Cell]] = []
        for embedding in study.run.embeddings:
            own = [row for row in found if (row.model, row.kind, row.embedding) == (model, kind, embedding)]
            own.sort(key=lambda row: row.value - row.others)
            for row in dict.fromkeys([*own[:GAPS_SHOWN], *own[-GAPS_SHOWN:]]):
                figures = [number(row.value - row.others, "+.3f"), number(row.value), number(row.others), count(row.n)]
                rows.append([embedding, row.part, *figures])
        tables.append(
            Table(f"Weakest and strongest, by {kind}", ["embedding", kind, "gap", "its score", "the others", "n"], rows)
        )
    lead = (
        f"Under the model {model}, where each embedding is furthest behind or ahead of the mean of the others. "
        f"{study.task.gap_measure} These are the extremes of many untested gaps, so take those with a small n as hints."
    )
    return Section("Where each embedding fails", lead, tables)


def all_scores(study: Study, metrics: Sequence[str] = ()) -> Section:
    rows = {split: study.scores(split=split, metric=metrics or list(study.task.metrics)) for split in study.splits}
    names = study.task.reported_splits
    tables = [score_table(f"Scores on {names[split]}", SYSTEM, study.in_order(own)) for split, own in rows.items()]
    return Section("All scores", "", tables)


def ablations(study: Study, remark: str = "") -> Section:
    charts = [
        DotChart(
            f"Change in {study.measure_name(split)}",
            f"change in {study.task.metrics[study.metric].title}",
            [
                Dot(row.variant.replace("-", " ", 1), difference(row), is_filled=is_confirmed(row))
                for row in study.ablations(split)
            ],
            reference=(0, "no change"),
            dot_keys=("reliable change", "no change detected"),
        )
        for split in study.splits
    ]
    lead = (
        "Each row refits the fused model without one input, and shows the paired difference from the whole model. "
        f"Left of zero, the input helps. A bar shows how large a change could have gone undetected. {remark}"
    )
    return Section("Ablations", lead, charts, is_open=True)


def evidence(study: Study) -> Section:
    used = study.fused_sources() or None  # a model of ratings consults none
    sentences = []
    if used:
        sentences.append(f"The fused model consults {listing(used)}.")
    refused = [] if used is None else [source for source in study.run.sources if source not in used]
    if refused:
        sentences.append(f"Refused as evidence, for restating {study.dataset}: {listing(refused)}.")
    elif used:
        sentences.append(f"No source was refused for restating {study.dataset}.")
    return Section("Evidence used and refused", "", [" ".join(sentences)], is_open=bool(refused))


def controls(study: Study, ceiling: str = "") -> Section:
    rows = []
    for shuffled in study.scores(variant="shuffled", split=study.splits, metric=study.metric):
        real = shuffled.system._replace(variant="default")
        test = study.paired_test(real, shuffled.system, shuffled.split)
        for row in study.ranking(shuffled.split, **real._asdict()):
            rows.append([row.model, row.embedding, row.split, score(row), score(shuffled), *test_cells(test)])
    header = [*SYSTEM, "split", "real vectors", "shuffled", "difference", "corrected p"]
    ceilings = score_table("Ceiling", ["split"], study.scores(variant="ceiling", split=study.splits))
    lead = "The control gives each word another word's vector, so its score owes nothing to meaning."
    blocks = (
        Table(f"{study.metric} with real and shuffled vectors", header, rows),
        ceiling if ceilings else None,
        ceilings,
    )
    return Section("Shuffled control and ceiling" if ceilings else "Shuffled control", lead if rows else "", blocks)


def coverage(study: Study) -> Section:
    vocabulary = [
        [
            row.embedding,
            count(row.covered),
            count(row.total),
            number(row.covered / row.total),
            row.missing,
        ]
        for row in study.analysis("coverage", Coverage)
    ]
    scores = study.in_order(study.scores(subset=["all", "common"], split=study.splits[:1], metric=study.metric))
    unanswered = study.scores(metric="unanswered")
    blocks = [
        Table("Items with a vector", ["embedding", "covered", "total", "share", "missing items"], vocabulary),
        score_table(
            f"{study.measure_name(study.splits[0])}, own and common" if scores else "",
            SYSTEM,
            scores,
            lambda row: "own items" if row.subset == "all" else "common items",
        ),
        cross_table(
            "Test pairs without a prediction", SYSTEM, unanswered, lambda row: row.split, lambda row: count(row.value)
        ),
    ]
    lead = (
        "A model is scored on the items that its embedding has a vector for. "
        "The common items are those that every embedding has, on which scores compare fairly."
    )
    return Section("Vocabulary coverage", lead, blocks)


def paired_tests(study: Study) -> Section:
    header = ["first", "second", "split", "difference", "p", "corrected p", "reliable", "n"]
    tables = [
        Table(
            f"Between {kind}: {study.metric}, first minus second",
            header,
            [
                [
                    *map(system_name, (row.system, row.rival)),
                    row.split,
                    difference(row),
                    *map(p_value, (row.p_value, row.p_holm)),
                    "yes" if is_confirmed(row) else "not detected",
                    count(row.n),
                ]
                for row in study.comparisons
                if row.kind == kind
            ],
        )
        for kind in ("models", "embeddings", "variants")
    ]
    lead = (
        "Both sides of a test are scored on the same items. The p-values are corrected by Holm's method within "
        f"each table and split, and are reliable below {SIGNIFICANCE}. The intervals are not corrected."
    )
    return Section("Paired tests", lead, tables)
