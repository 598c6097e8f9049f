"""What `Results.extend` gives."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from lexiscope.queries.extend.accuracy import ScaleAccuracy

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Extension:
    """Your scales for other words, or the words to have rated.

    Attributes:
        rows: The answer, with the columns that `Results.extend` describes.
        accuracies: By the scale's name, how well it is predicted. It is empty for suggestions.
        methods: A draft of the paragraph for a Methods section.
        references: The works behind the answer, with the columns of `Results.cite`.
        notes: What you should know of your files, such as words that were left out.
    """

    rows: "DataFrame"
    accuracies: dict[str, ScaleAccuracy]
    methods: str
    references: "DataFrame"
    notes: list[str]
