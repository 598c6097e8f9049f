"""Turn word embeddings into meaning that people can read."""

from pathlib import Path
from typing import TYPE_CHECKING

from lexiscope.errors import LexiscopeError

if TYPE_CHECKING:
    from pandas import DataFrame

    from lexiscope.query.results import Results

__all__ = ["LexiscopeError", "load"]
__version__ = "0.1.0"


def load(results: str | Path | None = None) -> "Results[DataFrame]":
    """Open a results folder, or the newest finished run under it (by default, under `results/`)."""
    from pandas import DataFrame

    from lexiscope.query.results import Results

    return Results(Path(results).expanduser().absolute() if results else Path("results").absolute(), DataFrame)
