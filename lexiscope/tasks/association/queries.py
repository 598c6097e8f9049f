"""What a word evokes, and what evokes it."""

from collections.abc import Sequence

import numpy as np

from lexiscope.language.english import SYNSET_NAME
from lexiscope.language.words import normalize
from lexiscope.query.batches import in_batches
from lexiscope.query.run import FinalModel, Record

PAIRS_AT_ONCE = 500_000
EMPTY = dict.fromkeys(("direction", "rank", "lemmas", "score", "human", "in_training", "sense", "target_sense"))


def _names_for(words: set[str], model: FinalModel) -> dict[str, str]:
    """A data set's own item where it has one; which on synset data is one of the word's senses."""
    lexicon, items = model.run.lexicon, model.arrays["items"].tolist()
    known = dict(zip(model.arrays["keys"].tolist(), items, strict=True)) | {item.lower(): item for item in items}
    has_synsets = bool(SYNSET_NAME.fullmatch(items[0]))

    def name_for(word: str) -> str:
        concept = lexicon.concept(word)
        options = [normalize(word), concept.key]
        if not has_synsets:
            # The data set's word stands for its usual sense alone.
            options += [concept.lemma] * (lexicon.concept(concept.lemma).sense == concept.sense)
            return next((known[key] for key in options if key in known), concept.key)
        if not concept.sense_is_chosen:
            options += [sense.name for sense, _ in sorted(lexicon.senses(concept.lemma), key=lambda pair: -pair[1])]
        options.append(concept.sense_name or concept.key)
        return next((known[key] for key in options if key in known), concept.key)

    return {word: name_for(word) for word in words}


def evoke(queries: Sequence[tuple[str, ...]], model: FinalModel, top: int) -> list[Record]:
    """Each query is a cue, or a cue and a target. In a backward row the target evokes the cue."""
    per_query = 2 * len(model.arrays["items"]) if min(map(len, queries)) == 1 else 250
    batches = in_batches(queries, max(PAIRS_AT_ONCE // per_query, 1))
    return [record for batch in batches for record in _evoke(batch, model, top)]


def _evoke(queries: Sequence[tuple[str, ...]], model: FinalModel, top: int) -> list[Record]:
    lexicon, candidates = model.run.lexicon, model.arrays["items"].tolist()
    names = _names_for({word for query in queries for word in query}, model)
    notes = model.obstacles(names)
    items = list(dict.fromkeys([*candidates, *sorted(name for word, name in names.items() if word not in notes)]))
    row_of = {name: row for row, name in enumerate(items)}

    def partners(query: tuple[str, ...]) -> np.ndarray:
        own = row_of[names[query[-1]]]
        itself = [own, row_of.get(lexicon.concept(query[0]).lemma, own)]
        return np.array([own]) if len(query) == 2 else np.setdiff1d(np.arange(len(candidates)), itself)

    others = {query: partners(query) for query in queries if notes.keys().isdisjoint(query)}
    scores = {}
    if others:
        cues = np.concatenate([np.full(len(rows), row_of[names[query[0]]]) for query, rows in others.items()])
        targets, ends = np.concatenate(list(others.values())), np.cumsum(list(map(len, others.values())))[:-1]
        score = getattr(model.module, "expect", model.module.predict)
        for direction, pairs in (("forward", (cues, targets)), ("backward", (targets, cues))):
            parts = np.split(score(model.arrays, items, *pairs, model.context), ends)
            scores[direction] = dict(zip(others, parts, strict=True))
    human = _HumanValues(model, set(names.values()))

    records = []
    for query in queries:
        if query not in others:
            fields = {"cue": query[0], "target": query[1] if len(query) == 2 else None, **EMPTY}
            records.append(model.record(fields, " ".join(notes[word] for word in query if word in notes)))
            continue
        cue = lexicon.concept(names[query[0]])
        for direction, by_query in scores.items():
            for rank, place in enumerate(np.argsort(-by_query[query], kind="stable")[:top], 1):
                other = lexicon.concept(items[others[query][place]])
                pair = (cue.name, other.name) if direction == "forward" else (other.name, cue.name)
                fields = {
                    "cue": query[0],
                    "target": query[1] if len(query) == 2 else other.name,
                    "direction": direction,
                    "rank": rank if len(query) == 1 else None,
                    "lemmas": other.sense.lemmas if other.is_synset and other.sense else [other.name],
                    "score": float(by_query[query][place]),
                    "human": model.human(human.of(*pair)),
                    "in_training": pair in human.listed,
                    "sense": cue.sense_name,
                    "target_sense": other.sense_name,
                }
                records.append(model.record(fields))
    return records


class _HumanValues:
    def __init__(self, model: FinalModel, names: set[str]) -> None:
        rows = (row for column in ("cue", "target") for row in model.table(column, names))
        self.listed = {(row["cue"], row["target"]): row["strength"] for row in rows}
        self._normed = set(model.column("cue")) if model.dataset["options"]["produced_only"] else set()

    def of(self, cue: str, target: str) -> float | None:
        """Where only produced responses are listed, a missing one is a zero."""
        return self.listed.get((cue, target), 0.0 if cue in self._normed else None)
