"""The predictions behind the search box: for each study, those of one system on the held-out items.

The page holds all of a study's predictions or none, so what it says of a word's absence is true.
"""

from collections.abc import Mapping, Sequence
from typing import TypedDict

import pandas as pd
import pyarrow.parquet as pq

from lexiscope.core.files import reading
from lexiscope.core.metrics import System
from lexiscope.core.store import open_table
from lexiscope.report.chapters import chapter_of
from lexiscope.report.search_items import SearchItems
from lexiscope.report.study import Study
from lexiscope.report.wording import system_name

MOST_ROWS = 60_000  # of one study. So many add about half a megabyte to the page


class SearchColumn(TypedDict):
    """A column of `SearchItems.rows`."""

    heading: str
    values: Sequence[str | float]  # JSON has null for NaN
    decimals: int | None  # None for a column of text
    isName: bool


class SearchIndex(TypedDict):
    """One study's part of the search, as `assets/search.js` reads it."""

    title: str
    dataset: str
    model: str
    note: str
    commands: Mapping[int, str]
    glosses: Mapping[str, str]
    columns: list[SearchColumn]  # none if the rows are too many for the page
    file: str  # where the results folder has the predictions


def search_index(study: Study) -> SearchIndex | None:
    """Index the featured system's predictions, unless nothing was scored or the task's chapter offers no search."""
    system = study.featured_system
    if system is None:
        return None
    offered = chapter_of(study.task.name).search_items(study, _read_predictions(study, system))
    if offered is None:
        return None
    return SearchIndex(
        title=study.task.title,
        dataset=study.dataset,
        model=system_name(system),
        note=offered.note,
        commands=offered.commands,
        glosses=offered.glosses,
        columns=_columns(offered) if len(offered.rows) <= MOST_ROWS else [],
        file="/".join(study.files.predictions.parts[-2:]),
    )


def _columns(offered: SearchItems) -> list[SearchColumn]:
    """Give the columns, with no more decimals than the page shows."""
    columns = []
    for heading, cells in offered.rows.items():
        decimals = offered.decimals.get(heading)
        values = cells.fillna("") if decimals is None else cells.astype(float).round(decimals)
        is_name = heading in offered.name_columns
        columns.append(SearchColumn(heading=heading, values=values.tolist(), decimals=decimals, isName=is_name))
    return columns


def _read_predictions(study: Study, system: System) -> pd.DataFrame:
    """Read one system's predictions on the study's data set, without holding all the task's in memory."""
    path = study.files.predictions
    open_table(path).close()  # this checks the footer's checksum, which a filtered read does not
    filters = [("dataset", "=", study.dataset), ("embedding", "=", system.embedding), ("model", "=", system.model)]
    with reading(path):
        predictions = pq.read_table(path, filters=filters, use_threads=False, page_checksum_verification=True)
    return predictions.to_pandas()
