"""The words that a design chooses from.

They are tens of thousands, so they are screened as arrays, and only the promising ones are resolved to their senses.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from more_itertools import flatten, unique_everseen

from lexiscope.core.items import Item, WordUse
from lexiscope.core.store import arrow_array, numpy_array, read_table
from lexiscope.language.english import English
from lexiscope.language.offence import may_be_read_as_sexual
from lexiscope.language.words import bare_word, normalize
from lexiscope.queries.design.spec import DesignSpec
from lexiscope.queries.design.word_families import WordFamilies
from lexiscope.queries.find.word_list import SHORTEST_EVERYDAY_WORD, ListedWord, WordList, is_dictionary_form
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, Question, read_questions
from lexiscope.queries.ratings.known_scale import find_scale
from lexiscope.queries.run import Run

LEAST_ZIPF = 1.5  # hardly anyone knows a rarer word
MOST_WORDS_WITHOUT_WORDNET = 30_000
WELL_KNOWN_PREVALENCE = 2.2  # a probit: 98.6% of people know the word
WELL_KNOWN_ZIPF = 3.5
COST_PER_PROBIT = 1.5  # costs are in the unit of a squared difference of one standard deviation within a set
COST_PER_ZIPF = 0.75
MOST_RANDOM_COST = 0.3  # by which the seed chooses among words that are about as good


class WordPool:
    """The user's words, or else the dictionary's. Each array has a value for each, and a word's *row* is its place.

    Attributes:
        run: The run that knows them.
        questions: The user's words with their other columns, or none.
        spellings: Each word as it is written, in lower case and without a cue.
        frequencies: Their Zipf frequencies.
        prevalence: How many people know each, if the run has that scale.
        costs: How far a design would sooner do without each, mainly for being little known.
        notes: Why some of the user's words cannot be used, by row.
    """

    def __init__(self, run: Run, spec: DesignSpec) -> None:
        self.run = run
        self.families = WordFamilies(run.language)
        self._offensive = spec.offensive
        self.questions = list(unique_everseen(_read_words(run, spec.words), key=lambda question: question.use))
        if self.questions:
            self.spellings = [bare_word(question.use.text) for question in self.questions]
            self.frequencies = np.array([run.frequency(word) for word in self.spellings])
        else:
            self.spellings, self.frequencies = _dictionary_words(run)
        self.prevalence = find_scale(run, "prevalence")
        self.costs = self._obscurity() + np.random.default_rng(spec.seed).uniform(0, MOST_RANDOM_COST, len(self))
        excluded = [bare_word(question.use.text) for question in _read_words(run, spec.exclude)]
        self._excluded_families = set(flatten(map(self.families.with_relatives, excluded)))
        self._resolved: dict[int, ListedWord | None] = {}
        self.notes: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.spellings)

    def among(self, words: Iterable[str]) -> np.ndarray:
        """Mark the rows that are spelt as one of some words."""
        return numpy_array(pc.is_in(self.spelling_array, value_set=arrow_array(words)))

    @cached_property
    def spelling_array(self) -> pa.Array:
        return arrow_array(self.spellings)

    @cached_property
    def is_predictable(self) -> np.ndarray:
        """Whether a model may be asked about each word. Any other of the dictionary's would need the encoder."""
        return np.ones(len(self), bool) if self.questions else self.among(self.run.everyday_words())

    def header_called(self, name: str) -> str | None:
        """Find a column of the user's file by a lower-case name. `input_frequency` is the file's own `frequency`."""
        return self.headers.get(name) or self.headers.get(name.removeprefix("input_"))

    @cached_property
    def headers(self) -> dict[str, str]:
        """The other columns of the user's file, by their names in lower case."""
        carried = self.questions[0].carried if self.questions else None
        return {header.lower(): header for header in carried or ()}

    def column(self, header: str) -> list[object]:
        return [question.carried[header] for question in self.questions if question.carried]

    @cached_property
    def has_sentences(self) -> bool:
        return any(question.use.sentence for question in self.questions)

    def rows_with_senses(self) -> list[int]:
        """List the rows whose sense the user has chosen, so that their spelling says too little about them."""
        uses = (question.use._replace(text=normalize(question.use.text)) for question in self.questions)
        return [row for row, use in enumerate(uses) if use != WordUse(self.spellings[row])]

    def resolve(self, rows: Iterable[int] | np.ndarray) -> list[ListedWord]:
        """Resolve some rows to their senses, and keep those that are fit to be stimuli. Their `position` is the row."""
        rows = list(map(int, rows))
        new_rows = [row for row in rows if row not in self._resolved]
        uses = [self.questions[row].use if self.questions else WordUse(self.spellings[row]) for row in new_rows]
        word_list = WordList(self.run, uses)
        self.notes |= {new_rows[position]: note for position, note in word_list.notes.items()}
        self._resolved |= dict.fromkeys(new_rows)
        for word in word_list.words:
            if not self.is_excluded(word.written) and (self.questions or self._is_fit(word.item)):
                self._resolved[new_rows[word.position]] = word._replace(position=new_rows[word.position])
        return list(filter(None, map(self._resolved.get, rows)))

    def is_excluded(self, word: str) -> bool:
        """Say whether the user has ruled out a word, in any of its forms."""
        return bool(self._excluded_families and self._excluded_families & self.families.with_relatives(word))

    def _is_fit(self, item: Item) -> bool:
        """Rule out names, inflected forms, function words, and offensive or sexual words."""
        language = self.run.language
        if not (is_dictionary_form(item, language) and language.content_words(item.word)):
            return False
        is_sexual = may_be_read_as_sexual(item, language.senses(item.lemma))
        return self._offensive or not (is_sexual or language.is_unwelcome(item, item, was_said=False))

    def _obscurity(self) -> np.ndarray:
        """Give each word a cost for being little known: by its prevalence where people gave one, else by frequency."""
        by_frequency = COST_PER_ZIPF * np.maximum(WELL_KNOWN_ZIPF - self.frequencies, 0)
        if self.prevalence is None:
            return by_frequency
        prevalences = self.prevalence.of_words(self.spellings)
        by_prevalence = COST_PER_PROBIT * np.maximum(WELL_KNOWN_PREVALENCE - prevalences, 0)
        return np.where(np.isnan(prevalences), by_frequency + COST_PER_PROBIT, by_prevalence)


