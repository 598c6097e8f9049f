"""Read a user's corpus, check it, and cut it into blocks.

In plain text, each line is a paragraph or a sentence, and no context reaches beyond its line.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from more_itertools import constrained_batches

from lexiscope.core.progress import with_progress
from lexiscope.corpora.blocks import write_blocks
from lexiscope.corpora.conllu import Line, is_conllu, read_parses
from lexiscope.corpora.parses import parse_as_line
from lexiscope.corpora.summary import CorpusSummary
from lexiscope.errors import NOTE, LexiscopeError
from lexiscope.sources.streams import DECOMPRESSORS, open_stream

BLOCK_CHARACTERS = 1_000_000
LONGEST_LINE = 10_000  # characters. A longer one is cut, since gensim ignores all but a line's first 10,000 words.
FEWEST_WORDS = 10_000
USUAL_COMPRESSION_RATIO = 3
NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # a zero byte, or what a byte that cannot be decoded is read as


@dataclass(frozen=True)
class Corpus:
    """A file of plain text or CoNLL-U, which may be compressed, or a folder of such files."""

    path: Path
    member: str | None = None  # the file to take from a zip archive
    encoding: str | None = None  # if not UTF-8

    def files(self) -> list[Path]:
        """List its files, which in a folder are all that are not hidden, at any depth."""
        return list(_visible_files(self.path))

    def estimated_characters(self) -> int:
        """Guess its length from its size on the disk."""
        packed_suffixes = (".zip", *DECOMPRESSORS)
        return sum(
            file.stat().st_size * (USUAL_COMPRESSION_RATIO if file.suffix.lower() in packed_suffixes else 1)
            for file in self.files()
        )


def cut_into_blocks(corpus: Corpus, output: Path) -> CorpusSummary:
    """Write a corpus as a file of blocks, and refuse one that is no text or too short to learn from."""
    files = corpus.files()
    parsed_files = [file for file in files if is_conllu(_lines_of(file, corpus))]
    if 0 < len(parsed_files) < len(files):  # as in a treebank's folder, which has a licence and the plain sentences
        print(f"{NOTE}{corpus.path}: read the CoNLL-U files alone, {len(parsed_files):,} of {len(files):,}")
    n_words = 0

    def stored_lines() -> Iterator[str]:
        nonlocal n_words
        for file in with_progress(parsed_files or files):
            lines = _lines_of(file, corpus)
            for text, length in _parses_in(lines, file) if parsed_files else _paragraphs_in(lines):
                n_words += length
                yield text

    write_blocks(map(list, constrained_batches(stored_lines(), BLOCK_CHARACTERS, strict=False)), output)
    if n_words < FEWEST_WORDS:
        amount = f"only {n_words:,} words" if n_words else "no words"
        raise LexiscopeError(
            f"The corpus {corpus.path} has {amount}. Give one of at least {FEWEST_WORDS:,} words, with spaces between "
            "them. Useful vectors take millions."
        )
    return CorpusSummary(bool(parsed_files), n_words)


def _paragraphs_in(lines: Iterable[Line]) -> Iterator[tuple[str, int]]:
    """Yield each paragraph, with single spaces, and its number of words."""
    for line in lines:
        if words := line.text.split():
            yield " ".join(words), len(words)


def _parses_in(lines: Iterable[Line], file: Path) -> Iterator[tuple[str, int]]:
    """Yield each sentence's parse, as a line, and its number of words."""
    for parse in read_parses(lines, str(file)):
        yield parse_as_line(parse), len(parse)


def _lines_of(file: Path, corpus: Corpus) -> Iterator[Line]:
    """Yield a file's lines. One that is longer than `LONGEST_LINE` comes in parts, which are cut at spaces."""
    number = 1
    unfinished_word = ""
    with open_stream(file, corpus.member) as stream:
        for part in stream.text_lines(corpus.encoding or "utf-8", LONGEST_LINE):
            if NOT_TEXT.search(part):
                raise LexiscopeError(
                    f"{stream.name}, line {number}: this is not text in {corpus.encoding or 'UTF-8'}. Save a document "
                    "as plain text, and unpack an archive into a folder. For text in another encoding, name that in "
                    "the embedding's entry, as in `encoding: cp1252` or `encoding: utf-16`."
                )
            text = unfinished_word + part.removeprefix("\N{BYTE ORDER MARK}")
            unfinished_word = ""
            is_cut = len(part) == LONGEST_LINE and not part.endswith("\n")
            if is_cut and " " in text:
                text, _, unfinished_word = text.rpartition(" ")
            yield Line(number, text.strip())
            number += part.endswith("\n")
    yield Line(number, unfinished_word)


def _visible_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith(".") and child.exists():
            yield from _visible_files(child)
