"""The fused model's contributions, put into words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexiscope.core.items import Item
from lexiscope.evidence.citations import Evidence
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import Answer
from lexiscope.tasks.attributes.signals import Family, Pair, Predicted, Similarity

FACTS_NAMED = 3
WORTH_NAMING = 0.05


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
    score = _total(ordered) + baseline
    evidence = [*(own.evidence() for own in ordered), _baseline("the log-odds before any evidence", baseline)]
    return Answer(score > 0, score, [*_sentences(triple, score, ordered), f"Baseline {baseline:+.2f}."], evidence)


def _total(contributions: Iterable[Contribution]) -> float:
    return sum(own.value for own in contributions)


def _sentences(triple: Triple, score: float, contributions: Sequence[Contribution]) -> Iterator[str]:
    """The numbers in them add up to the score, less the baseline."""
    facts = [own for own in contributions if own.family.is_factual]
    predicted = [(own, own.tie) for own in contributions if isinstance(own.tie, Predicted)]
    verdict = "Yes" if score > 0 else "No"
    if score > 0 and facts and not any(fact.value > 0 for fact in facts):
        verdict += ", though no fact counts for it"
    yield f"{verdict} ({score:+.2f})."
    if facts:
        yield from (_facts_of(word, triple.attribute, facts) for word in (triple.pivot, triple.comparison))
    else:
        also = ", with the properties predicted from it" if predicted else ""
        yield f"No fact links either word to {triple.attribute.text}, so only similarity speaks{also}."
    if predicted:
        said = "; ".join(f'{own.pair.word.text} "{tie.property}" {tie.chance:.1%}' for own, tie in predicted)
        yield f"Predicted properties: {said} ({_total(own for own, _ in predicted):+.2f})."
    closeness = _total(own for own in contributions if isinstance(own.family, Similarity))
    yield f"Similarity counts {'for' if closeness > 0 else 'against'} a difference ({closeness:+.2f})."


def _facts_of(word: Item, attribute: Item, facts: Sequence[Contribution]) -> str:
    own = [fact for fact in facts if fact.pair.word == word]
    named = own[:1] + [fact for fact in own[1:FACTS_NAMED] if abs(fact.value) >= WORTH_NAMING]
    clauses = [f"{fact.evidence()['clause']} ({fact.value:+.2f})" for fact in named]
    if rest := own[len(named) :]:
        clauses.append(f"{len(rest)} more ({_total(rest):+.2f})")
    return f"For {word.text}: {'; '.join(clauses) or f'no fact links it to {attribute.text}'}."
