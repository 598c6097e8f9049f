"""The config's keys and their types. Each task adds a section of its own, and the defaults are in config.yaml."""

import re
from collections.abc import Mapping
from typing import Literal, TypeVar

from pydantic import Field, ValidationError, create_model, field_validator

from lexiscope.core.devices import Device
from lexiscope.errors import LexiscopeError
from lexiscope.tasks.config import ConfigSection, EmbeddingEntry, TableEntry, TaskSection
from lexiscope.tasks.registry import TASKS

SectionT = TypeVar("SectionT", bound=ConfigSection)
LANGUAGE_CODE = re.compile("[a-z]{2,3}(-[a-z0-9]+)*")


class KnowledgeEntry(TableEntry):
    """An entry of `knowledge`: a source of facts about words."""

    kind: Literal["definition", "visual", "commonsense", "association"] | None = None
    min_frequency: float = Field(0, ge=0)


class FusedSection(ConfigSection):
    """The settings of the fused models, which read all embeddings and knowledge sources at once."""

    embeddings: list[str] | None  # None is all of the run's
    ablations: bool

    @field_validator("embeddings", mode="before")
    @classmethod
    def _read_all_as_none(cls, value: object) -> object:
        return None if value == "all" else value


class RolesSection(ConfigSection):
    """How the parts of a definition are labelled with their roles."""

    labeller: Literal["rules", "tagger"]
    embedding: str | None  # for the tagger
    training: str | None  # a file of labelled definitions
    report: bool


class ConfigKeys(ConfigSection):
    """The config as it was written. Its types are checked, but its names and paths are not yet looked up."""

    results: str | None
    downloads: str
    cache: str | None
    mirror: str | None
    language: str
    wordnet: str
    device: Device
    embeddings: list[EmbeddingEntry]
    extra_embeddings: list[EmbeddingEntry]
    corpus: str | None = None
    corpus_citation: str | None = None
    added_embeddings: list[EmbeddingEntry] = []  # from `lexiscope run --add-embedding`
    dropped_embeddings: list[str] = []  # from `lexiscope run --drop-embedding`
    knowledge: list[KnowledgeEntry]
    fused: FusedSection
    roles: RolesSection

    @field_validator("language", mode="before")
    @classmethod
    def _normalise_language_code(cls, value: object) -> str:
        if value is False:  # which is how YAML reads Norwegian's code
            return "no"
        code = str(value).lower().replace("_", "-")
        if not LANGUAGE_CODE.fullmatch(code):
            raise ValueError(f"'{value}' is no language code. Use one such as en, es, de or zh.")
        return "en" if without_region(code) in ("en", "eng") else code

    def section(self, task: str) -> TaskSection:
        return getattr(self, task)


def without_region(language_code: str) -> str:
    """Give pt for pt-br."""
    return language_code.partition("-")[0]


def validate(raw: Mapping[str, object]) -> ConfigKeys:
    """Check a whole config's keys and types, and name all its mistakes at once."""
    task_sections = {
        name: (task.config_section_class(), Field({}, validate_default=True)) for name, task in TASKS.items()
    }
    keys_with_tasks = create_model("ConfigKeys", __base__=ConfigKeys, **task_sections)  # type: ignore[call-overload]
    return validated(keys_with_tasks, raw, "The config")


def validated(section: type[SectionT], raw: Mapping[str, object], subject: str) -> SectionT:
    """Check the keys and types of a config, or of a part of one, which the message calls `subject`."""
    try:
        return section.model_validate(dict(raw))
    except ValidationError as error:
        lines = [f"{subject} is not valid:"]
        for problem in error.errors():
            key = ".".join(map(str, problem["loc"])) or "top level"
            lines.append(f"  {key}: {problem['msg'].removeprefix('Value error, ')}")
        raise LexiscopeError("\n".join(lines)) from None
