"""The query `find`: which words have a property, lie in some ranges, or are like another word."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from more_itertools import flatten

from lexiscope.queries.find.judgement import PROPERTY_COLUMNS, Judgement
from lexiscope.queries.find.search import Search, SearchTerms
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import EverydayWords, WordList
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.questions import QueryInput, Question, read_questions
from lexiscope.queries.ranking import row_limit
from lexiscope.queries.rows import Record, Row
from lexiscope.queries.run import Run
from lexiscope.sources.tables.word_lists import ListColumns

COLUMNS = ListColumns(required=["word"], by_header=["sentence", "pos"], also_carried=["pos", "sentence"])
COLUMNS_IF_NONE_FOUND = ("word", "sense", "rank", "score", "status", "note", "run")
DEFAULT_TOP_OF_EVERYDAY_WORDS = 20


@dataclass
class FoundRow(Row):
    """A word that meets all the criteria, or any other word of the user's file."""

    word: str
    sense: str | None = None
    rank: int | None = None
    score: float | None = None
    criteria_columns: Record = field(default_factory=dict)  # the values that it was judged by

    def columns(self) -> Record:
        # A property is judged last, but its columns lead.
        leading = {name: None for name in PROPERTY_COLUMNS if "property" in self.criteria_columns}
        ranking = {"word": self.word, "sense": self.sense, "rank": self.rank, "score": self.score}
        return ranking | leading | self.criteria_columns


def ask_find(
    run: Run,
    given: QueryInput,
    choice: ModelChoice,
    terms: SearchTerms,
    *,
    top: int | None,
    everyday_words: EverydayWords | None = None,
) -> Iterator[FoundRow]:
    """Yield the best words, and then all the others of a file.

    `Results.find` describes the arguments. A caller that searches more than once passes the same `everyday_words` each
    time, since they keep what a search has worked out.
    """
    search = Search(run, choice, terms)
    for note in search.unit_notes():
        print(note, file=sys.stderr)
    if given.file is not None:
        yield from _rows_of_file(run, search, read_questions(given, COLUMNS, run.language.code), row_limit(top))
        return
    limit = row_limit(DEFAULT_TOP_OF_EVERYDAY_WORDS if top is None else top)
    best_words = search.among_listed(limit)
    if len(best_words) < limit:
        word_list = (everyday_words or EverydayWords(run)).word_list(offensive=terms.offensive)
        best_words += search.through(word_list, limit - len(best_words)).best
        if len(best_words) < limit:
            best_words += search.among_rated(word_list, limit - len(best_words))
        if not best_words:
            _say_none_found(word_list)
    for rank, word in enumerate(best_words, 1):
        yield _found_row(word, rank, run)


def _rows_of_file(run: Run, search: Search, questions: Sequence[Question], limit: int) -> Iterator[FoundRow]:
    """Yield the best words of a file, and then the rest in the file's order, each with the reason that it is not."""
    word_list = WordList(run, [question.use for question in questions])
    best_words, rejected = search.through(word_list, limit, is_users=True)
    if not best_words:
        _say_none_found(word_list)
    for rank, word in enumerate(best_words, 1):
        yield replace(_found_row(word, rank, run), carried=questions[word.position].carried)

    judged_columns = [*(word.columns for word in best_words[:1]), *(failed.columns for failed in rejected.values())]
    empty_columns = dict.fromkeys(flatten(judged_columns))
    senses = {word.position: word.item.sense_name for word in word_list.words}
    usual_note = f"Not among the best {limit:,}." if len(best_words) == limit else "Does not meet all the conditions."
    for position in sorted(set(range(len(questions))) - {word.position for word in best_words}):
        judgement = rejected.get(position, Judgement(passes=False))
        yield FoundRow(
            questions[position].use.text,
            senses.get(position),
            criteria_columns=empty_columns | judgement.columns,
            origin=run.origin,
            status="excluded" if judgement.status == "ok" else judgement.status,
            note=judgement.note or usual_note,
            carried=questions[position].carried,
        )


def _found_row(word: SearchedWord, rank: int, run: Run) -> FoundRow:
    is_unscored = "probability" in word.columns and word.columns["probability"] is None
    score = None if is_unscored else word.score
    return FoundRow(word.use.text, word.item.sense_name, rank, score, word.columns, origin=run.origin)


def _say_none_found(word_list: WordList) -> None:
    print(f"None of the {len(word_list.uses):,} words meets all the conditions.", file=sys.stderr)
