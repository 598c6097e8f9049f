"""Find where the parts of a noun's definition start and end, from the classes of its words.

A definition opens with its *head*, the noun phrase that names the kind: "a deep pan". The head may have a *complement*,
such as "of iron". The *modifiers* after that tell the thing from others of its kind: "with a handle".
"""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from lexiscope.evidence.roles.lexicon import Lexicon
from lexiscope.evidence.roles.word_classes import classes_in_context
from lexiscope.language.inflection import ARTICLES
from lexiscope.queries.traits.grammar import ADVERBS, FINITE_VERBS

MOST_WORDS_BEFORE_RELATIVE = 4  # of a modifier; after more, "that" is likelier to refer to the modifier's own noun

# These are sets of word classes.
IN_HEAD = {"noun", "adjective", "participle", "gerund", "adverb", "possessive", "numeral", "verb"}
BEFORE_NOUN = {"adverb", "adjective", "participle", "gerund", "noun"}
JOINING = {"conjunction", "punctuation"}
OPENING_A_CLAUSE = {"relative", "subordinator"}
CANNOT_END = {*JOINING, *OPENING_A_CLAUSE, "determiner", "preposition", "to", "auxiliary", "possessive"}
STARTING_A_PART = {*JOINING, *OPENING_A_CLAUSE, "preposition", "to", "participle", "gerund"}

HAVING = {"with": "has", "having": "has", "without": "has no", "lacking": "has no"}
PARTICLES = {"up", "down", "off", "out"}
# A phrase with one of these words is unfinished until it has the other.
PAIRED_WORDS = {
    **{"between": "and", "both": "and", "either": "or", "more": "than", "connecting": "with"},
    **dict.fromkeys(("allow", "allows", "enable", "enables", "permit", "permits"), "to"),
    **dict.fromkeys(("assures", "ensures", "indicates", "shows"), "that"),
}
# These say nothing without the words after them.
EMPTY_NOUNS = {
    *("piece", "part", "body", "member", "portion", "one", "thing", "object", "item", "article", "unit", "form"),
    *("mass", "set", "area", "structure", "device", "species", "type", "kind", "variety", "amount", "place", "act"),
    *("good", "world", "way", "means", "sort", "group", "substance", "material", "matter", "mixture", "quantity"),
    *("equipment", "implement", "order", "authority", "ability", "power", "artifact", "space", "work"),
}


class Token(NamedTuple):
    """A word of a definition, or a comma."""

    text: str
    word_class: str  # one of `WORD_CLASSES`
    is_plural: bool
    is_name: bool  # of a place or a person, or an adjective made from one


Tokens = Sequence[Token]


def classify(texts: Sequence[str], lexicon: Lexicon) -> list[Token]:
    """Give each word of a clause its class."""
    words = lexicon.describe(texts)
    classes = classes_in_context(words)
    for position, word in enumerate(words):
        if "a" in word.parts_of_speech and _describes_head(classes, position):
            classes[position] = "adjective"
        follows_noun = classes[position] == "gerund" and position > 0 and classes[position - 1] == "noun"
        ends_compound = follows_noun and lexicon.is_compound(words[position - 1 : position + 1], "n")
        if ends_compound or ("n" in word.parts_of_speech and _ends_noun_phrase(classes, position)):
            classes[position] = "noun"
    return [
        Token(text if word.is_proper else word.text, word_class, word.is_plural, word.is_proper or word.is_place)
        for text, word, word_class in zip(texts, words, classes, strict=True)
    ]


def _describes_head(classes: Sequence[str], position: int) -> bool:
    """Tell whether a word that is usually a noun is an adjective here: "a round, flat loaf", "a sour liquid made"."""
    before = classes[:position]
    if classes[position] != "noun" or not before or not set(before) <= {"determiner", "adjective", "adverb", *JOINING}:
        return False
    following = list(classes[position + 1 : position + 3])
    return before[-1] != "adjective" and following in (["punctuation", "adjective"], ["adjective", "participle"])


def _ends_noun_phrase(classes: Sequence[str], position: int) -> bool:
    """Tell whether a word that is usually no noun must be one here, as in "a large building with a dome"."""
    if position == 0:  # "bedding made of cloth"
        return list(classes[:2]) == ["gerund", "participle"]
    following = _without_participles(_without_adverbs(classes[position + 1 :]))[:1]  # "a large spotted cat"
    is_followed = not {"noun", "adjective", "gerund", *JOINING}.isdisjoint(following)
    has_opening = classes[0] == "determiner" and set(classes[1:position]) <= {"adjective", "participle"}
    return classes[position] in ("gerund", "adjective") and has_opening and not is_followed


def _without_adverbs(classes: Sequence[str]) -> list[str]:
    return [word_class for word_class in classes if word_class != "adverb"]


def _without_participles(classes: Sequence[str]) -> list[str]:
    """Leave out the participles with which some word classes open."""
    return list(dropwhile(lambda word_class: word_class == "participle", classes))


def text_of(tokens: Tokens) -> str:
    """Join some tokens."""
    return " ".join(token.text for token in tokens).replace(" ,", ",")


def head_of(tokens: Tokens) -> Tokens:
    """Give the opening noun phrase up to its last noun, which is nothing if it has none."""
    length = 0
    for position, token in enumerate(tokens):
        is_opening_article = position == 0 and token.text in ARTICLES
        if not (token.word_class in IN_HEAD | JOINING or is_opening_article):
            break
        follows_noun = length == position > 0
        is_before_noun = any(following.word_class == "noun" for following in tokens[position + 1 : position + 2])
        is_continued = token.word_class in ("noun", "adjective", "conjunction", "possessive")
        if follows_noun and not (is_continued or (is_before_noun and token.word_class == "participle")):
            break
        if token.word_class == "noun" and not token.is_name:
            length = position + 1
    return tokens[:length]


