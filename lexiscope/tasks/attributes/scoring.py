"""Score yes-or-no answers to triples against people's labels, by macro-F1.

A system is one variant of one model on one embedding. The default variant is the model as configured, and the others
are controls, ablations and changes of settings. A gap is a difference between embeddings on one part of the data.

A triple, such as zebra, horse, stripes, asks whether the pivot has an attribute that the comparison lacks. The data's
`items` are the distinct words of all triples, sorted by their texts, and its `labels` are people's answers.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lexiscope.core.items import Item
from lexiscope.core.metrics import ALL_ITEMS, Metric, System
from lexiscope.core.protocols import Language
from lexiscope.core.scores import (
    ScoreTables,
    default_predictions,
    models_on_several_embeddings,
    pairs_to_compare,
    predictions_by_system,
    word_kinds,
)
from lexiscope.core.statistics import bootstrap_estimate, bootstrap_weights
from lexiscope.tasks.attributes.analyses import category_rows, component_overlaps, error_examples, recall_by_category
from lexiscope.tasks.attributes.data import TEST_SPLIT, Triples
from lexiscope.tasks.attributes.model import macro_f1
from lexiscope.tasks.base import ScoringContext

PUBLISHED_COLUMNS = [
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

# By system, its yes or no to some triples, indexed by their rows in the data set.
AnswersBySystem = Mapping[System, pd.Series]


def score(
    data: Triples, predictions: pd.DataFrame, context: ScoringContext, metrics: Mapping[str, Metric]
) -> dict[str, pd.DataFrame]:
    """Make the task's tables for one data set, as `Task.score` describes."""
    tables = ScoreTables(metrics, context.series)
    is_common_item = tables.add_coverage(data.items, context.embeddings)  # every embedding has its vector
    subsets = _subsets(data, is_common_item, context)
    bootstrap = _AttributeBootstrap(data)
    for split, split_predictions in predictions.groupby("split"):
        answers = _answers_by_system(split_predictions)
        _add_scores(split, answers, subsets, bootstrap, tables)
        _add_comparisons(split, answers, bootstrap, tables)

    published = default_predictions(predictions)
    test_answers = _answers_by_system(published[published["split"] == TEST_SPLIT])
    _add_gaps(data, test_answers, tables)
    # The rows of the test triples in each category of attribute, such as sensory, by the task's file of labels.
    categories = {ALL_ITEMS: np.flatnonzero(data.is_test), **category_rows(data, context.label_files[0])}
    return tables.frames() | {
        "predictions": _with_words_and_labels(published, data)[PUBLISHED_COLUMNS],
        "categories": recall_by_category(test_answers, data.labels, categories),
        "overlaps": component_overlaps(test_answers, data.labels, categories),
        "errors": error_examples(test_answers, data),
    }


class _AttributeBootstrap:
    """A cluster bootstrap that resamples whole attributes, since triples that share one are not independent."""

    def __init__(self, data: Triples) -> None:
        attribute_texts = [triple.attribute.text for triple in data.triples]
        attributes, self._attribute_of_triple = np.unique(attribute_texts, return_inverse=True)
        self._attribute_count = len(attributes)
        # How often each attribute is drawn, shape (1 + resamples, attributes). The first row is all ones.
        self._attribute_weights = bootstrap_weights(len(attributes))
        self._labels = data.labels

    def macro_f1(self, answers: pd.Series) -> np.ndarray:
        """Compute the macro-F1 of answers that are indexed by row, on the data as they are and then on each resample.

        Returns:
            An array of shape (1 + resamples,).
        """
        # The four cells of the confusion matrix are numbered in the order in which they are unpacked below.
        confusion_cells = 2 * self._labels[answers.index] + answers.to_numpy()
        counts_by_attribute = np.zeros((self._attribute_count, 4))
        np.add.at(counts_by_attribute, (self._attribute_of_triple[answers.index], confusion_cells), 1)
        resampled_counts = self._attribute_weights @ counts_by_attribute
        true_negatives, false_positives, false_negatives, true_positives = resampled_counts.T
        return macro_f1(true_negatives, true_positives, false_positives + false_negatives)


