"""Rules for what follows the supertype: where each phrase starts, and its role."""

from lexiscope.evidence.roles.clause import Clause
from lexiscope.evidence.roles.segments import (
    ASSOCIATED_FACT,
    DIFFERENTIA_EVENT,
    DIFFERENTIA_QUALITY,
    EVENT_LOCATION,
    EVENT_TIME,
    ORIGIN_LOCATION,
    PURPOSE,
)
from lexiscope.evidence.roles.word_classes import word_set

EVENT_ROLES = (DIFFERENTIA_EVENT, EVENT_LOCATION, EVENT_TIME)
USE_VERBS = word_set("used designed intended serving serves meant cultivated grown bred raised")
ORIGIN_WORDS = word_set("native indigenous endemic found distributed widespread naturalized born")
POSSESSION_WORDS = word_set(
    "having has have with without lacking containing consisting composed characterized marked resembling "
    "comprising including relating pertaining being whose"
)
FACT_WORDS = word_set("noted known remembered famous considered regarded thought believed said named called")
PLACE_PREPOSITIONS = word_set("in on at near along throughout across off around under within")
TIME_LINKS = word_set("during after before until since when while")
# An infinitive after these completes them and gives no purpose.
TAKE_INFINITIVE = word_set(
    "ability inability tendency capacity power right desire attempt effort failure willingness permission "
    "authority opportunity disposition enough"
)
PHRASE_CLASSES = ("determiner", "adjective", "noun", "number", "conjunction", "possessive")
OPENING_CLASSES = word_set("preposition to relative subordinator gerund participle auxiliary verb adjective")


def mark_complements(clause: Clause, start: int, pos: str, is_afterthought: bool) -> None:
    """Tag the rest of a clause. An afterthought is a later clause with no supertype of its own."""
    classes = clause.classes
    start = clause.skip(start, "mark", "conjunction")
    if start >= clause.length:
        return
    role = _opening_role(clause, clause.skip(start, "adverb"), pos)
    if is_afterthought and role in (DIFFERENTIA_EVENT, DIFFERENTIA_QUALITY):
        first = clause.words[start]
        role = ORIGIN_LOCATION if first.is_place and _is_place(clause, start - 1) else ASSOCIATED_FACT
    elif start == 0 and clause.texts[:2] == ["in", "some"]:  # "in some classifications placed in ..."
        role = ASSOCIATED_FACT
    at = clause.skip(start, "adverb", "relative", "auxiliary") + 1
    while at < clause.length - 1:
        if classes[at] in OPENING_CLASSES and (next_role := _next_role(clause, at, role, pos)):
            next_start = at
            while next_start > start and classes[next_start - 1] in ("adverb", "auxiliary", "relative"):
                next_start -= 1
            if next_start > start:
                _mark_trimmed(clause, role, start, next_start)
                role, start = next_role, next_start
                at = clause.skip(at, "adverb", "relative", "auxiliary")
        at += 1
    _mark_trimmed(clause, role, start, clause.length)


def _mark_trimmed(clause: Clause, role: str, start: int, end: int) -> None:
    while end > start and (clause.classes[end - 1] == "conjunction" or clause.texts[end - 1] == ","):
        end -= 1
    clause.mark(role, start, end)


def _opening_role(clause: Clause, at: int, pos: str) -> str:
    """The role of a phrase, judged by its first words."""
    text, found = clause.texts[at], clause.classes[at]
    verb = clause.skip(at, "relative", "auxiliary", "adverb")
    if _states_use(clause, verb) or (text == "for" and pos == "n") or _states_aim(clause, at):
        return PURPOSE
    if pos == "v":
        return DIFFERENTIA_EVENT if _is_infinitive(clause, at) else DIFFERENTIA_QUALITY
    if _states_origin(clause, verb):
        return ORIGIN_LOCATION
    if _is_infinitive(clause, at):
        return DIFFERENTIA_QUALITY if clause.texts[at - 1] in TAKE_INFINITIVE or pos != "n" else PURPOSE
    if clause.texts[verb] in FACT_WORDS:
        return ASSOCIATED_FACT
    if clause.texts[verb - 1] == "been" and clause.texts[verb] not in POSSESSION_WORDS:
        return DIFFERENTIA_EVENT
    if text in POSSESSION_WORDS or clause.texts[at + 1] in ("has", "have", "being"):
        return DIFFERENTIA_QUALITY
    if found in ("relative", "subordinator", "gerund", "participle", "verb", "auxiliary"):
        return DIFFERENTIA_EVENT
    if found in ("preposition", "to") and clause.classes[at + 1] in ("relative", "gerund"):
        return DIFFERENTIA_EVENT
    return DIFFERENTIA_QUALITY


