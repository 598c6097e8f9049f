"""Which attributes tell two concepts apart: the sources propose them, and the attribute model judges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from lexiscope.core.files import read_json
from lexiscope.core.items import Item, Reading, Use
from lexiscope.evidence.citations import clause
from lexiscope.evidence.source import Source, Support, combined_strength
from lexiscope.language.common import CommonWords
from lexiscope.query.base import Query, Request, Row, with_sense
from lexiscope.query.batches import in_batches
from lexiscope.query.models import FinalModel
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import AttributeModel

CANDIDATES = 15
# These relations name other words or places, or whatever comes to mind, rather than what a thing is like.
LOOSE_RELATIONS = {"RelatedTo", "evokes", "Synonym", "DerivedFrom", "SimilarTo", "HasContext", "HasTopic"}
LOOSE_RELATIONS |= {"MemberOf", "PartOf", "AtLocation", "LocatedNear", "accessory-determiner", "O"}
TYPICAL_SHARE = 0.2  # of the count of a concept's commonest visual attribute
ATTESTED_SHARE = 0.1  # of the weight of a concept's best attested term


class Candidate(NamedTuple):
    weight: float
    support: Support
    source: Source


def _candidates(item: Item, sources: Iterable[Source], allowed: set[str]) -> dict[str, Candidate]:
    """Terms that some source plainly states of the word's own sense, best attested first."""
    weights: dict[str, float] = defaultdict(float)
    stated: dict[str, list[tuple[Support, Source]]] = defaultdict(list)
    for source in (source for source in sources if source.kind != "scene"):
        by_term = source.supports(item)
        counts = (s.fact.weight for supports in by_term.values() for s in supports if source.kind == "visual")
        least = TYPICAL_SHARE * max(counts, default=0)
        for term in (term for term in by_term if term in allowed):
            near = [s for s in by_term[term] if s.own_sense and s.depth <= 1 and s.fact.weight >= least]
            plain = [s for s in near if s.fact.whole and not s.fact.backward and s.fact.relation not in LOOSE_RELATIONS]
            # Being seen somehow once says less than being described so.
            weights[term] += combined_strength(near) / 2 + (0 if source.kind == "visual" else combined_strength(plain))
            stated[term] += [(support, source) for support in plain]
    enough = ATTESTED_SHARE * max(weights.values(), default=0)
    found = {
        term: Candidate(weights[term], *max(facts, key=lambda fact: (fact[1].kind != "visual", fact[0].strength)))
        for term, facts in stated.items()
        if facts and weights[term] >= enough
    }
    return dict(sorted(found.items(), key=lambda item: -item[1].weight))


@dataclass
class ContrastRow(Row):
    first: str
    second: str
    attribute: str | None = None
    side: str | None = None  # the word that has it, or `both`
    score: float | None = None
    because: str | None = None
    explanation: str | None = None
    first_sense: str | None = None
    second_sense: str | None = None


class Contrast(Query[ContrastRow]):
    """What does each word have that the other lacks, and what do they share?"""

    name = "contrast"
    arguments = ("first", "second")
    shown = ("attribute", "score", "because")

    def answer(self, request: Request) -> Iterator[ContrastRow]:
        final = request.final_model("attributes", AttributeModel)
        common = read_json(request.run.folder.common_words, CommonWords)
        everyday = {*common["nouns"], *common["words"]}  # these have stored encodings
        for words in (words for batch in in_batches(request.asked, 10) for words in batch):
            yield from _contrast(final.read(list(map(Use, words))), final, everyday, request.top)

    def heading(self, row: ContrastRow) -> list[str]:
        first, second = with_sense(row.first, row.first_sense), with_sense(row.second, row.second_sense)
        has, lacks = (first, second) if row.side == row.first else (second, first)
        return ["Both" if row.side == "both" else f"{has}, unlike {lacks}"]


def _contrast(
    readings: list[Reading], final: FinalModel[AttributeModel], everyday: set[str], top: int | None
) -> list[ContrastRow]:
    language, items = final.run.language, [own.item for own in readings]
    words, note = [item.text for item in items], " ".join(own.note for own in readings if own.note) or None
    first_sense, second_sense = (own.item.sense_name if own.is_found else None for own in readings)
    blank = ContrastRow(
        words[0], words[1], first_sense=first_sense, second_sense=second_sense, origin=final.origin, note=note
    )
    if not all(own.is_found for own in readings):
        return [replace(blank, status="unknown")]

    synonyms = [name for item in items for name in (item.sense.lemmas if item.sense else ())]
    names = {language.term(name.lower()) for name in (*synonyms, *(item.lemma for item in items))}
    stated = [_candidates(item, final.run.resources.sources.values(), everyday - names) for item in items]
    shared = {term: min(one.weight, stated[1][term].weight) for term, one in stated[0].items() if term in stated[1]}
    lists = [
        list(own)[: max(CANDIDATES, top or 0)] for own in (*stated, sorted(shared, key=lambda term: -shared[term]))
    ]
    offered = [language.item(term) for term in dict.fromkeys(term for own in lists for term in own)]
    terms = {own.text: own for own, covered in zip(offered, final.resources.covers(offered), strict=True) if covered}
    triples = [Triple(items[side], items[1 - side], term) for side in (0, 1) for term in terms.values()]
    answers = final.model.predict(triples, final.resources) if triples else []
    by_side = [dict(zip(terms, part, strict=True)) for part in (answers[: len(terms)], answers[len(terms) :])]

    def because(side: int, term: str) -> str:
        return clause(words[side], stated[side][term].support, stated[side][term].source)

    def row(term: str, side: str, score: float, because: str, explanation: str) -> ContrastRow:
        return replace(blank, attribute=term, side=side, score=score, because=because, explanation=explanation)

    rows, telling = [], set()
    for side, own in enumerate(by_side):
        wins = [t for t, answer in own.items() if answer.discriminative and answer.score > by_side[1 - side][t].score]
        telling.update(wins)
        for term in sorted((t for t in lists[side] if t in wins), key=lambda term: -own[term].score)[:top]:
            rows.append(row(term, words[side], own[term].score, because(side, term), own[term].explanation))
    for term in [term for term in lists[2] if term in terms and term not in telling][:top]:
        both = f"{because(0, term)}; {because(1, term)}"
        rows.append(row(term, "both", shared[term], both, f"Both have it: {both}."))
    return rows or [replace(blank, status="unknown", note=f"The sources say too little of {' and '.join(words)}.")]
