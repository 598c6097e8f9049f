"""The queries on one finished run. The command line and the Python API both call these."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Generic, TypeVar

from lexiscope.errors import LexiscopeError
from lexiscope.query.batches import items_of, words_of
from lexiscope.query.run import Record, Run

Table = TypeVar("Table")
Words = str | Iterable[str]
Choice = str | None
File = str | Path | None
TOP = 10


def _positive(top: int) -> int:
    if top < 1:
        raise LexiscopeError(f"`top` must be 1 or more, not {top}.")
    return top


class Results(Generic[Table]):
    """Each query takes its words as arguments, or from a table in `file`.

    `dataset` defaults to the task's first, and `model` to `fused` or else the best model and `embedding`.
    An unknown word keeps its row, with status `unknown`, empty results and a note.
    """

    def __init__(self, place: Path | None, make_table: Callable[[list[Record]], Table]) -> None:
        self._run = Run(place)
        self._table = make_table

    def __repr__(self) -> str:
        return f"<lexiscope results in {self._run.folder.root}>"

    def properties(
        self,
        *words: Words,
        top: int = TOP,
        file: File = None,
        dataset: Choice = None,
        model: Choice = None,
        embedding: Choice = None,
    ) -> Table:
        """The likeliest properties of each word."""
        from lexiscope.tasks.norms.queries import properties

        chosen = self._run.model("norms", dataset, model, embedding)
        return self._table(properties(words_of(words, file), chosen, _positive(top)))

    def neighbors(
        self,
        *words: Words,
        top: int = TOP,
        file: File = None,
        dataset: Choice = None,
        model: Choice = None,
        embedding: Choice = None,
    ) -> Table:
        """The concepts whose human norms are nearest to each word's predicted ones."""
        from lexiscope.tasks.norms.queries import neighbors

        chosen = self._run.model("norms", dataset, model, embedding)
        return self._table(neighbors(words_of(words, file), chosen, _positive(top)))

    def matrix(
        self, *words: Words, file: File = None, dataset: Choice = None, model: Choice = None, embedding: Choice = None
    ) -> Table:
        """Every property's score for each word."""
        from lexiscope.tasks.norms.queries import matrix

        return self._table(matrix(words_of(words, file), self._run.model("norms", dataset, model, embedding)))

    def evoke(
        self,
        cue: str | None = None,
        target: str | None = None,
        *,
        top: int = TOP,
        file: File = None,
        dataset: Choice = None,
        model: Choice = None,
        embedding: Choice = None,
    ) -> Table:
        """What the cue evokes (forward) and what evokes it (backward), or both directions of one pair."""
        from lexiscope.tasks.association.queries import evoke

        chosen = self._run.model("association", dataset, model, embedding)
        return self._table(evoke(items_of([cue, target], file, ["cue"], ["target"]), chosen, _positive(top)))

    def explain(
        self,
        pivot: str | None = None,
        comparison: str | None = None,
        attribute: str | None = None,
        *,
        file: File = None,
        dataset: Choice = None,
        model: Choice = None,
        embedding: Choice = None,
    ) -> Table:
        """Whether the pivot has the attribute and the comparison lacks it, and why."""
        from lexiscope.tasks.attributes.queries import explain

        triples = items_of([pivot, comparison, attribute], file, ["pivot", "comparison", "attribute"])
        return self._table(explain(triples, self._run.model("attributes", dataset, model, embedding)))

    def contrast(
        self,
        first: str | None = None,
        second: str | None = None,
        *,
        top: int = TOP,
        file: File = None,
        dataset: Choice = None,
        model: Choice = None,
        embedding: Choice = None,
    ) -> Table:
        """What each word has that the other lacks, and what they share."""
        from lexiscope.tasks.attributes.contrast import contrast

        chosen = self._run.model("attributes", dataset, model, embedding)
        return self._table(contrast(items_of([first, second], file, ["first", "second"]), chosen, _positive(top)))

    def similarity(self, first: str | None = None, second: str | None = None, *, file: File = None) -> Table:
        """The cosine of two words in each knowledge source's sparse space."""
        from lexiscope.query.similarity import similarity

        return self._table(similarity(items_of([first, second], file, ["first", "second"]), self._run))

    def vector(self, word: str) -> Table:
        """A word's idf-weighted terms in each knowledge source. Each source's weights have unit length."""
        concept, sources = self._run.lexicon.concept(word), self._run.context.sources
        weights = ((name, *item) for name, source in sources.items() for item in source.vector(concept).items())
        return self._table([{"source": name, "term": term, "weight": weight} for name, term, weight in weights])
