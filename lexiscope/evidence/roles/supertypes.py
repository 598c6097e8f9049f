"""Tag the opening of a clause: its supertypes, and the words that stand before them.

A supertype is the more general noun or verb that a definition starts from, such as "bird" in "a small bird that sings".
Words are referred to by their positions in the clause, and an `end` is the position after a phrase's last word.
"""

import re

from lexiscope.evidence.roles.clause import Clause
from lexiscope.evidence.roles.lexicon import Lexicon
from lexiscope.evidence.roles.noun_phrases import NOUN_PHRASE_CLASSES, find_head
from lexiscope.evidence.roles.premodifiers import tag_premodifiers
from lexiscope.evidence.roles.segments import ACCESSORY_DETERMINER, DIFFERENTIA_QUALITY, SUPERTYPE
from lexiscope.evidence.roles.word_classes import NO_CLASS, word_set
from lexiscope.language.inflection import ARTICLES

COORDINATORS = word_set("and or and/or")

# An empty head (Chodorow, Byrd and Heidorn, 1985) stands where the supertype would, and says nothing of its meaning.
# Each pattern ends with a space.
PARTITIVE = (  # "any of several ", "one of a large group of "
    r"(?:any one|any|one|either|each|some|all) of (?:the |an? )?"
    r"(?:(?:several|various|numerous|many|two|three|four|five|six|seven|eight|nine|twelve|or more|\d+) )*"
    r"(?:(?:large |small |wide )?(?:number|group|class|variety|series|set|pair|family) of )?"
)
NAMING_PHRASE = (  # "an informal term for "
    r"(?:an? |the |any )?(?:\w+ ){0,2}?(?:term|name) (?:for|of) (?=an? |any |several |various )"
)
QUANTIFIER = r"(?:any|some|several|various|numerous) "
EMPTY_HEAD = re.compile(f"(?:{PARTITIVE}|{NAMING_PHRASE}|{QUANTIFIER})+")
# These are empty heads before "of".
KIND_NOUNS = word_set("kind kinds type types sort sorts form forms species variety varieties breed breeds")

MAX_COMPOUND_MODIFIERS = 2  # the words before the head, as in "red blood cell"
VERB_PARTICLES = word_set("up down out off away over back in on together around about apart through")
PRIMARY_VERBS = word_set("be have do")  # classed as auxiliaries, but also main verbs


def tag_noun_supertypes(clause: Clause, lexicon: Lexicon) -> int | None:
    """Tag the noun phrases that open a clause, such as "any of several trees or small shrubs".

    Returns:
        The end of the last of them, or None if the clause opens with no noun phrase.
    """
    empty_head_end = _empty_head_end(clause)
    end = _tag_noun_phrase(clause, empty_head_end, lexicon)
    if end is None:
        return None
    opens_with_article = empty_head_end > 1 and clause.texts[0] in ARTICLES
    empty_head_start = 1 if opens_with_article else 0
    clause.tag(ACCESSORY_DETERMINER, empty_head_start, empty_head_end)

    while True:
        conjunct = _next_conjunct(clause, end)
        if conjunct is None or _comments_on_noun(clause, conjunct):
            return end
        conjunct_end = _tag_noun_phrase(clause, conjunct, lexicon)
        if conjunct_end is None:
            return end
        end = conjunct_end


def _empty_head_end(clause: Clause) -> int:
    """Count the words of an opening such as "any of several", which is 0 for most clauses."""
    empty_head = EMPTY_HEAD.match(" ".join(clause.texts[: clause.length]))
    return empty_head.group().count(" ") if empty_head else 0


def _next_conjunct(clause: Clause, end: int) -> int | None:
    """Return the position after the comma, "and" or "or" that follows a phrase, or None if there is none."""
    position = end
    if clause.texts[position] == ",":
        position += 1
    if clause.texts[position] in COORDINATORS:
        position += 1
    return position if position > end else None


def _comments_on_noun(clause: Clause, start: int) -> bool:
    """Tell whether the phrase after a comma or a conjunction describes the noun before it, and is no further supertype.

    It may be a participial phrase ("a tool, used for cutting") or a name in apposition ("a mammal, Canis familiaris").
    """
    if clause.classes[start] in ("gerund", "participle") and clause.classes[start + 1] != "noun":
        return True
    return clause.texts[start - 1] == "," and start < clause.length and clause.words[start].is_proper


