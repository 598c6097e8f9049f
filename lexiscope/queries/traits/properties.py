"""The query `properties`: what a thing is like.

A physical thing is described by its traits, which are plain phrases that were found true (`describer.py`). Any other
word gets the properties of the norms that suit it. So does every word if the run has no model of truth, or if the user
names a model or a data set.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain, islice

from more_itertools import partition, sliced

from lexiscope.core.items import Item, WordUse, take
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.human_norms import HumanNorms, datasets_in_phrases
from lexiscope.queries.norms.predictions import Prediction
from lexiscope.queries.norms.predictors import Predictors
from lexiscope.queries.norms.reasons import Reason, reason_for
from lexiscope.queries.norms.word_rows import WordRow, answer_from_predictions
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, read_questions
from lexiscope.queries.ranking import descending, row_limit
from lexiscope.queries.ratings.known_scale import KnownScale, find_scale
from lexiscope.queries.rows import Record, Source
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.queries.traits.definitions import terms_denied_by
from lexiscope.queries.traits.describer import Describer, Description, Subject
from lexiscope.queries.traits.distinctiveness import Distinctiveness
from lexiscope.queries.traits.facts import may_be_thing
from lexiscope.queries.traits.proposals import plain_text
from lexiscope.queries.traits.trait import Ground, Trait
from lexiscope.queries.traits.truth import Truth, TruthChecker
from lexiscope.tasks.norms.data import property_text

DECIMALS = 4
LEAST_CONCRETENESS = 1.0  # of a thing, in standard deviations above the mean
CHECKED_PER_ROW = 6  # guesses, since many are found false
PAIRS_AT_ONCE = 5000  # of a word and a row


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
        self._checker = None if predicted else TruthChecker.of(run, predicted=False)
        self._in_phrases = datasets_in_phrases(run)
        # Who names a model or a data set wants its properties, and no others.
        has_traits = self._checker and self._in_phrases and choice == ModelChoice()
        self._describer = Describer(run, tact, predicted=False) if has_traits else None
        self._distinctiveness = cache(self._open_distinctiveness)

    def _open_distinctiveness(self, dataset: str) -> Distinctiveness:
        return Distinctiveness(HumanNorms.of(self._run, dataset), self._run.language, self._checker)

    def predict(self, uses: Sequence[WordUse]) -> list[Prediction]:
        """Predict things by the norms that are in phrases, and other words by any."""
        resolved = list(self.predictors.first.resolve(uses))
        others, things = map(list, partition(self._gets_traits, resolved))
        of_things = iter(self.predictors.only(*self._in_phrases).complete(things))
        of_others = iter(self.predictors.complete(others))
        # A thing that no norms cover needs no note on that, since its definition describes it.
        return [
            replace(next(of_things), note=word.note) if self._gets_traits(word) else next(of_others)
            for word in resolved
        ]

    def _gets_traits(self, word: Prediction) -> bool:
        """Tell whether a word is a thing, by its kind or by its rated concreteness."""
        if not (self._describer and self._checker and word.item):
            return False
        sense = word.item.sense
        if sense and self._checker.verifier.speaks_for(word.item):
            return True
        scale = self._concreteness if sense is None or may_be_thing(sense, self._run.language) else None
        rated = scale.rated([word.item])[0] if scale else None
        return bool(scale and rated and rated.value >= scale.mean + LEAST_CONCRETENESS * scale.deviation)

    @cached_property
    def _concreteness(self) -> KnownScale | None:
        return find_scale(self._run, "concreteness")

    def rows_of(self, predictions: Sequence[Prediction]) -> list[list[PropertyRow]]:
        """Give each word's rows, or one that says why it has none."""
        # The evidence is stored in alphabetical order, so going through the words in that order reads it once.
        alphabetical = sorted(range(len(predictions)), key=lambda position: predictions[position].use.text.lower())
        others, things = map(list, partition(lambda position: self._gets_traits(predictions[position]), alphabetical))
        rows = {}
        for position, description in zip(things, self._describe(take(predictions, things)), strict=True):
            rows[position] = _ranked(self._trait_rows(predictions[position], description), self._limit)
        for position, truths in zip(others, self._check_guesses(take(predictions, others)), strict=True):
            rows[position] = _ranked(self._norms_rows(predictions[position], truths), self._limit)
        return [rows[position] or [_without_properties(word)] for position, word in enumerate(predictions)]

    def _describe(self, things: Sequence[Prediction]) -> Iterable[Description]:
        subjects = [Subject(thing.item, thing.testimony, thing) for thing in things if thing.item and thing.testimony]
        return self._describer.describe(subjects) if self._describer else ()

    def _check_guesses(self, predictions: Sequence[Prediction]) -> Iterator[Mapping[str, Truth]]:
        """Check the guesses that may be shown, where they are phrases about a thing."""
        checker = self._checker
        for batch in sliced(predictions, max(PAIRS_AT_ONCE // self._limit, 1)):
            items = {
                position: word.item
                for position, word in enumerate(batch)
                if word.item and word.dataset in self._in_phrases
            }
            truths = {}
            if checker:
                wordings = [self._likeliest_wordings(batch[position], checker) for position in items]
                truths = dict(zip(items, checker.check(list(items.values()), wordings), strict=True))
            yield from (truths.get(position, {}) for position in range(len(batch)))

    def _likeliest_wordings(self, prediction: Prediction, checker: TruthChecker) -> list[str]:
        wordings = map(property_text, islice(_guessed(prediction), CHECKED_PER_ROW * self._limit))
        return [wording for wording in wordings if checker.is_quick(wording, is_stored=True)]

    def _trait_rows(self, prediction: Prediction, description: Description) -> Iterator[PropertyRow]:
        assert self._describer, "only a describer makes descriptions"
        for trait in description.traits:
            if self._describer.is_tactful(trait, description.item):
                yield self._trait_row(prediction, trait)

    def _trait_row(self, prediction: Prediction, trait: Trait) -> PropertyRow:
        # Here `human` means that people listed it. A guess that they only judged true stays a guess.
        is_guess = trait.source == "human" and not trait.frequency
        row = self._row(prediction, trait.name, "predicted" if is_guess else trait.source)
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

    def _norms_rows(self, prediction: Prediction, truths: Mapping[str, Truth]) -> Iterator[PropertyRow]:
        """Rank what people listed, the commonest first, and then the guesses that are not denied or found false."""
        listed = prediction.listing.frequencies if prediction.listing and not self._predicted else {}
        guesses: Iterator[str] = (name for name in _guessed(prediction) if name not in listed)
        if truths:
            guesses = islice(guesses, max(CHECKED_PER_ROW * self._limit - len(listed), 0))
        for name in chain(listed, guesses):
            truth = truths.get(property_text(name))
            is_kept = name in listed or self._predicted or not self._is_false(name, prediction, truth)
            if is_kept and _is_tactful(name, prediction, self._tact):
                row = self._row(prediction, name, "human" if name in listed else "predicted")
                row.truth = round(truth.probability, DECIMALS) if truth else None
                yield row

    def _is_false(self, name: str, prediction: Prediction, truth: Truth | None) -> bool:
        assert prediction.testimony, "only a word that is known has properties"
        text = property_text(name)
        if prediction.testimony.denial_of(text):
            return True
        if not (self._checker and truth and prediction.item):
            return False
        denied = terms_denied_by(prediction.item.sense, self._run.language)
        return self._checker.is_doubtful(text, truth) or not denied.isdisjoint(self._run.language.terms(text)[-1:])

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
