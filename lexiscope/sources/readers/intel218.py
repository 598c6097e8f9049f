"""Intel 218 (Sudre et al. 2012): answers to 218 questions about each of 1,000 nouns, from 1 for no to 5 for yes.

The file is a numpy archive with the arrays `stimuli`, `features` and `vectors`.
"""

from pathlib import Path

import numpy as np

from lexiscope.core.npz import read_npz
from lexiscope.errors import LexiscopeError
from lexiscope.sources.judgements import JudgedGrid, save_grids
from lexiscope.sources.schemas import ReadOptions

ARRAYS = ("stimuli", "features", "vectors")
DEFINITELY_NOT = 1
DEFINITELY_YES = 5
RESPELLINGS = {"cemetary": "cemetery", "livingroom": "living room", "tshirt": "t-shirt"}
REWORDINGS = {
    "is one more than one colored?": "is it multicolored?",
    "is taller than it is wide/long?": "is it taller than it is wide?",
    "would you find in the bathroom?": "would you find it in the bathroom?",
}


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    """Write the answers. The columns that are not questions describe pictures of the nouns, and are left out."""
    nouns, features, values = _read_arrays(path)
    is_question = np.char.endswith(features, "?")
    answers = values[:, is_question].astype(float)
    if not ((answers >= DEFINITELY_NOT) & (answers <= DEFINITELY_YES)).all():
        raise LexiscopeError(
            f"{path} has answers outside {DEFINITELY_NOT} to {DEFINITELY_YES}. Use the release's file."
        )
    grid = JudgedGrid(
        concepts=[RESPELLINGS.get(noun, noun) for noun in np.char.lower(nouns).tolist()],
        properties=[REWORDINGS.get(text, text) for text in np.char.lower(features[is_question]).tolist()],
        truth=(answers - DEFINITELY_NOT) / (DEFINITELY_YES - DEFINITELY_NOT),
    )
    save_grids([grid], path, output)


def _read_arrays(path: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Read the nouns, the names of the features, and the values, of shape (nouns, features)."""
    arrays = read_npz(path)
    if arrays.keys() >= set(ARRAYS):
        nouns, features, values = (arrays[name] for name in ARRAYS)
        if values.shape == (nouns.size, features.size):
            return nouns.astype(str), features.astype(str), values
    raise LexiscopeError(
        f"{path} does not hold the arrays {', '.join(ARRAYS)} of Intel 218. "
        "Use MTurk_semantic_features.npz, or `format: table` for another layout."
    )
