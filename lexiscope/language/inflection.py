"""Give English words the endings and articles that a sentence needs. `lemmas.py` takes endings off."""

import re

ARTICLES = ("a", "an", "the")
MODALS = ("can", "could", "may", "might", "will", "would", "must", "should")
UNCHANGING_VERBS = {*MODALS, "cannot", "is", "has", "does", "doesn't", "was", "did"}
IRREGULAR_THIRD_PERSON = {"be": "is", "are": "is", "were": "was", "have": "has"}
IRREGULAR_PLURALS = {
    **{"child": "children", "person": "people", "people": "people", "man": "men", "woman": "women", "foot": "feet"},
    **{"tooth": "teeth", "mouse": "mice", "fish": "fish", "sheep": "sheep", "leaf": "leaves", "knife": "knives"},
}
# These spellings start with a vowel, and their sounds do not: utility, unit and ewe, but not unimportant.
CONSONANT_SOUND = re.compile(r"u[^aeioun][aeiou]|uni(?![dmn])|eu|ewe|one\b")


def third_person(verb: str) -> str:
    """Give the form of a verb that follows "it"."""
    if verb in UNCHANGING_VERBS:
        return verb
    return IRREGULAR_THIRD_PERSON.get(verb) or (f"{verb}es" if verb.endswith("o") else _with_s(verb))


def plural(noun: str) -> str:
    """Give the plural of a noun."""
    return IRREGULAR_PLURALS.get(noun) or _with_s(noun)


def indefinite_article(following: str) -> str:
    """Choose between "a" and "an"."""
    following = following.lower()
    starts_with_vowel = following[0] in "aeiou" and not CONSONANT_SOUND.match(following)
    return "an" if starts_with_vowel or following.startswith("hour") else "a"


def _with_s(word: str) -> str:
    """Add the ending that verbs and nouns share, as in runs, flies and boxes."""
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "sh", "ch", "x", "z")) else f"{word}s"