def _tag_noun_phrase(clause: Clause, start: int, lexicon: Lexicon) -> int | None:
    """Tag a noun phrase's supertype and premodifiers. Return the supertype's end, or None if no such phrase is here.

    In "a rare kind of small bird" the head is "kind", but the supertype is "bird".
    """
    start = clause.skip(start, "determiner")
    head = find_head(clause, start, lexicon)
    if head is None:
        return None

    if _is_kind_of(clause, head):
        after_of = head + 2
        end = _tag_noun_phrase(clause, after_of, lexicon)
        if end is not None:
            tag_premodifiers(clause, start, head)
            clause.tag(ACCESSORY_DETERMINER, head, after_of)
            return end

    supertype = _compound_around(clause, head, start, lexicon)
    tag_premodifiers(clause, start, supertype.start)
    clause.tag(SUPERTYPE, supertype.start, supertype.stop)
    return supertype.stop


def _is_kind_of(clause: Clause, head: int) -> bool:
    """Tell whether the head is a noun like "kind", followed by "of" and a noun phrase with no determiner."""
    return (
        clause.texts[head] in KIND_NOUNS
        and clause.texts[head + 1] == "of"
        and clause.classes[head + 2] in NOUN_PHRASE_CLASSES
    )


def _compound_around(clause: Clause, head: int, phrase_start: int, lexicon: Lexicon) -> range:
    """Return the positions of the compound that WordNet lists for a head, or of the head alone.

    The compound may end with the head ("musical instrument") or begin with it ("piece of furniture").
    """
    earliest_start = max(phrase_start, head - MAX_COMPOUND_MODIFIERS)
    for start in range(earliest_start, head):
        if lexicon.is_compound(clause.words[start : head + 1], "n"):
            return range(start, head + 1)

    after_of = head + 2
    is_of_one_noun = (
        clause.texts[head + 1] == "of" and clause.classes[after_of] == "noun" and clause.classes[after_of + 1] != "noun"
    )
    if is_of_one_noun and lexicon.is_compound(clause.words[head : after_of + 1], "n"):
        return range(head, after_of + 1)
    return range(head, head + 1)


def tag_verb_supertypes(clause: Clause, lexicon: Lexicon) -> int | None:
    """Tag the verbs that open a clause and the adverbs before them, as in "to quickly cut or break up".

    Returns:
        The end of the last verb, or None if the clause opens with no verb.
    """
    start = 1 if clause.texts[0] == "to" else 0
    verb = _first_verb(clause, start)
    if verb is None:
        return None
    clause.tag(DIFFERENTIA_QUALITY, start, verb)
    while True:
        end = _verb_end(clause, verb, lexicon)
        clause.tag(SUPERTYPE, verb, end)
        verb = _next_conjunct(clause, end)
        if verb is None or not _can_be_main_verb(clause, verb):
            return end


def _first_verb(clause: Clause, start: int) -> int | None:
    """Find the verb that stands at `start`, or after the adverbs there."""
    after_adverbs = clause.skip(start, "adverb")
    if _can_be_main_verb(clause, after_adverbs):
        return after_adverbs
    # After an opening "to", a word is a verb even if WordNet has it only as a noun.
    if clause.texts[0] == "to" and clause.classes[after_adverbs] == "noun":
        return after_adverbs
    if _can_be_main_verb(clause, start):  # it only looked like an adverb: "back into a space"
        return start
    return None


def _verb_end(clause: Clause, verb: int, lexicon: Lexicon) -> int:
    """Return the position after a verb, or after its particle if it is a phrasal verb such as "give up"."""
    particle = verb + 1
    if clause.texts[particle] in VERB_PARTICLES and lexicon.is_compound(clause.words[verb : particle + 1], "v"):
        return particle + 1
    return verb + 1


def _can_be_main_verb(clause: Clause, position: int) -> bool:
    """Tell whether the word here can be a verb, and is neither a gerund nor a participle."""
    if clause.classes[position] in ("gerund", "participle", NO_CLASS):
        return False
    word = clause.words[position]
    return "v" in word.parts_of_speech or word.is_unknown or word.text in PRIMARY_VERBS
