"""What is kept of a corpus once it has been read."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class CorpusSummary:
    """What a corpus turned out to hold."""

    is_parsed: bool  # its blocks have a parse on each line, and not plain text
    n_words: int  # as they are between spaces or, in CoNLL-U, on lines of their own


class CorpusFiles(NamedTuple):
    """A corpus that has been cut into blocks, and the JSON of its `CorpusSummary`."""

    blocks: Path
    summary: Path
