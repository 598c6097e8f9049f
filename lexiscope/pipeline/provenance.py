"""Complete a manifest from the jobs' receipts: what was really read, and by which libraries."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexiscope.core.files import read_json
from lexiscope.modelling.stored import read_header
from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.manifest import HubModel, InputRecord, Manifest, ModelRecord
from lexiscope.runs.receipts import JobOutline, Receipt, merged_versions, read_receipt

FITTING_SCRIPTS = ("predict_test_items", "fit_final_model")


@dataclass(frozen=True)
class FetchedModel:
    """Where a hub model was put."""

    model: str
    revision: str | None
    folder: Path
    sha256: str


def with_provenance(planned: Manifest, folder: ResultsFolder, jobs: Sequence[JobOutline]) -> Manifest:
    receipts = {job.receipt: read_receipt(job.receipt) or Receipt("", []) for job in jobs}
    by_output = {output: receipts[job.receipt] for job in jobs for output in job.outputs}

    def with_checksums(entry: InputRecord) -> InputRecord:
        if entry.model and folder.hub_model(entry.name) in by_output:
            fetched = read_json(folder.hub_model(entry.name), FetchedModel)
            return replace(
                entry, model=HubModel(fetched.model, fetched.revision), sha256={fetched.folder.name: fetched.sha256}
            )
        table = folder.wordnet.synsets if entry.role == "wordnet" else folder.table(entry.role, entry.name)
        return replace(entry, sha256=by_output[table].checksums) if table in by_output else entry

    def with_versions(model: ModelRecord) -> ModelRecord:
        path = folder.final_model(model.trial)
        header = read_header(path)
        return replace(model, sources=header.sources if header else [], versions=by_output[path].versions)

    return replace(
        planned,
        inputs=list(map(with_checksums, planned.inputs)),
        models=list(map(with_versions, planned.models)),
        versions=merged_versions(receipts[job.receipt] for job in jobs if job.script in FITTING_SCRIPTS),
        files=[path.relative_to(folder.root).as_posix() for path in by_output if path.is_relative_to(folder.root)],
    )
