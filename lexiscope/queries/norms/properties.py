"""The query `properties`: what a thing is like.

A physical thing is described by its traits, which are plain phrases that were found true (`queries/traits`). Any other
word, and every word of a run without a model of truth, gets the properties of the norms that suit it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, islice

from lexiscope.core.items import Item, WordUse
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.human_norms import HumanNorms, datasets_in_phrases
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.norms.reasons import Reason, reason_for
from lexiscope.queries.norms.testimony import Testimony
from lexiscope.queries.norms.word_rows import WordRow, answer_from_predictions
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, read_questions
from lexiscope.queries.ranking import descending, row_limit
from lexiscope.queries.rows import Record, Source
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.queries.traits.describer import Describer, Description, Subject
from lexiscope.queries.traits.distinctiveness import Distinctiveness
from lexiscope.queries.traits.proposals import plain_text
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.queries.verification.verifier import Verifier
from lexiscope.tasks.norms.data import property_text

DECIMALS = 4


@dataclass
class PropertyRow(WordRow):
    """One property of a word."""

    rank: int | None = None
    property: str | None = None  # as the data set spells it
    score: float | None = None
    human: float | None = None
    source: Source | None = None
    property_text: str | None = None  # in plain words
    opposite: bool | None = None  # whether it stands for its own negation
    truth: float | None = None
    property_distinctiveness: float | None = None
    because: str | None = None
    reason: Reason = field(default_factory=Reason)

    def result_columns(self) -> Record:
        return {
            "rank": self.rank,
            "property": self.property,
            "score": self.score,
            "human": self.human,
            "source": self.source,
        }

    def columns(self) -> Record:
        wording = {"property_text": self.property_text, "opposite": self.opposite}
        measures = {"truth": self.truth, "property_distinctiveness": self.property_distinctiveness}
        return super().columns() | wording | self.reason._asdict() | measures | {"because": self.because}


def ask_properties(
    run: Run,
    given: QueryInput,
    choice: ModelChoice,
    *,
    sentence: str | None,
    pos: str | None,
    top: int,
    offensive: bool,
    predicted: bool,
) -> Iterator[PropertyRow]:
    """Yield each word's best properties. `Results.properties` describes the arguments."""
    limit = row_limit(top)
    questions = read_questions(given, WORD_COLUMNS, run.language.code, sentence, pos)
    lister = _Lister(run, choice, limit, Tact(run, offensive=offensive), predicted=predicted)
    yield from answer_from_predictions(questions, lister.predictors, lister.rows_of, PropertyRow, lister.predict)


