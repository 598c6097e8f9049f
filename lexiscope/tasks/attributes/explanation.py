"""The fused model's contributions as evidence items and as a few sentences."""

from math import isnan
from typing import Any

from lexiscope.evidence.citations import citation
from lexiscope.evidence.source import strongest
from lexiscope.modelling.resources import Context
from lexiscope.tasks.attributes.answer import Answer
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.signals import FACTUAL, Family

Part = tuple[int, Family, Any, float]  # side (0 is the pivot), family, its note, contribution
FACTS_NAMED = 3


def _item(word: str, attribute: str, family: Family, note: Any, context: Context) -> dict[str, Any]:
    if family.kind in FACTUAL:
        subject = word if family.kind == "fact" else attribute
        return citation(subject, strongest(note), context.sources[family.origin]) | {"word": word}
    if family.kind == "norms":
        text = f'the norms model gives {word} "{note[0]}" a probability of {note[1]:.1%}'
    else:
        cosines = zip((word, f"the gloss of {word}"), note, strict=True)
        text = f"cosine of {attribute} " + ", ".join(f"with {what} {c:.2f}" for what, c in cosines if not isnan(c))
    return {"word": word, "source": family.origin, "text": text}


def refusal(reason: str) -> Answer:
    item = {"word": "", "source": "baseline", "text": reason, "kind": "baseline", "contribution": -1.0}
    return Answer(False, -1.0, f"No: {reason}.", [item])


def explain(triple: Triple, baseline: float, parts: list[Part], context: Context) -> Answer:
    items: list[dict[str, Any]] = [
        _item(triple[side], triple.attribute, family, note, context) | {"kind": family.kind, "contribution": value}
        for side, family, note, value in parts
    ]
    items.sort(key=lambda item: -abs(item["contribution"]))
    start = {"word": "", "source": "baseline", "text": "the log-odds before any evidence", "kind": "baseline"}
    items.append(start | {"contribution": baseline})
    if context.lexicon.concept(triple.pivot).key == context.lexicon.concept(triple.comparison).key:
        return refusal("nothing tells a concept from itself")
    score = sum(item["contribution"] for item in items)
    return Answer(score > 0, score, _sentences(triple, score, items), items)


def _sentences(triple: Triple, score: float, items: list[dict[str, Any]]) -> str:
    """The numbers in the text add up to the score."""

    def total(group: list[dict[str, Any]]) -> float:
        return sum(item["contribution"] for item in group)

    def of_kind(*kinds: str) -> list[dict[str, Any]]:
        return [item for item in items if item["kind"] in kinds]

    facts = of_kind(*FACTUAL)
    sentences = []
    for word in triple[:2]:
        own = [item for item in facts if item["word"] == word]
        named = own[:1] + [item for item in own[1:FACTS_NAMED] if abs(item["contribution"]) >= 0.05]
        clauses = [f"{item['clause']} ({item['contribution']:+.2f})" for item in named]
        if rest := own[len(named) :]:
            clauses.append(f"{len(rest)} more ({total(rest):+.2f})")
        if facts:
            sentences.append(f"For {word}: {'; '.join(clauses) or f'no fact links it to {triple.attribute}'}.")
    if not facts:
        also = ", with the properties predicted from it" * bool(of_kind("norms"))
        sentences.append(f"No fact links either word to {triple.attribute}, so only similarity speaks{also}.")
    if predicted := of_kind("norms"):
        said = "; ".join(
            item["text"].removeprefix("the norms model gives ").replace(" a probability of", "") for item in predicted
        )
        sentences.append(f"Predicted properties: {said} ({total(predicted):+.2f}).")
    closeness = total(of_kind("similarity"))
    sentences.append(f"Similarity counts {'for' if closeness > 0 else 'against'} a difference ({closeness:+.2f}).")
    sentences.append(f"Baseline {total(of_kind('baseline')):+.2f}.")
    agrees = any(item["contribution"] * score > 0 for item in facts)
    verdict = ("Yes" if score > 0 else "No") + (
        ", though no fact counts for it" if score > 0 and facts and not agrees else ""
    )
    return " ".join([f"{verdict} ({score:+.2f}).", *sentences])
