"""Which of a run's final models a user wants the answers of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lexiscope.errors import check_known
from lexiscope.queries.final_model import FinalModel, TaskModel
from lexiscope.queries.run import Run


@dataclass(frozen=True)
class ModelChoice:
    """The names that a user gave, in any letter case. None leaves the choice to the query."""

    dataset: str | None = None
    model: str | None = None
    embedding: str | None = None

    def final_model(
        self, run: Run, task: str, model_class: type[TaskModel], default_dataset: str | None = None
    ) -> FinalModel[TaskModel]:
        """Open the chosen model of a task. Without any data set, it is that of the task's first."""
        return run.final_model(task, model_class, self.dataset or default_dataset, self.model, self.embedding)

    def datasets(self, run: Run, task: str) -> list[str]:
        """List the chosen data set, or else all of the task's."""
        return [self.dataset] if self.dataset else run.dataset_names(task)

    def for_task(self, run: Run, task: str) -> "ModelChoice":
        """Drop the data set or model if it is another task's, for a query that asks several tasks.

        A name that no task has is an error.
        """
        records = run.manifest.models
        datasets = [*run.manifest.datasets, *run.manifest.looked_up]
        _check_name("data set", self.dataset, [dataset.name for dataset in datasets])
        _check_name("model", self.model, [record.model for record in records])
        task_records = [record for record in records if record.task == task]
        return replace(
            self,
            dataset=_same_name(self.dataset, [dataset.name for dataset in datasets if dataset.role == task]),
            model=_same_name(self.model, [record.model for record in task_records]),
        )


def _check_name(what: str, chosen: str | None, valid: Sequence[str]) -> None:
    if chosen:
        check_known(what, chosen.lower(), dict.fromkeys(name.lower() for name in valid))


def _same_name(chosen: str | None, names: Sequence[str]) -> str | None:
    """Find the chosen name among some names, whatever its letter case."""
    if not chosen:
        return None
    return next((name for name in names if name.lower() == chosen.lower()), None)
