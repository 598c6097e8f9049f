"""The jobs that fit, score, export and report, as the config asks for them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.locations import PACKAGE, WORKFLOW_ROOT
from lexiscope.pipeline.config import BUILT_IN_SOURCES
from lexiscope.pipeline.fingerprint import content_hash
from lexiscope.pipeline.preparation import LABELS, Preparation
from lexiscope.pipeline.step import Step
from lexiscope.runs.folder import Trial
from lexiscope.tasks.registry import TASKS


class Plan(Preparation):
    def final_models(self, task: str) -> list[Trial]:
        embeddings = {"none": ["none"], "all": ["all"], "each": sorted(self.settings.embeddings)}
        return [
            Trial(task, dataset, name, embedding)
            for dataset in self.settings.datasets.get(task, ())
            for name, model in self.settings.models[task].items()
            for embedding in embeddings[model.embeddings]
        ]

    def trials(self, task: str) -> Iterator[Trial]:
        for trial in self.final_models(task):
            module = self.settings.models[task][trial.model].module
            yield trial
            if trial.model == TASKS[task].control:
                yield trial._replace(variant="shuffled")
            if module == "fused" and self.settings.ablations:
                yield trial._replace(variant="ablations")
            if module == "bilinear":
                yield from (trial._replace(variant=variant) for variant in self.settings.variants)

    def _advisers(self, trial: Trial) -> list[Trial]:
        """The fused model of the first data set of each task that informs this one."""
        tasks = TASKS[trial.task].advisers if trial.embedding == "all" else ()
        found = ([model for model in self.final_models(task) if model.embedding == "all"][:1] for task in tasks)
        return [model for models in found for model in models]

    def _modelling(self, script: str, trial: Trial, extra_inputs: tuple[Path, ...] = (), **settings: Any) -> Step:
        if trial not in (known := list(self.trials(trial.task))):
            raise LexiscopeError(unknown_name("trial", "/".join(trial), map("/".join, known)))
        task, dataset = trial[:2]
        model = self.settings.models[task][trial.model]
        names = {"none": [], "all": self.settings.fused_embeddings, "each": [trial.embedding]}[model.embeddings]
        embeddings = {name: [(task, dataset)] * self._is_encoder(name) for name in names}
        kinds = BUILT_IN_SOURCES | {name: entry.kind for name, entry in self.settings.knowledge.items()}
        sources = sorted(name for name, kind in kinds.items() if kind in model.knowledge)
        advisers = self._advisers(trial)
        model_settings = {**model.settings, **self.settings.variants.get(trial.variant, {})}
        given = sorted({model_settings.get(key, "") for key in ("out", "into")} & self.settings.given_vectors.keys())
        inputs = [
            self.folder.table(task, dataset),
            *self.folder.wordnet,
            *self._vector_files(embeddings),
            *map(self.folder.vectors, given),
            *map(self.folder.index, sources),
            *map(self.folder.final_model, advisers),
            *extra_inputs,
        ]
        settings |= {
            "trial": trial,
            "module": f"lexiscope.tasks.{task}.models.{model.module}",
            "model": model_settings,
            "data": self.settings.datasets[task][dataset].data_options,
            "context": {"embeddings": embeddings, "given": given, "sources": sources, "advisers": advisers},
        }
        return Step(script, inputs, settings, modules=[settings["module"], f"lexiscope.tasks.{task}.trial"])

    def _is_encoder(self, embedding: str) -> bool:
        return self.settings.embeddings[embedding].format == "encoder"

    def _vector_files(self, embeddings: dict[str, list[tuple[str, str]]]) -> list[Path]:
        return [
            path
            for name, encoded in embeddings.items()
            for path in (*self.folder.vector_tables(name, encoded), self.folder.synset_words(name))
        ]

    def model_memory(self, task: str, model: str, **_: str) -> int:
        """In megabytes. Most of it is evidence, for the models that consult some."""
        chosen = self.settings.models[task][model]
        return 6000 if chosen.embeddings == "all" else 3000 if chosen.knowledge else 1500

    def _protocol(self, task: str) -> dict[str, Any]:
        return {"splits": self.settings.splits} if task == "norms" else {}

    def predict(self, **trial: str) -> Step:
        return self._modelling("predict_test_items", Trial(**trial), protocol=self._protocol(trial["task"]))

    def fit_final(self, **trial: str) -> Step:
        return self._modelling("fit_final_model", Trial(**trial))

    def score(self, task: str) -> Step:
        trials = list(self.trials(task))
        datasets = {name: entry.data_options for name, entry in self.settings.datasets[task].items()}
        normed = list(self.settings.datasets.get("norms", ())) if task == "attributes" else []
        labels = [LABELS / "semeval-categories.csv"] if task == "attributes" else []
        encoded = [(task, name) for name in sorted(datasets)]
        embeddings = {name: encoded * self._is_encoder(name) for name in self.settings.embeddings}
        inputs = [
            *map(self.folder.trial, trials),
            *self._vector_files(embeddings),
            *(self.folder.table(task, name) for name in datasets),
            *(self.folder.table("norms", name) for name in normed),
            *self.folder.wordnet,
        ]
        settings = {"task": task, "trials": sorted(trials), "datasets": datasets, "normed": sorted(normed)}
        settings |= {"protocol": self._protocol(task), "embeddings": embeddings}
        return Step("score_task", inputs, settings, {"labels": labels}, labels, [f"lexiscope.tasks.{task}.scoring"])

    def task_targets(self, task: str) -> list[Path]:
        if task not in self.settings.datasets:
            return []
        return [self.folder.predictions(task), *map(self.folder.final_model, self.final_models(task))]

    def _scored(self) -> list[str]:
        return [*self.settings.datasets, *["roles"] * self.settings.roles.report]

    def metrics(self) -> Step:
        tasks = self._scored()
        return Step("gather_metrics", [self.folder.analysis(task, "metrics") for task in tasks], {"tasks": tasks})

    def _noun_model(self, dataset: str) -> Trial:
        fused = [trial for trial in self.final_models("norms") if (trial.dataset, trial.embedding) == (dataset, "all")]
        if not fused:
            raise LexiscopeError("The target common_nouns uses the fused model. Add `fused` to norms.models.")
        return fused[0]

    def common_nouns(self, dataset: str) -> Step:
        trial = self._noun_model(dataset)
        extra = (self.folder.final_model(trial), self.folder.common_words)
        return self._modelling("predict_common_nouns", trial, extra)

    def common_noun_targets(self) -> list[Path]:
        return [
            self.folder.export("norms", name, "common-nouns.csv") for name in self.settings.datasets.get("norms", ())
        ]

    def export_vectors(self, dataset: str, embedding: str) -> Step:
        trial = Trial("association", dataset, "bilinear", embedding)
        return Step("export_association_vectors", [self.folder.final_model(trial)], {"trial": trial})

    def vector_targets(self) -> list[Path]:
        models = [trial for trial in self.final_models("association") if trial.model == "bilinear"]
        return [self.folder.export("association", trial.dataset, f"{trial.embedding}.out.txt") for trial in models]

    def _run(self) -> tuple[dict[str, Any], list[Path]]:
        """What the report and the manifest say of this run, and the files that queries need."""
        datasets = [(task, name) for task, names in self.settings.datasets.items() for name in names]
        embeddings = {name: datasets * self._is_encoder(name) for name in self.settings.embeddings}
        sources = sorted([*BUILT_IN_SOURCES, *self.settings.knowledge])
        finals = [trial for task in self.settings.datasets for trial in self.final_models(task)]
        run = {
            "config": self.settings.resolved,
            "inputs": [
                {
                    "role": entry.role,
                    "name": entry.name,
                    "format": entry.format,
                    "kind": entry.kind,
                    **entry.credit,
                    "options": entry.data_options,
                    "model": entry.hub,
                    "sha256": {path.name: content_hash(path) for path in entry.own_files},
                    "fetched": list(map(str, self.fetched(entry))),
                }
                for entry in self.entries.values()
            ],
            "embeddings": embeddings,
            "sources": sources,
            "models": [
                {
                    **trial._asdict(),
                    "module": self.settings.models[trial.task][trial.model].module,
                    "advisers": self._advisers(trial),
                }
                for trial in finals
            ],
            "scored": self._scored(),
        }
        files = [
            *self.folder.wordnet,
            self.folder.common_words,
            *(self.folder.table(*dataset) for dataset in datasets),
            *self._vector_files(embeddings),
            *map(self.folder.index, sources),
            *map(self.folder.final_model, finals),
        ]
        return run, files

    def report(self) -> Step:
        run, files = self._run()
        tasks = self.settings.datasets
        analyses = [self.folder.analysis(task, name) for task in tasks for name in TASKS[task].analyses]
        trials = [trial for task in tasks for trial in self.trials(task)]
        own_files = [PACKAGE / "report" / "assets", WORKFLOW_ROOT / "resources" / "sources.yaml"]
        inputs = [self.folder.metrics, *map(self.folder.predictions, tasks), *analyses, *files]
        return Step("write_report", inputs, {"run": run, "trials": trials}, own_files=own_files)

    def whole_run(self) -> list[Path]:
        """Each is a target itself, since Snakemake rebuilds no deleted file that only fed finished jobs."""
        return [
            self.folder.manifest,
            self.folder.report,
            self.folder.metrics.with_suffix(".csv"),
            *self.report().inputs,
        ]

    def manifest(self) -> Step:
        run, files = self._run()
        names = [path.relative_to(self.folder.root).as_posix() for path in files]
        return Step("write_manifest", [self.folder.report, self.folder.metrics, *files], {"run": run, "files": names})
