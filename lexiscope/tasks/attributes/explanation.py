"""The fused model's contributions, and two or three sentences on those that a person would give as reasons."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import Answer
from lexiscope.tasks.attributes.signals import Degree, Facts, Family, Pair, Predicted

LIKELY = 0.4  # a predicted property's probability, for it to be a reason
# Standard deviations between two words, on the attribute's own scale and on a related one.
CLEAR_GAP, CLEAR_GAP_IF_RELATED = 0.1, 1.0
UNSURE = 0.25  # a log-odds


class Contribution(NamedTuple):
    """What one family's tie between one word and the attribute adds to the log-odds."""

    family: Family
    pair: Pair
    tie: object
    value: float

    def evidence(self) -> Evidence:
        return self.family.evidence(self.pair, self.tie) | {"kind": self.family.kind, "contribution": self.value}


def _baseline(text: str, value: float) -> Evidence:
    return {"word": "", "source": "baseline", "text": text, "kind": "baseline", "contribution": value}


def refusal(reason: str) -> Answer:
    return Answer(False, -1.0, [f"No: {reason}."], [_baseline(reason, -1.0)])


def explain(triple: Triple, baseline: float, contributions: Iterable[Contribution]) -> Answer:
    ordered = sorted(contributions, key=lambda own: -abs(own.value))
    score = sum(own.value for own in ordered) + baseline
    evidence = [*(own.evidence() for own in ordered), _baseline("the log-odds before any evidence", baseline)]
    verdict = ("Yes" if score > 0 else "No") + (", narrowly" if abs(score) < UNSURE else "")
    return Answer(score > 0, score, _sentences(triple, verdict, score > 0, ordered), evidence)


def _sentences(triple: Triple, verdict: str, is_yes: bool, contributions: Sequence[Contribution]) -> list[str]:
    pivot, comparison, attribute = triple.texts
    if by_degree := _by_degree(triple, is_yes, contributions):
        return [f"{verdict}.", by_degree]
    has, also = (_reason(word, contributions) for word in triple[:2])
    if is_yes and has:
        other = f"The evidence is weaker for {comparison}." if also else f"Nothing says that of {comparison}."
        return [f"{verdict}.", _sentence(has), other]
    if is_yes:
        return [
            f"{verdict}.",
            f'No source says it outright, but "{attribute}" is more closely tied to {pivot} than to {comparison}.',
        ]
    if has and also:
        return [f"{verdict}: it holds for both.", _sentence(has), _sentence(also)]
    if also:
        return [f"{verdict}: it does not set {pivot} apart.", _sentence(also)]
    if has:
        return [
            f"{verdict}.",
            _sentence(has),
            f'But the rest of the evidence does not tie "{attribute}" clearly more to {pivot} than to {comparison}.',
        ]
    return [
        f"{verdict}.",
        f'No source says it of {pivot}, and "{attribute}" is not tied clearly more to {pivot} than to {comparison}.',
    ]


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _reason(word: Item, contributions: Sequence[Contribution]) -> str | None:
    """The weightiest plain fact, or else a property that the word is likely to have."""
    own = [one for one in contributions if one.pair.word == word]
    facts = (one for one in own if type(one.family) is Facts)
    predicted = (
        one for one in own if isinstance(one.tie, Predicted) and one.tie.is_covered and one.tie.chance >= LIKELY
    )
    best = next(facts, None) or next(predicted, None)
    return best.evidence()["clause"] if best else None


def _by_degree(triple: Triple, is_yes: bool, contributions: Sequence[Contribution]) -> str | None:
    """Where the two words' ratings differ in the way that the answer says."""
    degrees = {one.pair.word: one.tie for one in contributions if isinstance(one.tie, Degree)}
    if len(degrees) < 2:
        return None
    first, second = degrees[triple.pivot], degrees[triple.comparison]
    gap, shown_gap = first.standard - second.standard, (first.rating - second.rating) * first.direction
    if (
        (gap > 0) != is_yes
        or gap * shown_gap <= 0
        or abs(gap) < (CLEAR_GAP if first.is_exact else CLEAR_GAP_IF_RELATED)
    ):
        return None
    pivot, comparison, attribute = triple.texts
    reading = f' There, lower means more "{attribute}".' if first.direction < 0 else ""
    return (
        f'On the scale "{first.scale}" ({first.dataset}), {pivot} is predicted to be rated {first.rating:.1f}, '
        f"and {comparison} {second.rating:.1f}.{reading}"
    )
