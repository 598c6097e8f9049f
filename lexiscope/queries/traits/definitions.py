"""Take a noun's definition apart into phrases that can follow the noun.

"A deep pan with a handle; used for stewing" gives "is a pan", "is deep", "has a handle" and "is used for stewing". A
definition opens with its *head*, the noun phrase that names the kind, and the *modifiers* after it tell the thing from
others of that kind. What cannot be parsed with some confidence is left out.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from more_itertools import flatten

from lexiscope.core.items import Synset
from lexiscope.core.protocols import Language
from lexiscope.evidence.roles.lexicon import Lexicon
from lexiscope.evidence.roles.word_classes import classes_in_context
from lexiscope.language.english import English
from lexiscope.queries.traits.grammar import (
    ADVERBS,
    ARTICLES,
    FINITE_VERBS,
    indefinite_article,
    noun_sense,
    third_person,
    with_article,
)

MOST_WORDS = 11  # in a phrase
MOST_WORDS_BEFORE_RELATIVE = 4  # of a modifier; after more, "that" is likelier to refer to the modifier's own noun
LEAST_ZIPF_OF_PLAIN_WORD = 2.3

TOKEN = re.compile(r"[\w'’/-]+|,")
CLAUSE_END = re.compile(r"[;:]|\.(?: |$)|--")
LEFT_OUT = re.compile(
    r"\([^()]*\)|,? ?\b(?:especially|esp|such as|e\.g|etc|including|as in|as well as|but|sometimes)\b[^;]*"
    r"|\b(?:(?:of|in|belonging to|constituting) )?(?:the )?(?:sub)?(?:genus|genera|family|order|class) [A-Z]\w+"
    r"(?: (?:and|or) [A-Z]\w+)*|\b(?:chiefly|mainly|mostly|primarily|widely|commonly|frequently|generally) "
    r"|(?<=with )usually "
)
OPENING = re.compile(
    r"^(?:(?:any|one|either)(?: one)? of (?:the |a (?:\w+ )?(?:class|group|number|variety|genus|family) of )?)?"
    r"(?:(?:any|various|several|numerous|many|two|certain) )*(?:an? (?:kind|type|form|variety) of )?",
    re.IGNORECASE,
)
SOMEONE = re.compile(r"^(?:one|someone|somebody) (?!of )", re.IGNORECASE)
JOB = re.compile(r"whose (?:\w+ ){1,2}(?:it )?is (?:to |(?=\w+ing\b(?! and)))(?P<verb>\w+)")
SAME_SUBJECT = re.compile(r"^ *(?:it|this \w+) ")
ABOUT_THE_WORD = re.compile(r"\b(?:terms?|names?|word|trademark|slang)\b.* (?:for|of)\b")
LACKED = re.compile(
    r"\b(?:no|without|lacking|lacks) (?!longer|more )([\w -]+?)"
    r"(?=[,;:]|$| (?:and|with|that|which|used|in|on|of|for|to)\b)"
)
WITHOUT_SUFFIX = re.compile(r"\b(\w{3,})less\b")

IN_HEAD = {"noun", "adjective", "participle", "gerund", "adverb", "possessive", "numeral", "verb"}
JOINING = {"conjunction", "punctuation"}
CANNOT_END = {*JOINING, "determiner", "preposition", "to", "relative", "subordinator", "auxiliary", "possessive"}
STARTING_A_PART = {*JOINING, "preposition", "to", "relative", "subordinator", "participle", "gerund"}
PAIRED_WORDS = {"between": "and", "both": "and", "either": "or", "more": "than", "connecting": "with"}
HAVING = {"with": "has", "having": "has", "without": "has no", "lacking": "has no"}
# These say nothing without the words after them.
EMPTY_NOUNS = {
    *("piece", "part", "body", "member", "portion", "one", "thing", "object", "item", "article", "unit", "form"),
    *("mass", "set", "area", "structure", "device", "species", "type", "kind", "variety", "amount", "place", "act"),
    *("good", "world", "way", "means", "sort", "group", "substance", "material", "matter"),
    *("equipment", "implement", "order", "authority", "ability", "power"),
}
EMPTY_ADJECTIVES = {"other", "such", "same", "certain", "common", "various", "single", "related", "particular", "usual"}


class Token(NamedTuple):
    """A word of a definition, or a comma."""

    text: str
    word_class: str  # one of `WORD_CLASSES`
    is_plural: bool
    is_name: bool  # of a place or a person, or an adjective made from one


Tokens = Sequence[Token]


class DefiningPhrase(NamedTuple):
    """Something that a definition says."""

    text: str
    is_kind: bool = False  # it names the kind of thing, and no more


class DefinitionParser:
    """Finds the phrases of English definitions."""

    def __init__(self, language: English) -> None:
        self._language = language
        self._lexicon = Lexicon(language.wordnet)

    def phrases(self, gloss: str) -> list[DefiningPhrase]:
        """List what a noun's definition says, in its order, apart from what takes rare words to say."""
        gloss = JOB.sub(lambda match: f"that {third_person(self._verb_of(match['verb']))}", LEFT_OUT.sub("", gloss))
        first, *others = CLAUSE_END.split(gloss)
        first = re.sub("^that part ", "the part ", SOMEONE.sub("a person ", first.strip()))
        tokens = self._tokens(OPENING.sub("", first))
        head_length = _head_length(tokens)
        if not head_length or ABOUT_THE_WORD.search(first):
            return []
        head = tokens[:head_length]
        complement, *modifiers = _split_modifiers(tokens[head_length:])
        for clause in others:
            modifiers += _split_modifiers(self._tokens(SAME_SUBJECT.sub("", clause)))[1:]
        texts = [text for modifier in modifiers for text in self._modifier_phrases(modifier, head[-1].is_plural)]
        phrases = [*self._kinds(head, complement), *map(DefiningPhrase, [*texts, *self._qualities(head)])]
        return [phrase for phrase in phrases if self._is_plain(phrase.text)]

    def _tokens(self, clause: str) -> list[Token]:
        texts = TOKEN.findall(clause)
        words = self._lexicon.describe(texts)
        classes = classes_in_context(words)
        for position, word in enumerate(words):
            follows_noun = classes[position] == "gerund" and position > 0 and classes[position - 1] == "noun"
            ends_compound = follows_noun and self._lexicon.is_compound(words[position - 1 : position + 1], "n")
            if ends_compound or ("n" in word.parts_of_speech and _ends_noun_phrase(classes, position)):
                classes[position] = "noun"
        return [
            Token(text if word.is_proper else word.text, word_class, word.is_plural, word.is_proper or word.is_place)
            for text, word, word_class in zip(texts, words, classes, strict=True)
        ]

    def _kinds(self, head: Tokens, complement: Tokens) -> Iterator[DefiningPhrase]:
        """Name the kind, with any complement such as "of water", unless that only says where it is found."""
        *before, last = head
        noun = self._language.headword(last.text) if last.is_plural else last.text
        classifiers = list(takewhile(self._is_classifier, reversed(before)))[:1]
        is_alternative = any(token.word_class == "conjunction" for token in before[-2:])
        if is_alternative and any(token.word_class == "noun" for token in before):
            return  # "shrub or small tree"
        name = " ".join([*(token.text for token in classifiers if not is_alternative), noun])
        complement = _shortened(complement, MOST_WORDS if noun in EMPTY_NOUNS else MOST_WORDS - 3)
        is_attached = bool(complement) and complement[0].word_class in ("preposition", "subordinator")
        if is_attached and not any(token.is_name for token in complement):
            article = "the" if head[0].text == "the" else indefinite_article(name)
            yield DefiningPhrase(f"is {article} {name} {_text(complement)}")
            return
        if name not in EMPTY_NOUNS and not (last.is_plural and noun == last.text):
            has_article = head[0].text in ("a", "an") or last.is_plural
            sense = None if has_article else noun_sense(noun, self._language)
            yield DefiningPhrase(f"is {with_article(name, sense, self._language)}", is_kind=True)

    def _is_classifier(self, token: Token) -> bool:
        """Tell whether a word only makes sense before its noun, as in "farm building" or "musical instrument"."""
        if token.is_name or not self._is_plain(token.text):
            return False
        if token.word_class != "adjective":
            return token.word_class in ("noun", "gerund")
        sense = next((sense for sense in self._language.senses(token.text) if sense.pos == "a"), None)
        return sense is not None and sense.category == "adj.pert"

    def _qualities(self, head: Tokens) -> Iterator[str]:
        """Yield the head's adjectives, but not those that are alternatives, or that an adverb weakens."""
        for position, token in enumerate(head[:-1]):
            if token.word_class not in ("adjective", "participle") or token.text in EMPTY_ADJECTIVES:
                continue
            is_qualified = position > 0 and head[position - 1].word_class in ("adverb", "noun")
            is_alternative = any(other.text == "or" for other in head[max(position - 2, 0) : position + 3])
            is_adjective = any(entry.pos == "a" for entry in self._language.entries(token.text))
            is_unfit = is_qualified or is_alternative or token.is_name or token.text.endswith(("est", "er"))
            if is_adjective and not is_unfit and not self._is_classifier(token):
                yield f"is {token.text}"

    def _modifier_phrases(self, modifier: Tokens, is_plural: bool) -> Iterator[str]:
        """Word a modifier so that it can follow a singular subject."""
        first, *rest = modifier
        if any(token.is_name and token.is_plural and token.text.istitle() for token in rest):
            return  # "used by Eskimos" dates, and is about a people rather than the thing
        if first.text in HAVING:
            for noun_phrase in _coordinated_nouns(rest):
                if part := _shortened(noun_phrase, MOST_WORDS - 1):
                    words = part[1:] if first.text in ("without", "lacking") and part[0].text in ARTICLES else part
                    yield f"{HAVING[first.text]} {_text(words)}"
            return
        rest = list(_shortened(rest, MOST_WORDS - 2))
        if verb := self._verb_for(first, rest):
            yield f"{verb} {_text(rest)}"
        elif first.word_class == "relative" and rest:
            yield from _relative_phrase(rest, is_plural)

    def _verb_for(self, first: Token, rest: Tokens) -> str | None:
        """Give what takes the place of a modifier's first word, unless that is a relative pronoun."""
        if not rest:
            return None
        if first.text in ("for", "to"):
            is_purpose = first.text == "to" or rest[0].text.endswith("ing")
            return f"is used {first.text}" if is_purpose else "is for"
        if first.word_class in ("participle", "adjective"):
            # Before a noun it starts a new subject: "seated player holds it upright".
            return None if rest[0].word_class == "noun" else f"is {first.text}"
        if first.word_class == "gerund":
            verb = self._verb_of(first.text)
            return third_person(verb) if verb != first.text else None
        return first.text if first.text in FINITE_VERBS else None

    def _verb_of(self, word: str) -> str:
        """Give the verb of which a word in -ing is a form, or else the word."""
        verbs = self._language.wordnet.base_forms(word, "v") if word.endswith("ing") else []
        return verbs[-1].word if verbs else word

    def _is_plain(self, text: str) -> bool:
        language = self._language
        words = language.content_words(text)
        zipfs = (max(map(language.stored_zipf, language.lemmatizer.possible_lemmas(word))) for word in words)
        return bool(words) and all(zipf >= LEAST_ZIPF_OF_PLAIN_WORD for zipf in zipfs)


