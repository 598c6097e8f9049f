"""A property, such as `an animal`, as a factor's level or as a condition on all of a design's words."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lexiscope.core.items import take
from lexiscope.core.matrices import unit_rows
from lexiscope.language.words import bare_word
from lexiscope.queries.batches import despite_missing_encoder
from lexiscope.queries.design.measures import Effort, Measure, Value
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.find.has_property import property_criterion
from lexiscope.queries.find.judgement import Judgement, unknown_word
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import ListedWord, WordList
from lexiscope.queries.model_choice import ModelChoice

# A stimulus must be a clear case, so a word whose probability lies between these is neither.
LEAST_PROBABILITY_OF_YES = 0.5
MOST_PROBABILITY_OF_NO = 0.02
MOST_GUESSES = 600  # words; those further down a quick guess's order hardly ever have the property


class Property(Measure):
    """Whether a word has a property: people listed it or, failing that, the model is sure enough."""

    is_yes_or_no = True
    effort = Effort.MODELLED

    def __init__(self, text: str, pool: WordPool) -> None:
        self._has_property = property_criterion(pool.run, ModelChoice(), text, predicted=False)
        super().__init__(self._has_property.text, pool)

    @cached_property
    def preview(self) -> np.ndarray:
        is_listed = self.pool.among(bare_word(item.text) for item in self._has_property.listed_concepts())
        numbers = np.where(is_listed, 1, np.nan)
        numbers[self.pool.rows_with_senses()] = np.nan
        return numbers

    @property
    def is_known(self) -> np.ndarray:
        is_known = ~np.isnan(self.preview)
        is_known[[word.position for word in self._listed(self.pool.resolve(self.pool.rows_with_senses()))]] = True
        return is_known

    @property
    def is_predictable(self) -> np.ndarray:
        return self.pool.is_predictable

    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        """Give 1 or 0 for each clear case. That people did not list a property is no denial, so 0 takes the model."""
        asked = words if may_predict else self._listed(words)
        judgements = despite_missing_encoder(asked, self._judge, lambda _word, error: unknown_word(str(error)))
        values = {word.position: _clear_case(judgement) for word, judgement in zip(asked, judgements, strict=True)}
        return [values.get(word.position) for word in words]

    def likeliest_first(self, rows: np.ndarray) -> np.ndarray:
        """Guess from the vectors of the bare words, since it would take seconds to resolve all their senses."""
        if self.pool.questions or len(rows) == 0:
            return rows
        words = take(self.pool.spellings, rows)
        parts = [unit_rows(embedder.embed_words(words)) for embedder in self.pool.run.resources.embeddings.values()]
        guesses = self._has_property.quick_guesses(unit_rows(np.nan_to_num(np.hstack(parts))))
        return rows[np.argsort(-guesses, kind="stable")[:MOST_GUESSES]]

    def _listed(self, words: Sequence[ListedWord]) -> list[ListedWord]:
        return [word for word in words if self._has_property.was_listed(word.item)]

    def _judge(self, words: Sequence[ListedWord]) -> list[Judgement]:
        searched = [SearchedWord(word.position, word.use, word.item, score=1.0, columns={}) for word in words]
        return list(self._has_property.judge(searched, WordList(self.pool.run, [])))


def _clear_case(judgement: Judgement) -> Value | None:
    if judgement.status != "ok":
        return None
    dataset = str(judgement.columns["dataset"])
    if judgement.columns["source"] == "human":
        return Value(float(judgement.passes), "human", dataset)
    probability = judgement.columns["probability"]
    if not isinstance(probability, float):
        return None
    if judgement.passes and probability >= LEAST_PROBABILITY_OF_YES:
        return Value(1.0, "predicted", dataset)
    return Value(0.0, "predicted", dataset) if not judgement.passes and probability <= MOST_PROBABILITY_OF_NO else None
