"""Each chart of the report as files of its own, for use in a paper."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lexiscope.core.files import checksum_of, write_json, writing
from lexiscope.errors import NOTE, LexiscopeError
from lexiscope.report.charts import Drawing
from lexiscope.runs.migrations import read_figure_listing

FORMATS = ("svg", "pdf")
LONGEST_NAME = 100
LISTING = ".figures.json"  # the checksum of each file that was saved, by its name


class SavedChart(NamedTuple):
    """A drawn chart."""

    name: str  # of its files, without their suffixes
    files: dict[str, bytes]  # by format


class FileNames:
    """Makes a name for each of a page's charts, or for each of its tables, and never the same one twice."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, place: str, title: str) -> str:
        """Name a file, without its suffix, after its `place` in the report and its title."""
        stem = "-".join(re.findall("[a-z0-9]+", f"{place} {title}".lower()))[:LONGEST_NAME]
        name = stem
        namesakes = 1
        while name in self._taken:
            namesakes += 1
            name = f"{stem}-{namesakes}"
        self._taken.add(name)
        return name


class Gallery:
    """Draws each chart once, for both the page and the folder.

    Args:
        warning: A line to put under the heading of every chart, unless it is empty.
    """

    def __init__(self, warning: str) -> None:
        self.files: dict[str, bytes] = {}  # by file name
        self._warning = warning
        self._names = FileNames()

    def add(self, chart: Drawing, place: str, caption: str) -> SavedChart:
        """Draw a chart under its caption, so that its files can be understood without the page."""
        name = self._names.new(place, chart.title)
        files = chart.files(FORMATS, [caption, self._warning])
        self.files |= {f"{name}.{suffix}": content for suffix, content in files.items()}
        return SavedChart(name, files)


def save_figures(files: Mapping[str, bytes], folder: Path) -> None:
    """Replace the figures of an earlier run. A file that a user has put there, or has edited, stays as it is."""
    folder.mkdir(exist_ok=True)
    for path in _unchanged_figures(folder):
        path.unlink()
    in_the_way = {name for name in files if (folder / name).exists()}
    for name in sorted(in_the_way):
        print(f"{NOTE}{folder / name} is yours, so it was not drawn again. The report has the new chart.")
    to_save = {name: content for name, content in files.items() if name not in in_the_way}
    # The listing goes first, so that a kill leaves no figure without its record.
    write_json({name: hashlib.sha256(content).hexdigest() for name, content in to_save.items()}, folder / LISTING)
    for name, content in to_save.items():
        with writing(folder / name) as partial:
            partial.write_bytes(content)


def _unchanged_figures(folder: Path) -> list[Path]:
    """List the files that an earlier run saved here, and that are still as it saved them."""
    try:
        checksums = read_figure_listing(folder / LISTING)
    except LexiscopeError:  # without a listing, no file can be shown to be ours
        return []
    listed = [path for path in folder.iterdir() if path.name in checksums and path.is_file()]
    return [path for path in listed if checksums[path.name] in (None, checksum_of(path))]
