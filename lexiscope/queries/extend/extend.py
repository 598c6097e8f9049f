"""Predict a user's scales for a list of words, from the user's ratings of some words.

A *predictor* is a further column of numbers that the user has for the words, such as a language model's estimates.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiscope.errors import LexiscopeError
from lexiscope.queries.batches import answer_in_batches
from lexiscope.queries.extend.accuracy import ScaleAccuracy, accuracies
from lexiscope.queries.extend.profiler import WORDS_AT_ONCE, ProfiledWord, Profiler, UnusableWord
from lexiscope.queries.extend.rated_words import RatedWords, RatingsFile, left_out_notes
from lexiscope.queries.extend.sheets import read_predictor
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.rows import Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.sources.table_options import TableOptions
from lexiscope.sources.tables.table import listing
from lexiscope.tasks.ratings.extension.profiles import Profiles
from lexiscope.tasks.ratings.extension.scale_extension import ScaleExtension, Words

LEAST_SHARE_WITH_PREDICTORS = 0.8  # of the rated words, since the others are lost to the model that uses predictors


@dataclass
class ExtendedRow(Row):
    """A word's value on one of the user's scales. `Results.extend` describes the columns."""

    word: str
    sense: str | None = None
    scale: str | None = None
    score: float | None = None
    low: float | None = None
    high: float | None = None
    human: float | None = None
    rating: float | None = None
    source: Source | None = None
    cv_r: float | None = None
    cv_n: int | None = None
    predictors: str | None = None


class _TestedModel(NamedTuple):
    """A model of the scales, with the names of the predictors that it reads and each scale's accuracy."""

    extension: ScaleExtension
    predictors: list[str]
    accuracies: list[ScaleAccuracy]


