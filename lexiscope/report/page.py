"""Put the report together as one page that needs no other file."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lexiscope.core.store import read_frame
from lexiscope.report import common
from lexiscope.report.blocks import Chapter, Number, Section, listing
from lexiscope.report.diagram import diagram
from lexiscope.report.findings import finding
from lexiscope.report.jobs import jobs_by_rule, timings
from lexiscope.report.published import ASSETS
from lexiscope.report.roles import roles_chapter
from lexiscope.report.search import search_index
from lexiscope.report.sources import sources_chapter
from lexiscope.report.study import Study, model_labelled_inputs, select, studies
from lexiscope.runs.folder import ResultsFolder, Trial
from lexiscope.tasks.association import report as association
from lexiscope.tasks.attributes import report as attributes
from lexiscope.tasks.norms import report as norms

WRITERS = {"norms": norms, "association": association, "attributes": attributes}


def render_report(folder: ResultsFolder, run: dict[str, Any], trials: list[Trial]) -> str:
    metrics = read_frame(folder.metrics)
    found = studies(folder, run, metrics)
    chapters = list(map(_study_chapter, found))
    if "roles" in run["scored"]:
        chapters.append(roles_chapter(select(metrics, task="roles")))
    chapters += [_workflow_chapter(folder, run, trials), sources_chapter(run)]
    return (
        _templates()
        .get_template("page.html")
        .render(
            name=folder.root.resolve().name,
            run=run,
            model_labelled=model_labelled_inputs(run),
            findings=list(filter(None, map(finding, found))),
            task_titles={task: writer.TITLE for task, writer in WRITERS.items()},
            indexes=list(filter(None, map(search_index, found))),
            chapters=chapters,
        )
    )


def _study_chapter(study: Study) -> Chapter:
    writer = WRITERS[study.task]
    closing = common.coverage(study), common.paired_tests(study), common.evidence(study)
    return Chapter(study.anchor, writer.TITLE, study.dataset, writer.LEAD, [*writer.sections(study), *closing])


def _workflow_chapter(folder: ResultsFolder, run: dict[str, Any], trials: list[Trial]) -> Chapter:
    jobs = jobs_by_rule(run, trials)
    lead = f"This config makes {sum(map(len, jobs.values()))} jobs. Some arrows that others imply are left out."
    sections = [Section("Rules", lead, [diagram(jobs, run)], is_open=True), timings(folder.root / "benchmarks", jobs)]
    return Chapter("workflow", "Workflow", "", "", sections)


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