def terms_denied_by(sense: Synset | None, language: Language) -> set[str]:
    """Collect what a noun's definition says that it lacks: shell for "no external shell", and tail for "tailless"."""
    if sense is None or sense.pos != "n":
        return set()
    definition = LEFT_OUT.sub("", sense.gloss)
    lacked = [*WITHOUT_SUFFIX.findall(definition), *flatten(text.split(" or ") for text in LACKED.findall(definition))]
    return {term for text in lacked for term in language.terms(text)[-1:]}


def _text(tokens: Tokens) -> str:
    return " ".join(token.text for token in tokens).replace(" ,", ",")


def _ends_noun_phrase(classes: Sequence[str], position: int) -> bool:
    """Tell whether a word that is usually no noun must be one here, as in "a large building with a dome"."""
    is_followed = any(
        following in ("noun", "adjective", "gerund", *JOINING) for following in classes[position + 1 :][:1]
    )
    if position == 0:  # "bedding made of cloth"
        return list(classes[:2]) == ["gerund", "participle"]
    has_opening = classes[0] == "determiner" and set(classes[1:position]) <= {"adjective"}
    return classes[position] in ("gerund", "adjective") and has_opening and not is_followed


def _head_length(tokens: Tokens) -> int:
    """Count the tokens up to the last noun of the opening noun phrase, or give 0 if there is none."""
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
    return length


