"""Predicted properties, nearest human norms, and the whole matrix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.language.words import normalize
from lexiscope.query.batches import in_batches
from lexiscope.query.run import FinalModel, Record
from lexiscope.tasks.norms.data import load
from lexiscope.tasks.norms.distance import distances

NO_DISTANCE = dict.fromkeys(("nearest", "distance", "far"))


class Prediction(NamedTuple):
    word: str  # as typed
    name: str  # as the model was asked, which for a training concept is the data set's spelling
    about: Record
    scores: np.ndarray | None
    note: str | None


def _names_for(words: Sequence[str], model: FinalModel) -> dict[str, str]:
    lexicon, concepts = model.run.lexicon, model.arrays["concepts"].tolist()
    known = dict(zip(model.arrays["keys"].tolist(), concepts, strict=True)) | {normalize(c): c for c in concepts}
    cued = defaultdict(list)
    for key, name in known.items():
        cued[key.partition(" (")[0]].append(name)

    def name_for(word: str) -> str:
        concept = lexicon.concept(word)
        if listed := known.get(normalize(word)) or known.get(concept.key) or known.get(concept.sense_name or ""):
            return listed
        if concept.sense is None:
            return concept.key
        # A vector knows a sense only through a cue, so a synset borrows its hypernym's name as one.
        above = lexicon.wordnet[concept.sense.hypernyms[0]].lemmas if concept.sense.hypernyms else []
        alike = [concept.lemma, *(f"{concept.lemma} ({normalize(cue)})" for cue in above)] * concept.is_synset
        same = (name for name in (*cued[concept.lemma], *alike) if lexicon.concept(name).sense == concept.sense)
        return next(same, concept.key)

    return {word: name_for(word) for word in words}


def _predict(words: Sequence[str], model: FinalModel) -> Iterator[list[Prediction]]:
    trained = set(model.arrays["concepts"].tolist())
    for batch in in_batches(words, 200):
        names = _names_for(batch, model)
        notes = model.obstacles(names)
        asked = list(dict.fromkeys(name for word, name in names.items() if word not in notes))
        answers = {}
        if asked:
            scores = model.module.predict(model.arrays, asked, model.context)
            gaps = distances(model.arrays, asked, model.context)
            answers = {name: (own, gap) for name, own, gap in zip(asked, scores, gaps, strict=True)}
        predictions = []
        for word in batch:
            name, is_known = names[word], word not in notes
            own, gap = answers[name] if is_known else (None, NO_DISTANCE)
            sense = model.run.lexicon.concept(name).sense if is_known else None
            about = {
                "sense": sense and sense.name,
                "gloss": sense and sense.gloss,
                "concept": name if is_known else None,
                "in_training": name in trained if is_known else None,
            }
            predictions.append(Prediction(word, name, about | gap, own, notes.get(word)))
        yield predictions


def _head(prediction: Prediction) -> Record:
    return {"word": prediction.word, "sense": prediction.about["sense"]}


def properties(words: Sequence[str], model: FinalModel, top: int) -> list[Record]:
    records, names = [], model.arrays["properties"].tolist()
    no_reasons = dict.fromkeys(("supported_by", "evidence"))
    for batch in _predict(words, model):
        ranked = {p.name: np.argsort(-p.scores, kind="stable")[:top] for p in batch if p.scores is not None}
        human = {(row["concept"], row["property"]): row["frequency"] for row in model.table("concept", ranked)}
        reasons = {}
        if ranked and hasattr(model.module, "reasons"):
            found = model.module.reasons(model.arrays, list(ranked), list(ranked.values()), model.context)
            reasons = dict(zip(ranked, found, strict=True))
        for prediction in batch:
            name, about = prediction.name, prediction.about
            if prediction.scores is None:
                empty = dict.fromkeys(("rank", "property", "score", "human"))
                records.append(model.record(_head(prediction) | empty | about | no_reasons, prediction.note))
                continue
            for rank, column in enumerate(ranked[name]):
                listed = human.get((name, names[column]), 0.0) if about["in_training"] else None
                fields = {"rank": rank + 1, "property": names[column], "score": float(prediction.scores[column])}
                why = reasons[name][rank] if reasons else no_reasons
                records.append(model.record(_head(prediction) | fields | {"human": model.human(listed)} | about | why))
    return records


def neighbors(words: Sequence[str], model: FinalModel, top: int) -> list[Record]:
    norms = load(model.run.folder.table(*model.trial[:2]))
    gold = norms.frequencies / np.linalg.norm(norms.frequencies, axis=1, keepdims=True)
    gold = gold[:, np.searchsorted(norms.properties, model.arrays["properties"])]
    records = []
    for prediction in (prediction for batch in _predict(words, model) for prediction in batch):
        if prediction.scores is None:
            empty = dict.fromkeys(("rank", "neighbor", "similarity"))
            records.append(model.record(_head(prediction) | empty | prediction.about, prediction.note))
            continue
        cosines = gold @ prediction.scores / np.linalg.norm(prediction.scores)
        for rank, row in enumerate(np.argsort(-cosines, kind="stable")[:top], 1):
            fields = {"rank": rank, "neighbor": str(norms.concepts[row]), "similarity": float(cosines[row])}
            records.append(model.record(_head(prediction) | fields | prediction.about))
    return records


def matrix(words: Sequence[str], model: FinalModel) -> list[Record]:
    """One row for each word, with a column for each property."""
    records = []
    for prediction in (prediction for batch in _predict(words, model) for prediction in batch):
        record = model.record(_head(prediction) | prediction.about, prediction.note)
        names = [f"property:{name}" if name in record else name for name in model.arrays["properties"].tolist()]
        scores = [None] * len(names) if prediction.scores is None else prediction.scores.astype(float).round(5).tolist()
        records.append(record | dict(zip(names, scores, strict=True)))
    return records
