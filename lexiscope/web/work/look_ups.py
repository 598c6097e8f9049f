"""The questions that are answered at once: one word, one statement, two words, the report, and those of the API."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lexiscope.api.results import Results
from lexiscope.core.items import POS_NAMES
from lexiscope.errors import LexiscopeError
from lexiscope.language.words import bare_word
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run
from lexiscope.queries.word_measures import WORD_MEASURES
from lexiscope.web.work.measures import Span, has_many_scales, rating_spans
from lexiscope.web.work.tables import AnswerTable

ATTRIBUTES_SHOWN = 8  # for each of two words, and for both


class Sense(NamedTuple):
    """One meaning of a word. `choice` is the text that asks for the word in that meaning."""

    name: str
    part_of_speech: str
    gloss: str
    choice: str


@dataclass(frozen=True)
class WordProfile:
    """All that the page says of one word.

    Attributes:
        senses: The word's meanings, the likeliest first.
        measures: Its length, frequency and so on, by name.
        spans: The range of each (data set, scale).
        long_datasets: The data sets of ratings whose many scales would bury the others.
    """

    senses: list[Sense]
    measures: Record
    properties: AnswerTable
    ratings: AnswerTable
    associates: AnswerTable
    spans: dict[tuple[str, str], Span]
    long_datasets: list[str]

    @property
    def tables(self) -> list[AnswerTable]:
        return [self.ratings, self.properties, self.associates]

    @property
    def is_known(self) -> bool:
        return any(table.answered for table in self.tables)

    @property
    def why_unknown(self) -> str:
        """The note of a query that was asked, or else why none could be."""
        tables = sorted(self.tables, key=lambda table: table.refusal is not None)
        return next(note for table in tables for note in table.notes)

    @property
    def sense(self) -> Sense | None:
        """The meaning that the answers are about."""
        answered = next((record["sense"] for table in self.tables for record in table.answered), None)
        return next((sense for sense in self.senses if sense.name == answered), None)


class WordComparison(NamedTuple):
    """How two words differ, and how related they are."""

    attributes: AnswerTable
    relatedness: AnswerTable


def look_up(word: str, sense: str | None, sentence: str | None, top: int, results: Results) -> WordProfile:
    """Describe a word: in a chosen sense, in that of its sentence, or else in its ordinary one."""
    run = results.run
    asked = sense or word
    written = run.language.item(word).word
    measures = [measure for measure in WORD_MEASURES.values() if measure.suits(run)]
    senses = AnswerTable.attempt(lambda: results.senses(bare_word(word), sentence=sentence))
    profile = WordProfile(
        senses=[_sense(run, word, record) for record in senses.answered],
        measures={},
        properties=AnswerTable.attempt(lambda: results.properties(asked, sentence=sentence, top=top)),
        ratings=AnswerTable.attempt(lambda: results.ratings(asked, sentence=sentence)),
        associates=AnswerTable.attempt(lambda: results.evoke(asked, sentence=sentence, top=top)),
        spans=rating_spans(run),
        long_datasets=[dataset for dataset in run.ratings if has_many_scales(run, dataset)],
    )
    if profile.is_known:
        profile.measures.update({measure.name: measure.cells(run, [written])[0] for measure in measures})
    return profile


def check(word: str, statement: str, results: Results) -> AnswerTable:
    """Say whether a property is true of a word."""
    return AnswerTable.attempt(lambda: results.verify(word, statement))


def compare(first: str, second: str, results: Results) -> WordComparison:
    """Set two words side by side."""
    attributes = AnswerTable.attempt(lambda: results.contrast(first, second, top=ATTRIBUTES_SHOWN))
    return WordComparison(attributes, AnswerTable.attempt(lambda: results.pairs(first, second)))


def read_report(results: Results) -> bytes | None:
    """Read the report, unless the run has none yet. One that the manifest does not list is of an earlier state."""
    folder = results.run.folder
    is_current = folder.current_manifest() == folder.manifest and folder.report.exists()
    return folder.report.read_bytes() if is_current else None


def ask_by_name(query: str, words: Sequence[str], options: Mapping[str, object], results: Results) -> AnswerTable:
    """Ask any query, with its words in the order in which the command takes them."""
    method = getattr(results, query)
    try:
        inspect.signature(method).bind(*words, **options)
    except TypeError as error:
        raise LexiscopeError(f"{query} cannot take {len(words)} as the number of `word`s: {error}.") from None
    return AnswerTable.of(method(*words, **options))


def nothing(_results: Results) -> None:
    """Ask nothing, for a form that is still empty. The reply still says whether the run can answer."""


def _sense(run: Run, word: str, record: Record) -> Sense:
    """Name a sense by the user's word. WordNet calls bat.n.03 `squash_racket.n.01`, which has other ratings."""
    name = str(record["sense"])
    lemma = run.language.item(word).lemma
    choice = name
    for pos, entry in run.english().wordnet.entries(lemma).items():
        if name in entry.synsets:
            choice = f"{lemma.replace(' ', '_')}.{pos}.{entry.synsets.index(name) + 1:02}"
    return Sense(name, POS_NAMES[run.english().synset(name).pos], str(record["gloss"]), choice)
