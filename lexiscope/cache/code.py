"""A hash of the code that some functions can reach, definition by definition.

It decides which jobs rerun and which cache entries serve, so it covers only what can change a result.
"""

import ast
import hashlib
import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lexiscope.cache.syntax import Module, member, parse
from lexiscope.locations import PACKAGE

# The registry leads to every task and model, so a job names those that it uses.
UNSIGNED = ("lexiscope.errors", "lexiscope.cache.", "lexiscope.locations", "lexiscope.tasks.registry")


class Symbol(NamedTuple):
    module: str  # a dotted name, or the path of a script
    name: str  # `function`, `Class` or `Class.member`; empty for what the module does when it is imported


def code_hash(parts: Iterable[object]) -> str:
    """A part is a function, a class, a symbol, or a method with the members that it uses on its object."""
    reached, waiting = set[Symbol](), {symbol for part in parts for symbol in _symbols_of(part)}
    while waiting:
        reached |= waiting
        waiting = {used for symbol in waiting for used in _read(symbol)[1]} - reached
    return hashlib.sha256("".join(sorted(_read(symbol)[0] for symbol in reached)).encode()).hexdigest()[:16]


def _symbols_of(part: object) -> Iterable[Symbol]:
    if isinstance(part, Symbol):
        return [part]
    if inspect.ismethod(part):
        return _members(type(part.__self__), part.__name__)
    assert inspect.isfunction(part) or inspect.isclass(part)
    return [Symbol(part.__module__, part.__name__)]


def _members(owner: type, first: str) -> set[Symbol]:
    found, waiting, seen = set(), [first], {first}
    while waiting:
        name = waiting.pop()
        for symbol in (Symbol(c.__module__, f"{c.__name__}.{name}") for c in owner.__mro__ if name in vars(c)):
            found.add(symbol)
            attributes = (node for node in _nodes(_statements(symbol)) if isinstance(node, ast.Attribute))
            used = {node.attr for node in attributes if ast.unparse(node.value) == "self"} - seen
            seen |= used
            waiting += used
    return found


@cache
def _module(name: str) -> Module | None:
    """None for another library's module, for an unsigned one, and for a name that is no module."""
    if name.endswith(".py") and Path(name).is_file():
        return parse(Path(name), "")
    if name.partition(".")[0] != "lexiscope" or name.startswith(UNSIGNED):
        return None
    path = PACKAGE.parent.joinpath(*name.split("."))
    if (path / "__init__.py").is_file():
        return parse(path / "__init__.py", name)
    file = path.with_name(f"{path.name}.py")
    # Some file systems ignore case, and would take the class in `from . import Model` for model.py.
    is_module = path.name.islower() and file.is_file()
    return parse(file, name.rpartition(".")[0]) if is_module else None


def _statements(symbol: Symbol) -> list[ast.stmt]:
    if (module := _module(symbol.module)) is None:
        return []
    name, _, inner = symbol.name.partition(".")
    statements = module.definitions.get(name, []) if name else module.effects
    if inner:
        return [part for owner in statements if isinstance(owner, ast.ClassDef) for part in member(owner, inner)]
    return statements


def _nodes(statements: Iterable[ast.stmt]) -> Iterator[ast.AST]:
    return (node for statement in statements for node in ast.walk(statement))


@cache
def _read(symbol: Symbol) -> tuple[str, frozenset[Symbol]]:
    """The symbol's text, with what its names were imported as, and the symbols that it uses."""
    if (module := _module(symbol.module)) is None:
        return "", frozenset()
    statements = _statements(symbol)
    names = {node.id for node in _nodes(statements) if isinstance(node, ast.Name)}
    attributes = {node.attr for node in _nodes(statements) if isinstance(node, ast.Attribute)}
    used = {Symbol(symbol.module, name) for name in ("", *names) if name == "" or name in module.definitions}
    origins = sorted(origin for name in {*names, symbol.name} for origin in module.imports.get(name, ()))
    for origin in origins:
        if _module(origin):
            used |= {Symbol(origin, attribute) for attribute in attributes}
        else:
            used.add(Symbol(*origin.rpartition(".")[::2]))
    for origin in module.imports.get("*", ()):
        used |= {Symbol(origin.removesuffix(".*"), name) for name in names}
    outside = [origin for origin in origins if not origin.startswith("lexiscope")]
    inside = [origin.rpartition(".")[2] for origin in origins if origin.startswith("lexiscope")]
    text = "\n".join([*map(ast.unparse, statements), *outside, *sorted(inside)]) if statements else ""
    return text, frozenset(used)
