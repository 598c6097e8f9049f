"""The predictions behind the search box: one model for each study, and each item once."""

from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from lexiscope.core.store import reading
from lexiscope.report.study import Study, read_if_present, records, system_name

TOP_PROPERTIES = 10
# These keep the page small on data sets larger than the published ones. It says when they cut anything.
MOST_ITEMS = {"norms": 2_000, "association": 6_000, "attributes": 6_000}
MOST_TARGETS = 60


def search_index(study: Study) -> dict[str, Any] | None:
    path, system = study.folder.predictions(study.task), study.featured
    if system is None or not path.exists():
        return None
    wanted = [("dataset", "=", study.dataset), ("embedding", "=", system.embedding), ("model", "=", system.model)]
    with reading(path):
        predictions = pq.read_table(path, filters=wanted, use_threads=False, page_checksum_verification=True)
    items = ITEMS[study.task](study, predictions.to_pandas())
    return {
        "task": study.task,
        "dataset": study.dataset,
        "model": system_name(system),
        "labels": study.labels_name,
        "total": len(items),
        "items": items[: MOST_ITEMS[study.task]],
    }


def _short(value: float) -> float:
    return float(f"{value:.3g}")


def _concepts(study: Study, predictions: pd.DataFrame) -> list[Any]:
    """[concept, [[property, score]], [[property, frequency]]], from the first split that tests the concept."""
    top = predictions[predictions["rank"] <= TOP_PROPERTIES]
    top = top[top["split"] == top.groupby("concept")["split"].transform("first")]
    predicted: dict[str, list[Any]] = {}
    for row in records(top.sort_values("rank")):
        predicted.setdefault(row.concept, []).append([row.property, _short(row.score)])
    listed: dict[str, dict[str, float]] = {}
    for row in records(read_if_present(study.folder.table("norms", study.dataset))):
        listed.setdefault(row.concept, {})[row.property] = row.frequency
    return [
        [concept, predicted.get(concept, []), sorted(listed.get(concept, {}).items(), key=lambda pair: -pair[1])]
        for concept in sorted({*predicted, *listed}, key=lambda concept: (concept not in predicted, concept))
    ]


def _cues(study: Study, predictions: pd.DataFrame) -> list[Any]:
    """[cue, its number of test pairs, [[target, strength, score, split]]]. A pair in both splits is shown as unseen."""
    pairs = predictions.sort_values("split").drop_duplicates(["cue", "target"], keep="last")
    targets: dict[str, list[Any]] = {}
    for row in records(pairs.sort_values(["cue", "gold", "target"], ascending=[True, False, True])):
        targets.setdefault(row.cue, []).append([row.target, _short(row.gold), _short(row.score), row.split])
    return [[cue, len(own), own[:MOST_TARGETS]] for cue, own in targets.items()]


def _triples(study: Study, predictions: pd.DataFrame) -> list[Any]:
    """[pivot, comparison, attribute, label, answer, split, explanation], the test triples first."""
    words = ["pivot", "comparison", "attribute"]
    triples = predictions.sort_values(["split", *words]).drop_duplicates(words)
    return triples[[*words, "gold", "predicted", "split", "explanation"]].to_numpy().tolist()


ITEMS = {"norms": _concepts, "association": _cues, "attributes": _triples}
