"""Find a finished run, and open one of its final models."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from lexiscope.core.store import is_among, read_arrays, read_json, read_table, reading
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.modelling.resources import Arrays, Context, open_context
from lexiscope.query.vocabulary import Vocabulary
from lexiscope.runs.folder import FORMAT_VERSION, ResultsFolder, Trial
from lexiscope.tasks.registry import TASKS

Record = dict[str, Any]


def find_run(place: Path | None = None) -> Path:
    """`place` if it is a finished run, else the newest one under it; the starter only when there is no other."""
    place = place or Path("results")
    if (place / "manifest.json").exists():
        return place

    def preference(path: Path) -> tuple[bool, str]:
        manifest = read_json(path)
        with reading(path):
            datasets = [entry for entry in manifest["inputs"] if entry["role"] in TASKS]
            return not all(entry["model_labelled"] for entry in datasets), manifest["finished"]

    manifests = sorted(place.glob("*/manifest.json"))
    if not manifests:
        raise LexiscopeError(
            f"There is no finished run in {place}. Finish one (`lexiscope run --starter` takes a minute), "
            "or give its folder with --results."
        )
    return max(manifests, key=preference).parent


@dataclass(frozen=True)
class FinalModel:
    run: "Run"
    trial: Trial
    module: ModuleType
    arrays: Arrays
    context: Context

    @cached_property
    def dataset(self) -> Record:
        return next(e for e in self.run.manifest["inputs"] if (e["role"], e["name"]) == self.trial[:2])

    @cached_property
    def _origin(self) -> Record:
        trial = self.trial
        return {"run": self.run.name, "dataset": trial.dataset, "model": trial.model, "embedding": trial.embedding}

    def record(self, fields: Record, note: str | None = None) -> Record:
        """A note says why there is no answer."""
        return {**fields, "status": "unknown" if note else "ok", "note": note, **self._origin}

    def human(self, value: Any) -> Any:
        return None if self.dataset["model_labelled"] else value

    @cached_property
    def _data(self) -> Any:
        return read_table(self.run.folder.table(*self.trial[:2]))

    def table(self, column: str, values: Iterable[str]) -> list[Record]:
        """The data set's rows that have one of some values in a column."""
        return self._data.filter(is_among(self._data[column], values)).to_pylist()

    def column(self, name: str) -> list[str]:
        return self._data[name].unique().to_pylist()

    def obstacles(self, names: dict[str, str]) -> dict[str, str]:
        """For each typed word that cannot be answered, why. `names` maps it to what the model would be asked."""
        notes = self.run.vocabulary.unknown(list(names))
        known = [word for word in names if word not in notes]
        lacking = ", ".join(self.context.embeddings)
        for word, covered in zip(known, self.context.covers([names[word] for word in known]), strict=True):
            if not covered:
                notes[word] = f"'{word}' has no vector in {lacking}."
        return notes


class Run:
    def __init__(self, place: Path | None = None) -> None:
        self.folder = ResultsFolder(find_run(place))
        self.name = self.folder.root.resolve().name
        self.manifest = read_json(self.folder.manifest)
        with reading(self.folder.manifest):
            if self.manifest["format_version"] > FORMAT_VERSION:
                raise LexiscopeError(f"{self.folder.root} was made by a newer lexiscope. Upgrade to open it.")
            self.context = open_context(self.folder, self.manifest["embeddings"], self.manifest["sources"])
        self.lexicon = self.context.lexicon
        datasets = [self.folder.table(e["role"], e["name"]) for e in self.manifest["inputs"] if e["role"] in TASKS]
        self.vocabulary = Vocabulary(self.context, datasets)
        self._opened: dict[Trial, FinalModel] = {}

    def model(
        self, task: str, dataset: str | None = None, model: str | None = None, embedding: str | None = None
    ) -> FinalModel:
        entries = [entry for entry in self.manifest["models"] if entry["task"] == task]
        if not entries:
            raise LexiscopeError(f"The run {self.name} has no {task} data set. Add one to its config and run again.")
        for key, wanted in (("dataset", dataset or entries[0]["dataset"]), ("model", model), ("embedding", embedding)):
            valid = list(dict.fromkeys(entry[key] for entry in entries))
            entries = [entry for entry in entries if wanted is None or entry[key].lower() == wanted.lower()]
            if not entries:
                scope = f" for the model {model}" if model and key == "embedding" else ""
                raise LexiscopeError(f"The run {self.name}{scope}: {unknown_name(key, str(wanted), valid)}")
        entry = next((entry for entry in entries if entry["embedding"] == "all"), None) or self._best(entries)
        trial = Trial(*(entry[field] for field in Trial._fields))
        if trial not in self._opened:
            self._opened[trial] = self._open(trial, entry)
        return self._opened[trial]

    def _best(self, entries: list[Record]) -> Record:
        if len(entries) == 1:
            return entries[0]
        task, dataset = entries[0]["task"], entries[0]["dataset"]
        split, metric = TASKS[task].headline
        wanted = {"task": task, "dataset": dataset, "split": split, "metric": metric}
        table = read_table(self.folder.metrics)
        for column, value in (wanted | {"variant": "default", "subset": "all"}).items():
            table = table.filter(is_among(table[column], [value]))
        scores = {(row["model"], row["embedding"]): row["value"] for row in table.to_pylist()}
        return max(entries, key=lambda entry: scores.get((entry["model"], entry["embedding"]), -1))

    def _open(self, trial: Trial, entry: Record) -> FinalModel:
        arrays = read_arrays(self.folder.final_model(trial))
        advisers = {adviser[0]: read_arrays(self.folder.final_model(Trial(*adviser))) for adviser in entry["advisers"]}
        names = arrays["embeddings"].tolist() if trial.embedding == "all" else {trial.embedding} - {"none"}
        embeddings = {name: self.context.embeddings[name] for name in names}
        context = Context(self.lexicon, embeddings, self.context.sources, advisers=advisers)
        module = import_module(f"lexiscope.tasks.{trial.task}.models.{entry['module']}")
        return FinalModel(self, trial, module, arrays, context)