def _split_modifiers(tokens: Tokens) -> list[list[Token]]:
    """Split what follows a head where a new modifier of it starts. The first part is the head's own complement."""
    parts: list[list[Token]] = [[]]
    for position, token in enumerate(tokens):
        current = parts[-1]
        said = [earlier for earlier in current if earlier.word_class not in (*JOINING, "adverb")]
        if _starts_modifier(token, tokens[position + 1 : position + 2], current, said):
            if any(earlier.text in ("not", "never", "formerly", "once", "or") for earlier in current[-2:]):
                break
            parts.append([token])
        else:
            current.append(token)
    return parts


def _starts_modifier(token: Token, following: Tokens, current: Tokens, said: Tokens) -> bool:
    """Tell whether a token starts a modifier of the head, after the `current` part, whose main words are `said`."""
    if not following:
        return False
    is_verb_form = token.word_class in ("participle", "gerund") and following[0].word_class != "conjunction"
    is_infinitive = token.text == "to" and following[0].word_class == "verb"
    if not said:
        is_marker = token.text in (*HAVING, *FINITE_VERBS, "for", "that", "which", "who")
        is_adjectival = token.word_class == "adjective" and following[0].word_class in ("preposition", "to")
        return is_marker or is_verb_form or is_infinitive or is_adjectival
    if any(earlier.word_class in ("auxiliary", "subordinator") for earlier in said[-1:]):
        return False
    is_in_clause = any(earlier.word_class in ("relative", "subordinator") for earlier in said)
    if token.text in ("used", "having", "native"):
        return not is_in_clause
    if token.text in ("that", "who"):
        return not is_in_clause and said[-1].word_class == "noun" and len(said) <= MOST_WORDS_BEFORE_RELATIVE
    return token.text == "with" and said[-1].is_name


