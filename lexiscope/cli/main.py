"""The `lexiscope` command, which gathers the commands of the other modules here."""

import sys
from typing import Annotated

import typer
from typer import Option
from typer.core import TyperGroup

from lexiscope.cli import cache, serve, sources
from lexiscope.cli.commands import query_commands
from lexiscope.cli.interruption import one_line_if_interrupted
from lexiscope.cli.output import printable
from lexiscope.errors import LexiscopeError
from lexiscope.version import __version__


class _Commands(TyperGroup):
    """A group of commands that says so when it is interrupted, where Typer would exit in silence."""

    invoke = one_line_if_interrupted()(TyperGroup.invoke)  # a context manager serves as a decorator


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def lexiscope(
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn word embeddings into meaning that people can read."""


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    starter: Annotated[bool, Option("--starter", help="Use the small data that ships with lexiscope.")] = False,
    quick: Annotated[bool, Option("--quick", help="Use real data from a small download, in a few minutes.")] = False,
    verbose: Annotated[bool, Option("--verbose", help="Show Snakemake's own output in place of the progress.")] = False,
    add_embedding: Annotated[
        list[str] | None,
        Option(
            metavar="[NAME=]PLACE", help="Also compare this vector file, hub model or catalogue entry, from now on."
        ),
    ] = None,
    drop_embedding: Annotated[list[str] | None, Option(metavar="NAME", help="Undo --add-embedding.")] = None,
) -> None:
    """Run the workflow in the current folder. Other arguments go to Snakemake."""
    # Imported late, since it brings in the whole pipeline, which no query should wait for.
    from lexiscope.cli.workflow import run_workflow, snakemake_command

    if starter and quick:
        raise LexiscopeError("--starter and --quick each choose the data. Give one of them.")
    preset = None
    if starter:
        preset = "starter"
    elif quick:
        preset = "quick"
    command = snakemake_command(context.args, preset, add_embedding or [], drop_embedding or [])
    run_workflow(command, verbose=verbose)


for commands in (serve.app, *query_commands(), sources.app, cache.app):
    app.add_typer(commands)


def main() -> None:
    """Run the command line, and show a problem that the user can fix without a traceback."""
    try:
        app()
    except (LexiscopeError, OSError) as error:
        # A message may quote the user's text, and may have several lines.
        lines = f"Error: {error}".split("\n")
        sys.exit("\n".join(map(printable, lines)))
