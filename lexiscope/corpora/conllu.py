"""Read CoNLL-U, the format of parsed text that Universal Dependencies defines.

A sentence has a line of ten fields for each token, and ends at a blank line. Lines that start with # are comments.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from more_itertools import split_at

from lexiscope.corpora.parses import NO_HEAD, Parse, Token
from lexiscope.errors import LexiscopeError

N_FIELDS = 10
FIRST_TOKEN = re.compile(r"[01](?:[-.]\d+)?\t(?:[^\t]*\t){5}")  # some of the fields, so that a faulty file still counts
# A contraction, such as 1-2, is followed by its words. An implied word, such as 8.1, is not in the text.
NO_WORD_OF_ITS_OWN = re.compile(r"\d+[-.]\d+")


class Line(NamedTuple):
    """A line of a file, without the spaces around it."""

    number: int
    text: str


def is_conllu(lines: Iterable[Line]) -> bool:
    """Tell CoNLL-U from plain text, by the first line that is neither blank nor a comment."""
    first = next((line.text for line in lines if line.text and not _is_comment(line)), "")
    return FIRST_TOKEN.match(first) is not None


def read_parses(lines: Iterable[Line], file: str) -> Iterator[Parse]:
    """Yield the parse of each sentence. `file` is the name for messages."""
    for sentence in split_at(lines, lambda line: not line.text):
        word_lines = [line for line in sentence if not _is_comment(line) and not NO_WORD_OF_ITS_OWN.match(line.text)]
        if word_lines:
            yield [_token(line, word_id, len(word_lines), file) for word_id, line in enumerate(word_lines, 1)]


def _is_comment(line: Line) -> bool:
    return line.text.startswith("#")


def _token(line: Line, expected_id: int, n_words: int, file: str) -> Token:
    place = f"{file}, line {line.number}"
    fields = line.text.split("\t")
    if len(fields) != N_FIELDS:
        raise LexiscopeError(
            f"{place}: CoNLL-U has {N_FIELDS} fields with tabs between them, and this line has {len(fields)}. "
            "Write _ for an empty field."
        )
    word_id, form, _lemma, _tag, _fine_tag, _features, head_id, relation, _graph, _notes = fields
    if word_id != str(expected_id):
        raise LexiscopeError(
            f"{place}: this is word {expected_id} of its sentence, but its ID is {word_id[:20]}. "
            "Put a blank line after each sentence."
        )
    if head_id == "_":  # the text was split into words, but not parsed
        return Token(form, NO_HEAD, relation)
    if not head_id.isdecimal() or int(head_id) > n_words:
        raise LexiscopeError(
            f"{place}: the head, in the seventh field, is {head_id[:20]}. "
            f"Give 0, or the ID of one of the sentence's {n_words} words."
        )
    return Token(form, int(head_id) - 1, relation)  # 0, the root's, becomes NO_HEAD
