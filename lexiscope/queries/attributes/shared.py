"""Find what two words have in common.

A *trait* is a phrase that was found true of a word, and a *term* is a content word in its dictionary form.
"""

from collections.abc import Iterator

from more_itertools import unique_everseen

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.language.words import normalize
from lexiscope.queries.traits.describer import Description
from lexiscope.queries.traits.facts import SALIENCE_OF_KIND, WORDNET
from lexiscope.queries.traits.gloss_parts import EMPTY_NOUNS
from lexiscope.queries.traits.grammar import as_kind
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.tasks.verification.domain import BROADEST_NOUNS

MOST_LINKS_TO_KIND = 3  # a kind that is farther above a word is too broad to tell anything
LEAST_ZIPF_OF_KIND = 3.0

TraitPair = tuple[Trait, Trait]  # of the first word and of the second


def shared_traits(first: Description, second: Description, language: Language) -> Iterator[TraitPair]:
    """Pair the traits that say the same of two words, or of which one says more, with the best attested first."""
    pairs = [
        (one, other)
        for one in first.traits
        for other in second.traits
        if one.terms and other.terms and (one.implies(other) or other.implies(one))
    ]
    if not any(map(_is_kind, pairs)) and (kind := _common_kind(first.item, second.item, language)):
        pairs.append((kind, kind))
    pairs.sort(key=_rank)
    return unique_everseen(pairs, lambda pair: min(pair, key=lambda trait: len(trait.terms)).terms[-1])


def _is_kind(pair: TraitPair) -> bool:
    return all(trait.is_kind for trait in pair)


def _rank(pair: TraitPair) -> tuple[float, bool, float]:
    """Put first what many people listed for both, then the kinds, and then the most salient."""
    return -min(trait.share for trait in pair), not _is_kind(pair), -min(trait.salience for trait in pair)


def _common_kind(first: Item, second: Item, language: Language) -> Trait | None:
    """Name the nearest kind that the dictionary files two nouns under, if it is near and has a plain name."""
    if not (first.sense and second.sense and first.sense.pos == "n"):
        return None
    above_first, above_second = (list(language.ancestors(sense)) for sense in (first.sense, second.sense))
    for name in above_first[:MOST_LINKS_TO_KIND]:
        kind = language.synset(name)
        noun = normalize(kind.lemmas[0])
        terms = tuple(language.terms(noun))
        is_plain = bool(terms) and min(map(language.stored_zipf, terms)) >= LEAST_ZIPF_OF_KIND
        is_telling = kind.category != BROADEST_NOUNS and noun not in EMPTY_NOUNS
        if name in above_second[:MOST_LINKS_TO_KIND] and is_plain and is_telling:
            phrase = f"is {as_kind(noun)}"
            because = f"{first.text} and {second.text} are kinds of {noun} ({WORDNET})"
            return Trait(phrase, phrase, terms, Ground.FACT, "evidence", because, SALIENCE_OF_KIND)
    return None
