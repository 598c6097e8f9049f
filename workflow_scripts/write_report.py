"""Write the report's page, its figures, and the scorecard that a run ends with."""

from pathlib import Path

from lexiscope.core.store import read_frame
from lexiscope.pipeline.provenance import with_provenance
from lexiscope.report.figures import save_figures
from lexiscope.report.page import render_report
from lexiscope.runs.folder import ResultsFolder, TaskFiles
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.receipts import JobOutline


def main(
    metrics: Path,
    tasks: dict[str, TaskFiles],
    files_for_queries: list[Path],
    catalogue: Path,
    planned: Manifest,
    results: Path,
    jobs: list[JobOutline],
    page: Path,
    scorecard: Path,
) -> None:
    """Write the report.

    It describes the catalogue's sources, and the models and the timings of `files_for_queries`. Those two are inputs
    so that it waits for them, and is written again when they change.
    """
    folder = ResultsFolder(results)
    manifest = with_provenance(planned, folder, jobs)
    report = render_report(results.resolve().name, manifest, read_frame(metrics), tasks, jobs)
    page.write_text(report.page, encoding="utf-8")
    scorecard.write_text(report.terminal_summary, encoding="utf-8")
    save_figures(report.figures, folder.figures)
