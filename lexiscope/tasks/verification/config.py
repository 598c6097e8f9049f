"""The `verification` section of the config."""

from pydantic import Field, field_validator

from lexiscope.tasks.averaged_entry import AveragedEntry
from lexiscope.tasks.config import TaskSection
from lexiscope.tasks.verification.data import FOLDS


class VerificationEntry(AveragedEntry):
    """A table of judgements of whether properties are true of concepts."""

    values_name = "judgements"

    range: list[float] | None = None  # the judgements that stand for false and for true
    missing: list[str] | None = None

    @field_validator("range")
    @classmethod
    def _has_two_ends(cls, written: list[float] | None) -> list[float] | None:
        if written is not None and not len(written) == len(set(written)) == 2:
            raise ValueError("give the value for false and then the one for true, as in [1, 5].")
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
