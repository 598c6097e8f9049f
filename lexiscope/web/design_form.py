"""Read the design form as the keys of a design. The fields have the names of those keys, where there is one."""

from collections.abc import Mapping

from starlette.datastructures import FormData

from lexiscope.errors import LexiscopeError
from lexiscope.web.uploads import listed_words

FACTORS = 3  # that the form has room for
LEVELS = 3  # of each
TEXT_KEYS = ("paradigm", "per_cell", "pos", "where", "human_only", "seed")
LIST_KEYS = ("words", "exclude")


def spec_of(form: FormData) -> dict[str, object]:
    """Give the design that a form describes. Its values are checked later, as those of a YAML file would be."""
    typed = {field: value.strip() for field, value in form.items() if isinstance(value, str)}
    spec: dict[str, object] = {key: typed.get(key) for key in TEXT_KEYS}
    spec["factors"] = _factors(typed)
    spec["match"] = {str(name): typed.get(f"tolerance-{name}") or None for name in form.getlist("match")}
    for key in LIST_KEYS:
        spec[key] = listed_words(typed.get(key, ""))
    return {key: value for key, value in spec.items() if value}


def _factors(typed: Mapping[str, str]) -> dict[str, dict[str, str]]:
    factors = {}
    for field in (f"factor-{number}" for number in range(FACTORS)):
        if name := typed.get(field):
            if name in factors:
                raise LexiscopeError(f"{name!r} is chosen for two factors. Choose another for one of them.")
            factors[name] = _levels(typed, field)
    return factors


def _levels(typed: Mapping[str, str], factor_field: str) -> dict[str, str]:
    levels = {}
    for number in range(LEVELS):
        name = typed.get(f"{factor_field}-name-{number}", "")
        condition = typed.get(f"{factor_field}-condition-{number}", "")
        if not (name or condition):
            continue
        if not name:
            raise LexiscopeError(f"The level with the condition {condition!r} needs a name.")
        if name in levels:
            raise LexiscopeError(f"Two levels of {typed[factor_field]} are called {name!r}. Rename one.")
        levels[name] = condition
    if len(levels) < 2:
        raise LexiscopeError(f"The factor {typed[factor_field]!r} needs two levels or more.")
    return levels
