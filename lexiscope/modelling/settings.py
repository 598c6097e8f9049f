"""A model with the settings that a config or a manifest gives it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeVar, get_args, get_origin, get_type_hints

import msgspec

from lexiscope.errors import LexiscopeError, check_known
from lexiscope.modelling.model import Model

Chosen = TypeVar("Chosen", bound=Model)


@dataclass(frozen=True)
class Recipe:
    """A model as plain data: its class, by name, and its settings."""

    kind: str
    settings: dict[str, object]

    @classmethod
    def of(cls, model: Model) -> "Recipe":
        return cls(type(model).__name__, model.settings)


def configured(model: Chosen, changes: Mapping[str, object], name: str) -> Chosen:
    """An unfitted copy, with each change checked against its field's type."""
    kinds, checked = get_type_hints(type(model), include_extras=True), {}
    for key, value in changes.items():
        check_known(f"setting of {name}", key, model.settings)
        if get_origin(kinds[key]) is Literal:
            check_known(f"value of `{key}` in {name}", str(value), get_args(kinds[key]))
        try:
            checked[key] = msgspec.convert(value, kinds[key], strict=False)  # to YAML, 1e-3 is text
        except msgspec.ValidationError:
            raise LexiscopeError(
                f"{name}: `{key}` cannot be {value!r}. Its default is {model.settings[key]!r}."
            ) from None
    return replace(model, **checked)
