"""Whether an attribute tells two concepts apart, and why."""

from collections.abc import Sequence

from lexiscope.attributes.answer import Answer
from lexiscope.attributes.data import Triple
from lexiscope.lexicon.words import normalize
from lexiscope.query.batches import in_batches
from lexiscope.query.run import FinalModel, Record


def explain(queries: Sequence[tuple[str, ...]], model: FinalModel) -> list[Record]:
    lexicon, records = model.run.lexicon, []
    for batch in in_batches(queries, 100_000 if model.trial.embedding == "none" else 2000):
        words = {word: word for query in batch for word in query}
        notes = model.obstacles(words)
        senses = {word: None if word in notes else lexicon.concept(word).sense_name for word in words}
        spelling = {word: normalize(word) for word in words}
        typed = set(spelling.values())
        rows = model.table("pivot", [pivot for pivot in model.column("pivot") if normalize(pivot) in typed])
        labels = {tuple(normalize(row[part]) for part in Triple._fields): row["label"] for row in rows}
        triples = [Triple(*query) for query in batch]
        asked = [triple for triple in triples if notes.keys().isdisjoint(triple)]
        answers = dict(zip(asked, model.module.predict(model.arrays, asked, model.context), strict=True))
        for triple in triples:
            answer = answers.get(triple)
            fields = {
                **triple._asdict(),
                **(answer._asdict() if answer else dict.fromkeys(Answer._fields)),
                "human": model.human(labels.get(tuple(spelling[word] for word in triple))),
                "pivot_sense": senses[triple.pivot],
                "comparison_sense": senses[triple.comparison],
            }
            records.append(model.record(fields, None if answer else " ".join(notes[w] for w in triple if w in notes)))
    return records