def _next_role(clause: Clause, at: int, role: str, pos: str) -> str | None:
    """The role of a phrase that starts here, or None if the current one goes on."""
    text, found = clause.texts[at], clause.classes[at]
    if role == ASSOCIATED_FACT:
        return None
    if role != PURPOSE and (_states_use(clause, at) or _states_aim(clause, at) or _follows_as_aim(clause, at)):
        return PURPOSE
    if pos == "v":
        return EVENT_TIME if text in TIME_LINKS else None
    if found in ("preposition", "subordinator") and clause.classes[at + 1] != "relative":
        return _prepositional_role(clause, at, role)
    if found == "adjective":
        return ORIGIN_LOCATION if _states_origin(clause, at) else None
    before = at - 1
    while clause.classes[before] == "adverb":
        before -= 1
    if clause.classes[before] == "conjunction" or clause.texts[before] == ",":
        if found == "auxiliary":
            return ASSOCIATED_FACT
        is_clause = found == "relative" or clause.classes[at + 1] in ("preposition", "to", "determiner")
        return _opening_role(clause, at, pos) if is_clause and role != PURPOSE and found != "to" else None
    follows_noun = clause.classes[before] == "noun" or (before >= 0 and clause.words[before].is_name)
    if follows_noun and role in (DIFFERENTIA_QUALITY, ORIGIN_LOCATION) and found not in ("verb", "auxiliary"):
        if found == "to" and clause.classes[at + 1] != "relative":
            return None
        return _opening_role(clause, at, pos)
    return None


def _prepositional_role(clause: Clause, at: int, role: str) -> str | None:
    text = clause.texts[at]
    if role in EVENT_ROLES:
        if role != EVENT_TIME and (text in TIME_LINKS or (text in ("in", "at", "from") and _is_time(clause, at))):
            return EVENT_TIME
        if role != EVENT_LOCATION and text in PLACE_PREPOSITIONS and _is_place(clause, at):
            return EVENT_LOCATION
    elif role == DIFFERENTIA_QUALITY:
        if clause.texts[at - 1] not in ORIGIN_WORDS and _states_origin(clause, at):
            return ORIGIN_LOCATION
    elif role == ORIGIN_LOCATION and text == "with":
        return DIFFERENTIA_QUALITY
    return None


def _is_infinitive(clause: Clause, at: int) -> bool:
    return clause.texts[at] == "to" and clause.classes[at + 1] in ("verb", "auxiliary")


def _states_use(clause: Clause, at: int) -> bool:
    if clause.texts[at] not in USE_VERBS:
        return False
    link = clause.texts[clause.skip(at + 1, "adverb")]
    return link in ("for", "to", "as") or (link == "in" and clause.texts[at] == "used")


def _states_aim(clause: Clause, at: int) -> bool:
    text = clause.texts[at]
    if text == "for":
        return clause.classes[at + 1] == "gerund" or "purpose" in clause.texts[at : at + 3]
    return (text, clause.texts[at + 1]) in (("in", "order"), ("so", "as"), ("so", "that"))


def _follows_as_aim(clause: Clause, at: int) -> bool:
    return (
        _is_infinitive(clause, at)
        and clause.classes[at - 1] in ("noun", "adverb")
        and clause.texts[at - 1] not in TAKE_INFINITIVE
    )


def _states_origin(clause: Clause, at: int) -> bool:
    if clause.texts[at] in ORIGIN_WORDS and clause.classes[at + 1] in ("preposition", "to"):
        return clause.classes[at] == "adjective" or _is_place(clause, at + 1)
    return clause.texts[at] in ("of", "in", "from") and _is_place(clause, at)


def _is_place(clause: Clause, preposition: int) -> bool:
    end = clause.skip(preposition + 1, *PHRASE_CLASSES)
    last = clause.words[end - 1]
    if clause.classes[end - 1] == "conjunction":
        last = clause.words[end - 2]
    if last.is_name and not last.is_place:  # "the Gobi Desert", but not "the Spanish Succession"
        return any(word.is_place and "a" not in word.can_be for word in clause.words[preposition + 1 : end])
    return last.is_place


def _is_time(clause: Clause, preposition: int) -> bool:
    return any(word.is_time for word in clause.words[preposition : clause.skip(preposition + 1, *PHRASE_CLASSES)])
