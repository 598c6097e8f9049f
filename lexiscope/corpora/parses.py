"""Parsed sentences, and the form in which they are stored: a line of JSON each."""

from typing import NamedTuple

import msgspec

NO_HEAD = -1


class Token(NamedTuple):
    """A word or a mark in a parsed sentence."""

    form: str
    head: int  # the position, from 0, of the token that it depends on, or NO_HEAD
    relation: str  # to its head, such as nsubj


Parse = list[Token]
_DECODER = msgspec.json.Decoder(Parse)


def parse_as_line(parse: Parse) -> str:
    """Write a parse as one line."""
    return msgspec.json.encode(parse).decode()


def parse_from_line(line: str) -> Parse:
    """Read what `parse_as_line` wrote."""
    return _DECODER.decode(line)
