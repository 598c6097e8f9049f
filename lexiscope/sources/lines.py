"""Cut a stream into blocks of whole lines, or into single lines."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiscope.errors import LexiscopeError
from lexiscope.sources.limits import MAX_LINE_BYTES
from lexiscope.sources.streams import Stream, open_stream

BLOCK_BYTES = 2**21


class Block(NamedTuple):
    source: str
    first_line: int
    text: bytes  # ends with a newline

    def error(self, index: int, problem: str) -> LexiscopeError:
        return LexiscopeError(f"{self.source}, line {self.first_line + index}: {problem}")


def read_blocks(stream: Stream) -> Iterator[Block]:
    line, rest = 1, b""
    chunk = stream.read(BLOCK_BYTES).removeprefix(BOM_UTF8)
    while chunk:
        if end := chunk.rfind(b"\n") + 1:
            yield Block(stream.name, line, b"".join((rest, memoryview(chunk)[:end])))
            line += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
            rest = b""
        rest += chunk[end:]
        if len(rest) > MAX_LINE_BYTES:
            raise LexiscopeError(
                f"{stream.name}, line {line}: longer than the limit of {MAX_LINE_BYTES // 2**20} MB. "
                "Check that `format` is right and that the file has one record per line."
            )
        chunk = stream.read(BLOCK_BYTES)
    if rest:
        yield Block(stream.name, line, rest + b"\n")


def read_lines(path: Path, member: str | None = None) -> Iterator[tuple[int, bytes]]:
    """Yield each line that is not blank, stripped, with its number."""
    with open_stream(path, member) as stream:
        for block in read_blocks(stream):
            for number, line in enumerate(block.text.split(b"\n"), block.first_line):
                if stripped := line.strip():
                    yield number, stripped
