"""SemEval-2018 Task 10: three files of pivot, comparison, attribute and label."""

from collections.abc import Iterator
from pathlib import Path

from lexiscope.errors import LexiscopeError
from lexiscope.sources.lines import read_lines
from lexiscope.sources.output import in_batches, write_batches
from lexiscope.sources.schemas import ATTRIBUTES, ReadOptions
from lexiscope.sources.streams import find_file

# The second name of each is its place in a clone of the task's repository.
FILES = {
    "train": ("train.txt", "training/train.txt"),
    "validation": ("validation.txt", "training/validation.txt"),
    "test": ("truth.txt", "test/ref/truth.txt"),
}


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    rows = ((*row, split) for split, names in FILES.items() for row in _read(find_file(path, *names)))
    write_batches(in_batches(rows, ATTRIBUTES.names), ATTRIBUTES, path, output)


def _read(path: Path) -> Iterator[tuple[str, str, str, bool]]:
    number = 0
    for number, line in read_lines(path):
        *words, label = (field.strip() for field in line.decode(errors="replace").split(","))
        if len(words) != 3 or not all(words) or label not in ("0", "1"):
            raise LexiscopeError(
                f"{path}, line {number}: expected three words and 0 or 1, separated by commas. "
                "Use the task's own file, or `format: table` for another layout."
            )
        yield words[0], words[1], words[2], label == "1"
    if not number:
        raise LexiscopeError(f"{path} is empty. Copy or download it again.")
