"""Label glosses by syntactic rules. They see only the gloss, never the synset that it defines."""

from collections.abc import Sequence

from lexiscope.evidence.roles.clause import Clause
from lexiscope.evidence.roles.complements import mark_complements
from lexiscope.evidence.roles.heads import ARTICLES, mark_noun_heads, mark_verb_heads
from lexiscope.evidence.roles.segments import (
    ASSOCIATED_FACT,
    DIFFERENTIA_QUALITY,
    OUTSIDE,
    SUPERTYPE,
    Segment,
    role_of,
    span_tags,
    to_segments,
    tokenize,
)
from lexiscope.evidence.roles.word_classes import Word, WordClasses
from lexiscope.language.wordnet import WordNet

Span = tuple[int, int]
ABBREVIATIONS = ("st", "mt", "dr", "mr", "mrs", "etc", "esp", "approx")


class RuleLabeller:
    def __init__(self, wordnet: WordNet) -> None:
        self._lexicon = WordClasses(wordnet)

    def label(self, glosses: Sequence[tuple[str, str]]) -> list[list[Segment]]:
        return [to_segments(gloss, self.tags(tokenize(gloss), pos)) for gloss, pos in glosses]

    def tags(self, tokens: Sequence[str], pos: str) -> list[str]:
        words = self._lexicon.words(tokens)
        clauses, asides = _split(words)
        tags = [OUTSIDE] * len(words)
        for number, positions in enumerate(clauses):
            clause = Clause([words[at] for at in positions])
            self._mark(clause, pos, is_first=number == 0, has_supertype=f"B-{SUPERTYPE}" in tags)
            for at, tag in zip(positions, clause.tags, strict=True):
                tags[at] = tag
        for start, end in asides:
            _mark_aside(words, tags, start, end)
        return tags

    def _mark(self, clause: Clause, pos: str, is_first: bool, has_supertype: bool) -> None:
        end = 0
        if pos == "v":
            end = mark_verb_heads(clause, self._lexicon)
        elif pos == "n" and (not has_supertype or _restates(clause)):
            end = mark_noun_heads(clause, self._lexicon)
        mark_complements(clause, end, pos, is_afterthought=pos in "nv" and not (is_first or end))


def _restates(clause: Clause) -> bool:
    """Whether a later clause is a second definition, and not a remark."""
    opening_end = clause.skip(0, "determiner", "adjective", "noun")
    if clause.texts[0] in ARTICLES:
        return clause.classes[opening_end] not in ("auxiliary", "verb")
    is_bare_noun = opening_end == clause.length <= 2 and clause.classes[opening_end - 1] == "noun"
    return is_bare_noun and not (clause.words[-1].is_name or clause.words[-1].is_place)


def _split(words: Sequence[Word]) -> tuple[list[list[int]], list[Span]]:
    """The positions in each clause, and the brackets, which the clauses skip."""
    clauses: list[list[int]] = [[]]
    asides = []
    depth = opened = 0
    for at, word in enumerate(words):
        text = word.text
        if text == "(":
            opened = opened if depth else at
            depth += 1
        elif depth:
            depth -= text == ")"
            if not depth or at == len(words) - 1:
                asides.append((opened, at + 1))
        elif text in (";", ":") or (text == "." and _ends_sentence(words, at)):
            clauses.append([])
        else:
            clauses[-1].append(at)
    return [clause for clause in clauses if clause], asides


def _ends_sentence(words: Sequence[Word], at: int) -> bool:
    before = words[at - 1].text
    return at == len(words) - 1 or not (len(before) == 1 or before in ABBREVIATIONS)


def _mark_aside(words: Sequence[Word], tags: list[str], start: int, end: int) -> None:
    """Brackets extend the phrase before them, unless they hold a topic label or someone's dates."""
    inside = range(start + 1, end - (words[end - 1].text == ")"))
    before = role_of(tags[start - 1]) if start else OUTSIDE
    continued = end < len(tags) and tags[end].startswith("I-")
    if not continued and any(words[at].is_time for at in inside):
        role = ASSOCIATED_FACT
    elif before not in (OUTSIDE, SUPERTYPE):
        tags[start:end] = [f"I-{before}"] * (end - start)
        return
    elif start == 0 or words[start - 1].text in (";", ")"):
        return
    else:
        role = DIFFERENTIA_QUALITY
    tags[inside.start : inside.stop] = span_tags(role, len(inside))
    if continued:  # the brackets split a compound: keep its head as the supertype
        tags[start - 1] = f"B-{DIFFERENTIA_QUALITY}"
