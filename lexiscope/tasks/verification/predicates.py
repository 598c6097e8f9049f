"""Reduce the many ways of wording a property to one predicate.

"Can it fly?", "flies", "is able to fly" and "cannot fly" all have the key "fly", and the last is negated. The rules
know English grammar, and no particular property. In another language a wording is only normalised.
"""

import re
from collections.abc import Container
from dataclasses import dataclass

from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.language.inflection import ARTICLES, IRREGULAR_THIRD_PERSON, MODALS, indefinite_article, third_person
from lexiscope.language.words import WORD_PATTERN
from lexiscope.tasks.norms.data import property_text

AUXILIARIES = "|".join(["is", "are", "was", "were", "has", "have", "does", "do", "did", *MODALS])
PREPOSITIONS = (
    *("about", "around", "as", "at", "by", "for", "from", "in", "inside", "into", "like", "near", "of", "on"),
    *("outside", "over", "through", "under", "with", "above", "after", "before", "below", "beside", "during"),
)
ADVERBS = ("also", "commonly", "especially", "generally", "mainly", "normally", "often", "typically", "usually")
NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
DIGITS = {word: str(number) for number, word in enumerate(NUMBER_WORDS)}
PRONOUNS = ("you", "i", "we", "one", "people", "there", "its", "their")
CATEGORIES_OF_PARTS = ("noun.body", "noun.attribute", "noun.cognition", "noun.event", "noun.shape")
KINDS_OF_PART = {"body_part.n.01", "part.n.02", "part.n.03", "covering.n.01", "plant_part.n.01"}

