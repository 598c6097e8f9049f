"""The little English grammar that turns properties into phrases and sentences.

A *phrase* is a property worded so that it can follow a singular subject: "has a hump", or "is made of wood".
"""

import re

from lexiscope.core.items import Item, Synset
from lexiscope.core.protocols import Language
from lexiscope.language.inflection import ARTICLES, indefinite_article
from lexiscope.language.words import normalize

FINITE_VERBS = ("is", "has", "can", "cannot", "does", "doesn't", "was", "may", "must")
PLURAL_VERBS = {"is": "are", "has": "have", "does": "do", "doesn't": "don't", "was": "were"}
ADVERBS = ("usually", "often", "typically")
# WordNet does not say which nouns are uncountable. Most of those are of these kinds.
UNCOUNTABLE_KINDS = {
    *("beverage.n.01", "foodstuff.n.02", "meat.n.01", "condiment.n.01", "fabric.n.01", "substance.n.01"),
    *("fluid.n.01", "pasta.n.02", "bread.n.01", "soup.n.01", "drug.n.01", "medicine.n.02", "body_substance.n.01"),
}
COUNTABLE_KINDS = {"vegetable.n.01", "edible_fruit.n.01", "egg.n.02", "bun.n.01", "cracker.n.01", "sausage.n.01"}
UNCOUNTABLE_NOUNS = {
    *("equipment", "furniture", "clothing", "footwear", "food", "fruit", "jewelry", "machinery", "luggage", "baggage"),
    *("underwear", "headwear", "ware", "silverware", "apparel", "attire", "money", "land", "grass", "hair", "skin"),
    *("fur", "flesh", "tissue", "matter", "rice", "corn", "snow", "rain", "ice", "candy", "poultry", "seafood"),
    *("hardware", "software", "weaponry", "armor", "livestock", "vegetation", "foliage", "wildlife", "stationery"),
    *("bedding", "lighting", "flooring", "housing", "plumage", "pulp", "sap", "bark", "milk", "ground"),
    *("garb", "lingerie", "makeup", "gear", "bait", "headgear", "neckwear"),
}
COUNTABLE_AS_KINDS = {"fruit", "food", "grass", "hair", "tissue", "candy"}  # a mango is a fruit
ONLY_IN_PLURAL = {"clothes", "trousers", "pants", "shorts", "spectacles", "scissors", "steps", "stairs", "bacteria"}
COUNTABLE_NOUNS = {"beverage", "drink", "drug", "medicine", "substance", "material", "fluid", "liquid", "element"}
KINDS_OF_PLACE = {
    *("location.n.01", "geological_formation.n.01", "body_of_water.n.01", "land.n.04", "building.n.01"),
    *("facility.n.01", "area.n.05", "establishment.n.04", "housing.n.01", "vegetation.n.01"),
}
LONG_WORD = re.compile(r"\b[a-z]{4,}\b")


def as_phrase(text: str) -> str:
    """Give a verb to a property of some norms, such as "an animal" or "used for cutting"."""
    first, _, rest = text.partition(" ")
    if first in FINITE_VERBS or (first.endswith("s") and not first.endswith(("ss", "ous"))):
        return text
    if first in ARTICLES and (young := re.fullmatch(r"baby is (an? .+)", rest)):
        return f"has {young[1]} as its young"
    if first == "different":
        return f"comes in {text}"
    if first in ARTICLES and rest in UNCOUNTABLE_NOUNS - COUNTABLE_AS_KINDS:
        return f"is {rest}"
    if first in ARTICLES and rest in ONLY_IN_PLURAL:
        return f"is a kind of {rest}"
    return f"is a {text}" if first == "symbol" else f"is {text}"


def as_meaning(definition: str) -> str:
    """Quote a definition as a phrase."""
    return f'means "{definition}"'


