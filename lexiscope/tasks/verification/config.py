"""The `verification` section of the config."""

from pydantic import Field, field_validator

from lexiscope.tasks.config import DatasetEntry, TaskSection
from lexiscope.tasks.verification.data import FOLDS


class VerificationEntry(DatasetEntry):
    """A table of judgements of whether properties are true of concepts."""

    range: list[float] | None = None  # the judgements that stand for false and for true
    missing: list[str] | None = None

    @field_validator("range")
    @classmethod
    def _has_two_ends(cls, written: list[float] | None) -> list[float] | None:
        if written is not None and not len(written) == len(set(written)) == 2:
            raise ValueError("give the value for false and then the one for true, as in [1, 5].")
        return written

    @field_validator("missing", mode="before")
    @classmethod
    def _single_code_as_list(cls, written: object) -> object:
        return [written] if isinstance(written, str | int | float) else written

    @field_validator("repeated_rows")
    @classmethod
    def _never_added(cls, written: str | None) -> str | None:
        if written == "add":
            raise ValueError("judgements cannot be added up. Write `average`, or remove the key.")
        return written

    @field_validator("skip")
    @classmethod
    def _never_skipped(cls, written: list[str]) -> list[str]:
        if written:
            raise ValueError("each model is fitted on all these data sets together. Remove the key.")
        return written


class VerificationSection(TaskSection):
    """The data sets of judgements, and how many of the five folds are tested."""

    datasets: list[VerificationEntry]
    splits: int = Field(ge=1, le=FOLDS)

    @property
    def repeats(self) -> int:
        return self.splits
