"""The shape of the config. Defaults live in config.yaml alone."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, model_validator

from lexiscope.errors import unknown_name

RESERVED = ("all", "none")


def _safe_name(name: str) -> str:
    """Names become file names and parts of commands."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise ValueError(
            f"the name {name!r} is not allowed. Use up to 64 letters, digits, '.', '_' and '-', "
            "starting with a letter or digit."
        )
    if name.lower() in RESERVED:
        raise ValueError(f"the name '{name}' is reserved. Choose another.")
    return name


Name = Annotated[str, AfterValidator(_safe_name)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if isinstance(given, dict):
            for key in given.keys() - cls.model_fields.keys():
                raise ValueError(unknown_name("key", str(key), cls.model_fields))
        return given


class Named(BaseModel):
    """A list entry: a bare name, or a mapping with one."""

    name: Name

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given


class Choice(Named):
    """A model or a variant. Its other keys change its settings."""

    model_config = ConfigDict(extra="allow")
    like: str | None = None


class Input(Named, Section):
    path: str | None = None
    format: str | None = None
    member: str | None = None
    licence: str | None = None
    citation: str | None = None


class EmbeddingInput(Input):
    words: str | None = None
    model: str | None = None
    revision: str | None = None


class TableInput(Input):
    sheet: str | None = None
    columns: dict[str, str] = {}


class KnowledgeInput(TableInput):
    kind: Literal["definition", "visual", "commonsense", "association"] | None = None
    min_frequency: float = Field(0, ge=0)


class DatasetInput(TableInput):
    test: list[str] | str | None = None


class NormsInput(DatasetInput):
    min_frequency: float = Field(0, ge=0)
    exclude: list[str] | None = None


class AssociationInput(DatasetInput):
    min_frequency: float = Field(0, ge=0)
    normalize: bool = False
    produced_only: bool | None = None


class NormsSection(Section):
    datasets: list[NormsInput]
    models: list[Choice]
    splits: PositiveInt


class AssociationSection(Section):
    datasets: list[AssociationInput]
    models: list[Choice]
    variants: list[Choice]
    given_vectors: list[EmbeddingInput]


class AttributesSection(Section):
    datasets: list[DatasetInput]
    models: list[Choice]


class FusedSection(Section):
    embeddings: list[str] | None  # None is all
    ablations: bool


class RolesSection(Section):
    labeller: Literal["rules", "tagger"]
    embedding: str | None
    training: str | None
    report: bool


class Config(Section):
    results: str | None
    downloads: str
    mirror: str | None
    wordnet: str
    embeddings: list[EmbeddingInput]
    extra_embeddings: list[EmbeddingInput]
    knowledge: list[KnowledgeInput]
    norms: NormsSection
    association: AssociationSection
    attributes: AttributesSection
    fused: FusedSection
    roles: RolesSection
