"""The second stage of `find`, in which costly criteria judge the best words until enough have passed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Protocol

from lexiscope.core.items import Item, WordUse
from lexiscope.errors import EncoderUnavailableError
from lexiscope.queries.batches import despite_missing_encoder, missing_encoder_note
from lexiscope.queries.find.judgement import Judgement, unknown_word
from lexiscope.queries.find.word_list import WordList
from lexiscope.queries.rows import Record

MOST_WORDS_AT_ONCE = 200


@dataclass
class SearchedWord:
    """A word that is still in the running, with what the criteria so far have said of it."""

    position: int  # in the list that is searched
    use: WordUse
    item: Item  # the word and sense that the use is read as
    score: float  # by which words are ranked
    columns: Record
    human_score: float = 0.0  # by which the words that people vouch for are ranked, ahead of all others

    @property
    def merit(self) -> tuple[float, float]:
        """The key by which words are ranked, the highest first."""
        return self.human_score, self.score


def _unencoded_word(word: SearchedWord, error: EncoderUnavailableError) -> Judgement:
    """Make the judgement on a word that needs an encoder which cannot be loaded."""
    return unknown_word(missing_encoder_note([word.use.text], error))


class Criterion(Protocol):
    """Something that `find` asks only of the words that may be listed, since it takes a model."""

    def judge(self, words: Sequence[SearchedWord], word_list: WordList) -> Iterable[Judgement]:
        """Give one judgement for each of some words of a list, in order, without changing the words."""


class Sieve:
    """A filter that applies criteria to words of a list, and remembers its judgements on those that did not pass."""

    def __init__(self, word_list: WordList) -> None:
        self._word_list = word_list
        self.rejected: dict[int, Judgement] = {}  # by the word's position

    def keep(self, words: Sequence[SearchedWord], criteria: Sequence[Criterion]) -> list[SearchedWord]:
        """Keep the words that pass all criteria, with their columns and their shares of the scores added."""
        for criterion in criteria:
            judge = partial(criterion.judge, word_list=self._word_list)
            judgements = despite_missing_encoder(words, judge, _unencoded_word)
            words = [word for word, judgement in zip(words, judgements, strict=True) if self._apply(judgement, word)]
        return list(words)

    def _apply(self, judgement: Judgement, word: SearchedWord) -> bool:
        """Record a judgement on a word, and say whether it passes."""
        if not judgement.passes:
            self.rejected[word.position] = judgement
            return False
        word.human_score += word.score * judgement.human_factor
        word.score *= judgement.score_factor
        word.columns |= judgement.columns
        return True

    def passing(
        self, words: Iterable[SearchedWord], criteria: Sequence[Criterion], expected_count: int
    ) -> Iterator[SearchedWord]:
        """Yield the words that pass all criteria. They are judged in growing batches, only as more are asked for."""
        remaining = iter(words)
        batch_size = min(expected_count, MOST_WORDS_AT_ONCE)
        while batch := list(islice(remaining, batch_size)):
            yield from self.keep(batch, criteria)
            batch_size = min(2 * batch_size, MOST_WORDS_AT_ONCE)

    def first_passing(
        self, words: Iterable[SearchedWord], criteria: Sequence[Criterion], count: int
    ) -> list[SearchedWord]:
        """List the first words that pass all criteria, up to a count, and judge few of those after them."""
        return list(islice(self.passing(words, criteria, count), count))
