"""The parts from which the config, and each task's section of it, is built.

A variant of a model is a copy with some settings changed, which is scored beside it.
"""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, field_validator, model_validator

from lexiscope.core.trials import ALL_EMBEDDINGS, NO_EMBEDDING
from lexiscope.corpora.settings import Contexts
from lexiscope.errors import LexiscopeError, unknown_name
from lexiscope.modelling.model import Model
from lexiscope.sources.limits import MAX_DIMENSIONS

RESERVED_NAMES = (ALL_EMBEDDINGS, NO_EMBEDDING)


def check_name(name: str) -> str:
    """Refuse a name that could not be part of a file name or of a command."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise ValueError(
            f"the name {name!r} is not allowed. Use up to 64 letters, digits, '.', '_' and '-', "
            "starting with a letter or digit."
        )
    if name.lower() in RESERVED_NAMES:
        raise ValueError(f"the name '{name}' is reserved. Choose another.")
    return name


Name = Annotated[str, AfterValidator(check_name)]


class ConfigSection(BaseModel):
    """A mapping in the config. An unknown key is refused, with the nearest known one."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, written: object) -> object:
        if isinstance(written, dict):
            unknown_keys = [key for key in written if key not in cls.model_fields]
            if unknown_keys:
                raise ValueError(unknown_name("key", str(unknown_keys[0]), cls.model_fields))
        return written


class NamedEntry(BaseModel):
    """An entry of a list in the config, written as a bare name or as a mapping that has a name."""

    name: Name

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, written: object) -> object:
        return {"name": written} if isinstance(written, str) else written


class ModelEntry(NamedEntry):
    """An entry that chooses a model or a variant of one. Its other keys change the settings."""

    model_config = ConfigDict(extra="allow")
    like: str | None = None  # the built-in model or variant to start from, if not the one of this name

    @property
    def changes(self) -> dict[str, object]:
        """The settings that the entry changes, with their new values."""
        return self.model_extra or {}


class InputEntry(NamedEntry, ConfigSection):
    """An input, which is a name from the catalogue or a user's file."""

    path: str | None = None
    format: str | None = None
    member: str | None = None  # the file to take from a zip archive
    licence: str | None = None
    citation: str | None = None


Seed = Annotated[int, Field(ge=0, lt=2**31)]


class CorpusKeys(BaseModel):
    """The keys by which an embedding is learnt from a corpus. `Training` has the defaults of the settings."""

    corpus: str | None = None
    contexts: Contexts | None = None
    window: Annotated[int, Field(ge=1, le=1000)] | None = None
    dimensions: Annotated[int, Field(ge=1, le=MAX_DIMENSIONS)] | None = None
    epochs: PositiveInt | None = None
    learning_rate: Annotated[float, Field(ge=0.001, le=0.5)] | None = None
    min_count: PositiveInt | None = None
    sample: Annotated[float, Field(ge=0, lt=1)] | None = None
    seed: Seed | Annotated[list[Seed], Field(min_length=1)] | None = None
    encoding: str | None = None
    parser: str | None = None

    @field_validator("encoding")
    @classmethod
    def _refuse_unknown_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"'{encoding}' is no encoding. Use one such as utf-8, utf-16 or cp1252.") from None

    @property
    def corpus_keys(self) -> list[str]:
        """Those of these keys that the entry has. With any, the embedding is learnt from a corpus."""
        return [key for key in CorpusKeys.model_fields if getattr(self, key) is not None]


class EmbeddingEntry(InputEntry, CorpusKeys):
    """A file of word vectors, an encoder, or vectors to be learnt from a corpus."""

    words: str | None = None  # the word list of a file that has numbers alone
    model: str | None = None  # an encoder's folder, or its name on the hub
    revision: str | None = None
    prompt: str | None = None


class TableEntry(InputEntry):
    """A table. These keys reach its reader as the fields of `TableOptions` with the same names."""

    sheet: str | None = None
    columns: dict[str, str] = {}
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    repeated_rows: Literal["average", "add"] | None = None


class DatasetEntry(TableEntry):
    """A data set on which a task's models are fitted and scored."""

    test: list[str] | str | None = None  # the items to hold out, or the path of a list of them
    skip: list[str] = []  # the models that are not run on it

    @property
    def is_looked_up(self) -> bool:
        """Whether queries only look the data set up, so that it is neither encoded nor modelled."""
        return False

    def data_options(self, format_name: str) -> dict[str, object]:
        """Give the options for the task's `load`, apart from `test`. They may depend on the file's format."""
        return {}


class TaskSection(ConfigSection):
    """A task's section of the config. A task subclasses it to add keys."""

    datasets: Sequence[DatasetEntry] = ()
    models: list[ModelEntry] | None = None  # None is all of the task's

    @property
    def repeats(self) -> int:
        """The number of splits or folds, where the task lets the config say."""
        return 1

    @property
    def given_vector_files(self) -> list[EmbeddingEntry]:
        """The files of vectors made elsewhere, which variants may start from."""
        return []

    def variants_of(self, model: Model) -> dict[str, Model]:
        """Give, by name, the changed copies of a model that are scored beside it."""
        return {}


def check_distinct_names(names: Iterable[str]) -> None:
    """Refuse names that are the same but for their case, which some file systems ignore."""
    seen = set()
    for name in names:
        if name.lower() in seen:
            raise LexiscopeError(f"The name '{name}' is used twice in the config, or is built in. Rename one.")
        seen.add(name.lower())
