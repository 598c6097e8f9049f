"""Text vectors as pandas, R and the Embedding Projector write them, turned into lines of a word and its numbers."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lexiscope.errors import NOTE, LexiscopeError
from lexiscope.sources.lines import Block, read_lines

NUMBER = re.compile(rb"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
NUMBERED = re.compile(rb'"?([^\W\d]*)(\d+)"?')  # a column's name, such as 0, V1 or dim_1
SAMPLED_LINES = 20


def as_plain_lines(blocks: Iterator[Block], word_list: Path | None) -> Iterator[Block]:
    first = next(blocks)
    sample = [line for line in first.text.split(b"\n", SAMPLED_LINES)[:SAMPLED_LINES] if line.strip()]
    blocks = chain([first], blocks)
    *_, last_cell = sample[-1].split(b",")
    if len(sample[-1].split(b",")) > max(len(sample[-1].split()), 2) and NUMBER.fullmatch(last_cell.strip()):
        blocks = map(_without_commas, blocks)
    first = _without_column_names(next(blocks))
    blocks = chain([first], blocks)
    if word_list:
        return _with_words(blocks, word_list)
    starts = [line.split()[0] for line in first.text.split(b"\n", SAMPLED_LINES)[:SAMPLED_LINES] if line.strip()]
    if starts and all(NUMBER.fullmatch(start) and not start.isdigit() for start in starts):
        raise first.error(0, "the lines have numbers but no words. Add `words:` with a file of one word per line.")
    return blocks


def _without_commas(block: Block) -> Block:
    # Latin-1 leaves every byte as it is.
    rows = (next(csv.reader([line]), []) for line in block.text.decode("latin-1").split("\n"))
    return block._replace(text="\n".join(map(" ".join, rows)).encode("latin-1"))


def _without_column_names(block: Block) -> Block:
    """They count up from 0, or from 1 after a prefix, as in V1."""
    line, _, rest = block.text.partition(b"\n")
    names = line.split()
    numbered = [NUMBERED.fullmatch(name) for name in (names if NUMBERED.fullmatch(b"".join(names[:1])) else names[1:])]
    numbers = [int(match[2]) for match in numbered if match]
    start = int(bool(numbered and numbered[0] and numbered[0][1] and numbers[0]))
    if len(numbers) < 2 or numbers != list(range(start, start + len(numbered))) or b"." not in rest.partition(b"\n")[0]:
        return block
    print(f"{NOTE}{block.source}: line {block.first_line} is taken for the names of the columns")
    return Block(block.source, block.first_line + 1, rest)


def _with_words(blocks: Iterator[Block], word_list: Path) -> Iterator[Block]:
    words, rows, source = [word.encode() for word in read_words(word_list)], 0, ""
    for block in blocks:
        lines, source = block.text.split(b"\n"), block.source
        for at, line in enumerate(lines):
            if line.strip():
                lines[at] = b"%b %b" % (words[rows].replace(b" ", b"_") if rows < len(words) else b"_", line)
                rows += 1
        yield block._replace(text=b"\n".join(lines))
    check_word_count(source, rows, word_list, len(words))


def check_word_count(source: str | Path, rows: int, word_list: Path, words: int) -> None:
    if rows != words:
        raise LexiscopeError(
            f"{source} has {rows:,} rows, but {word_list} has {words:,} words. "
            "Give one word per line, in the order of the rows, with no header."
        )


def read_words(path: Path) -> list[str]:
    """A list with several columns has a header, and its words first, as the Projector's has."""
    words = []
    for number, line in read_lines(path):
        try:
            words.append(line.decode())
        except UnicodeDecodeError:
            raise LexiscopeError(f"{path}, line {number}: not UTF-8. Save the list as UTF-8.") from None
    if words and "\t" in words[0]:
        print(f"{NOTE}{path}: line 1 is taken for a header, and the first column for the words")
        return [word.partition("\t")[0] for word in words[1:]]
    return words