# Each list is applied in order. These make a statement of a question, and then take its subject away.
TO_STATEMENT = [
    (r"[\s?!.]+$|^[\"' ]+|[\"']$", ""),
    (r"\b(?:cannot|can't|cant)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (rf"\b({AUXILIARIES})n'?t\b", r"\1 not"),
    (r"^it's\b", "it is"),
    (r"^they're\b", "they are"),
    (rf"^({AUXILIARIES})( not)? (it|they|this|you|there|part of it|its \w+) ", r"\3 \1\2 "),
    (r"^(?:it|this) ", ""),
]
TO_PLAIN_VERB = [
    (r"^(?:is|are) (not )?(?:able to|capable of) ", r"can \1"),
    (r"^(?:is |are )?(?:unable to|incapable of) ", "can not "),
    (r"^able to ", "can "),
    (r"^(?:lacks?|lacking|(?:is )?without|no) ", "has no "),
    (r"^(is )?non[- ]", r"\1not "),
    (r"^with ", "has "),
]
NEGATION = re.compile(
    rf"^(?P<before>(?:you )?(?:(?:{AUXILIARIES}) )?)(?:not|never) (?:at all |any )?(?!only )"
    r"|^(?P<verb>(?:(?:does|do|can) )?\w+ )no (?!more |longer )"
)
BEFORE_SUBJECT = re.compile(rf"(?P<verb>(?:{AUXILIARIES})(?:n't)? )?(?:an? |the )?")
DUMMY_VERB = re.compile(r"^(?P<you>you )?(?:does|do) (?P<verb>\w+)")
NEGATIVE_ADJECTIVE = re.compile(r"(?P<copula>is )?(?P<adjective>(?:un|in|im|ir)\w+[ai]ble|\w+less)")


@dataclass(frozen=True)
class Predicate:
    """What a wording says of a concept.

    Attributes:
        text: The property in the affirmative, with no subject or question, as it is embedded: "made of wood".
        phrase: The same with a verb, so that it can follow a subject: "is made of wood".
        key: What all wordings of the property have in common: "is made of wood" and "made of wood" share one.
        is_negated: Whether the wording denies the property.
    """

    text: str
    phrase: str
    key: str
    is_negated: bool = False


def parse_predicate(wording: str, language: Language, known_keys: Container[str] = ()) -> Predicate:
    """Parse a property that is worded as a phrase, a question, a sentence about "it", or a name such as has_legs.

    Where a wording has no verb, as "orange" has none, a reading with one of the `known_keys` is preferred.
    """
    text = property_text(wording)
    if language.code != "en":
        text = text.strip("¿?¡!. ")
        return Predicate(text, text, text)
    text = _rewritten(text, TO_STATEMENT)
    text = re.sub(r"^they (\w+)", lambda match: _after_it(match[1]), text)
    text = _rewritten(text, TO_PLAIN_VERB)
    text, negations = NEGATION.subn(lambda match: match["before"] or match["verb"] or "", text)
    text = DUMMY_VERB.sub(lambda match: f"you {match['verb']}" if match["you"] else _after_it(match["verb"]), text)
    text = re.sub(r"^(?:have|are|be)\b", lambda match: third_person(match[0]), text)
    text = re.sub(r"^has (?:got|any) ", "has ", text)
    if affirmative := _without_negative_affix(text, language):
        text = affirmative
        negations += 1
    is_negated = negations % 2 == 1
    readings = [Predicate(text, phrase, _key(phrase, language), is_negated) for phrase in _readings(text, language)]
    return next((reading for reading in readings if reading.key in known_keys), readings[0])


def with_pronoun(wording: str, item: Item) -> str:
    """Put "it" or "they" for the subject of a sentence that names the item, such as "Can a penguin fly?"."""
    text = property_text(wording)
    opening = BEFORE_SUBJECT.match(text)
    assert opening, "Every part of the pattern is optional."
    verb = opening["verb"] or ""
    # In "is a cat toy", said of a cat, the word is not the subject.
    if verb and not text.endswith("?"):
        return wording
    pronoun_of = {item.word: "they", f"{item.lemma}s": "they", f"{item.lemma}es": "they", item.lemma: "it"}
    rest = text[opening.end() :]
    for subject, pronoun in pronoun_of.items():
        if rest.startswith(f"{subject} "):
            return f"{verb}{pronoun}{rest.removeprefix(subject)}"
    return wording


def _rewritten(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _after_it(word: str) -> str:
    """Make the first word after a subject agree with "it"."""
    return word if word in ("not", "never", *ADVERBS) else third_person(word)


def _without_negative_affix(text: str, language: Language) -> str | None:
    """Give "is edible" for "is inedible", and "harmful" for "harmless".

    Other opposites are left alone, since a thing that is not healthy need not be unhealthy.
    """
    match = NEGATIVE_ADJECTIVE.fullmatch(text)
    if match is None:
        return None
    adjective = match["adjective"]
    stem = adjective.removesuffix("less") if adjective.endswith("less") else adjective[2:]
    antonyms = language.antonyms(language.item(adjective))
    antonym = next((antonym for antonym in antonyms if antonym.startswith(stem[:-1])), None)
    return f"{match['copula'] or ''}{antonym}" if antonym else None


def _readings(text: str, language: Language) -> list[str]:
    """Supply the verb that a wording such as "an animal", "edible", "wings" or "fly" lacks, the likeliest first."""
    words = [word for word in text.split() if word not in ADVERBS]
    if not words or re.fullmatch(AUXILIARIES, words[0]) or words[0] in PRONOUNS:
        return [text]
    first = words[0]
    if first in (*ARTICLES, *PREPOSITIONS) or words[:2] in (["part", "of"], ["kind", "of"]):
        return [f"is {text}"]
    if first in DIGITS or first.isdigit():
        return [f"has {text}"]
    if len(words) == 1:
        return _readings_of_word(first, language)
    if _verb_in_third_person(first, language):
        return [text]
    is_one_phrase = {*ARTICLES, *PREPOSITIONS, "than", "to", "when"}.isdisjoint(words)
    pos = _ordinary_pos(first, language)
    if pos == "v" and language.term(first) == first:
        return [f"can {text}"]
    if is_one_phrase and _ordinary_pos(words[-1], language) == "n" and not first.endswith("ing"):
        return _readings_of_noun(text, words[-1], language)
    return [f"is {text}"]


def _readings_of_word(word: str, language: Language) -> list[str]:
    """Read a single word in each part of speech that it has."""
    if verb := _verb_in_third_person(word, language):
        counts = {entry.pos: sum(entry.counts) for entry in language.entries(verb)}
        return [word, f"has {word}"] if counts["v"] > counts.get("n", -1) else [f"has {word}", word]
    if _is_plural(word, language):
        return [f"has {word}"]
    as_noun = _readings_of_noun(word, word, language)
    is_base_verb = language.term(word) == word
    by_pos = {"n": as_noun, "v": [f"can {word}" if is_base_verb else f"is {word}"]}
    parts_of_speech = dict.fromkeys(sense.pos for sense in language.senses(word)) or ["a"]
    return [reading for pos in parts_of_speech for reading in by_pos.get(pos, [f"is {word}"])]


def _readings_of_noun(text: str, noun: str, language: Language) -> list[str]:
    """Read a noun phrase as what the concept has, is made of, or is, by its noun's number and WordNet category."""
    if _is_plural(noun, language):
        return [f"has {text}"]
    article = indefinite_article(text)
    as_part = f"has {article} {text}"
    as_kind = f"is {article} {text}"
    as_material = f"is made of {text}"
    sense = next((sense for sense in language.senses(noun) if sense.pos == "n"), None)
    if sense and sense.category == "noun.substance":
        return [as_material, f"has {text}", as_kind]
    is_part = sense and (
        sense.category in CATEGORIES_OF_PARTS or not KINDS_OF_PART.isdisjoint(language.ancestors(sense))
    )
    return [as_part, as_kind, as_material] if is_part else [as_kind, as_part, as_material]


def _ordinary_pos(word: str, language: Language) -> str | None:
    return next((sense.pos for sense in language.senses(language.headword(word))), None)


def _verb_in_third_person(word: str, language: Language) -> str | None:
    """Give the verb of which a word is the form in -s: live, for lives."""
    for stem in (word[:-1], word[:-2], f"{word[:-3]}y"):
        if third_person(stem) == word and any(entry.pos == "v" and entry.synsets for entry in language.entries(stem)):
            return stem
    return None


def _is_plural(word: str, language: Language) -> bool:
    return language.headword(word) != word or (word.endswith("s") and language.term(word) != word)


def _key(phrase: str, language: Language) -> str:
    """Drop what does not change a property: articles, number, "can", and adverbs such as "usually"."""
    words = [word for word in WORD_PATTERN.findall(phrase.replace("-", "")) if word not in ADVERBS]
    if not words:
        return phrase
    verb, *rest = words
    if verb in ("can", "could") and rest:
        verb, *rest = rest
        verb = IRREGULAR_THIRD_PERSON.get(verb) or language.term(verb)
    elif not re.fullmatch(AUXILIARIES, verb):
        verb = _verb_in_third_person(verb, language) or verb
    if verb == "is" and rest and rest[0] in ARTICLES:  # to be an orange is not to be orange
        verb = "is a"
    rest = [language.term(word) if word.endswith("s") else word for word in rest if word not in ARTICLES]
    return " ".join([verb, *(DIGITS.get(word, word) for word in rest)])
