"""The report, put together as one page that needs no other file."""

import gzip
from base64 import b64encode
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from lexiscope.core.store import read_frame
from lexiscope.report import common_sections
from lexiscope.report.asset_files import ASSETS
from lexiscope.report.blocks import Chapter
from lexiscope.report.cells import LongList, Number
from lexiscope.report.chapters import chapter_of
from lexiscope.report.figures import FileNames, Gallery
from lexiscope.report.findings import in_short
from lexiscope.report.glossary import Glossary
from lexiscope.report.roles import roles_chapter
from lexiscope.report.scorecard import Scorecard
from lexiscope.report.search import SearchIndex, search_index
from lexiscope.report.seeds import over_seeds
from lexiscope.report.sources import sources_chapter
from lexiscope.report.study import Study, model_labelled_inputs, select_rows
from lexiscope.report.terminal_summary import terminal_summary
from lexiscope.report.wording import join_with_and
from lexiscope.report.workflow import workflow_chapter
from lexiscope.runs.folder import TaskFiles
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.receipts import JobOutline
from lexiscope.tasks.registry import TASKS

MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
MODEL_LABELLED_WARNING = "Not research results: the data are model-labelled."
COMPRESSION_LEVEL = 6  # gzip's own default. Python's takes several times as long, to save a few percent


class Report(NamedTuple):
    """Everything that the report's job writes."""

    page: str  # report.html
    figures: dict[str, bytes]  # the page's charts, by file name
    terminal_summary: str  # scorecard.txt, which the run prints as it ends


def render_report(
    name: str, run: Manifest, metrics: pd.DataFrame, files: Mapping[str, TaskFiles], jobs: Sequence[JobOutline]
) -> Report:
    """Make a run's report from its results, without writing any file.

    Args:
        name: What the page's title calls the run.
        run: The run's manifest, with the checksums of its inputs.
        metrics: The content of metrics.parquet.
        files: The predictions, analyses and data of each task, by its name.
        jobs: All jobs of the run's config.
    """
    studies = []
    for dataset in run.datasets:
        task = dataset.role
        its_metrics = select_rows(metrics, task=task, dataset=dataset.name)
        studies.append(Study(TASKS[task], dataset, run, files[task], its_metrics))
    chapters = [_study_chapter(study) for study in studies]
    if "roles" in run.scored:
        chapters.append(roles_chapter(select_rows(metrics, task="roles")))
    chapters += [workflow_chapter(jobs), sources_chapter(run)]
    scorecard = _scorecard(studies, files)
    warning = MODEL_LABELLED_WARNING if model_labelled_inputs(run) else ""
    gallery = Gallery(warning)
    page = _page_template().render(
        name=name,
        model_labelled_inputs=model_labelled_inputs(run),
        scorecard=scorecard,
        anchor_by_task=_first_anchor_by_task(studies),
        search_indexes=[index for index in map(search_index, studies) if index],
        chapters=chapters,
        gallery=gallery,
        table_names=FileNames(),
        warning=warning,
        glossary=Glossary(),
    )
    return Report(page, gallery.files, terminal_summary(studies, scorecard))


def _study_chapter(study: Study) -> Chapter:
    """Surround the sections of a task's chapter with those that every study has."""
    overview, *task_sections = chapter_of(study.task.name).sections(study)
    sections = [
        in_short(study),
        over_seeds(study),
        overview,
        common_sections.embedding_gaps(study),
        *task_sections,
        common_sections.coverage(study),
        common_sections.paired_tests(study),
        common_sections.evidence(study),
    ]
    return Chapter(
        anchor=study.anchor,
        title=study.task.title,
        subtitle=study.dataset,
        lead=study.task.introduction,
        sections=sections,
    )


def _scorecard(studies: Sequence[Study], files: Mapping[str, TaskFiles]) -> Scorecard:
    """Rank the embeddings, with the data sets in the order of their chapters."""

    def analysis_of_all_tasks(name: str) -> pd.DataFrame:
        return pd.concat(read_frame(task_files.analyses[name]).assign(task=task) for task, task_files in files.items())

    metrics = pd.concat(study.metrics for study in studies)
    return Scorecard.of(metrics, analysis_of_all_tasks("comparisons"), analysis_of_all_tasks("coverage"))


def _first_anchor_by_task(studies: Sequence[Study]) -> dict[str, str]:
    anchors: dict[str, str] = {}
    for study in studies:
        anchors.setdefault(study.task.name, study.anchor)
    return anchors


def _page_template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"join_with_and": join_with_and, "data_url": _data_url, "gzipped_json": _gzipped_json}
    environment.tests["number_cell"] = lambda cell: isinstance(cell, Number)
    environment.tests["long_list"] = lambda cell: isinstance(cell, LongList)
    return environment.get_template("page.html")


def _data_url(content: bytes, file_format: str) -> str:
    return f"data:{MEDIA_TYPES[file_format]};base64,{b64encode(content).decode()}"


def _gzipped_json(indexes: Sequence[SearchIndex]) -> str:
    """Compress the search's data, which would otherwise be most of the page, and write it in base 64."""
    return b64encode(gzip.compress(msgspec.json.encode(indexes), COMPRESSION_LEVEL, mtime=0)).decode()