def _read_words(run: Run, words: str | Sequence[str] | None) -> list[Question]:
    """Read a file's words, or take those of a list."""
    if not words:
        return []
    given = QueryInput(file=words) if isinstance(words, str) else QueryInput(words)
    return read_questions(given, WORD_COLUMNS, run.language.code)


def _dictionary_words(run: Run) -> tuple[list[str], np.ndarray]:
    """List the language's single words, in alphabetical order, with their frequencies."""
    if isinstance(run.language, English):
        entries = read_table(run.folder.wordnet.words, ["word", "zipf"])
        entries = entries.take(arrow_array(np.flatnonzero(numpy_array(entries["zipf"]) >= LEAST_ZIPF)))
        frequency_of = dict(zip(entries["word"].to_pylist(), entries["zipf"].to_pylist(), strict=True))
    else:
        known = {*islice(run.language.vocabulary(), MOST_WORDS_WITHOUT_WORDNET), *_rated_words(run)}
        frequency_of = {word: run.frequency(word) for word in known}
    words = sorted(word for word in frequency_of if word.isalpha() and len(word) >= SHORTEST_EVERYDAY_WORD)
    return words, np.round([frequency_of[word] for word in words], 2)


def _rated_words(run: Run) -> set[str]:
    scales = (dataset.word_ratings(scale) for dataset in run.ratings.values() for scale in dataset.rating_counts)
    return {word for scale in scales for word in scale.words.to_pylist()}
