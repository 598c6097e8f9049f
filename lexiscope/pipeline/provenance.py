"""Complete a manifest from the jobs' receipts: which files were really read, and by which libraries.

A *receipt* is a job's record of what it read and wrote. The *manifest* is that of a whole run.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from lexiscope.core.files import read_json, write_json
from lexiscope.corpora.summary import CorpusSummary
from lexiscope.modelling.stored import read_header
from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.manifest import HubModel, InputRecord, Manifest, ModelRecord
from lexiscope.runs.receipts import JobOutline, Receipt, merged_versions, read_receipt

FITTING_SCRIPTS = ("predict_test_items", "fit_final_model")
NO_RECEIPT = Receipt(signature="", outputs=[])


@dataclass(frozen=True)
class FetchedModel:
    """A model from the Hugging Face hub, and the local folder that holds it."""

    model: str
    revision: str | None
    folder: Path
    sha256: str  # of the folder


def write_manifest(planned: Manifest, folder: ResultsFolder, jobs: Sequence[JobOutline], path: Path) -> None:
    """Write the manifest of some finished jobs, with the present time."""
    completed = with_provenance(planned, folder, jobs)
    write_json(replace(completed, finished=datetime.now(UTC).isoformat()), path)


def with_provenance(planned: Manifest, folder: ResultsFolder, jobs: Sequence[JobOutline]) -> Manifest:
    """Add checksums, library versions and the list of files to a manifest that was made from the config alone."""
    receipt_of_output = {}
    fitting_receipts = []
    file_checksums = {}
    for job in jobs:
        receipt = read_receipt(job.receipt) or NO_RECEIPT
        receipt_of_output.update(dict.fromkeys(job.outputs, receipt))
        # The receipt of a job that has yet to run, such as the one that asks, is of an earlier run.
        if receipt.signature == job.signature:
            file_checksums.update(receipt.output_checksums)
        if job.script in FITTING_SCRIPTS:
            fitting_receipts.append(receipt)
    return replace(
        planned,
        inputs=[_with_checksums(record, folder, receipt_of_output) for record in planned.inputs],
        models=[_with_sources_and_versions(record, folder, receipt_of_output) for record in planned.models],
        versions=merged_versions(fitting_receipts),
        files=[folder.name_of(path) for path in receipt_of_output if path.is_relative_to(folder.root)],
        file_checksums=file_checksums,
    )


def _with_checksums(
    record: InputRecord, folder: ResultsFolder, receipt_of_output: Mapping[Path, Receipt]
) -> InputRecord:
    """Add the checksums of an input's files, as the job that fetched or read them saw them, and a corpus's size."""
    if record.model and folder.hub_model(record.name) in receipt_of_output:
        fetched = read_json(folder.hub_model(record.name), FetchedModel)
        pinned = HubModel(fetched.model, fetched.revision)
        return replace(record, model=pinned, sha256={fetched.folder.name: fetched.sha256})
    if record.training:
        corpus = folder.corpus(record.training.corpus_number)
        training = replace(record.training, corpus_words=read_json(corpus.summary, CorpusSummary).n_words)
        return replace(record, training=training, sha256=receipt_of_output.get(corpus.blocks, NO_RECEIPT).checksums)
    table = folder.wordnet.synsets if record.role == "wordnet" else folder.table(record.role, record.name)
    return replace(record, sha256=receipt_of_output.get(table, NO_RECEIPT).checksums)


def _with_sources_and_versions(
    record: ModelRecord, folder: ResultsFolder, receipt_of_output: Mapping[Path, Receipt]
) -> ModelRecord:
    if not record.is_stored:
        return record
    path = folder.final_model(record.trial)
    return replace(record, sources=read_header(path).sources, versions=receipt_of_output[path].versions)
