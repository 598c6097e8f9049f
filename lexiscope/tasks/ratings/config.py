"""The `ratings` section of the config."""

from typing import Self

from pydantic import Field, model_validator

from lexiscope.sources.table_options import MissingCodes, Scales
from lexiscope.tasks.averaged_entry import AveragedEntry
from lexiscope.tasks.config import TaskSection


class RatingsEntry(AveragedEntry):
    """A table of words rated on scales."""

    values_name = "ratings"

    scales: Scales | None = None
    missing: MissingCodes | None = None
    lookup: bool = False

    @property
    def is_looked_up(self) -> bool:
        return self.lookup

    @model_validator(mode="after")
    def _tested_only_if_modelled(self) -> Self:
        if self.lookup and self.test is not None:
            raise ValueError("a data set with `lookup: true` has no model to test. Remove `test` or `lookup`.")
        return self


class RatingsSection(TaskSection):
    """The data sets of ratings, and the number of folds in which each is scored."""

    datasets: list[RatingsEntry]
    folds: int = Field(ge=2)

    @property
    def repeats(self) -> int:
        return self.folds