class _Lister:
    """Lists words' properties, up to a limit for each."""

    def __init__(self, run: Run, choice: ModelChoice, limit: int, tact: Tact, *, predicted: bool) -> None:
        self.predictors = Predictors(run, choice, predicted=predicted)
        self._run = run
        self._limit = limit
        self._tact = tact
        self._predicted = predicted
        self._keeps_to_norms = choice != ModelChoice()  # who names a model or a data set wants its properties
        self._in_phrases = [dataset for dataset in datasets_in_phrases(run) if dataset in self.predictors.datasets]
        has_traits = self._in_phrases and Verifier.is_in(run) and not predicted
        self._describer = Describer(run, tact, predicted=False) if has_traits else None
        self._distinctiveness = cache(self._open_distinctiveness)

    def _open_distinctiveness(self, dataset: str) -> Distinctiveness:
        checker = self._describer.checker if self._describer else None
        return Distinctiveness(HumanNorms.of(self._run, dataset), self._run.language, checker)

    def predict(self, uses: Sequence[WordUse]) -> list[Prediction]:
        """Predict things by the norms that are in phrases, and other words by any."""
        resolved = list(self.predictors.first.resolve(uses))
        things = [word for word in resolved if self._is_thing(word)]
        of_things = iter(self.predictors.only(*self._in_phrases).complete(things))
        of_others = iter(self.predictors.complete([word for word in resolved if not self._is_thing(word)]))
        return [
            self._uncautioned(next(of_things), word) if self._is_thing(word) else next(of_others) for word in resolved
        ]

    def _is_thing(self, word: Prediction) -> bool:
        """Tell whether a word gets traits. One without a sense does if the norms have it or might, as in Dutch."""
        if not (self._describer and self._describer.checker and word.item):
            return False
        if word.item.sense is None:
            return len(self._in_phrases) == len(self.predictors.datasets)
        return self._describer.checker.verifier.speaks_for(word.item)

    def _uncautioned(self, prediction: Prediction, resolved: Prediction) -> Prediction:
        """Drop the note that no norms cover a thing, since its definition describes it."""
        is_defined = prediction.item and prediction.item.sense and not self._keeps_to_norms
        return replace(prediction, note=resolved.note) if is_defined else prediction

    def rows_of(self, predictions: Sequence[Prediction]) -> list[list[PropertyRow]]:
        """Give each word's rows, or one that says why it has none."""
        # The evidence is stored in alphabetical order, so going through the words in that order reads it once.
        alphabetical = sorted(range(len(predictions)), key=lambda position: predictions[position].use.text.lower())
        things = [position for position in alphabetical if self._is_thing(predictions[position])]
        descriptions = dict(zip(things, self._describe([predictions[position] for position in things]), strict=True))
        rows_by_position = {}
        for position in alphabetical:
            prediction = predictions[position]
            description = descriptions.get(position)
            rows = self._trait_rows(prediction, description) if description else self._norms_rows(prediction)
            rows_by_position[position] = _ranked(rows, self._limit) or [_without_properties(prediction)]
        return [rows_by_position[position] for position in range(len(predictions))]

    def _describe(self, things: Sequence[Prediction]) -> Iterable[Description]:
        return self._describer.describe(list(map(self._subject, things)), self._limit) if self._describer else ()

    def _subject(self, thing: Prediction) -> Subject:
        assert thing.item, "only a word that is known is a thing"
        assert thing.testimony
        testimony = thing.testimony
        if self._keeps_to_norms:
            listings = {thing.dataset: thing.listing} if thing.listing else {}
            testimony = Testimony(thing.item, listings, self._run.language)
        return Subject(thing.item, testimony, thing, keeps_to_norms=self._keeps_to_norms)

    def _trait_rows(self, prediction: Prediction, description: Description) -> Iterator[PropertyRow]:
        assert self._describer, "only a describer makes descriptions"
        for trait in description.traits:
            if self._describer.is_tactful(trait, description.item):
                yield self._trait_row(prediction, trait)

    def _trait_row(self, prediction: Prediction, trait: Trait) -> PropertyRow:
        row = self._row(prediction, trait.name, trait.source)
        row.status = "ok"
        row.human = trait.frequency or row.human
        row.truth = None if trait.truth is None else round(trait.truth, DECIMALS)
        row.because = trait.because
        row.reason = row.reason._replace(evidence=trait.evidence or row.reason.evidence)
        if trait.ground not in (Ground.LISTED, Ground.GUESS):
            row.property_text = trait.phrase
        if trait.ground is Ground.ASSOCIATED:
            row.property_distinctiveness = None
        return row

    def _norms_rows(self, prediction: Prediction) -> Iterator[PropertyRow]:
        """Rank what people listed, the commonest first, and then the model's guesses that they did not deny."""
        testimony = prediction.testimony
        if testimony is None:
            return
        listed = prediction.listing.frequencies if prediction.listing and not self._predicted else {}
        guesses = (name for name in _guessed(prediction) if name not in listed)
        undenied = (name for name in guesses if self._predicted or not testimony.denial_of(property_text(name)))
        for name in chain(listed, undenied):
            if _is_tactful(name, prediction, self._tact):
                yield self._row(prediction, name, "human" if name in listed else "predicted")

    def _row(self, prediction: Prediction, name: str, source: Source) -> PropertyRow:
        assert prediction.testimony, "only a word that is known has properties"
        is_opposite = prediction.testimony.is_opposite(name)
        text = plain_text(name)
        human = prediction.human_frequency(name)
        distinctiveness = self._distinctiveness(prediction.dataset).of(name, is_counted=bool(human))
        row = PropertyRow(
            prediction,
            property=name,
            human=human,
            source=source,
            property_text=f"opposite of {text}" if is_opposite else text,
            opposite=is_opposite,
            property_distinctiveness=round(distinctiveness, DECIMALS),
        )
        column = prediction.column_of(name)
        if column is not None and prediction.scores is not None:
            row.score = float(prediction.scores[column])
            row.reason = reason_for(prediction, column)
        return row


def _ranked(rows: Iterable[PropertyRow], limit: int) -> list[PropertyRow]:
    best = list(islice(rows, limit))
    for rank, row in enumerate(best, 1):
        row.rank = rank
    return best


def _without_properties(prediction: Prediction) -> PropertyRow:
    row = PropertyRow(prediction)
    if row.note is None and prediction.item:
        row.note = f"Nothing was found true of '{prediction.use.text}'. --predicted lists the unchecked guesses."
        row.status = "unknown" if row.status == "ok" else row.status
    return row


def _guessed(prediction: Prediction) -> Iterator[str]:
    """Rank the properties by the model's scores. The word itself is no guess, unless people listed it."""
    if prediction.item is None or prediction.scores is None:
        return
    names = prediction.final.model.properties
    for column in descending(prediction.scores):
        name = str(names[column])
        if name != prediction.item.lemma or prediction.human_frequency(name):
            yield name


def _is_tactful(name: str, prediction: Prediction, tact: Tact) -> bool:
    assert prediction.meant, "only a word that is known has properties"
    text = property_text(name)
    # A phrase is judged by its words, so there is no need to search the dictionary for the whole of it.
    property_item = Item(text, word=text, lemma=text) if " " in text else prediction.final.language.item(text)
    return tact.allows(property_item, prediction.meant, was_said=bool(prediction.human_frequency(name)))
