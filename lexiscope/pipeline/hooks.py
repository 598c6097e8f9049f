"""What the workflow does when it starts, and says when it fails."""

import sys
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout


@cache  # keeps the lock alive
def hold_lock(path: Path) -> FileLock:
    """In place of Snakemake's lock, which a killed run leaves behind. The system frees this one."""
    results = path.parent
    results.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        sys.exit(f"Error: another run is writing {results}. Wait for it, or set another `results` folder.")
    return lock


def causes_of_failure(log_folders: list[Path], since: float) -> str:
    """The error of each job that failed in this run, which Snakemake's own output would bury."""
    causes = []
    for log in sorted(log for folder in log_folders for log in folder.rglob("*.log")):
        if log.stat().st_mtime >= since:
            _, found, cause = f"\n{log.read_text(encoding='utf-8', errors='replace')}".rpartition("\nError: ")
            if found:
                causes.append(f"Error: {cause.strip()}")
    return "\n".join(["", *dict.fromkeys(causes), "Finished jobs are kept. The same command goes on from here.", ""])
