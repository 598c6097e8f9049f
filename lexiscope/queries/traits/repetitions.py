"""Drop the traits that say again what an earlier one has said. A *term* is a content word in its dictionary form."""

from collections.abc import Iterable, Sequence

from lexiscope.core.protocols import Language
from lexiscope.queries.traits.grammar import noun_sense
from lexiscope.queries.traits.proposals import stems
from lexiscope.queries.traits.trait import Ground, Trait

LETTERS_OF_POINT = 7  # by which electric and electricity are one
LEAST_TERMS_OF_PARAPHRASE = 2  # in common with the earlier trait
LEAST_SHARE_OF_PARAPHRASE = 0.5  # of its own terms


def without_repetitions(traits: Iterable[Trait], language: Language) -> list[Trait]:
    """Keep each trait whose point no earlier one has made, as "has hair" has made that of "is hairy"."""
    kept: list[Trait] = []
    points: set[str] = set()
    for trait in traits:
        point = {stem[:LETTERS_OF_POINT] for stem in stems(trait.terms[-1])} if trait.terms else {trait.phrase}
        if trait.ground is Ground.LISTED:
            is_repetition = any(earlier.name == trait.name for earlier in kept)
        elif trait.ground in (Ground.DEFINITION, Ground.ASSOCIATED):
            is_repetition = _says_no_more(trait, kept) or _is_synonym(trait, kept, language)
        else:
            is_repetition = not points.isdisjoint(point) or any(_is_part_of(trait, earlier) for earlier in kept)
        if not is_repetition:
            kept.append(trait)
            points |= point
    return kept


def _is_part_of(trait: Trait, earlier: Trait) -> bool:
    """Tell whether a trait only repeats the start of another, as "has roots" does of "has roots in the soil"."""
    return trait.phrase.split()[0] == earlier.phrase.split()[0] and set(trait.terms) <= set(earlier.terms)


def _says_no_more(trait: Trait, earlier_traits: Sequence[Trait]) -> bool:
    """Tell whether an earlier trait implies this one, or is another dictionary's way of putting it."""
    least_in_common = max(LEAST_TERMS_OF_PARAPHRASE, LEAST_SHARE_OF_PARAPHRASE * len(trait.terms))
    return any(
        earlier.implies(trait)
        or (earlier.because != trait.because and len({*earlier.terms} & {*trait.terms}) >= least_in_common)
        for earlier in earlier_traits
    )


def _is_synonym(trait: Trait, earlier_traits: Sequence[Trait], language: Language) -> bool:
    """Tell whether a trait has just one noun, and that means what an earlier one's does: beverage, after drink."""
    sense = noun_sense(trait.terms[0], language) if len(trait.terms) == 1 else None
    if sense is None or not (trait.is_kind or trait.ground is Ground.ASSOCIATED):
        return False
    return any(len(earlier.terms) == 1 and earlier.terms[0] in sense.lemmas for earlier in earlier_traits)
