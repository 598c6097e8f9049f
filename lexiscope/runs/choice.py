"""Choose the run that a query is about.

A run that can answer has a *manifest*, and counts here as finished even while it goes on testing its models. One that
has only begun has just a *claim*, which is written before its first job.
"""

import sys
from pathlib import Path
from typing import NamedTuple

from lexiscope.errors import LexiscopeError
from lexiscope.runs.claim import is_results_folder, read_claim
from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.migrations import read_manifest

HOW_TO_FINISH = "Run its workflow again to finish it"


class RunState(NamedTuple):
    """What the choice among runs goes by."""

    root: Path
    has_human_data: bool
    time: str  # when it finished or, if it is unfinished, when it started
    can_answer: bool
    had_finished: bool  # it answered queries before a rerun began to change it


def find_run(path: Path) -> ResultsFolder:
    """Give `path` if it is a run, and otherwise the newest finished run directly under it.

    Runs on human data come before those on model-labelled data, such as the starter. A newer run that has never
    finished is skipped with a note. One that a rerun has left unfinished is an error, since its user would mistake
    another run's answers for that one's.
    """
    folder = ResultsFolder(path)
    if folder.current_manifest().exists():
        return folder
    if folder.claim.exists():
        raise LexiscopeError(f"There is no finished run in {path}: it is unfinished. {HOW_TO_FINISH}.")

    runs = sorted(_runs_under(path), key=lambda run: (run.has_human_data, run.time, run.root), reverse=True)
    chosen = next((run for run in runs if run.had_finished), None)
    if chosen is None:
        raise LexiscopeError(
            f"There is no finished run in {path}. Finish one (`lexiscope run --starter` takes a minute), "
            "or give its folder with --results."
        )
    if not chosen.can_answer:
        finished = ", ".join(str(run.root) for run in runs if run.can_answer)
        alternative = f", or choose a finished one with --results: {finished}" if finished else ""
        raise LexiscopeError(f"The newest run, {chosen.root}, is unfinished. {HOW_TO_FINISH}{alternative}.")
    if chosen != runs[0]:
        print(f"The newer run in {runs[0].root} is unfinished. This is {chosen.root}.", file=sys.stderr)
    return ResultsFolder(chosen.root)


def _runs_under(path: Path) -> list[RunState]:
    """List the runs in the subfolders. One that cannot be read is named and left out, unless there is no other."""
    runs = []
    unreadable = {}
    for root in sorted(path.glob("*/")):
        try:
            state = _state_of(ResultsFolder(root))
        except LexiscopeError as error:
            unreadable[root] = error
            continue
        if state:
            runs.append(state)
    if unreadable and not runs:
        raise next(iter(unreadable.values()))
    for root, cause in unreadable.items():
        print(f"The run in {root} is passed over: {cause}", file=sys.stderr)
    return runs


def _state_of(folder: ResultsFolder) -> RunState | None:
    """Read a folder's manifest, or else its claim. A folder that holds no run has no state."""
    if folder.current_manifest().exists() and is_results_folder(folder):
        manifest = read_manifest(folder)
        has_human_data = not all(dataset.model_labelled for dataset in (*manifest.datasets, *manifest.looked_up))
        return RunState(folder.root, has_human_data, manifest.finished, can_answer=True, had_finished=True)
    claim = read_claim(folder)
    if claim is None:
        return None
    has_human_data = not claim.model_labelled
    return RunState(folder.root, has_human_data, claim.started, can_answer=False, had_finished=claim.had_finished)
