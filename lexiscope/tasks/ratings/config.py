"""The `ratings` section of the config."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from lexiscope.sources.table_options import MissingCodes, Scales
from lexiscope.tasks.config import DatasetEntry, TaskSection


class RatingsEntry(DatasetEntry):
    """A table of words rated on scales."""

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

    @field_validator("missing", mode="before")
    @classmethod
    def _single_code_as_list(cls, written: object) -> object:
        return [written] if isinstance(written, str | int | float) else written

    @field_validator("repeated_rows")
    @classmethod
    def _never_added(cls, written: str | None) -> str | None:
        if written == "add":
            raise ValueError("ratings cannot be added up. Write `average`, or remove the key.")
        return written


class RatingsSection(TaskSection):
    """The data sets of ratings, and the number of folds in which each is scored."""

    datasets: list[RatingsEntry]
    folds: int = Field(ge=2)

    @property
    def repeats(self) -> int:
        return self.folds
