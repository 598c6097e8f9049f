"""Put the report together as one page that needs no other file."""

from collections.abc import Mapping, Sequence

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexiscope.report import common
from lexiscope.report.blocks import Chapter, Number, listing
from lexiscope.report.findings import finding
from lexiscope.report.published import ASSETS
from lexiscope.report.roles import roles_chapter
from lexiscope.report.search import search_index
from lexiscope.report.sources import sources_chapter
from lexiscope.report.study import Study, model_labelled_inputs, select
from lexiscope.report.workflow import workflow_chapter
from lexiscope.runs.folder import TaskFiles
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.receipts import JobOutline
from lexiscope.tasks.registry import TASKS


def render_report(
    name: str, run: Manifest, metrics: pd.DataFrame, files: Mapping[str, TaskFiles], jobs: Sequence[JobOutline]
) -> str:
    studies = [
        Study(TASKS[entry.role], entry, run, files[entry.role], select(metrics, task=entry.role, dataset=entry.name))
        for entry in run.datasets
    ]
    chapters = list(map(_study_chapter, studies))
    if "roles" in run.scored:
        chapters.append(roles_chapter(select(metrics, task="roles")))
    page = _templates().get_template("page.html")
    return page.render(
        name=name,
        run=run,
        model_labelled=model_labelled_inputs(run),
        findings=list(filter(None, map(finding, studies))),
        indexes=list(filter(None, map(search_index, studies))),
        chapters=[*chapters, workflow_chapter(jobs), sources_chapter(run)],
    )


def _study_chapter(study: Study) -> Chapter:
    task, closing = study.task, (common.coverage(study), common.paired_tests(study), common.evidence(study))
    return Chapter(study.anchor, task.title, study.dataset, task.lead, [*task.sections(study), *closing])


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    templates.filters["listing"] = listing
    templates.tests["figure"] = lambda cell: isinstance(cell, Number)
    return templates
