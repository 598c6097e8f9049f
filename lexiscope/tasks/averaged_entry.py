"""The config's entry for a table whose values are people's means, as ratings and judgements of truth are."""

from typing import ClassVar

from pydantic import field_validator

from lexiscope.tasks.config import DatasetEntry


class AveragedEntry(DatasetEntry):
    """A table of means. A subclass declares the key `missing`, with the codes that stand for no value."""

    values_name: ClassVar[str]  # what a message calls the values

    @field_validator("missing", mode="before", check_fields=False)
    @classmethod
    def _single_code_as_list(cls, written: object) -> object:
        return [written] if isinstance(written, str | int | float) else written

    @field_validator("repeated_rows")
    @classmethod
    def _never_added(cls, written: str | None) -> str | None:
        if written == "add":
            raise ValueError(f"{cls.values_name} cannot be added up. Write `average`, or remove the key.")
        return written
