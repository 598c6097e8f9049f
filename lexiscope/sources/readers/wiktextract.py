"""Wiktionary as wiktextract writes it: one JSON entry per line, of which English senses are kept."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypedDict

from lexiscope.errors import LexiscopeError
from lexiscope.sources.lines import read_lines
from lexiscope.sources.output import in_batches, write_batches
from lexiscope.sources.schemas import KNOWLEDGE, ReadOptions

MENTIONS_ENGLISH = re.compile(rb'"lang_code"\s*:\s*"en"')
UNWANTED_TAGS = re.compile(r"\b(offensive|vulgar|slang|obsolete|form-of|alt-of)\b", re.IGNORECASE)
Sense = tuple[str, str, str, float]


class ListedSense(TypedDict, total=False):
    glosses: list[str]
    tags: list[str]


class Entry(TypedDict, total=False):
    word: str
    lang_code: str
    pos: str
    senses: list[ListedSense]


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    batches = in_batches(_read(path, options.member), ["concept", "relation", "value", "weight"])
    write_batches(batches, KNOWLEDGE, path, output)


def _read(path: Path, member: str | None) -> Iterator[Sense]:
    for number, line in read_lines(path, member):
        # Most entries are in other languages, and need no parsing.
        if line.startswith(b"{") and line.endswith(b"}") and not MENTIONS_ENGLISH.search(line):
            continue
        try:
            yield from _senses(json.loads(line))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise LexiscopeError(
                f"{path}, line {number}: cut short or not a wiktextract entry ({error}). "
                "Use a complete .jsonl file from kaikki.org."
            ) from error


def _senses(entry: Entry) -> Iterator[Sense]:
    if entry.get("lang_code") != "en" or "pos" not in entry:  # a redirect has no part of speech
        return
    for sense in entry.get("senses", []):
        unwanted = "form_of" in sense or UNWANTED_TAGS.search(" ".join(sense.get("tags", [])))
        if sense.get("glosses") and not unwanted:
            # A subsense lists its parents' glosses before its own.
            yield entry["word"].strip(), entry["pos"].strip(), str(sense["glosses"][-1]), 1.0
