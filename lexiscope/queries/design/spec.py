"""What a user asks of a design, read from a YAML file or a mapping. docs/design.md describes the keys."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import prod
from pathlib import Path
from typing import Annotated, Literal, get_type_hints

import msgspec
from msgspec import Meta

from lexiscope.errors import LexiscopeError, unknown_name

MOST_PER_CELL = 500
MOST_CELLS = 32
MOST_MATCHED = 20  # measures
MOST_BYTES = 1_000_000
NO_VALUE = ("", "~", "null", "none")
FLAGS = {"yes": "true", "no": "false"}
# What each key takes, for the message about a wrong value.
EXPECTED = {
    "per_cell": f"a whole number from 2 to {MOST_PER_CELL}",
    "factors": 'the levels of each factor, as in `valence: {negative: "< 3.5", positive: "> 6.5"}`',
    "match": f"up to {MOST_MATCHED} measures, as in `[length, frequency]`, or with tolerances, `{{frequency: 0.2}}`",
    "where": 'conditions, as in "frequency > 2.5 and length < 9"',
    "pos": "n, v, a or r",
    "property": "a property, such as `an animal`",
    "words": "the name of a file, or a list of words",
    "exclude": "the name of a file, or a list of words",
    "paradigm": "`priming` or `drm`",
    "list_length": "a whole number from 3 to 30",
    "human_only": "true or false",
    "offensive": "true or false",
    "equivalence": "a number of standard deviations above 0, such as 0.25",
    "seed": "a whole number, 0 or more",
}


@dataclass(frozen=True)
class DesignSpec:
    """The keys of a design. A *cell* is one level of each factor, and a *set* has one word of each cell."""

    per_cell: Annotated[int, Meta(ge=2, le=MOST_PER_CELL)] | None = None
    factors: dict[str, dict[str, str]] = field(default_factory=dict)  # the condition of each level
    # Each measure has its tolerance, which is the most by which the words of one set may differ on it.
    match: Annotated[dict[str, Annotated[float, Meta(ge=0)] | None], Meta(max_length=MOST_MATCHED)] = field(
        default_factory=dict
    )
    where: list[str] = field(default_factory=list)
    pos: str | None = None
    property: str | None = None
    words: str | list[str] | None = None
    exclude: str | list[str] | None = None
    paradigm: Literal["priming", "drm"] | None = None
    list_length: Annotated[int, Meta(ge=3, le=30)] = 12
    human_only: bool = False
    offensive: bool = False
    equivalence: Annotated[float, Meta(gt=0, le=10)] = 0.25
    seed: Annotated[int, Meta(ge=0)] = 0


def read_spec(given: str | Path | Mapping[str, object]) -> DesignSpec:
    """Read and check a design. The files that a YAML file names are looked for beside it."""
    if isinstance(given, Mapping):
        return _checked(given, "The design")
    path = Path(given)
    spec = _checked(_read_yaml(path), str(path))
    return replace(spec, words=_beside(path, spec.words), exclude=_beside(path, spec.exclude))


def _read_yaml(path: Path) -> Mapping[str, object]:
    import yaml  # which no other query should wait for

    from lexiscope.core.yaml_files import TextLoader

    try:
        with path.open("rb") as file:
            content = file.read(MOST_BYTES + 1)
        if len(content) > MOST_BYTES:
            raise LexiscopeError(
                f"{path} has over {MOST_BYTES:,} bytes. Give a long list of words in a file of its own."
            )
        keys = yaml.load(content, TextLoader)
    except OSError as error:
        raise LexiscopeError(f"Cannot read the design {path}: {error.strerror}.") from None
    except (yaml.YAMLError, RecursionError) as error:
        advice = 'Save it as UTF-8, indent with spaces, and put each condition in quotation marks, as in "> 4".'
        raise LexiscopeError(f"Cannot read the design {path}: {error}\n{advice}") from None
    if not isinstance(keys, dict):
        raise LexiscopeError(f"{path} must hold a design's keys and their values, such as `per_cell: 40`.")
    return keys


def _beside(spec_file: Path, words: str | list[str] | None) -> str | list[str] | None:
    """Find a file beside the design's or, failing that, in the working folder."""
    if not isinstance(words, str):
        return words
    path = Path(words).expanduser()
    return str(spec_file.parent / path if (spec_file.parent / path).exists() else path)


def _checked(given: Mapping[str, object], place: str) -> DesignSpec:
    types = get_type_hints(DesignSpec, include_extras=True)
    values = {}
    for typed_key, value in given.items():
        key = "_".join(str(typed_key).lower().replace("-", " ").split())
        if key not in types:
            raise LexiscopeError(f"{place}: {unknown_name('key', str(typed_key), types)}")
        if _is_empty(value):
            continue
        try:
            values[key] = msgspec.convert(_in_full_form(key, value), types[key], strict=False)
        except msgspec.ValidationError:
            raise LexiscopeError(f"{place}: `{key}` must be {EXPECTED[key]}.") from None
    spec = DesignSpec(**values)
    if problem := _problem_with(spec):
        raise LexiscopeError(f"{place}: {problem}")
    return spec


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in NO_VALUE)


def _in_full_form(key: str, value: object) -> object:
    """Bring the several ways to write a value to the one that `DesignSpec` has."""
    match key, value:
        case "where", str():
            return [value]
        case "match", str(names):
            return _in_full_form(key, names.split(","))
        case "match", [*names] if all(isinstance(name, str) for name in names):
            return _in_full_form(key, dict.fromkeys(names))
        case "match", {**tolerances}:
            return {str(name).strip().lower(): None if _is_empty(most) else most for name, most in tolerances.items()}
        case "factors", {**factors}:
            return {str(name).lower(): _levels_as_text(levels) for name, levels in factors.items()}
        case "words" | "exclude", Path():
            return str(value)
        case "paradigm" | "human_only" | "offensive", str(text):
            return FLAGS.get(text.lower(), text.lower())
        case _:
            return value


def _levels_as_text(levels: object) -> object:
    if not isinstance(levels, Mapping):
        return levels
    return {str(name): _condition_as_text(condition) for name, condition in levels.items()}


def _condition_as_text(condition: object) -> object:
    match condition:
        case [str() | int() | float() as low, str() | int() | float() as high]:
            return f"{low} to {high}"
        case int() | float():
            return str(condition)
        case _:
            return condition


def _problem_with(spec: DesignSpec) -> str | None:
    """Find what is wrong with the keys taken together."""
    if spec.words == []:
        return "`words` is empty. Put some in it, or leave it out to choose from the dictionary."
    if not (spec.per_cell or (spec.words and spec.paradigm and not spec.factors)):
        return "say how many words each cell needs, as in `per_cell: 40`."
    if prod(map(len, spec.factors.values())) > MOST_CELLS:
        return f"the factors make more than {MOST_CELLS} cells, which is the limit."
    for factor, levels in spec.factors.items():
        if len(levels) < 2:
            return f"the factor {factor} needs two levels or more. A condition on all the words belongs in `where`."
        for level, condition in levels.items():
            if not condition.strip():
                return f'the level {level} of {factor} has no condition. Put one in quotation marks, as in "> 4".'
    return None
