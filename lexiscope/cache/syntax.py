"""A module's source, stripped of what cannot change a result, and split into its definitions."""

import ast
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import TypeGuard

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass
class Module:
    definitions: dict[str, list[ast.stmt]] = field(default_factory=lambda: defaultdict(list))
    imports: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))  # local name -> dotted names
    effects: list[ast.stmt] = field(default_factory=list)  # statements that define nothing, and always run


@cache
def parse(path: Path, package: str) -> Module:
    """`package` is where its relative imports start."""
    tree, module = ast.parse(path.read_bytes()), Module()
    for statement in _Stripper(module, package).visit(tree).body:
        for name in _defined(statement):
            module.definitions[name].append(statement)
        if not _defined(statement) and not _is_for_type_checkers(statement):
            module.effects.append(statement)
    return module


def _defined(statement: ast.stmt) -> list[str]:
    if isinstance(statement, Function | ast.ClassDef):
        return [statement.name]
    targets: list[ast.expr] = []
    if isinstance(statement, ast.Assign):
        targets = statement.targets
    elif isinstance(statement, ast.AnnAssign | ast.AugAssign):
        targets = [statement.target]
    return [node.id for target in targets for node in ast.walk(target) if _is_name(node, ast.Store)]


def member(definition: ast.ClassDef, name: str) -> list[ast.stmt]:
    return [statement for statement in definition.body if name in _defined(statement)]


def _is_name(node: ast.AST, use: type[ast.expr_context]) -> TypeGuard[ast.Name]:
    return isinstance(node, ast.Name) and isinstance(node.ctx, use)


def _is_for_type_checkers(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "TYPE_CHECKING"


class _Stripper(ast.NodeTransformer):
    """Drops docstrings, functions' annotations and the wording of messages, and notes the imports."""

    def __init__(self, module: Module, package: str) -> None:
        self._module, self._package = module, package

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            self._module.imports[alias.asname or alias.name.partition(".")[0]].add(alias.name)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        origin = resolve_name("." * node.level + (node.module or ""), self._package)
        for alias in node.names:
            self._module.imports[alias.asname or alias.name].add(f"{origin}.{alias.name}")

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(node.arg)

    def visit_Raise(self, node: ast.Raise) -> ast.Raise:
        return ast.Raise(node.exc.func if isinstance(node.exc, ast.Call) else node.exc)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if name == "print" or name.endswith("Error"):
            return ast.Call(node.func, [], [])
        node.keywords = [keyword for keyword in node.keywords if keyword.arg != "means"]  # of a signal
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        node.returns = None
        self.generic_visit(node)
        # A variable that nothing reads any more held a part of a message.
        read = {part.id for part in ast.walk(node) if _is_name(part, ast.Load)}
        read |= {name for part in ast.walk(node) if isinstance(part, ast.Global | ast.Nonlocal) for name in part.names}
        for part in ast.walk(node):
            if isinstance(part, ast.Assign | ast.AugAssign) and _only_sets(part, avoiding=read):
                _Unworded().visit(part)
        return node


def _only_sets(assignment: ast.Assign | ast.AugAssign, avoiding: set[str]) -> bool:
    targets = assignment.targets if isinstance(assignment, ast.Assign) else [assignment.target]
    return all(isinstance(target, ast.Name) and target.id not in avoiding for target in targets)


class _Unworded(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.Constant:
        return ast.Constant("")

    def visit_Constant(self, node: ast.Constant) -> ast.Constant:
        return ast.Constant("") if isinstance(node.value, str) else node
