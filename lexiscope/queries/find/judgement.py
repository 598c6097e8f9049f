"""What `find` makes of one word by one criterion."""

from dataclasses import dataclass, field

from lexiscope.queries.rows import Record, Status

PROPERTY_COLUMNS = ("property", "probability", "human", "source", "dataset")  # of a judgement on a property


@dataclass(frozen=True)
class Judgement:
    """What one criterion says of one word.

    Attributes:
        passes: Whether the word stays in the running.
        columns: The values that it was judged by, which are added to its row.
        score_factor: What its score is multiplied by.
        human_factor: How many people vouch for it. Words that any do are ranked first, by this in place of the above.
        status: Not "ok" if the word could not be judged at all.
        note: Why it could not, or why it fails.
    """

    passes: bool
    columns: Record = field(default_factory=dict)
    score_factor: float = 1.0
    human_factor: float = 0.0
    status: Status = "ok"
    note: str | None = None


def unknown_word(note: str) -> Judgement:
    """Make the judgement on a word of which nothing can be said."""
    return Judgement(passes=False, status="unknown", note=note)
