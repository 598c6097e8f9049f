"""The page's technical terms, each explained where a reader first meets it."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from lexiscope.report.asset_files import read_yaml_asset


class TermDefinition(NamedTuple):
    """An entry of `assets/terms.yaml`."""

    pattern: str  # a regular expression that spots the term in any case. Each heading and cell is a line
    meaning: str


@cache
def _definitions() -> dict[str, TermDefinition]:
    return read_yaml_asset("terms.yaml", dict[str, TermDefinition])


class Glossary:
    """A record of the terms that a page has used, kept while the page is written from top to bottom."""

    def __init__(self) -> None:
        self.used_terms: dict[str, str] = {}  # with their meanings, for the list that ends the page
        self._visibly_explained: set[str] = set()

    def explain_new_terms(self, texts: Iterable[str], *, is_visible: bool = True) -> dict[str, str]:
        """Give the meaning of each term in the texts that the reader has not yet seen explained.

        Args:
            texts: The words of the next part of the page.
            is_visible: False for a folded section. It may never be read, so its terms will be explained again.
        """
        text = "\n".join(texts)
        meanings = {
            term: definition.meaning
            for term, definition in _definitions().items()
            if term not in self._visibly_explained and re.search(definition.pattern, text, re.IGNORECASE | re.MULTILINE)
        }
        self.used_terms |= meanings
        if is_visible:
            self._visibly_explained.update(meanings)
        return meanings
