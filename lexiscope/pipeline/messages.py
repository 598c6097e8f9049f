"""What the workflow says when it ends."""

from pathlib import Path


def causes_of_failure(log_folders: list[Path], since: float) -> str:
    """The error of each job that failed in this run, which Snakemake's own output would bury."""
    causes = []
    for log in sorted(log for folder in log_folders for log in folder.rglob("*.log")):
        if log.stat().st_mtime >= since:
            _, found, cause = f"\n{log.read_text(encoding='utf-8', errors='replace')}".rpartition("\nError: ")
            causes += [f"Error: {cause.strip()}"] * bool(found)
    return "\n".join(["", *dict.fromkeys(causes), "Finished jobs are kept. The same command goes on from here.", ""])