class Extender:
    """The user's scales, learnt and tested, and ready to be predicted.

    With predictors there are two models. The one without them answers for a word that lacks any.

    Args:
        run: The run whose embeddings and scales are borrowed.
        given: The words to predict. Without any, they are the rated words.
        ratings: The user's ratings.

    Attributes:
        accuracies: How well each scale is predicted.
        notes: What the user should know of the ratings, such as words that were left out.
    """

    def __init__(self, run: Run, given: QueryInput, ratings: RatingsFile | None) -> None:
        if ratings is None:
            raise LexiscopeError("Give a table of your ratings, or ask which words to have rated with --suggest.")
        language = run.language
        self._origin = run.origin
        self._ratings = ratings.read(language)
        files = [(ratings.path, ratings.options(language))]
        if given.file or given.arguments:
            self._questions = read_questions(given, WORD_COLUMNS, language.code)
        else:
            self._questions = [Question((use.text,), use, carried=None) for use in self._ratings.values]
        if given.file:
            list_options = TableOptions(columns=given.columns or {}, encoding=given.encoding, language=language.code)
            files.append((Path(given.file), list_options))
        self._predictors = {header: read_predictor(header, files, language) for header in ratings.predictors}

        self._profiler = Profiler(run)
        rated = RatedWords.of(self._ratings, self._profiler)
        rated.check_learnable(ratings.path)
        self._plain_model = self._fit(rated, predictors=[])
        self._best_model = self._fit_with_predictors(rated, ratings.path) if self._predictors else self._plain_model
        self.accuracies = self._best_model.accuracies
        self.notes = left_out_notes(rated.left_out, "rated words")

    def rows(self) -> Iterator[ExtendedRow]:
        """Yield a row for each word and scale, or one row for a word that can be neither predicted nor looked up."""
        return answer_in_batches(self._questions, WORDS_AT_ONCE, self._answer, self._unanswered)

    def _fit_with_predictors(self, rated: RatedWords, path: Path) -> _TestedModel:
        has_all = np.array([not self._lacking_predictors(word) for word in rated.words])
        if has_all.mean() < LEAST_SHARE_WITH_PREDICTORS:
            lacking = [word.use.text for word in rated.subset(~has_all).words]
            raise LexiscopeError(
                f"{len(lacking):,} of the {len(has_all):,} rated words lack a number under "
                f"{' or '.join(self._predictors)}: {listing(lacking)}. A predictor is weighed by how well it agrees "
                f"with the ratings, so give it for the rated words too, in {path} or in --file."
            )
        complete = rated.subset(has_all)
        complete.check_learnable(path)
        return self._fit(complete, list(self._predictors), self._plain_model.extension.held_out[has_all])

    def _fit(
        self, rated: RatedWords, predictors: list[str], held_out_without_predictors: np.ndarray | None = None
    ) -> _TestedModel:
        words = self._as_model_input(rated.words, predictors)
        extension = ScaleExtension(words, rated.ratings)
        values_by_predictor = dict(zip(predictors, words.predictors.T, strict=True))
        plain = extension.held_out if held_out_without_predictors is None else held_out_without_predictors
        scores = accuracies(rated.scales, rated.ratings, extension.held_out, values_by_predictor, plain)
        return _TestedModel(extension, predictors, list(scores))

    def _as_model_input(self, words: Sequence[ProfiledWord], predictors: Sequence[str]) -> Words:
        values = [[self._predictor_value(word, name) for name in predictors] for word in words]
        profiles = Profiles.joined([word.profile for word in words])
        return Words(profiles, [word.family for word in words], np.array(values, float))

    def _predictor_value(self, word: ProfiledWord, name: str) -> float:
        return float(self._predictors[name].look_up(word.use, word.item)[0])

    def _lacking_predictors(self, word: ProfiledWord) -> list[str]:
        return [name for name in self._predictors if np.isnan(self._predictor_value(word, name))]

    def _answer(self, batch: Sequence[Question]) -> Iterator[list[ExtendedRow]]:
        words = list(self._profiler.profile([question.use for question in batch]))
        usable = [word for word in words if isinstance(word, ProfiledWord)]
        with_predictors = self._predict(
            self._best_model, [word for word in usable if not self._lacking_predictors(word)]
        )
        without = self._predict(self._plain_model, [word for word in usable if self._lacking_predictors(word)])
        for word in words:
            if isinstance(word, UnusableWord):
                yield self._rows_without_prediction(word)
            else:
                yield next(without if self._lacking_predictors(word) else with_predictors)

    def _predict(self, model: _TestedModel, words: Sequence[ProfiledWord]) -> Iterator[list[ExtendedRow]]:
        """Yield each word's rows. No work is done until the first is asked for."""
        predicted = model.extension.predict(self._as_model_input(words, model.predictors))
        for word, *by_scale in zip(words, *(values.tolist() for values in predicted), strict=True):
            lacking = ", ".join(self._lacking_predictors(word))
            caution = f"Predicted without predictors, for lack of a number under {lacking}." if lacking else None
            humans = self._ratings.look_up(word.use, word.item).tolist()
            rows = []
            for accuracy, human, score, low, high in zip(model.accuracies, humans, *by_scale, strict=True):
                is_rated = not np.isnan(human)
                row = ExtendedRow(
                    word=word.use.text,
                    sense=word.item.sense_name,
                    scale=accuracy.scale,
                    score=score,
                    low=low,
                    high=high,
                    human=human if is_rated else None,
                    rating=human if is_rated else score,
                    source="human" if is_rated else "predicted",
                    cv_r=accuracy.r,
                    cv_n=accuracy.n,
                    predictors=", ".join(model.predictors) or None,
                    origin=self._origin,
                    note=join_notes([word.note, caution]),
                )
                rows.append(row)
            yield rows

    def _rows_without_prediction(self, word: UnusableWord) -> list[ExtendedRow]:
        """Give the user's own ratings of a word that the run does not know, or else the row that says so."""
        humans = self._ratings.values.get(word.use, ())
        rows = [
            ExtendedRow(
                word.use.text,
                scale=scale,
                human=human,
                rating=human,
                source="human",
                origin=self._origin,
                note=word.note,
            )
            for scale, human in zip(self._ratings.names, map(float, humans), strict=False)
            if not np.isnan(human)
        ]
        return rows or [ExtendedRow(word.use.text, origin=self._origin, status="unknown", note=word.note)]

    def _unanswered(self, question: Question, note: str) -> ExtendedRow:
        return ExtendedRow(question.use.text, origin=self._origin, status="unknown", note=note)