def with_article(noun_phrase: str, sense: Synset | None, language: Language) -> str:
    """Put "a" or "an" before a singular noun phrase, unless its noun, which has the sense, is uncountable."""
    if is_uncountable(noun_phrase.split()[-1], sense, language):
        return noun_phrase
    return f"{indefinite_article(noun_phrase)} {noun_phrase}"


def as_kind(noun_phrase: str) -> str:
    """Put "a" or "an" before the name of a kind. Most substances take one there: ricotta is a cheese."""
    is_bare = noun_phrase.split()[-1] in UNCOUNTABLE_NOUNS - COUNTABLE_AS_KINDS
    return noun_phrase if is_bare else f"{indefinite_article(noun_phrase)} {noun_phrase}"


def with_capitals(phrase: str, language: Language) -> str:
    """Give their capitals back to the words that are always names, such as Africa, or are made from one."""

    def restored(match: re.Match[str]) -> str:
        word = match[0]
        spellings = {lemma for sense in language.senses(word) for lemma in sense.lemmas if lemma.lower() == word}
        is_inflected = language.term(word) != word  # as "fields" is
        is_name = spellings == {word.title()} and language.content_words(word) and not is_inflected
        return word.title() if is_name else word

    return LONG_WORD.sub(restored, phrase)


def is_place(sense: Synset | None, language: Language) -> bool:
    """Tell whether a sense is somewhere to be, such as a desert, a river or a library."""
    return sense is not None and not KINDS_OF_PLACE.isdisjoint([sense.name, *language.ancestors(sense)])


def noun_sense(noun: str, language: Language) -> Synset | None:
    """Give the first sense that a word has as a noun."""
    return next((sense for sense in language.senses(noun) if sense.pos == "n"), None)


def kind_terms(item: Item, language: Language) -> set[str]:
    """Collect the last terms of the names of all that the dictionary makes an item a kind of."""
    ancestors = map(language.synset, language.ancestors(item.sense)) if item.sense else ()
    return {language.term(normalize(name).split()[-1]) for ancestor in ancestors for name in ancestor.lemmas}


def as_statement(item: Item, phrase: str, language: Language) -> str:
    """Make a sentence of a word and a phrase: "A camel has a hump.", or "Scissors are sharp."."""
    noun = item.compound or item.word
    phrase = with_capitals(phrase, language)
    if _is_plural(noun, language):
        sentence = f"{noun} {_for_plural_subject(phrase, language)}."
    elif item.sense and item.sense.is_instance:
        sentence = f"{noun.title()} {phrase}."
    else:
        sentence = f"{with_article(noun, item.sense, language)} {phrase}."
    return sentence[0].upper() + sentence[1:].replace("..", ".")


def is_uncountable(noun: str, sense: Synset | None, language: Language) -> bool:
    """Tell whether a noun, which has the sense, takes neither "a" nor a plural."""
    if noun in UNCOUNTABLE_NOUNS or noun in COUNTABLE_NOUNS or sense is None:
        return noun in UNCOUNTABLE_NOUNS
    kinds = {sense.name, *language.ancestors(sense)}
    is_stuff = sense.category == "noun.substance" or not UNCOUNTABLE_KINDS.isdisjoint(kinds)
    return is_stuff and COUNTABLE_KINDS.isdisjoint(kinds)


def _is_plural(noun: str, language: Language) -> bool:
    """Tell plurals, with those that a dictionary lists as they are, such as scissors, from nouns such as lens."""
    last = noun.split()[-1]
    if language.headword(last) != last:
        return True
    return last.endswith("s") and not last.endswith(("ss", "us", "is")) and language.is_word(last[:-1])


def _for_plural_subject(phrase: str, language: Language) -> str:
    verb, _, rest = phrase.partition(" ")
    if verb in ADVERBS:
        return f"{verb} {_for_plural_subject(rest, language)}"
    plural = PLURAL_VERBS.get(verb) or (verb if verb in FINITE_VERBS else language.term(verb))
    return f"{plural} {rest}".strip()
