"""Word the edges of a commonsense source, such as (ladder, UsedFor, climb wall), so that they can follow a subject.

Such a source drops articles and endings. An edge is left out where they cannot be put back with some confidence.
"""

from collections.abc import Callable

from lexiscope.core.items import Synset
from lexiscope.core.protocols import Language
from lexiscope.language.inflection import ARTICLES, plural
from lexiscope.queries.traits.grammar import is_place, is_uncountable, with_article, with_capitals

MOST_WORDS = 3
PRONOUNS = {"my", "your", "his", "her", "their", "its", "it", "you", "someone", "something", "thing", "things"}
PLACE_PREPOSITIONS = ("in", "at", "on", "under")
SURFACES = {
    *("farm", "table", "desk", "shelf", "lawn", "beach", "track", "floor", "wall", "ceiling", "roof", "street"),
    *("road", "ground", "plate", "island", "mountain", "porch", "stage", "ship", "boat", "highway", "counter"),
}
ONE_OF_A_KIND = {
    *("sky", "sea", "ocean", "wild", "country", "countryside", "air", "ground", "world", "universe", "body"),
    *("sun", "moon", "earth"),
}
QUANTIFIERS = ("any", "every", "each", "some", "many", "most", "all")
WHERE_ANYTHING_IS = {"house", "home", "apartment", "building", "store", "shop", "city", "town", "room", "work"}
# These are WordNet's categories.
PLACES = {"noun.artifact", "noun.location", "noun.object", "noun.group", "noun.body", "noun.substance"}
MADE_OR_USED = {"noun.artifact", "noun.food", "noun.substance", "noun.body"}
THINGS = {*PLACES, *MADE_OR_USED, "noun.person", "noun.animal", "noun.possession"}

RELATIONS = ("AtLocation", "CapableOf", "HasA", "HasProperty", "MadeOf", "UsedFor")


class EdgeWriter:
    """Makes English phrases of edges."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._writers: dict[str, Callable[[list[str]], str | None]] = {
            "AtLocation": self._place,
            "CapableOf": lambda words: f"can {self._with_plural_object(words)}" if self._is_verb(words[0]) else None,
            "HasA": self._part,
            "HasProperty": self._quality,
            "MadeOf": lambda words: f"is made of {self._in_plural(words)}",
            "UsedFor": self._purpose,
        }

    def phrase(self, sense: Synset, relation: str, value: str) -> str | None:
        """Word an edge of a thing, which has one of the `RELATIONS`."""
        words = value.split()
        is_spelt_well = all(map(self._language.is_word, self._language.content_words(value)))
        if not (0 < len(words) <= MOST_WORDS and is_spelt_well and PRONOUNS.isdisjoint(words)):
            return None
        if relation in ("MadeOf", "UsedFor") and sense.category not in MADE_OR_USED:
            return None
        if relation in ("CapableOf", "UsedFor") and not self._is_finished(words):
            return None
        # Of a place, such a source says "at" for whatever is near: a river is at a bridge.
        if relation == "AtLocation" and is_place(sense, self._language):
            return None
        phrase = self._writers[relation](words)
        return with_capitals(phrase, self._language) if phrase else None

    def _is_finished(self, words: list[str]) -> bool:
        """Tell whether a verb stands alone or its phrase ends in a noun or adverb, as "inflict painful" does not."""
        return len(words) == 1 or self._can_be(self._language.headword(words[-1]), "nr")

    def _place(self, words: list[str]) -> str | None:
        has_preposition = words[0] in PLACE_PREPOSITIONS and len(words) > 1
        noun = self._noun(self._language.headword(words[-1]))
        place = words[1:] if has_preposition else words
        is_named = any(sense.is_instance for sense in self._language.senses(" ".join(place))[:1])
        if noun is None or noun.category not in PLACES or is_named or " ".join(place) in WHERE_ANYTHING_IS:
            return None
        usual_preposition = "on" if words[-1] in SURFACES else "in"
        return f"is found {words[0] if has_preposition else usual_preposition} {self._with_article(place)}"

    def _part(self, words: list[str]) -> str | None:
        """Word a part, unless its number is lost: a tractor has more than "a wheel"."""
        noun = self._noun(words[-1])
        is_number_lost = noun and words[0] not in ARTICLES and not is_uncountable(words[-1], noun, self._language)
        return None if is_number_lost else f"has {' '.join(words)}"

    def _quality(self, words: list[str]) -> str | None:
        is_adjective = self._can_be(words[0], "ar")
        return f"is {' '.join(words)}" if is_adjective or words[0].endswith("ed") else None

    def _purpose(self, words: list[str]) -> str:
        if self._is_verb(words[0]) and (len(words) > 1 or self._noun(words[0]) is None):
            return f"is used to {self._with_plural_object(words)}"
        return f"is used for {self._in_plural(words)}"

    def _is_verb(self, word: str) -> bool:
        return self._can_be(word, "v")

    def _can_be(self, word: str, parts_of_speech: str) -> bool:
        """Tell whether a word has a sense in any of some parts of speech, each given by WordNet's letter."""
        return any(entry.pos in parts_of_speech and entry.synsets for entry in self._language.entries(word))

    def _noun(self, word: str) -> Synset | None:
        """Give a word's ordinary sense, if it is a singular noun."""
        sense = next(iter(self._language.senses(word)), None)
        return sense if sense and sense.pos == "n" and self._language.headword(word) == word else None

    def _with_article(self, words: list[str]) -> str:
        text = " ".join(words)
        noun = self._noun(words[-1])
        if noun is None or words[0] in (*ARTICLES, *QUANTIFIERS):
            return text
        return f"the {text}" if words[-1] in ONE_OF_A_KIND else with_article(text, noun, self._language)

    def _with_plural_object(self, words: list[str]) -> str:
        return self._in_plural(words) if len(words) > 1 else words[0]

    def _in_plural(self, words: list[str]) -> str:
        """Put a final noun that names a countable thing, and has no article, in the plural. The sun gets "the"."""
        *others, last = words
        noun = self._noun(" ".join(words[-2:])) or self._noun(last)
        if noun is None or noun.category not in THINGS or not set(ARTICLES).isdisjoint(others):
            return " ".join(words)
        if last in ONE_OF_A_KIND and len(others) <= 1:
            last = f"the {last}"
        elif not is_uncountable(last, noun, self._language):
            last = plural(last)
        return " ".join([*others, last])
