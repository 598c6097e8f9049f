"""What every job that fits a model starts from."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from lexiscope.evidence.overlap import claimed_terms, overlap, restates
from lexiscope.modelling.resources import Context, open_context
from lexiscope.pipeline.job import Job
from lexiscope.runs.folder import Trial
from lexiscope.vectors.embedders import Embedding, ShuffledEmbedding


class Modelling:
    def __init__(self, job: Job) -> None:
        self.trial = Trial(*job.settings["trial"])
        self.task = import_module(f"lexiscope.tasks.{self.trial.task}.trial")
        self.model = import_module(job.settings["module"])
        self.settings = job.settings["model"]
        self.data = self.task.load(job.folder.table(*self.trial[:2]), **job.settings["data"])
        embedding_type = ShuffledEmbedding if self.trial.variant == "shuffled" else Embedding
        context = open_context(job.folder, **job.settings["context"], embedding_type=embedding_type)
        self.context = independent_of(self.data, context)


def independent_of(data: Any, context: Context) -> Context:
    """Drop each source that restates the data set, and each adviser that consulted such a source."""
    claims = claimed_terms(data.claims(), context.lexicon) if context.sources else set()
    sources = {name: s for name, s in context.sources.items() if not restates(*overlap(claims, s.path))}
    for name in context.sources.keys() - sources.keys():
        print(f"{name} restates this data set, so it is not evidence for it.")
    advisers = {task: model for task, model in context.advisers.items() if set(model["sources"]) <= sources.keys()}
    return replace(context, sources=sources, advisers=advisers)
