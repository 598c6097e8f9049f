from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from lexiscope.core.files import write_json
from lexiscope.pipeline.provenance import with_provenance
from lexiscope.pipeline.tidying import remove_leftovers
from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.receipts import JobOutline


def main(
    finished: list[Path],
    planned: Manifest,
    results: Path,
    jobs: list[JobOutline],
    optional_jobs: list[JobOutline],
    manifest: Path,
) -> None:
    folder = ResultsFolder(results)
    remove_leftovers(folder, [*jobs, *optional_jobs])
    write_json(replace(with_provenance(planned, folder, jobs), finished=datetime.now(UTC).isoformat()), manifest)
