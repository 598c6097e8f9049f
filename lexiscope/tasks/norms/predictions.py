"""Predictions for the words of a query, each from the data set that covers it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, Use
from lexiscope.language.words import normalize
from lexiscope.query.base import Request
from lexiscope.query.batches import in_batches
from lexiscope.query.models import FinalModel
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.norms.territory import Place, Standing

WORDS_AT_ONCE = 200


class Prediction(NamedTuple):
    use: Use
    final: FinalModel[NormsModel]
    shows_sentence: bool
    note: str | None = None
    item: Item | None = None  # as the model was asked, which for a training concept is the data set's own
    scores: np.ndarray | None = None  # None for a word that is unknown, or outside
    in_training: bool | None = None
    was_normed: bool = False  # people were asked about this very word, with this very cue
    place: Place = Place(Standing.OUTSIDE)


class Predictor:
    """One data set's predictions."""

    def __init__(self, final: FinalModel[NormsModel], shows_sentence: bool) -> None:
        self._final, self._shows_sentence, concepts = final, shows_sentence, final.model.concepts
        self._trained = set(concepts)
        self._by_name = {own.key: own for own in concepts} | {normalize(own.text): own for own in concepts}
        self._by_sense = {(own.lemma, own.sense_name): own for own in reversed(concepts) if own.sense}

    def _named(self, item: Item) -> Item | None:
        if item.is_chosen and not (item.cue or item.is_synset):
            return None
        return self._by_name.get(normalize(item.text)) or self._by_name.get(item.key)

    def _as_asked(self, item: Item) -> Item:
        alike = self._by_sense.get((item.lemma, item.sense_name)) or self._by_name.get(item.sense_name or "")
        return self._named(item) or alike or self._final.run.language.as_word(item)

    def __call__(self, uses: Sequence[Use]) -> Iterator[Prediction]:
        final, readings = self._final, self._final.read(uses)
        items = {own.item: self._as_asked(own.item) for own in readings if own.is_found}
        asked, answers = list(dict.fromkeys(items.values())), {}
        if asked:
            scores = final.model.predict(asked, final.resources)
            places = final.model.places(asked, scores, final.resources)
            answers = dict(zip(asked, zip(scores, places, strict=True), strict=True))
        for use, (typed, _, note, is_found) in zip(uses, readings, strict=True):
            prediction = Prediction(use, final, self._shows_sentence, note)
            if is_found:
                item, was_normed = items[typed], self._named(typed) is not None and not use.sentence
                own, place = answers[item]
                prediction = prediction._replace(
                    item=item, scores=own, in_training=item in self._trained, was_normed=was_normed, place=place
                )
            yield prediction


def predictions(request: Request, from_one_dataset: bool = False) -> Iterator[list[Prediction]]:
    """In batches. A data set that the user names answers for every word."""
    listed = request.datasets("norms")
    names, predictors = listed[:1] if from_one_dataset else listed, dict[str | None, Predictor]()
    for uses in in_batches(request.uses, WORDS_AT_ONCE):
        best: dict[Use, Prediction] = {}
        for name in names:
            if not (open_uses := [use for use in uses if use not in best or _merit(best[use]) < Standing.INSIDE]):
                break
            if name not in predictors:
                predictors[name] = Predictor(request.final_model("norms", NormsModel, name), request.has_sentences)
            for own in predictors[name](open_uses):
                best[own.use] = max(best.get(own.use, own), own, key=_merit)
        yield [_checked(best[use], request, names, listed) for use in uses]


def _merit(own: Prediction) -> int:
    return own.place.standing if own.item else -1


def _checked(
    own: Prediction, request: Request, tried: Sequence[str | None], listed: Sequence[str | None]
) -> Prediction:
    if own.item is None or own.place.standing > Standing.OUTSIDE:
        return own
    word, dataset = own.use.text, own.final.record.dataset
    if request.dataset:
        note = f"'{word}' is unlike the concepts of {dataset}. Do not trust its prediction."
    else:
        untried = [str(name) for name in listed if name not in tried]
        remedy = f"Try --dataset {untried[0]}" if untried else "Add norms that have such words"
        note = (
            f"'{word}' is outside what the norms of {' and '.join(map(str, tried))} cover. "
            f"{remedy}, or insist on a guess with --dataset {dataset}."
        )
        own = own._replace(scores=None)
    return own._replace(note=f"{own.note} {note}" if own.note else note)
