"""The sections on embeddings that the run learnt from a corpus, and on what their random seeds leave certain."""

from collections.abc import Sequence

from lexiscope.core.scores import Comparison
from lexiscope.core.trials import OVER_SEEDS_VARIANT
from lexiscope.report.blocks import Section, Table, score_table
from lexiscope.report.cells import Cell, count_cell, difference_cell, p_value_cell
from lexiscope.report.study import Study, is_reliable
from lexiscope.runs.manifest import InputRecord, Manifest, TrainingRecord


def over_seeds(study: Study) -> Section:
    """Compare the embeddings by their mean over the seeds, in a run that learnt any of them more than once."""
    tests = [test for test in study.comparisons if test.kind == "series"]
    tables = []
    for split in study.splits:
        scores = study.ranking(split, variant=OVER_SEEDS_VARIANT)
        title = f"{study.headline_title_on(split)}, mean over the seeds"
        tables.append(score_table(title, scores, ["model"], column_of=lambda score: score.embedding))
    lead = (
        "Each embedding's score is its mean over the seeds. The intervals and the paired tests allow both for the "
        "choice of test items and for the seeds. Tests between single seeds, further down, allow only for the items."
    )
    header = ["model", "first", "second", "split", "difference", "p", "corrected p", "reliable"]
    rows = [_test_row(study, test) for test in tests]
    title = f"Between embeddings, over the seeds: {study.headline_metric}, first minus second"
    tables.append(Table(title, header, rows))
    return Section("Embeddings over their seeds", tables, lead=lead, is_open=True)


def _test_row(study: Study, test: Comparison) -> list[Cell]:
    return [
        test.model,
        test.embedding,
        test.other_embedding,
        study.split_cell(test.split),
        difference_cell(test),
        p_value_cell(test.p_value),
        p_value_cell(test.p_holm),
        "yes" if is_reliable(test) else "not detected",
    ]


def learnt_embeddings(run: Manifest) -> Section:
    """Say from what text, and with what settings, the run learnt each of its own embeddings."""
    records_by_entry: dict[str, list[tuple[InputRecord, TrainingRecord]]] = {}
    for record in run.inputs:
        if record.training:
            records_by_entry.setdefault(record.training.entry, []).append((record, record.training))
    config_keys = ["dimensions", "epochs", "learning_rate", "min_count", "sample"]
    header = ["name", "corpus", "origin", "contexts", "seeds", "words", *config_keys]
    table = Table("Embeddings learnt from a corpus", header, list(map(_training_row, records_by_entry.values())))
    return Section(table.title, [table], lead="Each was learnt by skip-gram with negative sampling.", is_open=True)


def _training_row(series: Sequence[tuple[InputRecord, TrainingRecord]]) -> list[Cell]:
    record, training = series[0]
    settings = training.settings
    return [
        training.entry,
        training.corpus_name,
        record.citation or "Not stated",
        f"window of {settings.window}" if settings.contexts == "window" else "dependencies",
        ", ".join(str(member.settings.seed) for _, member in series),
        count_cell(training.corpus_words),
        count_cell(settings.dimensions),
        count_cell(settings.epochs),
        f"{settings.learning_rate:g}",
        count_cell(settings.min_count),
        f"{settings.sample:g}",
    ]
