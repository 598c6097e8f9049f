"""Copies of the repository to run, as it is now or as it was at a commit."""

import shutil
import subprocess
from pathlib import Path

from lexiscope.locations import WORKFLOW_ROOT


def copy_of_checkout(folder: Path, commit: str | None = None) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    git = ["git", "-C", str(WORKFLOW_ROOT)]
    # `stash create` makes a commit of the working tree without touching it, or nothing if that is clean.
    commit = commit or subprocess.check_output([*git, "stash", "create"], text=True).strip() or "HEAD"
    subprocess.run(["tar", "-x", "-C", folder], input=subprocess.check_output([*git, "archive", commit]), check=True)
    return folder.resolve()


def megabytes_in(folder: Path) -> float:
    return sum(path.lstat().st_size for path in folder.rglob("*")) / 1e6
