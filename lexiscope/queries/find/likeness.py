"""The criteria of `find --like` and `--unassociated`, which compare each word with an example."""

from collections.abc import Iterator, Sequence

import numpy as np

from lexiscope.core.items import Item, WordUse
from lexiscope.errors import LexiscopeError
from lexiscope.queries.association.associates import Probe, word_associates
from lexiscope.queries.find.joint_vectors import joint_vectors
from lexiscope.queries.find.judgement import Judgement
from lexiscope.queries.find.pool import Pool
from lexiscope.queries.find.sieve import SearchedWord
from lexiscope.queries.find.word_list import WordList
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

SHORTEST_PART_OF_COMPOUND = 4  # letters; "cat" is in too many words by chance
PREFIX_LETTERS = 2  # forms of one word share these, which spares finding most words' families


class LikeExample:
    """Words in the part of speech of an example, except for its forms and compounds, scored by their cosine with it."""

    def __init__(self, run: Run, example: str) -> None:
        if note := run.vocabulary.unknown([example]).get(example):
            raise LexiscopeError(note)
        self._run = run
        self._example = run.language.as_word(run.language.item(example))
        self._example_family = run.language.family_key(self._example.word)
        self._example_vector = joint_vectors(run.resources, [self._example])[0]

    def narrow(self, pool: Pool) -> None:
        """Keep the comparable words. A negative cosine scores 0."""
        pool.keep(np.array([self._is_comparable(word.item) for word in pool.words()], bool))
        cosines = pool.cosines(self._example_vector)
        pool.columns["similarity"] = cosines
        pool.scores *= np.maximum(cosines, 0)

    def _is_comparable(self, item: Item) -> bool:
        example = self._example
        if item.sense and example.sense and item.sense.pos != example.sense.pos:
            return False
        if len(example.lemma) >= SHORTEST_PART_OF_COMPOUND and example.lemma in item.lemma:
            return False
        if item.word[:PREFIX_LETTERS] != example.word[:PREFIX_LETTERS]:
            return True
        return self._run.language.family_key(item.word) != self._example_family


class UnassociatedWithExample:
    """Words that neither bring an example to mind nor are brought to mind by it."""

    def __init__(self, run: Run, choice: ModelChoice, example: str) -> None:
        self._example = WordUse(example)
        self._associates = word_associates(run, choice.for_task(run, "association"))

    def judge(self, words: Sequence[SearchedWord], word_list: WordList) -> Iterator[Judgement]:
        """Judge both directions by people's responses where there are any, and else by the prediction."""
        for links in self._associates.answer([Probe(self._example, word.use) for word in words]):
            columns: Record = {}
            for link in links:
                columns[str(link.direction)] = link.score if link.human is None else link.human
                columns[f"{link.direction}_source"] = "predicted" if link.human is None else "human"
            passes = all(link.status == "ok" and not self._associates.is_associated(link) for link in links)
            yield Judgement(passes=passes, columns=columns)