def _answers_by_system(predictions: pd.DataFrame) -> AnswersBySystem:
    return {system: frame.set_index("row")["predicted"] for system, frame in predictions_by_system(predictions).items()}


def _subsets(data: Triples, is_common_item: np.ndarray, context: ScoringContext) -> dict[str, np.ndarray]:
    """Make a mask, shape (triples,), for each subset that is scored.

    `common` has the triples that every embedding covers. For each data set of another task whose model is consulted,
    such as mcrae, `no-mcrae-concept` has the triples of whose two concepts it says nothing.
    """
    items = data.items
    # For each triple, the positions in `items` of its pivot, its comparison and its attribute.
    _, item_positions = np.unique([triple.texts for triple in data.triples], return_inverse=True)
    concept_positions = item_positions[:, :2]
    subsets = {ALL_ITEMS: np.ones(len(data.triples), bool), "common": np.all(is_common_item[item_positions], axis=1)}
    for dataset, training_items in context.advisers_items.items():
        is_in_dataset = np.isin(_base_forms(items, context.language), _base_forms(training_items, context.language))
        subsets[f"no-{dataset}-concept"] = ~np.any(is_in_dataset[concept_positions], axis=1)
    return subsets


def _base_forms(items: Sequence[Item], language: Language) -> list[str]:
    """Give each item the form that all inflections of its word share."""
    return [language.term(item.lemma) for item in items]


def _add_scores(
    split: str,
    answers: AnswersBySystem,
    subsets: Mapping[str, np.ndarray],
    bootstrap: _AttributeBootstrap,
    tables: ScoreTables,
) -> None:
    """Record each system's macro-F1 on each subset in which it answered any triple."""
    for system, system_answers in answers.items():
        for subset, is_in_subset in subsets.items():
            subset_answers = system_answers[is_in_subset[system_answers.index]]
            if len(subset_answers):
                estimate = bootstrap_estimate(bootstrap.macro_f1(subset_answers))
                tables.add_score(system, split, subset, "macro-f1", estimate, len(subset_answers))


def _add_comparisons(split: str, answers: AnswersBySystem, bootstrap: _AttributeBootstrap, tables: ScoreTables) -> None:
    """Test the differences in macro-F1 between the systems, on the triples that both answered."""
    # Two embeddings under one model, two models on one embedding, or a variant and its default.
    for pair in pairs_to_compare(answers):
        first, second = answers[pair.first].align(answers[pair.second], join="inner")
        difference = bootstrap_estimate(bootstrap.macro_f1(first) - bootstrap.macro_f1(second))
        tables.add_comparison(pair, split, "macro-f1", difference, len(first))


def _add_gaps(data: Triples, answers: AnswersBySystem, tables: ScoreTables) -> None:
    """Compare the embeddings under each model, by their accuracy on each kind of attribute."""
    for model, systems in models_on_several_embeddings(answers).items():
        credit_by_embedding = {}
        for system in systems:
            is_right = answers[system] == data.labels[answers[system].index]
            credit_by_embedding[system.embedding] = is_right.astype(float)
        attribute_kinds = word_kinds([triple.attribute for triple in data.triples])  # such as "nouns: animal"
        tables.add_gaps_by_part(model, "kind of attribute", credit_by_embedding, attribute_kinds)


def _with_words_and_labels(predictions: pd.DataFrame, data: Triples) -> pd.DataFrame:
    """Add the three words of each prediction's triple, and people's label as `gold`."""
    rows = predictions["row"].to_numpy()
    pivots, comparisons, attributes = np.array([triple.texts for triple in data.triples])[rows].T
    return predictions.assign(pivot=pivots, comparison=comparisons, attribute=attributes, gold=data.labels[rows])
