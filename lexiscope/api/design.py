"""What `Results.design` returns."""

from typing import TYPE_CHECKING

from lexiscope.queries.design.balance import CellComparison
from lexiscope.queries.design.design import DesignAnswer, csv_file

if TYPE_CHECKING:
    from pandas import DataFrame


class Design:
    """Matched stimuli, with all that a paper says of them. [Designs](design.md) describes the columns."""

    def __init__(self, answer: DesignAnswer) -> None:
        """Wrap the answer of the query."""
        self._answer = answer

    def __repr__(self) -> str:
        """Count the stimuli and the cells."""
        return f"<lexiscope design of {len(self._answer.rows)} stimuli in {len(self._answer.layout.cells)} cells>"

    @property
    def stimuli(self) -> "DataFrame":
        """A row for each word or, in a priming design, for each pair."""
        from pandas import DataFrame

        return DataFrame([row.record() for row in self._answer.rows])

    @property
    def balance(self) -> "DataFrame":
        """A row for each measure and pair of cells, with their means, standardised difference and equivalence test."""
        from pandas import DataFrame

        return DataFrame(self._answer.balance, columns=CellComparison._fields)

    @property
    def lists(self) -> "dict[str, DataFrame]":
        """The conditions files of a priming or false-memory design's counterbalanced versions, by name."""
        from pandas import DataFrame

        return {name: DataFrame(records) for name, records in self._answer.lists.items()}

    @property
    def figure(self) -> str:
        """The text of an SVG figure, which shows each cell's words on each measure."""
        return self._answer.figure

    @property
    def methods(self) -> str:
        """A draft of the Methods paragraph."""
        return self._answer.methods.paragraph or ""

    @property
    def references(self) -> "DataFrame":
        """The works that the paragraph cites, with the columns of `Results.cite`."""
        from pandas import DataFrame

        return DataFrame([row.record() for row in self._answer.methods.references])

    @property
    def notes(self) -> list[str]:
        """What to know before using it, such as the unit of a scale, or that two cells could not be matched closely."""
        return list(self._answer.notes)

    def files(self, stem: str = "stimuli") -> dict[str, bytes]:
        """Give the files that `lexiscope design --output STEM.csv` writes.

        Args:
            stem: What their names start with.

        Returns:
            The content of each file, by its name.
        """
        stimuli = csv_file([row.record() for row in self._answer.rows])
        return {f"{stem}.csv": stimuli, **self._answer.companion_files(stem)}

    def _repr_svg_(self) -> str:
        return self.figure
