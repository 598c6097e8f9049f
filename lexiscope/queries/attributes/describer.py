"""Describe the words of `contrast` by their traits, from all of a run's norms and knowledge sources.

An *item* is a word resolved to its sense. A trait is named by a *term*: a content word in its dictionary form.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress
from operator import itemgetter

import numpy as np

from lexiscope.core.items import Item
from lexiscope.language.words import normalize
from lexiscope.queries.attributes.traits import POSSIBLE_PROBABILITY, Description, WordInNorms, describe
from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.norms.predictions import calibration_of
from lexiscope.queries.norms.testimony import Statement, Testimony
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.tasks.attributes.word_norms import NormsPredictor
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.model import NormsModel


class Describer:
    """Gathers words' traits, leaving out any that would give offence.

    Args:
        run: The run whose norms and sources are consulted.
        tact: The rule for what gives offence.
        testimony: Gives what people listed for an item. Without it, only predictions of the norms are used.
    """

    def __init__(self, run: Run, tact: Tact, testimony: Callable[[Item], Testimony] | None) -> None:
        self._run = run
        self._tact = tact
        self._testimony = testimony
        self._norms_models = [run.final_model("norms", NormsModel, name) for name in run.dataset_names("norms")]
        self._model_labelled = _model_labelled_statements(self._norms_models) if testimony else {}
        self.everyday_words = run.everyday_words()

    def describe(self, items: Sequence[Item]) -> Iterator[Description]:
        """Yield the description of each item."""
        predicted_by_dataset = [_possible_properties(final, items) for final in self._norms_models]
        for item, *of_datasets in zip(items, *predicted_by_dataset, strict=True):
            in_rising_order = sorted(chain.from_iterable(of_datasets), key=itemgetter(1))
            norms = WordInNorms(
                testimony=self._testimony(item) if self._testimony else Testimony(item, {}, self._run.language),
                model_labelled=self._model_labelled.get(item.key, []),
                predicted=dict(in_rising_order),  # so that each property keeps its highest probability
            )
            description = describe(item, self._run.resources, norms, self.everyday_words)
            yield description.without_traits(self._offensive_traits(description))

    def _offensive_traits(self, word: Description) -> set[str]:
        return {
            term
            for term, trait in word.traits.items()
            if not self._tact.allows(self._run.language.item(term), word.item, was_said=trait.is_human)
        }


def _possible_properties(final: FinalModel[NormsModel], items: Sequence[Item]) -> list[list[tuple[str, float]]]:
    """List, for each item, the properties that a model finds possible, in plain words and with their probabilities."""
    if not (items and calibration_of(final.model)):  # other models' scores are no probabilities
        return [[] for _ in items]
    covered = list(compress(items, final.resources.covers([item.canonical for item in items])))
    norms = NormsPredictor.of(final.model, final.resources).predict(covered)

    def possible(item: Item) -> list[tuple[str, float]]:
        if item not in norms or not norms[item].is_in_domain:
            return []
        probabilities = norms[item].probabilities
        columns = np.flatnonzero(probabilities >= POSSIBLE_PROBABILITY)
        return [(property_text(final.model.properties[column]), float(probabilities[column])) for column in columns]

    return list(map(possible, items))


def _model_labelled_statements(finals: Sequence[FinalModel[NormsModel]]) -> dict[str, list[Statement]]:
    """Gather, by concept, the norms that a language model wrote. They count as a knowledge source's facts do."""
    statements = defaultdict(list)
    for final in finals:
        if not final.dataset.model_labelled:
            continue
        for row in final.table.to_pylist():
            name = row["property"]
            statement = Statement(final.record.dataset, name, property_text(name), row["frequency"], is_opposite=False)
            statements[normalize(row["concept"])].append(statement)
    return dict(statements)
