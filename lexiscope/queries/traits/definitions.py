"""Take a noun's definition apart into phrases that can follow the noun.

"A deep pan with a handle; used for stewing" gives "is a pan", "is deep", "has a handle" and "is used for stewing". A
definition opens with its *head*, the noun phrase that names the kind, and the *modifiers* after it tell the thing from
others of that kind. `gloss_parts.py` finds them, and this module words them. What cannot be parsed with some
confidence is left out.
"""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from more_itertools import flatten

from lexiscope.core.items import Synset
from lexiscope.core.protocols import Language
from lexiscope.evidence.roles.lexicon import Lexicon
from lexiscope.language.english import English
from lexiscope.language.inflection import indefinite_article, third_person
from lexiscope.queries.traits.gloss_parts import (
    EMPTY_NOUNS,
    HAVING,
    Token,
    Tokens,
    bare_noun,
    classify,
    complete_openings,
    coordinated_nouns,
    head_of,
    split_modifiers,
    text_of,
)
from lexiscope.queries.traits.grammar import (
    ADVERBS,
    FINITE_VERBS,
    ONLY_IN_PLURAL,
    as_kind,
    is_uncountable,
    noun_sense,
)

MOST_WORDS = 11  # in a phrase
LEAST_ZIPF_OF_PLAIN_WORD = 2.3

TOKEN = re.compile(r"[\w'’/-]+|,")
CLAUSE_END = re.compile(r"[;:]|\.(?: |$)|--")
LEFT_OUT = re.compile(
    r"\([^()]*\)|,? ?\b(?:especially|esp|such as|e\.g|etc|including|as in|as well as|but|sometimes)\b[^;]*"
    r"|\b(?:(?:of|in|belonging to|constituting) )?(?:the )?(?:sub)?(?:genus|genera|family|order|class) [A-Z]\w+"
    r"(?: (?:and|or) [A-Z]\w+)*|\b(?:chiefly|mainly|mostly|primarily|commonly|frequently|generally) "
    r"|(?<=with )usually |\bwidely (?:distributed |(?=used|grown|cultivated))"
)
OPENING = re.compile(
    r"^(?:(?:any|one|either)(?: one)? of (?:the |a (?:\w+ )?(?:class|group|number|variety|genus|family) of )?)?"
    r"(?:(?:any|various|several|numerous|many|two|certain) )*(?:an? (?:kind|type|form|variety) of )?",
    re.IGNORECASE,
)
SOMEONE = re.compile(r"^(?:one|someone|somebody) (?!of )", re.IGNORECASE)
JOB = re.compile(r"whose (?:\w+ ){1,2}(?:it )?is (?:to |(?=\w+ing\b(?! and)))(?P<verb>\w+)")
SAME_SUBJECT = re.compile(r"^ *(?:it|this \w+) ")
ABOUT_THE_WORD = re.compile(r"\b(?:terms?|names?|word|spelling|trademark|slang)\b.* (?:for|of)\b")
LACKED = re.compile(
    r"\b(?:no|without|lacking|lacks) (?!longer|more )([\w -]+?)"
    r"(?=[,;:]|$| (?:and|with|that|which|used|in|on|of|for|to)\b)"
)
WITHOUT_SUFFIX = re.compile(r"\b(\w{3,})less\b")

