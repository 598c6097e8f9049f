"""How far a property sets a thing apart: 1 divided by the number of concepts that have it (McRae et al. 2005).

A *concept* is a word that some norms describe, and a *term* is a content word in its dictionary form.
"""

from collections import defaultdict
from functools import cached_property, lru_cache

from lexiscope.core.protocols import Language
from lexiscope.queries.norms.human_norms import HumanNorms
from lexiscope.queries.traits.truth import TruthChecker
from lexiscope.tasks.norms.data import property_text

PHRASES_CACHED = 2**14
LEAST_OF_DISTINCTIVE = 0.5  # by convention, a distinctive property is one that one or two concepts have


class Distinctiveness:
    """Measures any property against the concepts of one data set of norms."""

    def __init__(self, norms: HumanNorms, language: Language, checker: TruthChecker | None) -> None:
        self._norms = norms
        self._language = language
        self._checker = checker
        self._estimated_count = lru_cache(maxsize=PHRASES_CACHED)(self._estimate_count)

    def of(self, name: str, *, is_counted: bool) -> float:
        """Measure a property of a word. `is_counted` says that the word is among those that the norms list it for."""
        holders = self._norms.holder_rows.get(name)
        count = self._estimated_count(name) if holders is None else len(holders)
        return 1 / max(count + (not is_counted), 1)

    def _estimate_count(self, phrase: str) -> float:
        """Count the concepts with a property that the norms lack.

        They are those whose properties have all its terms or, if that is more, as many as people's judgements imply.
        """
        holders = [
            self._holders_by_term.get((phrase.startswith("has "), term), set()) for term in self._language.terms(phrase)
        ]
        base_rate = self._checker.base_rate(phrase) if self._checker else None
        return max(
            len(set.intersection(*holders)) if holders else 0, round((base_rate or 0) * len(self._norms.concepts))
        )

    @cached_property
    def _holders_by_term(self) -> dict[tuple[bool, str], set[int]]:
        """The concepts by whether a property names a part, and by its terms: to have a light is not to be light."""
        holders_by_term: dict[tuple[bool, str], set[int]] = defaultdict(set)
        for name, holders in self._norms.holder_rows.items():
            text = property_text(name)
            for term in self._language.terms(text):
                holders_by_term[text.startswith("has "), term].update(holders)
        return holders_by_term
