"""Work out from an answer's rows which sources are behind it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from lexiscope.errors import LexiscopeError
from lexiscope.queries.association.associates import first_dataset
from lexiscope.queries.citing.bibliography import Bibliography, Methods
from lexiscope.queries.citing.references import OWN_KEY
from lexiscope.queries.ratings.known_scale import find_scale
from lexiscope.queries.run import Run
from lexiscope.queries.word_measures import WORD_MEASURES
from lexiscope.runs.manifest import InputRecord, ModelRecord

Cells = Mapping[str, object]
MODEL_COLUMNS = ("dataset", "model", "embedding")
PAIR_PREFIX = re.compile("^(first|second)_")
# These have the names of sources, alone or in a sentence.
NAMING_COLUMNS = ("source", "evidence", "explanation", "because")
# Each says whether a value is people's or predicted. The column that it leads to names the data set.
DATASET_COLUMN_OF = {
    "source": "dataset",
    "overlap_source": "norms",
    "forward_source": "association",
    "backward_source": "association",
}
EMBEDDED_COLUMNS = ("cosine", "sentence")  # a value here has taken every embedding
NAME = re.compile(r"[\w-]+")


class AnswerSources:
    """A tally of what some rows rest on. It keeps only their distinct names, so an answer may be of any length."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._input_names = {record.name for record in run.manifest.inputs}
        self._columns: list[str] = []  # the query's own, without those of the user's file
        self._empty_columns: set[str] = set()
        self._origin_columns: list[str] = []
        self._origins: set[tuple[str, ...]] = set()  # the distinct values of those columns
        self._naming_columns: list[str] = []
        self._named: set[str] = set()

    def add(self, record: Cells) -> None:
        """Take note of one row."""
        if not self._columns:
            self._read_header(list(record))
        if record.get("status", "ok") in ("unknown", "outside"):
            return
        self._empty_columns = {column for column in self._empty_columns if record.get(column) in (None, "")}
        self._origins.add(tuple(str(record.get(column) or "") for column in self._origin_columns))
        for column in self._naming_columns:
            self._named.update(self._input_names.intersection(NAME.findall(str(record.get(column) or ""))))

    def methods(self) -> Methods:
        """List the references of the rows so far."""
        cited = Bibliography(self._run)
        cited.work(OWN_KEY)
        for origin in sorted(self._origins):
            self._cite_origin(cited, dict(zip(self._origin_columns, origin, strict=True)))
        filled = [column for column in self._columns if column not in self._empty_columns]
        for column in filled:
            self._cite_column(cited, column)
        # A similarity without a source is a cosine of embeddings.
        is_embedded = set(EMBEDDED_COLUMNS).intersection(filled) or ("similarity" in filled and "source" not in filled)
        for record in self._run.manifest.inputs:
            has_cosine = record.role == "embeddings" and (is_embedded or f"cosine_{record.name}" in filled)
            if has_cosine or record.name in self._named:
                cited.source(record.role, record.name)
        return cited.methods()

    def _read_header(self, header: list[str]) -> None:
        self._columns = own_columns(header)
        self._empty_columns = set(self._columns)
        self._naming_columns = [column for column in self._columns if column in NAMING_COLUMNS]
        after_run = header[header.index("run") + 1 :] if "run" in header else []
        self._origin_columns = [
            *takewhile(MODEL_COLUMNS.__contains__, after_run),
            *(column for column in self._columns if _says_origin(column)),
        ]

    def _cite_column(self, cited: Bibliography, column: str) -> None:
        if column.endswith("sense") or column == "shared":
            cited.dictionary()
        if measure := WORD_MEASURES.get(PAIR_PREFIX.sub("", column)):
            for work in measure.works:
                cited.work(work, used_for=measure.name)

    def _cite_origin(self, cited: Bibliography, origin: Mapping[str, str]) -> None:
        """Cite the data sets that one kind of row names, and the models whose predictions it has."""
        if origin.get("model"):
            self._cite_models(cited, origin["dataset"], origin["model"], origin.get("embedding"))
        elif origin.get("dataset"):
            self._cite_dataset(cited, origin["dataset"])
        for column, source in origin.items():
            if source not in ("human", "predicted") or (column == "source" and origin.get("model")):
                continue
            dataset_column = DATASET_COLUMN_OF.get(column, column.replace("_source", "_dataset"))
            dataset = origin.get(dataset_column)
            if dataset is None and dataset_column == "association":
                dataset = first_dataset(self._run, of_synsets=False)
            if dataset and source == "predicted":
                self._cite_models(cited, dataset)
            elif dataset:
                self._cite_dataset(cited, dataset)
                self._cite_unit(cited, column.removesuffix("_source"), dataset)

    def _cite_unit(self, cited: Bibliography, name: str, dataset: str) -> None:
        """Cite the data set whose unit a rating was converted to."""
        if scale := find_scale(self._run, name):
            for rated, convert in scale.human_scales.items():
                if rated.dataset.name == dataset and not convert.keeps_values:
                    cited.source("ratings", scale.dataset)

    def _cite_dataset(self, cited: Bibliography, name: str) -> None:
        for record in self._datasets_called(name):
            cited.source(record.role, record.name)

    def _cite_models(
        self, cited: Bibliography, dataset: str, model: str | None = None, embedding: str | None = None
    ) -> None:
        """Cite the named model of a data set, or else the one that answers by default."""
        records = [record for record in self._run.manifest.models if record.dataset == dataset]
        if not records:
            self._cite_dataset(cited, dataset)
        for record in _chosen(records, model, embedding):
            cited.model(record)

    def _datasets_called(self, name: str) -> list[InputRecord]:
        manifest = self._run.manifest
        records = [record for record in (*manifest.datasets, *manifest.looked_up) if record.name == name]
        if not records:
            raise LexiscopeError(
                f"The answer comes from the data set '{name}', which the run {self._run.name} lacks. "
                "Name the run that gave it with --results."
            )
        return records


def own_columns(header: Iterable[str]) -> list[str]:
    """Keep the columns that the query made. Those that were carried through from the user's file come later."""
    return list(takewhile(lambda column: column != "status", header))


def _says_origin(column: str) -> bool:
    return column in (*DATASET_COLUMN_OF, *DATASET_COLUMN_OF.values()) or column.endswith(("_source", "_dataset"))


def _chosen(records: Iterable[ModelRecord], model: str | None, embedding: str | None) -> Iterator[ModelRecord]:
    for record in records:
        is_named = record.model == model and embedding in (None, record.embedding)
        if is_named or (model is None and record.is_stored):
            yield record
