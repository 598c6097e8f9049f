"""The figures of the three works, and how this run's data differ from theirs."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from lexiscope.core.files import from_builtins
from lexiscope.report.blocks import listing
from lexiscope.report.study import Study, model_labelled_inputs

ASSETS = Path(__file__).parent / "assets"
Figures = dict[str, dict[str, float]]  # by row and column


@dataclass(frozen=True)
class Headline:
    name: str
    model: str  # the model here that follows its method
    split: str
    value: float


@dataclass(frozen=True)
class PrintedTable:
    columns: list[str]
    rows: dict[str, list[float]]


@dataclass(frozen=True)
class Work:
    source: str
    reference: str
    best: Headline
    differences: str
    tables: dict[str, PrintedTable]

    def figures(self, table: str) -> Figures:
        own = self.tables[table]
        return {name: dict(zip(own.columns, values, strict=True)) for name, values in own.rows.items()}


@cache
def _works() -> dict[str, Work]:
    return from_builtins(yaml.safe_load((ASSETS / "published.yaml").read_text(encoding="utf-8")), dict[str, Work])


def references() -> list[str]:
    return [work.reference for work in _works().values()]


def published(study: Study) -> Work | None:
    """None where no work used this data set, or where the run's figures are not research results."""
    return None if model_labelled_inputs(study.run) else _works().get(study.entry.format)


def published_figures(study: Study, table: str) -> Figures:
    work = published(study)
    return work.figures(table) if work else {}


def differences(study: Study) -> str:
    if not (work := published(study)):
        return ""
    run = study.run
    sentences = [
        f"The published figures are from {work.source}.",
        work.differences,
        f"This run used the vectors {listing(run.embeddings)}, and knowledge from {listing(run.sources)}.",
    ]
    if supplied := [entry.name for entry in run.inputs if entry.role == "knowledge" and entry.is_own_file]:
        sentences.append(f"Files supplied by the user ({listing(supplied)}) may be extracts of the full sources.")
    if "test" in study.entry.options:
        sentences.append("The config also lists its own test items.")
    return " ".join(sentences)
