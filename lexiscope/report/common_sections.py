"""The sections that suit any task: scores, ablations, controls, coverage and paired tests.

A task's chapter places `overview`, `ablations`, `all_scores` and `controls`. The page adds the others to every chapter.
"""

import re
from collections.abc import Sequence

from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.scores import Comparison, Coverage, Gap
from lexiscope.core.trials import SHUFFLED_VARIANT
from lexiscope.report.blocks import Section, Table, pivot_table, score_table, table_by_part
from lexiscope.report.cells import (
    Cell,
    LongList,
    count_cell,
    difference_cell,
    number_cell,
    p_value_cell,
    score_cell,
    share_cell,
)
from lexiscope.report.charts import INK, Dot, DotChart, ReferenceLine, embedding_colours
from lexiscope.report.published import published_work
from lexiscope.report.study import SIGNIFICANCE_LEVEL, Study, is_reliable
from lexiscope.report.wording import join_with_and, system_name

GAPS_SHOWN_AT_EACH_END = 4
COMMA_BETWEEN_ITEMS = re.compile(r", (?![^()]*\))")  # and not one within a cue, as in "bat (animal, flying)"


def comparison_cells(comparison: Comparison | None) -> list[Cell]:
    """Give a paired test's difference and corrected p-value, or two empty cells where there is no test."""
    if comparison is None:
        return [None, None]
    return [difference_cell(comparison), p_value_cell(comparison.p_holm)]


def overview(study: Study) -> Section:
    """Chart every system's headline score, on each split."""
    charts = [_ranking_chart(study, split) for split in study.splits]
    return Section("Models and embeddings", charts, is_open=True)


def _ranking_chart(study: Study, split: str) -> DotChart:
    colours = embedding_colours(study.run.embeddings)
    dots = [
        Dot(system_name(score.system), score_cell(score), colours.get(score.embedding, INK))
        for score in study.ranking(split)
    ]
    work = published_work(study)
    published_score = None
    if work and work.best.split == split:
        published_score = ReferenceLine(work.best.value, f"{work.best.value}, from {work.source}")
    return DotChart(study.headline_title_on(split), study.headline_title, dots, published_score)


def embedding_gaps(study: Study) -> Section:
    """Show the parts of the data on which each embedding is furthest behind, or ahead of, the other embeddings."""
    all_gaps = study.analysis("gaps", Gap)
    models = [gap.model for gap in all_gaps]
    model = study.task.quick_model
    if models and model not in models:
        model = models[0]
    tables = []
    for kind in dict.fromkeys(gap.kind for gap in all_gaps):
        gaps = [gap for gap in all_gaps if gap.model == model and gap.kind == kind]
        tables.append(_gap_table(study, kind, gaps))
    lead = (
        f"Under the model {model}, where each embedding is furthest behind or ahead of the mean of the others. "
        f"{study.task.gap_explanation} These are the extremes of many untested gaps, "
        "so take those with a small n as hints."
    )
    return Section("Where each embedding fails", tables, lead=lead)


def _gap_table(study: Study, kind: str, gaps: Sequence[Gap]) -> Table:
    """Tabulate each embedding's most extreme gaps on one kind of part, such as properties or scales."""
    ascending = sorted(gaps, key=_advantage)
    rows: list[list[Cell]] = []
    for embedding in study.run.embeddings:
        of_embedding = [gap for gap in ascending if gap.embedding == embedding]
        extremes = [*of_embedding[:GAPS_SHOWN_AT_EACH_END], *of_embedding[-GAPS_SHOWN_AT_EACH_END:]]
        for gap in dict.fromkeys(extremes):  # the two ends of a short list overlap
            advantage = number_cell(_advantage(gap), "+.3f")
            rows.append(
                [embedding, gap.part, advantage, number_cell(gap.value), number_cell(gap.others), count_cell(gap.n)]
            )
    return Table(f"Weakest and strongest, by {kind}", ["embedding", kind, "gap", "its score", "the others", "n"], rows)


def _advantage(gap: Gap) -> float:
    """Give how far the embedding's score lies above the mean of the other embeddings'."""
    return gap.value - gap.others


def all_scores(study: Study, metrics: Sequence[str] = ()) -> Section:
    """Tabulate every system's scores on each split, in the given metrics or else in all of the task's."""
    tables = []
    for split in study.splits:
        scores = study.scores(split=split, metric=metrics or list(study.task.metrics))
        tables.append(score_table(f"Scores on {study.task.reported_splits[split]}", study.best_model_first(scores)))
    return Section("All scores", tables)


def ablations(study: Study, remark: str = "") -> Section:
    """Chart what the fused model loses without each of its inputs. The task's `remark` ends the lead."""
    lead = (
        "Each row refits the fused model without one input, and shows the paired difference from the whole model. "
        f"Left of zero, the input helps. A bar shows how large a change could have gone undetected. {remark}"
    )
    charts = [_ablation_chart(study, split) for split in study.splits]
    return Section("Ablations", charts, lead=lead, is_open=True)


