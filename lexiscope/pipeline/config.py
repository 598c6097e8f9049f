"""Check the config and resolve every name in it, before any job runs."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.pipeline.inputs import Resolved, existing_path, local_path, resolve
from lexiscope.pipeline.schema import Choice, Config, Input
from lexiscope.sources.catalogue import load_catalogue
from lexiscope.tasks.registry import BILINEAR, BILINEAR_VARIANTS, TASKS, Model

BUILT_IN_SOURCES = {"wordnet": "definition", "wordnet-links": "taxonomy"}
BUILT_IN_VARIANTS = ("default", "shuffled", "ablations")
OPTIONS = {"freeze": ("neither", "out", "into"), "target": ("strength", "raw", "median")}


def validate(raw: Mapping[str, Any]) -> Config:
    raw = deepcopy(dict(raw))
    for section, key, every in (
        ("association", "variants", [*BILINEAR_VARIANTS]),
        ("fused", "embeddings", None),
    ):
        if isinstance(raw.get(section), dict) and raw[section].get(key) == "all":
            raw[section][key] = every
    try:
        return Config.model_validate(raw)
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, problem['loc'])) or 'top level'}: {problem['msg'].removeprefix('Value error, ')}"
            for problem in error.errors()
        ]
        raise LexiscopeError("\n  ".join(["The config is not valid:", *problems])) from None


class Settings:
    def __init__(self, raw: Mapping[str, Any], overlays: Sequence[Path] = ()) -> None:
        config = validate(raw)
        self.results = local_path(config.results or f"results/{overlays[-1].stem if overlays else 'full'}")
        self.downloads = local_path(config.downloads)
        self.mirror = existing_path(config.mirror, "mirror") if config.mirror else None
        self.splits = config.norms.splits
        self.ablations = config.fused.ablations
        self.roles = config.roles
        self.role_training = existing_path(config.roles.training, "roles.training") if config.roles.training else None

        in_catalogue = config.wordnet in load_catalogue()
        wordnet = Input(name=config.wordnet) if in_catalogue else Input(name="wordnet", path=config.wordnet)
        self.wordnet = resolve(wordnet, "wordnet")
        self.embeddings = _resolve_all([*config.embeddings, *config.extra_embeddings], "embeddings")
        self.given_vectors = _resolve_all(config.association.given_vectors, "embeddings")
        self.knowledge = _resolve_all(config.knowledge, "knowledge")
        # An ablation is named after the embedding, source or task that it leaves out.
        _check_distinct([*self.embeddings, *self.given_vectors, *self.knowledge, *BUILT_IN_SOURCES, *TASKS])
        sections = {task: getattr(config, task) for task in TASKS if getattr(config, task).datasets}
        self.datasets = {task: _resolve_all(section.datasets, task) for task, section in sections.items()}
        self.models = {task: self._models(task, section.models) for task, section in sections.items()}
        _check_distinct([*(choice.name for choice in config.association.variants), *BUILT_IN_VARIANTS])
        self.variants = {choice.name: self._variant(choice) for choice in config.association.variants}

        if not self.embeddings or not self.datasets or config.fused.embeddings == []:
            raise LexiscopeError("The config needs at least one data set, and one embedding (for `fused` too).")
        self.fused_embeddings = sorted(set(config.fused.embeddings or self.embeddings))
        self.role_embedding = config.roles.embedding or next(iter(self.embeddings))
        for name in (*self.fused_embeddings, self.role_embedding):
            _check_known("embedding", name, self.embeddings)
        self.resolved = config.model_dump(mode="json", exclude_defaults=True) | {"results": str(self.results)}

    def inputs(self) -> list[Resolved]:
        groups = (self.embeddings, self.given_vectors, self.knowledge, *self.datasets.values())
        return [self.wordnet, *(entry for group in groups for entry in group.values())]

    def _models(self, task: str, choices: list[Choice]) -> dict[str, Model]:
        if not choices:
            raise LexiscopeError(f"{task}.models is empty. To switch the task off, empty {task}.datasets instead.")
        _check_distinct(choice.name for choice in choices)
        models = {}
        for choice in choices:
            _check_known(f"{task} model", choice.like or choice.name, TASKS[task].models)
            model = TASKS[task].models[choice.like or choice.name]
            if any(choice.model_extra and choice.model_extra.get(key) in self.given_vectors for key in ("out", "into")):
                raise LexiscopeError(f"{choice.name}: given vectors know no new words. Use association.variants.")
            models[choice.name] = model._replace(settings={**model.settings, **self._changes(choice, model.settings)})
        return models

    def _variant(self, choice: Choice) -> dict[str, Any]:
        if choice.like or not choice.model_extra:
            _check_known("variant", choice.like or choice.name, BILINEAR_VARIANTS)
        return {**BILINEAR_VARIANTS.get(choice.like or choice.name, {}), **self._changes(choice, BILINEAR)}

    def _changes(self, choice: Choice, defaults: Mapping[str, Any]) -> dict[str, Any]:
        starts = ("embedding", "random", *self.given_vectors)
        options = {**OPTIONS, "out": starts, "into": starts}
        changes = {}
        for key, value in (choice.model_extra or {}).items():
            _check_known(f"setting of {choice.name}", key, defaults)
            kind = type(defaults[key])
            changes[key] = value = float(value) if kind is float and type(value) is int else value
            too_small = (kind is int and value < 1) or (kind is float and value < 0) if type(value) is kind else True
            if too_small or (key == "dropout" and value >= 1):
                raise LexiscopeError(f"{choice.name}: `{key}` cannot be {value!r}. Its default is {defaults[key]!r}.")
            if key in options:
                _check_known(f"value of `{key}` in {choice.name}", str(value), options[key])
        return changes


def _resolve_all(entries: Sequence[Input], role: str) -> dict[str, Resolved]:
    _check_distinct(entry.name for entry in entries)
    return {entry.name: resolve(entry, role) for entry in entries}


def _check_known(what: str, name: str, valid: Iterable[str]) -> None:
    if name not in valid:
        raise LexiscopeError(unknown_name(what, name, valid))


def _check_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name.lower() in seen:  # some file systems ignore case
            raise LexiscopeError(f"The name '{name}' is used twice in the config, or is built in. Rename one.")
        seen.add(name.lower())
