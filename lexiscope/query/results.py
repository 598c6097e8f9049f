"""The queries on one finished run. The command line and the Python API both ask through `ask`."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.query.base import Query, Request, Row
from lexiscope.query.batches import questions_of
from lexiscope.query.run import Run
from lexiscope.query.senses import Senses, Uses
from lexiscope.query.sources import Similarity
from lexiscope.tasks.registry import TASKS

if TYPE_CHECKING:
    from pandas import DataFrame

Words = str | Iterable[str] | None
QUERIES: dict[str, Query] = {query.name: query for task in TASKS.values() for query in task.queries()}
QUERIES |= {query.name: query for query in (Senses(), Uses(), Similarity())}


def ask(
    query: Query,
    run: Run,
    words: Sequence[Words],
    file: str | Path | None = None,
    top: int | None = None,
    dataset: str | None = None,
    model: str | None = None,
    embedding: str | None = None,
    sentence: str | None = None,
    pos: str | None = None,
    offensive: bool = False,
    scales: Sequence[str] = (),
) -> Iterator[Row]:
    """The rows come as they are worked out."""
    if top is not None and top < 1:
        raise LexiscopeError(f"`top` must be 1 or more, not {top}.")
    questions = questions_of(query, words, file, sentence, pos)
    asked, uses = [own.words for own in questions], [own.use for own in questions]
    return iter(
        query.answer(Request(run, asked, uses, top or query.default_top, dataset, model, embedding, scales, offensive))
    )


class BoundQuery:
    """A query as a method of `Results`."""

    def __init__(self, query: Query, results: "Results") -> None:
        self._query, self._results = query, results
        self.__doc__ = (
            f"{query.__doc__}\n\nIt takes {', '.join([*query.arguments, *query.optional])}, or a `file` of them."
        )

    def __call__(
        self,
        *words: Words,
        top: int | None = None,
        file: str | Path | None = None,
        dataset: str | None = None,
        model: str | None = None,
        embedding: str | None = None,
        sentence: str | None = None,
        pos: str | None = None,
        offensive: bool = False,
        scale: str | Sequence[str] = (),
        **named: str | None,
    ) -> "DataFrame":
        from pandas import DataFrame

        remaining = [*self._query.arguments, *self._query.optional][len(words) :]
        for name in named.keys() - set(remaining):
            raise TypeError(f"{self._query.name}() got an unexpected or repeated argument '{name}'")
        scales = [scale] if isinstance(scale, str) else scale
        given = [*words, *map(named.get, remaining)] if named else words
        rows = ask(
            self._query,
            self._results.run,
            given,
            file,
            top,
            dataset,
            model,
            embedding,
            sentence,
            pos,
            offensive,
            scales,
        )
        return DataFrame([row.record() for row in rows])


class Results:
    """Each query of the command line is a method, such as `properties`, `evoke` and `explain`.

    It takes its words as arguments, or from a table in `file`. `dataset` defaults to the task's first, and `model`
    to `fused` or else the best model and `embedding`. An unknown word keeps its row, with status `unknown`, empty
    results and a note.
    """

    def __init__(self, place: Path) -> None:
        self._run = Run(place)

    @property
    def run(self) -> Run:
        if not self._run.is_current:
            self._run = Run(self._run.folder.root)
        return self._run

    def __repr__(self) -> str:
        return f"<lexiscope results in {self._run.folder.root}>"

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *QUERIES]

    def __getattr__(self, name: str) -> BoundQuery:
        if name not in QUERIES:
            raise AttributeError(unknown_name("query", name, QUERIES))
        return BoundQuery(QUERIES[name], self)

    def vector(self, word: str) -> "DataFrame":
        """A word's idf-weighted terms in each knowledge source. Each source's weights have unit length."""
        from pandas import DataFrame

        item, sources = self.run.language.item(word), self.run.resources.sources
        weights = [(name, *pair) for name, source in sources.items() for pair in source.vector(item).items()]
        return DataFrame(weights, columns=["source", "term", "weight"])
