"""Which attributes tell two concepts apart: the sources propose them, and the attribute model judges."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lexiscope.core.store import read_json
from lexiscope.evidence.citations import clause
from lexiscope.evidence.source import Source, Support, combined_strength
from lexiscope.query.batches import in_batches
from lexiscope.query.run import FinalModel, Record
from lexiscope.tasks.attributes.data import Triple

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


def _candidates(word: str, model: FinalModel, allowed: set[str]) -> dict[str, Candidate]:
    """Terms that some source plainly states of the word's own sense, best attested first."""
    concept = model.run.lexicon.concept(word)
    weights: dict[str, float] = defaultdict(float)
    stated: dict[str, list[tuple[Support, Source]]] = defaultdict(list)
    for source in (source for source in model.context.sources.values() if source.kind != "scene"):
        by_term = source.supports(concept)
        counts = (s.fact.weight for supports in by_term.values() for s in supports if source.kind == "visual")
        least = TYPICAL_SHARE * max(counts, default=0)
        for term in (term for term in by_term if term in allowed):
            near = [s for s in by_term[term] if s.own_sense and s.depth <= 1 and s.fact.weight >= least]
            plain = [s for s in near if s.fact.whole and not s.fact.backward and s.fact.relation not in LOOSE_RELATIONS]
            # Being seen somehow once says less than being described so.
            weights[term] += combined_strength(near) / 2 + combined_strength(plain) * (source.kind != "visual")
            stated[term] += [(support, source) for support in plain]
    enough = ATTESTED_SHARE * max(weights.values(), default=0)
    found = {
        term: Candidate(weights[term], *max(facts, key=lambda fact: (fact[1].kind != "visual", fact[0].strength)))
        for term, facts in stated.items()
        if facts and weights[term] >= enough
    }
    return dict(sorted(found.items(), key=lambda item: -item[1].weight))


def contrast(queries: Sequence[tuple[str, ...]], model: FinalModel, top: int) -> list[Record]:
    # Everyday words alone, which have stored encodings.
    everyday = {word for words in read_json(model.run.folder.common_words).values() for word in words}
    pairs = (pair for batch in in_batches(queries, 10) for pair in batch)
    return [record for pair in pairs for record in _contrast(pair, model, everyday, top)]


def _contrast(words: tuple[str, ...], model: FinalModel, everyday: set[str], top: int) -> list[Record]:
    lexicon, notes = model.run.lexicon, model.obstacles(dict(zip(words, model.context.keys(words), strict=True)))
    senses = [None if word in notes else lexicon.concept(word).sense_name for word in words]
    blank: Record = {"first": words[0], "second": words[1]}
    blank |= dict.fromkeys(("attribute", "side", "score", "because", "explanation"))
    blank |= {"first_sense": senses[0], "second_sense": senses[1]}
    if notes:
        return [model.record(blank, " ".join(notes.values()))]

    def record(term: str, side: str, score: float, because: str, explanation: str) -> Record:
        fields = {"attribute": term, "side": side, "score": score, "because": because, "explanation": explanation}
        return model.record(blank | fields)

    concepts = model.context.concepts(words)
    synonyms = [name for concept in concepts for name in (concept.sense.lemmas if concept.sense else ())]
    names = {lexicon.lemmatizer.term(name.lower()) for name in (*synonyms, *(concept.lemma for concept in concepts))}
    stated = [_candidates(word, model, everyday - names) for word in words]
    shared = {term: min(one.weight, stated[1][term].weight) for term, one in stated[0].items() if term in stated[1]}
    lists = [list(own)[: max(CANDIDATES, top)] for own in (*stated, sorted(shared, key=lambda term: -shared[term]))]
    offered = list(dict.fromkeys(term for own in lists for term in own))
    terms = [term for term, covered in zip(offered, model.context.covers(offered), strict=True) if covered]
    triples = [Triple(words[side], words[1 - side], term) for side in (0, 1) for term in terms]
    answers = model.module.predict(model.arrays, triples, model.context) if triples else []
    by_side = [dict(zip(terms, part, strict=True)) for part in (answers[: len(terms)], answers[len(terms) :])]

    def because(side: int, term: str) -> str:
        return clause(words[side], stated[side][term].support, stated[side][term].source)

    records, telling = [], set()
    for side, own in enumerate(by_side):
        wins = [t for t, answer in own.items() if answer.discriminative and answer.score > by_side[1 - side][t].score]
        telling.update(wins)
        for term in sorted((t for t in lists[side] if t in wins), key=lambda term: -own[term].score)[:top]:
            records.append(record(term, words[side], own[term].score, because(side, term), own[term].explanation))
    for term in [term for term in lists[2] if term in terms and term not in telling][:top]:
        both = f"{because(0, term)}; {because(1, term)}"
        records.append(record(term, "both", shared[term], both, f"Both have it: {both}."))
    return records or [model.record(blank, f"The sources say too little of {' and '.join(words)}.")]
