"""Which models are fitted on which data sets and embeddings.

A plan holds names and unfitted models, and no paths, so the workflow and `evaluate` can share it. A *trial* is one
model with one embedding on one data set. A *fused* model reads all embeddings and knowledge sources at once.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from lexiscope.core.trials import ABLATIONS_VARIANT, ALL_EMBEDDINGS, NO_EMBEDDING, SHUFFLED_VARIANT, Trial
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.modelling.model import Model
from lexiscope.tasks.registry import TASKS


@dataclass(frozen=True)
class TaskPlan:
    """What the config asks of one task."""

    datasets: list[str]  # on which models are fitted: just `all`, if the task pools them
    models: Mapping[str, Model]  # by name, unfitted
    repeats: int  # how many splits or folds
    variants: Mapping[str, Mapping[str, Model]] = field(default_factory=dict)  # by model, its changed copies by name
    skipped: Mapping[str, list[str]] = field(default_factory=dict)  # by data set, the models that are too slow for it

    def models_on(self, dataset: str) -> Mapping[str, Model]:
        """Give the models to fit on a data set. Those that it skips are fitted only if no other is asked for."""
        skipped = self.skipped.get(dataset, ())
        remaining = {name: model for name, model in self.models.items() if name not in skipped}
        return remaining or self.models


@dataclass(frozen=True)
class Plan:
    """All the fitting of a run."""

    tasks: Mapping[str, TaskPlan]  # those that have a data set
    embeddings: list[str]
    fused_embeddings: list[str]  # those that the fused models read
    source_kinds: Mapping[str, str]  # by knowledge source, its kind, such as commonsense
    ablations: bool  # whether fused models are also tested without each of their inputs
    series: dict[str, str]  # for each embedding that is learnt with several seeds, the name that they share

    def datasets(self, task: str) -> list[str]:
        return self.tasks[task].datasets if task in self.tasks else []

    def final_models(self, task: str) -> list[Trial]:
        """List the models that a query can ask for, each fitted on all of a data set."""
        trials = []
        for dataset in self.datasets(task):
            for name, model in self.tasks[task].models_on(dataset).items():
                embeddings = sorted(self.embeddings) if model.embeddings == "each" else [model.embeddings]
                trials += [Trial(task, dataset, name, embedding) for embedding in embeddings]
        return trials

    def default_models(self, task: str) -> list[Trial]:
        """List the final models that may answer a query which names none. A run fits and stores only these.

        They are a data set's fused models or, if it has none, all its models, of which the best will answer.
        """
        finals = self.final_models(task)
        datasets_with_fused = {trial.dataset for trial in finals if trial.is_fused}
        return [trial for trial in finals if trial.is_fused or trial.dataset not in datasets_with_fused]

    def chooses_by_scores(self, task: str) -> bool:
        """Say whether it takes the task's scores to know which model answers for one of its data sets."""
        contenders = Counter(trial.dataset for trial in self.default_models(task) if not trial.is_fused)
        return any(count > 1 for count in contenders.values())

    def trials(self, task: str) -> Iterator[Trial]:
        """Give all that is tested on held-out items: each final model, its controls and its variants."""
        for trial in self.final_models(task):
            yield trial
            if trial.model == TASKS[task].quick_model:
                yield trial._replace(variant=SHUFFLED_VARIANT)
            if self.ablations and self._can_be_ablated(trial):
                yield trial._replace(variant=ABLATIONS_VARIANT)
            for variant in self.tasks[task].variants.get(trial.model, ()):
                yield trial._replace(variant=variant)

    def _can_be_ablated(self, trial: Trial) -> bool:
        """Say whether a trial's model is a fused one that has an input to spare."""
        if not trial.is_fused:
            return False
        kinds = self.tasks[trial.task].models[trial.model].knowledge
        has_sources = any(kind in kinds for kind in self.source_kinds.values())
        return has_sources or len(self.fused_embeddings) > 1 or bool(self.advisers_of(trial))

    def model(self, trial: Trial) -> Model:
        """Give a trial's unfitted model. A user can ask for any file as a target, so the trial may be unknown."""
        planned = list(self.trials(trial.task))
        if trial not in planned:
            raise LexiscopeError(unknown_name("trial", "/".join(trial), map("/".join, planned)))
        task_plan = self.tasks[trial.task]
        variants = task_plan.variants.get(trial.model, {})
        return variants.get(trial.variant, task_plan.models[trial.model])

    def embeddings_of(self, trial: Trial) -> list[str]:
        """Name the embeddings that a trial's model reads."""
        stand_ins = {NO_EMBEDDING: [], ALL_EMBEDDINGS: self.fused_embeddings}
        return stand_ins.get(trial.embedding, [trial.embedding])

    def sources_of(self, trial: Trial) -> list[str]:
        """Name the knowledge sources of the kinds that a trial's model consults."""
        kinds = self.model(trial).knowledge
        return sorted(name for name, kind in self.source_kinds.items() if kind in kinds)

    def advisers_of(self, trial: Trial) -> list[Trial]:
        """List the fused models of other tasks whose predictions a fused model reads."""
        if not trial.is_fused:
            return []
        advising_tasks = TASKS[trial.task].advisers
        return [model for task in advising_tasks for model in self.final_models(task) if model.is_fused]
