"""Whose a results folder is. A run writes its claim before any job, so it is there when the manifest is not."""

from dataclasses import dataclass, field

from lexiscope.core.files import read_json
from lexiscope.runs.folder import ResultsFolder


@dataclass(frozen=True)
class Claim:
    config_files: list[str] | None  # None where the folder is of format 1, which did not record them
    folder_name: str
    datasets: list[str]  # each with its task and its path
    model_labelled: bool
    started: str
    had_finished: bool = False
    added_embeddings: list[dict[str, object]] = field(default_factory=list)


def read_claim(folder: ResultsFolder) -> Claim | None:
    return read_json(folder.claim, Claim) if folder.claim.exists() else None
