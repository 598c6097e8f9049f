"""One data set's human and predicted ratings for a query's words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexiscope.core.items import Disambiguation, WordUse
from lexiscope.errors import EncoderUnavailableError
from lexiscope.queries.batches import despite_missing_encoder, missing_encoder_note
from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.human_ratings.dataset import HumanRating, HumanRatings, RatingsByScale
from lexiscope.queries.rows import Row, Source
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.tasks.ratings.sentences import predict_readings


@dataclass
class RatingRow(Row):
    """A word's rating on one data set's scale. `Results.ratings` describes the columns."""

    word: str
    sense: str | None = None
    scale: str | None = None
    rating: float | None = None
    source: Source | None = None
    score: float | None = None
    low: float | None = None
    high: float | None = None
    human: float | None = None
    human_sd: float | None = None
    human_n: int | None = None
    rated_as: str | None = None
    in_training: bool | None = None
    gloss: str | None = None
    sentence: str | None = None


class Prediction(NamedTuple):
    """A word's predicted rating on each scale, with the ends of its 90% interval."""

    by_scale: dict[str, tuple[float, float, float]]  # empty if the model cannot answer
    note: str | None  # why it cannot, or a caution about the answer


class Rater:
    """The answers of one data set, on some of its scales.

    Args:
        dataset: What people rated.
        scales: The scales that are wanted.
        final: The data set's model, or None if it is only looked up.
        run_name: The name of the results folder.
        predicted: Whether to go by the model alone.
    """

    def __init__(
        self,
        dataset: HumanRatings,
        scales: Sequence[str],
        final: FinalModel[RatingsModel] | None,
        run_name: str,
        *,
        predicted: bool,
    ) -> None:
        self._dataset = dataset
        self._scales = scales
        self._final = final
        self._goes_by_model = predicted
        without_model = {"run": run_name, "dataset": dataset.name, "model": None, "embedding": None}
        self._origin: Mapping[str, str | None] = final.origin if final else without_model

    def rate(self, uses: Sequence[WordUse], readings: Sequence[Disambiguation]) -> Iterator[list[RatingRow]]:
        """Yield for each use a row on each scale that it has a value on, or else one row that says why it has none."""
        all_ratings = self._dataset.look_up(uses, [reading.item for reading in readings], self._scales)
        predictions = despite_missing_encoder(uses, self._predict, _without_encoder)
        for use, reading, ratings, prediction in zip(uses, readings, all_ratings, predictions, strict=True):
            rows = self._rows(use, reading, ratings if reading.is_in_sentence else {}, prediction)
            yield rows or [self.unanswered(use, prediction.note)]

    def unanswered(self, use: WordUse, note: str | None) -> RatingRow:
        """Make the row of a word that cannot be rated."""
        return RatingRow(use.text, sentence=use.sentence, origin=self._origin, status="unknown", note=note)

    def _predict(self, uses: Sequence[WordUse]) -> Iterator[Prediction]:
        final = self._final
        if final is None:
            yield from (Prediction({}, note=None) for _ in uses)
            return
        resolved_uses = final.resolve(uses)
        readings = [resolved.disambiguation for resolved in resolved_uses if resolved.is_answerable]
        # Each of these has the shape (answerable words, scales).
        scores, lows, highs = predict_readings(final.model, readings, final.resources)
        by_word = map(zip, scores.tolist(), lows.tolist(), highs.tolist())
        for resolved in resolved_uses:
            by_scale = dict(zip(final.model.scales, next(by_word), strict=True)) if resolved.is_answerable else {}
            yield Prediction(by_scale, resolved.note)

    def _rows(
        self, use: WordUse, reading: Disambiguation, ratings: RatingsByScale, prediction: Prediction
    ) -> list[RatingRow]:
        """Make a row for each scale on which the word has a rating or a prediction."""
        sense = reading.item.sense
        rows = []
        for scale in self._scales:
            row = RatingRow(
                word=use.text,
                sense=reading.item.sense_name,
                scale=scale,
                in_training=self._final is not None and scale in ratings,
                gloss=sense.gloss if sense else None,
                sentence=use.sentence,
                origin=self._origin,
                note=reading.note,
            )
            if scale in prediction.by_scale:
                row.score, row.low, row.high = prediction.by_scale[scale]
                row.rating = row.score
                row.source = "predicted"
            if scale in ratings and not self._dataset.record.model_labelled:
                self._add_human_rating(row, ratings[scale])
            if row.source:
                rows.append(row)
        return rows

    def _add_human_rating(self, row: RatingRow, rating: HumanRating) -> None:
        row.human = rating.mean
        row.human_sd = rating.sd
        row.human_n = rating.n
        row.rated_as = rating.stimulus.text
        if not self._goes_by_model:
            row.rating = rating.mean
            row.source = "human"


def _without_encoder(use: WordUse, error: EncoderUnavailableError) -> Prediction:
    return Prediction({}, missing_encoder_note([use.text], error))
