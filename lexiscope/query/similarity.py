"""The cosine of two words in each source's idf-weighted space, with the terms that they share."""

from collections.abc import Sequence

from lexiscope.query.run import Record, Run


def similarity(queries: Sequence[tuple[str, ...]], run: Run) -> list[Record]:
    notes = run.vocabulary.unknown([word for pair in queries for word in pair])
    records = []
    for pair in queries:
        head = {
            "first": pair[0],
            "second": pair[1],
            "source": None,
            "similarity": None,
            "shared": None,
            "run": run.name,
        }
        if note := " ".join(notes[word] for word in pair if word in notes):
            records.append(head | {"status": "unknown", "note": note})
            continue
        for name, source in run.context.sources.items():
            first, second = (source.vector(run.lexicon.concept(word)) for word in pair)
            parts = {term: weight * second[term] for term, weight in first.items() if term in second}
            fields: Record = {
                "source": name,
                "similarity": float(sum(parts.values())) if first and second else None,
                "shared": sorted(parts, key=lambda term: -parts[term])[:5],
            }
            records.append(head | fields | {"status": "ok", "note": None})
    return records
