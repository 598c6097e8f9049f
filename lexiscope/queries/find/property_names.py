"""Find the properties of some norms that a user's wording means."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from lexiscope.core.protocols import Language
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.language.affixes import may_be_opposites, synonymous_stem
from lexiscope.tasks.norms.data import property_text

PropertiesByDataset = Mapping[str, Sequence[str]]


def matching_properties(
    text: str, properties: PropertiesByDataset, language: Language, key_of: Callable[[str], str] | None = None
) -> PropertiesByDataset:
    """Find the properties that a user's text means, in the data sets that have any.

    They are those with its very wording, or else those with its content words, as "has wings" has for "wings", or
    else those with a stem that means the same, as "metal" does for "metallic". The user is told of such a substitute.
    A word that merely looks alike is none: powerless is not power. Where `key_of` can tell which wordings say the
    same, a phrase gets only those, since "is a fish" is not "used for fishing".
    """
    if same_wording := _select(properties, lambda wording: wording == text):
        return same_wording
    terms = language.terms(text)
    same_terms = _with_terms(properties, terms, language)
    if not same_terms:
        stems = [synonymous_stem(term, language) or term for term in terms]
        same_terms = _with_terms(properties, stems, language)
    if key_of and " " in text:
        same_terms = _select(same_terms, lambda wording: key_of(wording) == key_of(text))
    if same_terms:
        substitutes = " or ".join(map(repr, dict.fromkeys(_wordings(same_terms))))
        print(f"The property {text!r} is taken as {substitutes}.", file=sys.stderr)
    return same_terms


def unknown_property(text: str, properties: PropertiesByDataset, language: Language) -> LexiscopeError:
    """Make the error for a text that means none of the properties, with the nearest that would not mislead."""
    is_opposite = partial(may_be_opposites, text, language=language)
    return LexiscopeError(unknown_name("property", text, _wordings(properties), would_mislead=is_opposite))


def _with_terms(properties: PropertiesByDataset, terms: list[str], language: Language) -> PropertiesByDataset:
    """Keep the properties whose content words have just these lemmas."""
    return _select(properties, lambda wording: bool(terms) and language.terms(wording) == terms)


def _select(properties: PropertiesByDataset, is_match: Callable[[str], bool]) -> PropertiesByDataset:
    """Keep the properties whose plain wording matches, and the data sets that have any."""
    selected = {}
    for dataset, names in properties.items():
        if matches := [name for name in names if is_match(property_text(name))]:
            selected[dataset] = matches
    return selected


def _wordings(properties: PropertiesByDataset) -> list[str]:
    return [property_text(name) for names in properties.values() for name in names]