def _coordinated_nouns(tokens: Tokens) -> list[list[Token]]:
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
    opening = list(takewhile(lambda token: token.word_class in ("determiner", "numeral", "adjective", "noun"), tokens))
    return bool(opening) and opening[-1].word_class == "noun"


def _relative_phrase(clause: Tokens, is_plural: bool) -> Iterator[str]:
    """Yield a relative clause whose subject is the head, with its verb in the singular."""
    adverbs = list(takewhile(lambda token: token.text in ADVERBS, clause))
    if len(adverbs) == len(clause):
        return
    verb, *rest = clause[len(adverbs) :]
    if verb.word_class not in ("verb", "auxiliary") or (verb.word_class == "auxiliary" and not rest):
        return
    if verb.text.endswith("s") or verb.text in FINITE_VERBS:
        yield _text([verb, *rest])
    elif is_plural and not any(token.word_class == "verb" for token in rest):
        yield f"{third_person(verb.text)} {_text(rest)}".strip()


def _shortened(tokens: Tokens, most_words: int) -> Tokens:
    """Keep as many whole parts of a modifier as fit, up to any comma, and end on a word that can end a phrase."""
    ends = [position for position, token in enumerate(tokens) if token.word_class in STARTING_A_PART] + [len(tokens)]
    comma = next((end for end in ends[:-1] if tokens[end].text == "," and tokens[end - 1].word_class == "noun"), None)
    for end in reversed(ends):
        following = tokens[end].text if end < len(tokens) else None
        if 0 < end <= min(most_words, comma or most_words) and _is_complete(tokens[:end], following):
            return tokens[:end]
    return []


def _is_complete(tokens: Tokens, following: str | None) -> bool:
    last = tokens[-1]
    if following is None:
        return last.word_class not in CANNOT_END and last.text not in ADVERBS
    texts = [token.text for token in tokens]
    if any(opening in texts and closing not in texts for opening, closing in PAIRED_WORDS.items()):
        return False
    has_open_clause = any(token.word_class in ("relative", "subordinator") for token in tokens) and following != "and"
    return last.word_class == "noun" and last.text not in EMPTY_NOUNS and not has_open_clause
