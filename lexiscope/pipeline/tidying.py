"""Remove from a results folder what the present config would not make. A user's own files have no receipt, and stay."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lexiscope.runs.folder import ResultsFolder
from lexiscope.runs.receipts import JobOutline, Receipt, read_receipt


def remove_leftovers(folder: ResultsFolder, jobs: Sequence[JobOutline]) -> None:
    """`jobs` are all that the config can run, the optional ones too."""
    current, signatures = {job.receipt for job in jobs}, {job.signature for job in jobs}
    wanted = {output for job in jobs for output in job.outputs}
    for path in list(folder.receipts.rglob("*.json")):
        receipt = read_receipt(path)
        if path in current or (receipt and _is_worth_keeping(receipt, signatures)):
            continue
        for output in (folder.root / name for name in (receipt.outputs if receipt else [])):
            # A folder may come from someone else, and its receipts must not reach outside it.
            if output not in wanted and output.resolve().is_relative_to(folder.root.resolve()):
                _remove(output, folder.root)
        _remove(path, folder.root)


def _is_worth_keeping(receipt: Receipt, signatures: set[str]) -> bool:
    """A trial on today's inputs, such as a variant that is switched off for now, is costly and misleads nobody."""
    is_trial = all(name.startswith("trials/") for name in receipt.outputs)
    return is_trial and bool(receipt.signature) and signatures.issuperset(receipt.upstream)


def _remove(path: Path, root: Path) -> None:
    path.unlink(missing_ok=True)
    with suppress(OSError):  # at the first folder that is not empty
        for parent in path.relative_to(root).parents[:-1]:
            (root / parent).rmdir()
