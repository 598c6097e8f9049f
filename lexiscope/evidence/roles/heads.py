"""Rules for the opening of a clause: the supertype and what stands before it."""

import re

from lexiscope.evidence.roles.clause import Clause
from lexiscope.evidence.roles.segments import (
    ACCESSORY_DETERMINER,
    ACCESSORY_QUALITY,
    DIFFERENTIA_QUALITY,
    ORIGIN_LOCATION,
    QUALITY_MODIFIER,
    SUPERTYPE,
)
from lexiscope.evidence.roles.word_classes import WordClasses, word_set

ARTICLES = word_set("a an the")
EMPTY_HEAD = re.compile(
    r"(?:(?:any one|any|one|either|each|some|all) of (?:the |an? )?"
    r"(?:(?:several|various|numerous|many|two|three|four|five|six|seven|eight|nine|twelve|or more|\d+) )*"
    r"(?:(?:large |small |wide )?(?:number|group|class|variety|series|set|pair|family) of )?"
    r"|(?:an? |the |any )?(?:\w+ ){0,2}?(?:term|name) (?:for|of) (?=an? |any |several |various )"
    r"|(?:any|some|several|various|numerous) )+"
)
KIND_NOUNS = word_set("kind kinds type types sort sorts form forms species variety varieties breed breeds")
ACCESSORY_WORDS = word_set(
    "common rare popular important famous well-known familiar typical attractive handsome beautiful showy "
    "valuable influential notorious noted"
)
HEDGES = word_set("usually often sometimes typically commonly widely frequently generally")
MODIFIER_CLASSES = word_set("adjective number possessive adverb gerund participle")
NOMINAL_CLASSES = MODIFIER_CLASSES | {"noun"}
# These follow the noun: "a tree native to Asia", "a number equal to two".
POSTPOSITIVES = word_set(
    "native indigenous endemic similar equal equivalent capable able due common suitable useful "
    "responsible rich characteristic typical present next prior close adjacent resistant"
)
MATERIALS = word_set(
    "metal wood glass plastic leather canvas cloth paper stone brick steel iron rubber cotton wool silk linen"
)
PARTICLES = word_set("up down out off away over back in on together around about apart through")


def mark_noun_heads(clause: Clause, lexicon: WordClasses) -> int:
    """Tag the opening noun phrases. Return where they end, or 0 if there is none."""
    start = 0
    if empty_head := EMPTY_HEAD.match(" ".join(clause.texts[: clause.length])):
        start = empty_head.group().count(" ")
    end = _mark_noun_phrase(clause, start, lexicon)
    if not end:
        return 0
    clause.mark(ACCESSORY_DETERMINER, int(start > 1 and clause.texts[0] in ARTICLES), start)
    while end and (following := _after_coordinator(clause, end)):
        if clause.classes[following] in ("gerund", "participle") and clause.classes[following + 1] != "noun":
            break
        if clause.texts[following - 1] == "," and following < clause.length and clause.words[following].is_name:
            break  # an apposition: "a mammal, Canis familiaris"
        if not (next_end := _mark_noun_phrase(clause, following, lexicon)):
            break
        end = next_end
    return end


def mark_verb_heads(clause: Clause, lexicon: WordClasses) -> int:
    """Tag the opening verbs. Return where they end, or 0 if there is none."""
    first = int(clause.texts[0] == "to")
    at = clause.skip(first, "adverb")
    if not _can_be_verb(clause, at) and not (at < clause.length and clause.classes[at] == "noun" and first):
        if at == first or not _can_be_verb(clause, first):
            return 0
        at = first
    clause.mark(DIFFERENTIA_QUALITY, first, at)
    while True:
        end = at + 1
        if clause.texts[end] in PARTICLES and lexicon.is_listed(clause.words[at : end + 1], "v"):
            end += 1
        clause.mark(SUPERTYPE, at, end)
        at = _after_coordinator(clause, end)
        if not at or not _can_be_verb(clause, at):
            return end


def _can_be_verb(clause: Clause, at: int) -> bool:
    if clause.classes[at] in ("gerund", "participle", ""):
        return False
    word = clause.words[at]
    return "v" in word.can_be or word.is_guess or word.text in ("be", "have", "do")


def _after_coordinator(clause: Clause, at: int) -> int:
    """The position after "or", "and" or a comma, or 0 if none stands here."""
    after = at + (clause.texts[at] == ",")
    after += clause.texts[after] in ("and", "or", "and/or")
    return after if after > at else 0


def _mark_noun_phrase(clause: Clause, start: int, lexicon: WordClasses) -> int:
    start = clause.skip(start, "determiner")
    head = _find_head(clause, start, lexicon)
    if head is None:
        return 0
    names_a_kind = clause.texts[head] in KIND_NOUNS and clause.texts[head + 1] == "of"
    is_empty = names_a_kind and clause.classes[head + 2] in NOMINAL_CLASSES
    if is_empty and (end := _mark_noun_phrase(clause, head + 2, lexicon)):
        _mark_modifiers(clause, start, head)
        clause.mark(ACCESSORY_DETERMINER, head, head + 2)
        return end
    first = head
    for candidate in range(max(start, head - 2), head):
        if lexicon.is_listed(clause.words[candidate : head + 1], "n"):
            first = candidate
            break
    end = head + 1
    if first == head and _opens_of_compound(clause, head, lexicon):
        end += 2
    _mark_modifiers(clause, start, first)
    clause.mark(SUPERTYPE, first, end)
    return end


