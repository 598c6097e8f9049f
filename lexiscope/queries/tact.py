"""Decide which rows need `--offensive`: vulgar words, and links between a group of people and something bad.

An item is a word resolved to its sense. Valence is how pleasant people find a word.
"""

from functools import cached_property, lru_cache
from itertools import product

from lexiscope.core.items import PHYSICAL_CATEGORIES, Item
from lexiscope.language.offence import is_offensive
from lexiscope.language.prejudice import Group, PrejudiceLexicon
from lexiscope.language.words import EVERYDAY_ZIPF, bare_word
from lexiscope.queries.ratings.known_scale import KnownScale, find_scale
from lexiscope.queries.run import Run

ITEMS_CACHED = 2**14
# How far below the mean a word's valence must be, in standard deviations, for its link with a group to be withheld.
MILDLY_UNPLEASANT = 0.3  # for a guess, or a trait of character
UNPLEASANT = 0.8
VERY_UNPLEASANT = 1.5  # for a thing: a bomb, but not a cigar

# These are WordNet's categories. A people's culture is its food, dress, language, beliefs and feasts.
CULTURE = {f"noun.{kind}" for kind in ("artifact", "cognition", "communication", "food", "group", "time")}
PEOPLE_AND_PLACES = {"noun.group", "noun.location", "noun.person"}
CHARACTER = {"adj.all", "noun.attribute", "noun.feeling", "noun.person"}


class Tact:
    """The one rule for what a query keeps to itself, unless the user has asked for offensive rows."""

    def __init__(self, run: Run, *, offensive: bool) -> None:
        self._run = run
        self._offensive = offensive
        self._lexicon = PrejudiceLexicon(run.language)
        self._words_of = lru_cache(maxsize=ITEMS_CACHED)(self._split_into_words)
        self._group = lru_cache(maxsize=ITEMS_CACHED)(self._lexicon.group)
        self._unpleasantness = lru_cache(maxsize=ITEMS_CACHED)(self._rate_unpleasantness)

    def allows(self, answer: Item, asked: Item, *, was_said: bool) -> bool:
        """Tell whether a row may be shown.

        Args:
            answer: The word or phrase that the row would give, such as an associate or a property.
            asked: What the user asked about. For a word that is listed by itself, it is that word again.
            was_said: Whether people gave this answer, so that it is no guess of a model's.
        """
        if self._offensive:
            return True
        if self._run.language.is_unwelcome(answer, asked, was_said):
            return False
        return not any(
            self._insults(first, second, was_said) or self._insults(second, first, was_said)
            for first, second in product(self._words_of(answer), self._words_of(asked))
        )

    def _insults(self, named: Item, trait: Item, was_said: bool) -> bool:
        """Tell whether the first item names a group of people, which the second would insult."""
        group = self._group(named)
        if group is None or named.lemma == trait.lemma:
            return False
        if group is Group.INDIRECT:
            return self._lexicon.is_vice(trait) or self._taints_indirectly(trait, was_said)
        if group is Group.OTHER:
            # People rightly link a detective with a murder. A model cannot tell that from a rapper and a thug.
            return is_offensive(trait) if was_said else self._is_slight_on(named, trait)
        if self._group(trait) is group:
            # The rare words for a group's members are mostly slights, and nobody has rated their valence.
            return not (was_said or self._is_everyday(trait))
        if self._lexicon.may_be_insult(trait):
            return True
        if not was_said:
            # Embeddings learn stereotypes, pleasant ones too, so a model may not guess a people's traits.
            return self._is_stereotype(named, trait) or self._unpleasantness(trait) > MILDLY_UNPLEASANT
        if group is Group.PEOPLE:
            return self._lexicon.is_looks_or_wealth(trait) or self._is_unpleasant(trait)
        # A word that itself names a misfortune, as widow does, is not insulted by another.
        return self._is_unpleasant(trait) and not self._is_unpleasant(named) and not self._defines(trait, named)

    def _is_slight_on(self, named: Item, trait: Item) -> bool:
        """Tell whether a trait speaks ill of some people, and is no part of what their name means."""
        is_bad_character = _category(trait) in CHARACTER | PEOPLE_AND_PLACES and self._is_unpleasant(trait)
        if not (is_bad_character or self._lexicon.may_be_insult(trait)):
            return False
        return self._unpleasantness(named) <= UNPLEASANT and not self._defines(trait, named)

    def _is_stereotype(self, named: Item, trait: Item) -> bool:
        """Tell whether a link says what a people is like, or which walks of life are a group's, as nurse and woman."""
        if self._group(named) is Group.PEOPLE:
            return not _is_culture_or_name(trait)
        return self._group(trait) is Group.OTHER and not self._defines(named, trait)

    def _taints_indirectly(self, trait: Item, was_said: bool) -> bool:
        """Tell whether an unpleasant word would make a reader take black or Italy for its people."""
        category = _category(trait)
        is_suspect = category in PEOPLE_AND_PLACES if was_said else category not in PHYSICAL_CATEGORIES
        return is_suspect and self._is_unpleasant(trait)

    def _is_unpleasant(self, item: Item) -> bool:
        category = _category(item)
        if category in PHYSICAL_CATEGORIES:
            return self._unpleasantness(item) > VERY_UNPLEASANT
        return self._unpleasantness(item) > (MILDLY_UNPLEASANT if category in CHARACTER else UNPLEASANT)

    def _defines(self, trait: Item, named: Item) -> bool:
        """Tell whether the dictionary explains one word by the other, as it does elderly by old."""
        if named.sense is None:
            return False
        similar = [bare_word(name) for name in named.sense.linked("SimilarTo")]
        return trait.lemma in similar or trait.lemma in self._run.language.terms(named.sense.gloss)

    def _split_into_words(self, item: Item) -> list[Item]:
        """Give a phrase that the dictionary lacks as its content words, and anything else as it is."""
        if item.sense:
            return [item]
        return [self._run.language.item(word) for word in self._run.language.content_words(item.word)]

    def _rate_unpleasantness(self, item: Item) -> float:
        """Give how far an item's valence is below the mean, in standard deviations, or 0 if the run cannot tell."""
        if self._valence is None:
            return 0.0
        word = self._run.language.item(item.lemma)
        # A rarer word's vectors may not be stored, and its valence is not worth loading an encoder for.
        look_up = self._valence.best if self._is_everyday(word) else self._valence.rated
        known = self._valence.rated([item])[0] or look_up([word])[0]
        return (self._valence.mean - known.value) / self._valence.deviation if known else 0.0

    def _is_everyday(self, item: Item) -> bool:
        return self._run.language.stored_zipf(item.lemma) >= EVERYDAY_ZIPF

    @cached_property
    def _valence(self) -> KnownScale | None:
        return find_scale(self._run, "valence")


def _is_culture_or_name(item: Item) -> bool:
    return item.sense is not None and (item.sense.category in CULTURE or item.sense.is_instance)


def _category(item: Item) -> str | None:
    return item.sense.category if item.sense else None
