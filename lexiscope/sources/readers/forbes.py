"""Physical commonsense (Forbes, Holtzman and Choi 2019): whether each of 514 objects has each of 50 properties."""

from pathlib import Path

import numpy as np

from lexiscope.sources.judgements import JudgedGrid, read_released_table, released_codes, save_grids
from lexiscope.sources.lines import read_lines
from lexiscope.sources.schemas import ReadOptions
from lexiscope.sources.streams import find_file

# The codes below 0 mark the pairs that were left undecided.
TRUTH_OF_CODE = {1: 1.0, 0: 0.0, -1: 0.5, -2: 0.5}
# These objects would be taken in another sense than the one that was judged.
OBJECT_NAMES = {"bureau": "bureau.n.02", "football": "football.n.02", "pants": "trousers", "rocker": "rocking chair"}


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    """Write the judgements, with the properties in the authors' wording, and mark their test objects."""
    table = read_released_table(find_file(path, "abstract.csv"))
    codes = released_codes(table, TRUTH_OF_CODE)
    wordings = _read_wordings(find_file(path, "properties.tsv"))
    test_objects = read_lines(find_file(path, "abstract-test-object-uids.txt"))
    grid = JudgedGrid(
        concepts=[_in_words(name) for name in table.typed(0)],
        properties=[wordings.get(name) or _in_words(name) for name in table.headers[1:]],
        truth=np.select([codes == code for code in TRUTH_OF_CODE], list(TRUTH_OF_CODE.values())),
    )
    save_grids([grid], path, output, {_in_words(name.decode(errors="replace")) for _, name in test_objects})


def _read_wordings(path: Path) -> dict[str, str]:
    """Read each property's wording, such as "can fly", by its name."""
    table = read_released_table(path)
    if "sentence" not in table.headers:
        raise table.error(None, "there is no column 'sentence'. Copy or download the file again.")
    return dict(zip(table.typed(0), table.typed(table.headers.index("sentence")), strict=True))


def _in_words(name: str) -> str:
    return OBJECT_NAMES.get(name) or name.replace("_", " ")