def _opens_of_compound(clause: Clause, head: int, lexicon: WordClasses) -> bool:
    """Whether the supertype goes on, as in "piece of furniture"."""
    if clause.texts[head + 1] != "of" or clause.classes[head + 2] != "noun" or clause.classes[head + 3] == "noun":
        return False
    return lexicon.is_listed(clause.words[head : head + 3], "n")


def _find_head(clause: Clause, start: int, lexicon: WordClasses) -> int | None:
    """The last noun before the phrase ends."""
    classes, texts = clause.classes, clause.texts
    if classes[start] == "pronoun" or (texts[start] == "one" and classes[start + 1] == "relative"):
        return start
    head = None
    at = start
    while at < clause.length:
        found, after_noun = classes[at], head == at - 1
        if found == "noun" or (found == "verb" and not after_noun and clause.can_be(at, "n")):
            if after_noun and _is_finite_verb(clause, at):
                break
            head = at
        elif found in MODIFIER_CLASSES:
            if after_noun and not _continues_phrase(clause, at, lexicon):
                break
            if at == 0 and _opens_predicate(clause):
                break
            if _ends_as_noun(clause, at):
                head = at
        elif at == start or not (_joins_nouns if after_noun else _joins_modifiers)(clause, at):
            break
        at += 1
    if head is None and classes[start - 1] == "determiner":  # an excerpt can lack the head's noun senses
        head = max((last for last in range(start, at) if classes[last] in ("adjective", "verb")), default=None)
    return head


def _opens_predicate(clause: Clause) -> bool:
    """Whether the clause opens like "native to Asia" or "having no tail", with no noun to define."""
    if clause.texts[0] in POSTPOSITIVES:
        return clause.classes[1] in ("preposition", "to")
    if clause.classes[0] != "gerund":
        return False
    is_noun = clause.can_be(0, "n") and (clause.texts[1] == "of" or clause.classes[1] == "relative")
    return clause.texts[0] == "having" or not (is_noun or clause.classes[1] in ("noun", "participle"))


def _joins_nouns(clause: Clause, at: int) -> bool:
    """Whether two nouns share the head after them, as in "a canvas or leather bag"."""
    classes = clause.classes
    is_pair = classes[at] == "conjunction" and classes[at + 1] == classes[at + 2] == "noun"
    return is_pair and not clause.words[at - 1].is_plural and clause.words[at - 1].text in MATERIALS


def _is_finite_verb(clause: Clause, at: int) -> bool:
    return clause.can_be(at, "v") and clause.words[at].is_plural and clause.classes[at + 1] == "determiner"


def _ends_as_noun(clause: Clause, at: int) -> bool:
    """Whether a word that is usually a modifier is the head here, as in "a strong adhesive used by"."""
    if not clause.can_be(at, "n") and clause.classes[at] != "gerund":
        return False
    after = clause.skip(at + 1, "adverb")
    following = clause.classes[after]
    if following in ("participle", "gerund"):
        if clause.classes[at] == following == "gerund":  # "European bunting inhabiting marshes"
            return not clause.can_be(after, "n") or clause.texts[after] == "living"
        return clause.texts[after] in ("having", "used") or clause.classes[after + 1] not in NOMINAL_CLASSES
    return following not in NOMINAL_CLASSES and not _joins_modifiers(clause, at + 1)


def _joins_modifiers(clause: Clause, at: int) -> bool:
    if clause.texts[at] == "to":  # small to medium-sized
        return clause.classes[at - 1] == clause.classes[at + 1] != "noun"
    is_link = clause.classes[at] == "conjunction" or clause.texts[at] in (",", "`", "'", '"')
    return is_link and (clause.classes[at + 1] in NOMINAL_CLASSES or clause.classes[at + 1] == "conjunction")


def _continues_phrase(clause: Clause, at: int, lexicon: WordClasses) -> bool:
    """Whether a modifier after a noun belongs to a later head, as in "United States naval officer"."""
    word, before = clause.words[at], clause.words[at - 1]
    found, following = clause.classes[at], clause.classes[at + 1]
    if word.text in ("having", "used") or (before.is_plural and not before.is_name):
        return False
    if word.text in POSTPOSITIVES and following in ("preposition", "to"):
        return False
    if found in ("adjective", "possessive"):
        return following not in ("preposition", "to") or word.can_be == "na"
    if found == "gerund" and "n" in word.can_be:
        ends_here = following in ("", "relative", "participle", "subordinator") or clause.texts[at + 1] == "of"
        if ends_here or lexicon.is_listed(clause.words[at - 1 : at + 1], "n"):
            return True
    if found in ("gerund", "participle") and following == "noun":
        return before.is_name or lexicon.is_listed(clause.words[at : at + 2], "n")
    return False


def _mark_modifiers(clause: Clause, start: int, end: int) -> None:
    """Give each modifier its own segment, keeping names and ranges whole."""
    words, classes = clause.words, clause.classes
    at = start
    while at < end:
        word, stop = words[at], at + 1
        if classes[at] in ("conjunction", "mark"):
            at += 1
            continue
        role = DIFFERENTIA_QUALITY
        if word.text in HEDGES:
            role, stop = ACCESSORY_QUALITY, min(at + 2, end)
        elif classes[at] == "adverb" and stop < end:
            role = QUALITY_MODIFIER
        elif word.text in ACCESSORY_WORDS:
            role = ACCESSORY_QUALITY
        elif word.is_name or word.is_place:
            while stop < end and words[stop].is_name:
                stop += 1
            if any(part.is_place for part in words[at:stop]):
                role = ORIGIN_LOCATION
        elif classes[stop] == "to":
            stop = min(at + 3, end)
        clause.mark(role, at, stop)
        at = stop