# These adjectives say nothing apart from their noun.
EMPTY_ADJECTIVES = {
    *("other", "such", "same", "certain", "common", "various", "single", "related", "particular", "usual", "main"),
    *("central", "visible", "personal", "fixed", "parallel", "active", "primitive", "broad", "typical", "special"),
}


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
        head = head_of(tokens)
        if not head or ABOUT_THE_WORD.search(first):
            return []
        complement, *modifiers = split_modifiers(tokens[len(head) :])
        kinds = list(self._kinds(head, complement, is_whole=not modifiers))
        for clause in others:
            modifiers += self._modifiers_in(SAME_SUBJECT.sub("", clause), head[-1].is_plural)
        texts = [text for modifier in modifiers for text in self._modifier_phrases(modifier, head[-1].is_plural)]
        phrases = [*kinds, *map(DefiningPhrase, [*texts, *self._qualities(head)])]
        if head[-1].is_plural:
            phrases = [phrase._replace(text=phrase.text.replace(" their ", " its ")) for phrase in phrases]
        return [phrase for phrase in phrases if self._is_plain(phrase.text)]

    def _tokens(self, clause: str) -> list[Token]:
        return classify(TOKEN.findall(clause), self._lexicon)

    def _modifiers_in(self, clause: str, is_plural: bool) -> list[list[Token]]:
        """Read a later clause, unless it has a subject of its own, as "mature canes used for furniture" has."""
        tokens = self._tokens(clause)
        opening, *modifiers = split_modifiers(tokens)
        words = [token for token in opening if token.word_class != "adverb"]
        if words and self._opens_with_verb(words, is_plural):
            return split_modifiers(self._tokens(f"that {clause}"))[1:]
        return modifiers if not words or words[0].text in ("a", "an") else []

    def _opens_with_verb(self, words: Tokens, is_plural: bool) -> bool:
        """Tell "feeds on plants" from "leaves used for thatch", whose first word can be a verb too."""
        verbs = self._language.wordnet.base_forms(words[0].text, "v")
        is_finite = any(words[0].text == (verb.word if is_plural else third_person(verb.word)) for verb in verbs)
        has_object = any(
            token.word_class in ("determiner", "preposition", "to") and token.text not in ("of", "for", "with")
            for token in words[1:2]
        )
        return is_finite and has_object

    def _kinds(self, head: Tokens, complement: Tokens, *, is_whole: bool) -> Iterator[DefiningPhrase]:
        """Name the kind, with any complement such as "of water", unless that only says where it is found.

        The two may keep their "the" only if they are the whole of the definition's first clause.
        """
        name = self._name_of_kind(head)
        if name is None:
            return
        kept = self._shortened(complement, MOST_WORDS if name.split()[-1] in EMPTY_NOUNS else MOST_WORDS - 3)
        is_attached = bool(kept) and kept[0].word_class in ("preposition", "subordinator")
        if is_attached and not any(token.is_name for token in kept):
            is_definite = head[0].text == "the" and is_whole and len(kept) == len(complement)
            yield DefiningPhrase(f"is {f'the {name}' if is_definite else as_kind(name)} {text_of(kept)}")
        elif EMPTY_NOUNS.isdisjoint(name.split(" or ")):
            yield DefiningPhrase(f"is {as_kind(name)}", is_kind=True)

    def _name_of_kind(self, head: Tokens) -> str | None:
        """Give a head's noun in the singular, with the word that classifies it or the noun that is its alternative."""
        *before, last = head
        noun = self._language.headword(last.text) if last.is_plural else last.text
        if last.is_plural and (noun == last.text or last.text in ONLY_IN_PLURAL):
            return None
        if not any(token.word_class == "conjunction" for token in before[-2:]):
            return f"{before[-1].text} {noun}" if before and self._is_classifier(before[-1]) else noun
        if not any(token.word_class == "noun" for token in before):
            return noun  # "red or black berries"
        is_pair_of_nouns = before[-1].text == "or" and before[-2].word_class == "noun"
        return f"{self._language.headword(before[-2].text)} or {noun}" if is_pair_of_nouns else None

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
        if first.text in (*HAVING, "has"):
            yield from self._parts(HAVING.get(first.text, "has"), rest)
            return
        rest = list(self._shortened(rest, MOST_WORDS - 2))
        if verb := self._verb_for(first, rest):
            yield f"{verb} {text_of(rest)}"
        elif first.word_class == "relative" and rest:
            yield from _relative_phrase(rest, is_plural)

    def _parts(self, verb: str, noun_phrases: Tokens) -> Iterator[str]:
        """Say that the thing has, or has not, each of some parts. A terse definition omits their articles."""
        for noun_phrase in coordinated_nouns(noun_phrases):
            part = self._shortened(noun_phrase, MOST_WORDS - 2)
            if not part:
                continue
            text = text_of(part)
            noun = bare_noun(part)
            if verb == "has no":
                text = re.sub("^(?:an?|the) ", "", text)
            elif noun and not noun.is_plural:
                is_stuff = is_uncountable(noun.text, noun_sense(noun.text, self._language), self._language)
                text = text if is_stuff else f"{indefinite_article(text)} {text}"
            yield f"{verb} {text}"

    def _shortened(self, tokens: Tokens, most_words: int) -> Tokens:
        """Keep as much of a modifier as is short enough, complete and free of rare words."""
        return next((kept for kept in complete_openings(tokens, most_words) if self._is_plain(text_of(kept))), [])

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


def _relative_phrase(clause: Tokens, is_plural: bool) -> Iterator[str]:
    """Yield a relative clause whose subject is the head, with its verb in the singular."""
    words = list(dropwhile(lambda token: token.text in ADVERBS, clause))
    if not words:
        return
    verb, *rest = words
    if verb.word_class not in ("verb", "auxiliary") or (verb.word_class == "auxiliary" and not rest):
        return
    if verb.text.endswith("s") or verb.text in FINITE_VERBS:
        yield text_of(words)
    elif is_plural and not any(token.word_class == "verb" for token in rest):
        yield f"{third_person(verb.text)} {text_of(rest)}".strip()
