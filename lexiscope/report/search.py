"""The predictions behind the search box: one model for each study, and each item once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pyarrow.parquet as pq

from lexiscope.core.files import reading
from lexiscope.report.study import Study, system_name


class SearchItems(NamedTuple):
    items: Sequence[Sequence[object]]  # as the task's card in search.js takes them
    most: int  # keeps the page small on data sets larger than the published ones; it says when this cuts anything
    unit: str = ""  # of the scores
    glosses: Mapping[str, str] = {}


def search_index(study: Study) -> dict[str, object] | None:
    path, system = study.files.predictions, study.featured
    if system is None:
        return None
    wanted = [("dataset", "=", study.dataset), ("embedding", "=", system.embedding), ("model", "=", system.model)]
    with reading(path):
        predictions = pq.read_table(path, filters=wanted, use_threads=False, page_checksum_verification=True)
    if (found := study.task.search_items(study, predictions.to_pandas())) is None:
        return None
    return {
        "task": study.task.name,
        "dataset": study.dataset,
        "model": system_name(system),
        "labels": study.labels_name,
        "unit": found.unit,
        "glosses": dict(found.glosses),
        "total": len(found.items),
        "items": found.items[: found.most],
    }


def short(value: float) -> float:
    return round(float(value), 3)