def split_modifiers(tokens: Tokens) -> list[list[Token]]:
    """Split what follows a head where a new modifier of it starts. The first part is the head's own complement."""
    parts: list[list[Token]] = [[]]
    for position, token in enumerate(tokens):
        current = parts[-1]
        if position + 1 < len(tokens) and _starts_modifier(token, tokens[position + 1], current):
            if any(earlier.text in ("not", "never", "formerly", "once", "or") for earlier in current[-2:]):
                break
            parts.append([token])
        else:
            current.append(token)
    return parts


def _starts_modifier(token: Token, following: Token, current: Tokens) -> bool:
    """Tell whether a token starts a new modifier of the head, or else goes on with the `current` part."""
    main_words = [earlier for earlier in current if earlier.word_class not in (*JOINING, "adverb")]
    if not main_words:
        is_marker = token.text in (*HAVING, *FINITE_VERBS, "for", "that", "which", "who")
        is_verb_form = token.word_class in ("participle", "gerund") and following.word_class != "conjunction"
        is_infinitive = token.text == "to" and following.word_class == "verb"
        is_adjectival = token.word_class == "adjective" and following.word_class in ("preposition", "to")
        return is_marker or is_verb_form or is_infinitive or is_adjectival
    previous = main_words[-1]
    if previous.word_class in ("auxiliary", "subordinator"):
        return False
    is_in_clause = any(earlier.word_class in OPENING_A_CLAUSE for earlier in main_words)
    if token.text in ("used", "having", "native", "consisting"):
        return not is_in_clause
    if token.text in ("that", "who"):
        return not is_in_clause and previous.word_class == "noun" and len(main_words) <= MOST_WORDS_BEFORE_RELATIVE
    return token.text == "with" and previous.is_name


def coordinated_nouns(tokens: Tokens) -> list[list[Token]]:
    """Split "a sharp point and a large head", but not "black and white stripes" or "a home for cats and dogs"."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        current = parts[-1]
        is_simple = not any(earlier.word_class in ("preposition", "relative", "to") for earlier in current)
        if token.text in ("and", ",") and current and current[-1].word_class == "noun" and is_simple:
            parts.append([])
        elif current or token.word_class not in JOINING:
            current.append(token)
    # After the first, a part that ends otherwise may be a new clause.
    return parts[:1] + [part for part in parts[1:] if _is_noun_phrase(part)]


def _is_noun_phrase(tokens: Tokens) -> bool:
    classes = _without_participles(_without_adverbs([token.word_class for token in tokens]))  # "lobed leaves"
    opening = list(takewhile(lambda word_class: word_class in ("determiner", "numeral", "adjective", "noun"), classes))
    return opening[-1:] == ["noun"]


def bare_noun(tokens: Tokens) -> Token | None:
    """Give the noun of an opening noun phrase that has no article or number, such as "long handle"."""
    opening = list(takewhile(lambda token: token.word_class in BEFORE_NOUN, tokens))
    if any(token.word_class in ("conjunction", "verb") for token in tokens[len(opening) :][:1]):
        return None
    nouns: list[Token] = []
    for token in opening:
        if nouns and token.word_class in ("participle", "gerund"):  # "body covered with plates"
            break
        if token.word_class == "noun":
            nouns.append(token)
    return nouns[-1] if nouns else None


def complete_openings(tokens: Tokens, most_words: int) -> Iterator[Tokens]:
    """Yield the ways to end a modifier that leave nothing unfinished, the longest first. None goes past a comma."""
    ends = [position for position, token in enumerate(tokens) if token.word_class in STARTING_A_PART]
    commas = (end for end in ends if tokens[end].text == "," and tokens[end - 1].word_class == "noun")
    most_words = min(most_words, next(commas, 0) or most_words)
    if 0 < len(tokens) <= most_words and _can_end(tokens[-1]):
        yield tokens
    for end in reversed(ends):
        if 0 < end <= most_words and _can_be_cut(tokens[:end], tokens[end:]):
            yield tokens[:end]


def _can_end(last: Token) -> bool:
    return last.text in PARTICLES or not (last.word_class in CANNOT_END or last.text in ADVERBS)


def _can_be_cut(kept: Tokens, rest: Tokens) -> bool:
    """Tell whether some words still make sense without the rest of their modifier."""
    texts = [token.text for token in kept]
    classes = [token.word_class for token in kept]
    if any(opening in texts and closing not in texts for opening, closing in PAIRED_WORDS.items()):
        return False
    if not OPENING_A_CLAUSE.isdisjoint(classes):
        if classes[-2:] == ["auxiliary", "participle"] and "that" not in texts:  # "a place where food is stored"
            return rest[0].word_class in ("preposition", "conjunction")
        if rest[0].text != "and" or {"verb", "auxiliary"}.isdisjoint(classes):
            return False
    may_be_verb = texts[-2:-1] == ["to"] and not kept[-1].is_plural
    return classes[-1] == "noun" and texts[-1] not in EMPTY_NOUNS and not (may_be_verb or _is_needed(rest, kept))


def _is_needed(rest: Tokens, kept: Tokens) -> bool:
    """Tell whether the rest says which thing the last noun is: "the site of a fire", but not "regions of Asia"."""
    following = rest[0]
    determiner = next((token.text for token in reversed(kept) if token.word_class not in BEFORE_NOUN), "")
    if determiner == "the":
        return following.text in ("of", "between") or following.word_class in ("participle", "gerund", "relative")
    return following.text == "of" and not any(token.is_name for token in rest)
