"""The queries' commands. A task's are the Typer `app` of the module here that has the task's name."""

from importlib import import_module
from importlib.util import find_spec

from typer import Typer

from lexiscope.tasks.registry import TASKS

MODULES_OF_NO_ONE_TASK = ("stimuli", "design", "extend", "words", "cite")


def query_commands() -> list[Typer]:
    """Find the commands of every task that has any, and then the others."""
    modules = [f"{__name__}.{name}" for name in (*TASKS, *MODULES_OF_NO_ONE_TASK)]
    return [import_module(module).app for module in modules if find_spec(module)]
