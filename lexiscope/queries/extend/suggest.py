"""`extend --suggest`: which words of a list to have rated first."""

import random
from dataclasses import dataclass
from typing import NamedTuple

from lexiscope.errors import LexiscopeError
from lexiscope.queries.extend.profiler import ProfiledWord, Profiler, UnusableWord
from lexiscope.queries.extend.rated_words import RatedWords, RatingsFile, left_out_notes
from lexiscope.queries.questions import WORD_COLUMNS, QueryInput, read_questions
from lexiscope.queries.rows import Row
from lexiscope.queries.run import Run
from lexiscope.tasks.ratings.extension.profiles import Profiles
from lexiscope.tasks.ratings.extension.suggestions import most_informative

MOST_SUGGESTIONS = 1000
MOST_WORDS_WEIGHED = 2000  # of a longer list, a random sample stands for the whole


@dataclass
class SuggestedRow(Row):
    """A word to have rated. The most informative has the rank 1."""

    word: str
    sense: str | None
    rank: int


class Suggestions(NamedTuple):
    """The words to have rated, and what the user should know of the list."""

    rows: list[SuggestedRow]
    notes: list[str]


def ask_suggestions(run: Run, given: QueryInput, count: int, ratings: RatingsFile | None = None) -> Suggestions:
    """Choose the words whose ratings would say most about the list's others, beyond what any ratings at hand say."""
    if not 1 <= count <= MOST_SUGGESTIONS:
        raise LexiscopeError(f"--suggest takes a number from 1 to {MOST_SUGGESTIONS:,}. Choose any more at random.")
    if not (given.file or given.arguments):
        raise LexiscopeError("--suggest chooses among the words that you want ratings of. List them with --file.")
    language = run.language
    questions = {question.use: question for question in reversed(read_questions(given, WORD_COLUMNS, language.code))}
    uses = sorted(questions, key=repr)  # so that the list's order does not matter
    sample = random.Random(0).sample(uses, min(len(uses), MOST_WORDS_WEIGHED))

    profiler = Profiler(run)
    rated = RatedWords.of(ratings.read(language), profiler).words if ratings else []
    profiled = list(profiler.profile(sample))
    listed = [word for word in profiled if isinstance(word, ProfiledWord)]
    notes = left_out_notes([word for word in profiled if isinstance(word, UnusableWord)], "listed words")
    if not listed:
        raise LexiscopeError("\n".join([f"The run {run.name} knows none of the listed words.", *notes]))

    words = [*rated, *listed]
    profiles = Profiles.joined([word.profile for word in words])
    positions = most_informative(profiles, [word.family for word in words], count, n_rated=len(rated))
    if len(positions) < count:
        notes.append(f"Only {len(positions):,} words are left to rate, counting all senses and forms of one as one.")
    rows = []
    for rank, position in enumerate(positions, 1):
        word = listed[position]
        carried = questions[word.use].carried
        row = SuggestedRow(
            word.use.text, word.item.sense_name, rank, origin=run.origin, note=word.note, carried=carried
        )
        rows.append(row)
    return Suggestions(rows, notes)
