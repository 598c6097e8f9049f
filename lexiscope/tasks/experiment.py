"""Fit a final model, or predict a data set's test items, on objects in memory.

The workflow's jobs and `lexiscope.evaluate` both go through these functions, and so give the same figures.

A trial is one variant of one model, with one embedding, on one data set. A variant is the model as configured
("default"), a control, a change of settings, or an ablation, which leaves out one resource. A final model is fitted on
all the data, to answer queries.

A knowledge source restates a data set if it holds a copy of its answers, so that a model could just read them off.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from lexiscope.core.matrices import has_vector
from lexiscope.core.protocols import Dataset
from lexiscope.core.trials import ABLATIONS_VARIANT
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.guard import without_copies_of
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Fitted, Resources, task_of
from lexiscope.tasks.base import Task
from lexiscope.vectors.embedders import StaticEmbedder
from lexiscope.vectors.shuffled import ShuffledEmbedder

if TYPE_CHECKING:
    from pandas import DataFrame

# With vectors for less than this share of the words, an embedding is the likely cause of a failed fit.
POOR_COVERAGE = 0.5


def fit_final_model(model: Model, data: Dataset, available: Resources) -> Fitted[Model]:
    """Fit a copy of a model on a whole data set, to answer queries.

    Of the `available` resources, the model does not get the knowledge sources that restate the data set.
    """
    resources = without_copies_of(data, available)
    with _explaining_poor_coverage(data, resources):
        fitted = replace(model).fit(data, resources)
    fitted.prepare_for_queries(resources)  # it learns what only queries need, which fits for testing skip
    return Fitted(fitted, resources)


def predict_trial(
    task: Task, model: Model, data: Dataset, available: Resources, variant: str, repeats: int
) -> "DataFrame":
    """Predict the test items of a data set with one variant of a model.

    Args:
        task: The task that the data set and the model belong to.
        model: An unfitted model, which stays so.
        data: The whole data set.
        available: The resources for the model. It does not get the knowledge sources that restate the data set.
        variant: The name that the predictions get. "ablations" stands for several variants, each without one resource.
        repeats: The number of splits or folds that the config asks for.
    """
    resources = without_copies_of(data, available)
    with _explaining_poor_coverage(data, resources):
        if variant == ABLATIONS_VARIANT:
            return task.predict_ablations(model, data, resources, _removable(resources), repeats)
        return task.predict_test(model, data, resources, variant, repeats)


def _removable(resources: Resources) -> list[str]:
    """Name what ablations leave out in turn: each embedding, each knowledge source, and each other task's models."""
    # Advisers are other tasks' models, named like norms.mcrae. Those of one task are left out together.
    removable = [*resources.sources, *dict.fromkeys(map(task_of, resources.advisers))]
    if len(resources.embeddings) > 1:  # a model cannot do without its only embedding
        return [*resources.embeddings, *removable]
    return removable


@contextmanager
def _explaining_poor_coverage(data: Dataset, resources: Resources) -> Iterator[None]:
    """Add some of an embedding's tokens to an error, if it lacks most of the words. They usually show why it does."""
    try:
        yield
    except LexiscopeError as error:
        for name, embedder in resources.embeddings.items():
            covered_count = int(has_vector(embedder.embed_items(data.items)).sum())
            # Only a static embedding, which is a table of word vectors, has a list of tokens to show.
            real = embedder.real if isinstance(embedder, ShuffledEmbedder) else embedder
            if isinstance(real, StaticEmbedder) and covered_count < POOR_COVERAGE * len(data.items):
                tokens = ", ".join(map(repr, real.example_words()))
                raise LexiscopeError(
                    f"{name} has vectors for {covered_count:,} of the data set's {len(data.items):,} words. Those are "
                    f"spelt like {data.items[0].text!r}. Its own tokens are like {tokens}. {error}"
                ) from error
        raise
