"""Whether an attribute tells two concepts apart, and why."""

from collections.abc import Sequence

from lexiscope.language.words import normalize
from lexiscope.query.batches import in_batches
from lexiscope.query.run import FinalModel, Record
from lexiscope.tasks.attributes.answer import Answer
from lexiscope.tasks.attributes.data import Triple


def explain(queries: Sequence[tuple[str, ...]], model: FinalModel) -> list[Record]:
    lexicon, records = model.run.lexicon, []
    for batch in in_batches(queries, 100_000 if model.trial.embedding == "none" else 2000):
        keys = {word: lexicon.concept(word).key for word in {word for query in batch for word in query}}
        notes = model.obstacles(keys)
        senses = {word: None if word in notes else lexicon.concept(word).sense_name for word in keys}
        labels = _human_labels(keys, model)
        triples = [Triple(*query) for query in batch]
        asked = [triple for triple in triples if notes.keys().isdisjoint(triple)]
        answers = dict(zip(asked, model.module.predict(model.arrays, asked, model.context), strict=True))
        for triple in triples:
            answer = answers.get(triple)
            fields = {
                **triple._asdict(),
                **(answer._asdict() if answer else dict.fromkeys(Answer._fields)),
                "human": model.human(labels.get(tuple(keys[word] for word in triple))),
                "pivot_sense": senses[triple.pivot],
                "comparison_sense": senses[triple.comparison],
            }
            records.append(model.record(fields, None if answer else " ".join(notes[w] for w in triple if w in notes)))
    return records


def _human_labels(keys: dict[str, str], model: FinalModel) -> dict[tuple[str, ...], bool]:
    # Resolving every pivot would cost more than the query, and a plural keeps its first letters.
    starts = {text[:3] for word, key in keys.items() for text in (key, normalize(word))}
    near = [pivot for pivot in model.column("pivot") if normalize(pivot)[:3] in starts]
    wanted = set(keys.values())
    rows = model.table("pivot", [p for p, key in zip(near, model.context.keys(near), strict=True) if key in wanted])
    rows = [row for row in rows if all(normalize(row[part])[:3] in starts for part in Triple._fields)]
    return {tuple(model.context.keys([row[part] for part in Triple._fields])): row["label"] for row in rows}
