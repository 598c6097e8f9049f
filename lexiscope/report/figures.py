"""Each chart of the report as files of its own."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lexiscope.core.files import read_json, write_json, writing
from lexiscope.errors import LexiscopeError
from lexiscope.report.charts import Drawing

FORMATS = ("svg", "pdf")
LONGEST_NAME = 100
LISTING = ".figures.json"


class Saved(NamedTuple):
    name: str
    files: dict[str, bytes]  # by format


class Gallery:
    """Draws each chart once, for the page and for the folder."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, chart: Drawing, place: str) -> Saved:
        name = stem = "-".join(re.findall("[a-z0-9]+", f"{place} {chart.title}".lower()))[:LONGEST_NAME]
        for number in range(2, len(self.files) + 2):
            name = f"{stem}-{number}" if f"{name}.svg" in self.files else name
        files = chart.files(FORMATS)
        self.files |= {f"{name}.{format}": content for format, content in files.items()}
        return Saved(name, files)


def save_figures(files: Mapping[str, bytes], folder: Path) -> None:
    """Those of an earlier run are removed, and a user's own files stay."""
    folder.mkdir(exist_ok=True)
    before: list[str] = []
    with suppress(LexiscopeError):
        before = read_json(folder / LISTING, list[str])
    for name in set(before) - files.keys():
        (folder / Path(name).name).unlink(missing_ok=True)
    write_json(sorted(files), folder / LISTING)
    for name, content in files.items():
        with writing(folder / name) as partial:
            partial.write_bytes(content)
