"""Score answers against the labels, and break them down as Stepanjans and Freitas did."""

from itertools import combinations
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd

from lexiscope.core.items import Item
from lexiscope.core.metrics import System
from lexiscope.core.scores import Scores, by_system, embeddings_by_model, kinds_of, rivals
from lexiscope.core.statistics import from_resamples, resampling_weights
from lexiscope.tasks.attributes.data import Triples
from lexiscope.tasks.attributes.model import macro_f1
from lexiscope.tasks.attributes.models.edam import COMPONENTS
from lexiscope.tasks.base import Scoring

OPPOSITES = {"sensory": "logical", "relative": "absolute", "essential": "incidental"}
LABELLED_TEST_SET = 0x94BC8342  # checksum of SemEval's test triples, to whose rows the category labels refer


def score(data: Triples, predictions: pd.DataFrame, scoring: Scoring, scores: Scores) -> dict[str, pd.DataFrame]:
    items = data.items
    words, positions = np.unique([triple.texts for triple in data.triples], return_inverse=True)
    subsets: dict[str, np.ndarray] = {
        "all": np.ones(len(data.labels), bool),
        "common": np.logical_and.reduce(scores.cover(items, scoring.embeddings)[positions], axis=1),
    }

    def singular(item: Item) -> str:
        return scoring.language.term(item.lemma)

    for name, concepts in scoring.advisers_items.items():
        normed = np.isin(list(map(singular, items)), list(map(singular, concepts)))
        subsets[f"no-{name}-concept"] = ~(normed[positions[:, 0]] | normed[positions[:, 1]])
    # Triples that share an attribute are not independent, so whole attributes are resampled.
    attributes, groups = np.unique(positions[:, 2], return_inverse=True)
    weights = resampling_weights(len(attributes))

    def resampled(answers: pd.Series) -> np.ndarray:
        counts = np.zeros((len(attributes), 4))
        np.add.at(counts, (groups[answers.index], 2 * data.labels[answers.index] + answers.to_numpy()), 1)
        true_no, false_yes, false_no, true_yes = (weights @ counts).T
        return macro_f1(true_no, true_yes, false_yes + false_no)

    answers_on = {}
    for split, part in predictions.groupby("split"):
        answers_on[split] = answers = {s: frame.set_index("row")["predicted"] for s, frame in by_system(part).items()}
        for system, own in answers.items():
            for subset, keep in subsets.items():
                if len(kept := own[keep[own.index]]):
                    scores.add(system, split, subset, "macro-f1", from_resamples(resampled(kept)), len(kept))
        for rivalry in rivals(answers):
            first, second = answers[rivalry[1]].align(answers[rivalry[2]], join="inner")
            scores.compare(rivalry, split, "macro-f1", from_resamples(resampled(first) - resampled(second)), len(first))

    tested = {system: own for system, own in answers_on.get("test", {}).items() if system.variant == "default"}
    for model, systems in embeddings_by_model(tested).items():
        right = {name: (tested[system] == data.labels[tested[system].index]) * 1.0 for name, system in systems.items()}
        scores.break_down(model, "kind of attribute", right, kinds_of([triple.attribute for triple in data.triples]))
    categories = {"all": np.flatnonzero(data.is_test), **category_rows(data, scoring.label_files[0])}
    headline = predictions[predictions["variant"] == "default"]
    rows = headline["row"].to_numpy()
    headline = headline.assign(
        **dict(zip(("pivot", "comparison", "attribute"), words[positions[rows]].T, strict=True)),
        gold=data.labels[rows],
    )
    columns = [
        "embedding",
        "model",
        "split",
        "pivot",
        "comparison",
        "attribute",
        "gold",
        "predicted",
        "explanation",
    ]
    return scores.frames() | {
        "predictions": headline[columns],
        "categories": _by_category(tested, data.labels, categories),
        "overlaps": _overlaps(tested, data.labels, categories),
        "errors": _errors(tested, data),
    }


def category_rows(data: Triples, path: Path) -> dict[str, np.ndarray]:
    test = np.flatnonzero(data.is_test)
    if crc32("\n".join(",".join(data.triples[row].texts) for row in test).encode()) != LABELLED_TEST_SET:
        return {}
    labels = pd.read_csv(path)
    rows = test[labels["row"] - 1]
    return {name: rows[labels[first] == (name == first)] for first in OPPOSITES for name in (first, OPPOSITES[first])}


def _share(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def _by_category(
    answers: dict[System, pd.Series], labels: np.ndarray, categories: dict[str, np.ndarray]
) -> pd.DataFrame:
    records = []
    for system, own in answers.items():
        for category, rows in categories.items():
            said = own[own.index.isin(rows)]
            gold = labels[said.index]
            missed, invented = int((gold & ~said).sum()), int((~gold & said).sum())
            records.append((*system[:2], category, 1 - _share(missed, gold.sum()), int(gold.sum()), missed, invented))
    columns = ["embedding", "model", "category", "recall", "positives", "false_negatives", "false_positives"]
    return pd.DataFrame(records, columns=columns)


def _overlaps(answers: dict[System, pd.Series], labels: np.ndarray, categories: dict[str, np.ndarray]) -> pd.DataFrame:
    """Of EDAM's true or false positives, the share on which several components say yes together."""
    said = {system.model: own for system, own in answers.items() if system.model in COMPONENTS}
    records = []
    for category, rows in categories.items() if len(said) == len(COMPONENTS) else ():
        for outcome, wanted in (("true", True), ("false", False)):
            yes = pd.DataFrame(said).loc[rows[labels[rows] == wanted]]
            positives = int(yes.any(axis=1).sum())
            for group in (*combinations(COMPONENTS, 2), COMPONENTS):
                records.append(
                    (
                        category,
                        outcome,
                        " & ".join(group),
                        _share(yes[list(group)].all(axis=1).sum(), positives),
                        positives,
                    )
                )
    return pd.DataFrame(records, columns=["category", "positives", "components", "share", "n"])


def _errors(answers: dict[System, pd.Series], data: Triples) -> pd.DataFrame:
    records = []
    for system, own in answers.items():
        gold = data.labels[own.index]
        for kind, wrong in (("false negative", gold & ~own), ("false positive", ~gold & own)):
            rows = np.random.default_rng(0).permutation(own.index[wrong])
            examples = "; ".join(", ".join(data.triples[row].texts) for row in rows[:5])
            records.append((*system[:2], kind, len(rows), _share(len(rows), (gold != own).sum()), examples))
    return pd.DataFrame(records, columns=["embedding", "model", "error", "count", "share", "examples"])
