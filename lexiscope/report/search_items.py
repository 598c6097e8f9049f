"""What a chapter offers to the search box."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd


@dataclass(frozen=True, kw_only=True)
class SearchItems:
    """All the held-out predictions on one data set, beside people's answers.

    Attributes:
        rows: The table that the search shows rows of, in this order. Its column names are the headings.
        name_columns: The columns with the words that find a row, each alone or all together.
        decimals: For each column of numbers, how many decimals to show.
        commands: The query that answers for any words, by the number of words that it takes.
        note: A sentence on what the numbers are.
        glosses: The definition of each name that is a word sense.
    """

    rows: pd.DataFrame
    name_columns: Sequence[str]
    commands: Mapping[int, str]
    decimals: Mapping[str, int] = field(default_factory=dict)
    note: str = ""
    glosses: Mapping[str, str] = field(default_factory=dict)
