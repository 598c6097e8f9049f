"""Read labelled glosses: one `token tag` per line, each gloss between `BOS O` and `EOS O`."""

import re
from pathlib import Path
from typing import NamedTuple

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.evidence.roles.segments import ROLES, TAGS, role_of

SYNSET_COMMENT = re.compile(r"# \S+\.([nvasr])\.\d+")


class LabelledGloss(NamedTuple):
    tokens: list[str]
    tags: list[str]
    pos: str  # from a comment such as `# bat.v.01` above the gloss, and n without one


def read_iob(path: Path) -> list[tuple[list[str], list[str]]]:
    return [(gloss.tokens, gloss.tags) for gloss in read_labelled_glosses(path)]


def read_labelled_glosses(path: Path) -> list[LabelledGloss]:
    glosses: list[LabelledGloss] = []
    current: LabelledGloss | None = None
    pos = "n"
    for number, line in enumerate(_lines(path), 1):
        place, fields = f"{path}, line {number}", line.split()
        if not fields:
            continue
        if current is None:
            if fields[0] == "BOS":
                current, pos = LabelledGloss([], [], pos), "n"
            elif not line.startswith("#"):
                raise LexiscopeError(f"{place}: '{line[:60]}' is outside a gloss. Put `BOS O` before it.")
            elif synset := SYNSET_COMMENT.fullmatch(line):
                pos = synset[1].replace("s", "a")
        elif fields == ["BOS", "O"]:
            raise LexiscopeError(f"{place}: the previous gloss is still open. End it with `EOS O`.")
        elif fields in (["EOS", "O"], ["EOS"]):
            if not current.tokens:
                raise LexiscopeError(f"{place}: this gloss has no tokens. Fill it in or remove it.")
            glosses.append(current)
            current = None
        elif len(fields) != 2:
            raise LexiscopeError(f"{place}: found '{line[:60]}'. Write one token and its tag on each line.")
        elif fields[1] not in TAGS:
            raise LexiscopeError(f"{place}: {_tag_problem(fields[1])}")
        else:
            current.tokens.append(fields[0])
            current.tags.append(fields[1])
    if current is not None:
        raise LexiscopeError(f"{place}: the file ends inside a gloss. Restore the rest, or add `EOS O`.")
    if not glosses:
        raise LexiscopeError(f"{path} holds no glosses. Put each between `BOS O` and `EOS O`.")
    return glosses


def _tag_problem(tag: str) -> str:
    if tag.startswith(("B-", "I-")):
        return unknown_name("role", role_of(tag), ROLES)
    return f"'{tag}' is not a tag. Write O, or a role after B- or I-."


def _lines(path: Path) -> list[str]:
    try:
        return [line.strip() for line in path.read_text(encoding="utf-8-sig").rstrip().split("\n")]
    except OSError as error:
        raise LexiscopeError(f"{path} cannot be read ({error.strerror}). Check the path.") from error
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise LexiscopeError(f"{path}, line {number}: not UTF-8 text. Save the file as UTF-8.") from error
