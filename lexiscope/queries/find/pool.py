"""The first stage of `find`, in which cheap criteria screen all the words at once."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from lexiscope.queries.batches import missing_encoder_note
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import ListedWord, WordList
from lexiscope.queries.ranking import highest_first


class Pool:
    """The words of a list that are still in the running. Each array has a value for each of them.

    Attributes:
        word_list: The whole list.
        rows: The words' rows in the list's arrays.
        scores: What they are ranked by.
        columns: The values that they were screened by, under the names of the answer's columns.
        notes: Why some words of the list cannot be judged, by their positions.
    """

    def __init__(self, word_list: WordList) -> None:
        self.word_list = word_list
        self.rows = np.arange(len(word_list.words))
        self.scores = np.ones(len(self.rows))
        self.columns: dict[str, np.ndarray] = {}
        self.notes = dict(word_list.notes)

    def words(self) -> list[ListedWord]:
        """List the words that are in the running."""
        all_words = self.word_list.words
        return [all_words[row] for row in self.rows.tolist()]

    def keep(self, passes: np.ndarray) -> None:
        """Keep the words that a mask marks."""
        self.rows = self.rows[passes]
        self.scores = self.scores[passes]
        self.columns = {name: values[passes] for name, values in self.columns.items()}

    def embed(self) -> np.ndarray:
        """Set aside the words that need a missing encoder, and give the others' joint vectors as a matrix."""
        self._fill_vectors()
        matrix = self.word_list.vectors.matrix
        return matrix if len(self.rows) == len(matrix) else matrix[self.rows]

    def cosines(self, vector: np.ndarray) -> np.ndarray:
        """Give `embed() @ vector`, without copying the words' vectors."""
        self._fill_vectors()
        return (self.word_list.vectors.matrix @ vector)[self.rows]

    def _fill_vectors(self) -> None:
        errors_by_row = self.word_list.vectors.embed(self.rows)
        for row, error in errors_by_row.items():
            word = self.word_list.words[row]
            self.notes[word.position] = missing_encoder_note([word.use.text], error)
        self.keep(~np.isin(self.rows, list(errors_by_row)))

    def highest_first(self, merits: np.ndarray) -> Iterator[SearchedWord]:
        """Yield the words by falling merit, each with its score and columns so far."""
        for place in highest_first(merits):
            word = self.word_list.words[self.rows[place]]
            columns = {name: values[place].item() for name, values in self.columns.items()}
            yield SearchedWord(word.position, word.use, word.item, float(self.scores[place]), columns)


class Screen(Protocol):
    """Something that `find` can ask of every word, since it costs little."""

    def narrow(self, pool: Pool) -> None:
        """Drop the words that fail, and add to the columns and scores of the rest."""
