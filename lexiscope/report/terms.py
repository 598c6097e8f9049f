"""The page's own words, each explained where a reader first meets it."""

import re
from collections.abc import Iterable
from functools import cache

import yaml

from lexiscope.report.blocks import Section
from lexiscope.report.published import ASSETS


@cache
def glossary() -> dict[str, tuple[re.Pattern[str], str]]:
    """By term, how to spot it and what it means."""
    entries: dict[str, list[str]] = yaml.safe_load((ASSETS / "terms.yaml").read_text(encoding="utf-8"))
    return {term: (re.compile(pattern, re.IGNORECASE), meaning) for term, (pattern, meaning) in entries.items()}


class Explainer:
    def __init__(self) -> None:
        self._explained: set[str] = set()
        self.met: dict[str, str] = {}

    def in_texts(self, texts: Iterable[str], is_visible: bool = True) -> dict[str, str]:
        """A term in a folded section may never be read, so it is explained again."""
        text = "\n".join(texts)
        found = {
            term: meaning
            for term, (pattern, meaning) in glossary().items()
            if term not in self._explained and pattern.search(text)
        }
        self.met |= found
        self._explained.update(found if is_visible else ())
        return found

    def in_section(self, section: Section) -> dict[str, str]:
        blocks = ([block] if isinstance(block, str) else block.texts for block in section.blocks if block)
        return self.in_texts([section.title, section.lead, *(text for own in blocks for text in own)], section.is_open)
