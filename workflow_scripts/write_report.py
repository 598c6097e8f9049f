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
    models: list[Path],
    assets: list[Path],
    planned: Manifest,
    results: Path,
    jobs: list[JobOutline],
    page: Path,
    scorecard: Path,
) -> None:
    run = with_provenance(planned, ResultsFolder(results), jobs)
    report = render_report(results.resolve().name, run, read_frame(metrics), tasks, jobs)
    page.write_text(report.page, encoding="utf-8")
    scorecard.write_text(report.scorecard, encoding="utf-8")
    save_figures(report.figures, ResultsFolder(results).figures)