def _ablation_chart(study: Study, split: str) -> DotChart:
    dots = []
    for ablation in study.ablations(split):
        label = ablation.variant.replace("without-", "without ", 1)
        dots.append(Dot(label, difference_cell(ablation), is_filled=is_reliable(ablation)))
    return DotChart(
        f"Change in {study.headline_title_on(split)}",
        f"change in {study.headline_title}",
        dots,
        reference=ReferenceLine(0, "no change"),
        filled_means="reliable change",
        hollow_means="no change detected",
    )


def evidence(study: Study) -> Section:
    """Say which knowledge sources the fused model consults, and which it was refused for restating the data set."""
    title = "Evidence used and refused"
    consulted = study.fused_sources()
    if not consulted:  # as for ratings, whose models take no evidence, so that nothing was refused either
        return Section(title, [])
    refused = [source for source in study.run.sources if source not in consulted]
    if refused:
        refusal = f"Refused as evidence, for restating {study.dataset}: {join_with_and(refused)}."
    else:
        refusal = f"No source was refused for restating {study.dataset}."
    return Section(title, [f"The fused model consults {join_with_and(consulted)}. {refusal}"], is_open=bool(refused))


def controls(study: Study, ceiling_note: str = "") -> Section:
    """Show the scores with shuffled vectors, and the best that the data allow, which `ceiling_note` introduces."""
    shuffled = _shuffled_table(study)
    lead = ""
    if shuffled:
        lead = "The control gives each word one of the vectors at random, so its score owes nothing to meaning."
    ceiling_scores = [
        score._replace(subset=study.task.reported_splits[score.split])
        for score in study.scores(variant="ceiling", split=study.splits)
    ]
    ceilings = table_by_part("Ceiling", ceiling_scores, "on")
    if not ceilings:
        return Section("Shuffled control", [shuffled], lead=lead)
    return Section("Shuffled control and ceiling", [shuffled, ceiling_note, ceilings], lead=lead)


def _shuffled_table(study: Study) -> Table:
    rows = []
    for shuffled in study.scores(variant=SHUFFLED_VARIANT, split=study.splits, metric=study.headline_metric):
        for real in study.ranking(shuffled.split, embedding=shuffled.embedding, model=shuffled.model):
            comparison = study.comparison(real.system, shuffled.system, real.split)
            labels = [real.model, real.embedding, study.split_cell(real.split)]
            rows.append([*labels, score_cell(real), score_cell(shuffled), *comparison_cells(comparison)])
    header = ["model", "embedding", "split", "real vectors", "shuffled", "difference", "corrected p"]
    return Table(f"{study.headline_metric} with real and shuffled vectors", header, rows)


def coverage(study: Study) -> Section:
    """Show which items each embedding lacks, and how that bears on the scores."""
    unanswered = pivot_table(
        "Test pairs without a prediction",
        study.scores(metric="unanswered"),
        row_fields=["model", "embedding"],
        column_of=lambda score: score.split,
        cell_of=lambda score: count_cell(score.value),
    )
    lead = (
        "A model is scored on the items that its embedding has a vector for. "
        "The common items are those that every embedding has, on which scores compare fairly."
    )
    return Section("Vocabulary coverage", [_vocabulary_table(study), _common_items_table(study), unanswered], lead=lead)


def _vocabulary_table(study: Study) -> Table:
    rows: list[list[Cell]] = []
    for items in study.analysis("coverage", Coverage):
        share = share_cell(items.covered, items.total)
        missing = LongList(COMMA_BETWEEN_ITEMS.split(items.missing)) if items.missing else None
        rows.append([items.embedding, count_cell(items.covered), count_cell(items.total), share, missing])
    return Table("Items with a vector", ["embedding", "covered", "total", "share", "missing items"], rows)


def _common_items_table(study: Study) -> Table | None:
    """Set each system's score on the items that it covers beside its score on those that every embedding covers."""
    if not study.splits:
        return None
    main_split = study.splits[0]
    column_by_subset = {ALL_ITEMS: "own items", "common": "common items"}
    scores = study.scores(subset=list(column_by_subset), split=main_split, metric=study.headline_metric)
    return score_table(
        f"{study.headline_title_on(main_split)}, own and common",
        study.best_model_first(scores),
        column_of=lambda score: column_by_subset[score.subset],
    )


def paired_tests(study: Study) -> Section:
    """Tabulate all paired tests: between models, between embeddings, and between a model and its variants."""
    header = ["first", "second", "split", "difference", "p", "corrected p", "reliable", "n"]
    tables = []
    for kind in ("models", "embeddings", "variants"):
        rows = [_paired_test_row(study, comparison) for comparison in study.comparisons if comparison.kind == kind]
        tables.append(Table(f"Between {kind}: {study.headline_metric}, first minus second", header, rows))
    lead = (
        "Both sides of a test are scored on the same items. The p-values are corrected by Holm's method within "
        f"each table and split, and are reliable below {SIGNIFICANCE_LEVEL}. The intervals are not corrected."
    )
    return Section("Paired tests", tables, lead=lead)


def _paired_test_row(study: Study, comparison: Comparison) -> list[Cell]:
    return [
        system_name(comparison.system),
        system_name(comparison.other_system),
        study.split_cell(comparison.split),
        difference_cell(comparison),
        p_value_cell(comparison.p_value),
        p_value_cell(comparison.p_holm),
        "yes" if is_reliable(comparison) else "not detected",
        count_cell(comparison.n),
    ]
