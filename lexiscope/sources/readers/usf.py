"""The USF free association norms: comma-separated Latin-1 inside eight HTML files."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lexiscope.errors import LexiscopeError
from lexiscope.sources.lines import read_lines
from lexiscope.sources.output import in_batches, write_batches
from lexiscope.sources.schemas import ASSOCIATION, KNOWLEDGE, ReadOptions
from lexiscope.sources.streams import find_file

PARTS = ("A-B", "C", "D-F", "G-K", "L-O", "P-R", "S", "T-Z")
HEADER = ["cue", "target", "normed?", "#g", "#p", "fsg"]
REMEDY = "Use the complete Cue_Target_Pairs files of the release, unchanged."


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    """FSG is already a share of the cue's group, so `normalize` has nothing to do."""
    strengths: dict[tuple[str, str], float] = defaultdict(float)
    for part in PARTS:
        file = find_file(path, f"Cue_Target_Pairs.{part}", f"Cue_Target_Pairs.{part}.html")
        for cue, target, producers, strength in _read(file):
            if producers >= options.min_frequency:
                strengths[cue, target] += strength
    if options.role == "knowledge":
        facts = ((cue, "evokes", target, strength) for (cue, target), strength in strengths.items())
        write_batches(in_batches(facts, KNOWLEDGE.names[:4]), KNOWLEDGE, path, output)
    else:
        pairs = ((*pair, strength) for pair, strength in strengths.items())
        write_batches(in_batches(pairs, ASSOCIATION.names[:3]), ASSOCIATION, path, output)


def _read(path: Path) -> Iterator[tuple[str, str, int, float]]:
    opened = closed = False
    for number, line in read_lines(path):
        fields = [field.strip() for field in line.decode("latin-1").lower().split(",")[: len(HEADER)]]
        if line.startswith(b"<"):
            opened |= "<pre>" in fields[0]
            closed |= "</pre>" in fields[0]
        elif fields != HEADER:
            try:
                yield fields[0], fields[1], int(fields[4]), float(fields[5])
            except (IndexError, ValueError):
                raise LexiscopeError(
                    f"{path}, line {number}: expected CUE, TARGET, NORMED?, #G, #P, FSG. {REMEDY}"
                ) from None
    if opened and not closed:
        raise LexiscopeError(f"{path} is cut short: its table never ends. {REMEDY}")
