"""Each task's chapter of the report is the module here that has the task's name.

A task without one gets `generic.py`, which is also the simplest example to copy. A chapter reads its figures from a
`Study`, and returns them as the sections and tables of `report/blocks.py` and the charts of `report/charts.py`.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Protocol, cast

import pandas as pd

from lexiscope.report.blocks import Section
from lexiscope.report.search_items import SearchItems
from lexiscope.report.study import Study


class ChapterModule(Protocol):
    """The two functions that a chapter's module must have. Each is called once for each of the task's data sets."""

    def sections(self, study: Study) -> list[Section]:
        """Give the chapter's sections, with its overview first.

        The page adds the findings, the gaps between embeddings, the coverage, the paired tests and the evidence.
        It leaves empty sections out, so one that this run has no data for needs no guard.
        """

    def search_items(self, study: Study, predictions: pd.DataFrame) -> SearchItems | None:
        """Give what the search box may show of the data set.

        Args:
            study: The results on the data set.
            predictions: The held-out predictions of `study.featured_system`, in the columns that scoring gave them.

        Returns:
            A table of all those predictions, or None to offer no search.
        """


def chapter_of(task: str) -> ChapterModule:
    """Find a task's chapter by the task's name. A task that has none gets the generic one."""
    module_name = f"{__name__}.{task}"
    if find_spec(module_name) is None:
        module_name = f"{__name__}.generic"
    return cast(ChapterModule, import_module(module_name))
