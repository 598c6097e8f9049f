"""The `lexiscope` command."""

import gc
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from lexiscope import __version__
from lexiscope.cli.output import Format, emit
from lexiscope.errors import LexiscopeError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

Words = Annotated[list[str] | None, Argument(help="Words, such as jar, 'ice cream', 'bat_(animal)' or bat.n.01.")]
Word = Annotated[str | None, Argument(show_default=False)]
Top = Annotated[int, Option(min=1, help="How many to list.")]
File = Annotated[Path | None, Option(help="A table (CSV, TSV, xlsx or plain list) in place of the arguments.")]
Results = Annotated[Path | None, Option(help="A results folder. Default: the newest finished run in results/.")]
Model = Annotated[str | None, Option(help="Default: fused, or else the run's best.")]
Embedding = Annotated[str | None, Option(help="Default: the best for the model.")]
Dataset = Annotated[str | None, Option(help="Default: the task's first data set.")]
As = Annotated[Format | None, Option("--format", case_sensitive=False, help="Default: table, or by --output's suffix.")]
Output = Annotated[Path | None, Option(help="Write to a new .csv, .json or .parquet file.")]


def _answer(
    query: str, arguments: Any, results: Path | None, format: Format | None, output: Path | None, **options: Any
) -> None:
    from lexiscope.query import results as library

    if output and output.exists():
        raise LexiscopeError(f"{output} exists already. Delete it, or choose another name.")
    records = getattr(library.Results(results, list), query)(*arguments or (), **options)
    emit(query, records, format, output)
    raise typer.Exit(0 if any(record["status"] == "ok" for record in records) else 1)


def _show_version(wanted: bool) -> None:
    if wanted:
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
    add_embedding: Annotated[
        list[str] | None,
        Option(metavar="[NAME=]PLACE", help="Also compare this vector file, hub model or catalogue entry."),
    ] = None,
) -> None:
    """Run the workflow in the current folder. Other arguments go to Snakemake."""
    from lexiscope.cli.workflow import run_workflow

    run_workflow(context.args, starter, add_embedding or [])


@app.command()
def properties(
    words: Words = None,
    top: Top = 10,
    file: File = None,
    results: Results = None,
    dataset: Dataset = None,
    model: Model = None,
    embedding: Embedding = None,
    format: As = None,
    output: Output = None,
) -> None:
    """What is a thing like?"""
    _answer(
        "properties",
        words,
        results,
        format,
        output,
        top=top,
        file=file,
        dataset=dataset,
        model=model,
        embedding=embedding,
    )


@app.command()
def neighbors(
    words: Words = None,
    top: Top = 10,
    file: File = None,
    results: Results = None,
    dataset: Dataset = None,
    model: Model = None,
    embedding: Embedding = None,
    format: As = None,
    output: Output = None,
) -> None:
    """Whose human norms are nearest to a word's predicted ones?"""
    _answer(
        "neighbors",
        words,
        results,
        format,
        output,
        top=top,
        file=file,
        dataset=dataset,
        model=model,
        embedding=embedding,
    )


@app.command()
def matrix(
    words: Words = None,
    file: File = None,
    results: Results = None,
    dataset: Dataset = None,
    model: Model = None,
    embedding: Embedding = None,
    format: As = None,
    output: Output = None,
) -> None:
    """Every property's score for each word, as CSV unless told otherwise."""
    _answer("matrix", words, results, format, output, file=file, dataset=dataset, model=model, embedding=embedding)


@app.command()
def evoke(
    cue: Word = None,
    target: Word = None,
    top: Top = 10,
    file: File = None,
    results: Results = None,
    dataset: Dataset = None,
    model: Model = None,
    embedding: Embedding = None,
    format: As = None,
    output: Output = None,
) -> None:
    """What does a word bring to mind, and what brings it to mind?"""
    _answer(
        "evoke",
        (cue, target),
        results,
        format,
        output,
        top=top,
        file=file,
        dataset=dataset,
        model=model,
        embedding=embedding,
    )


@app.command()
def explain(
    pivot: Word = None,
    comparison: Word = None,
    attribute: Word = None,
    file: File = None,
    results: Results = None,
    dataset: Dataset = None,
    model: Model = None,
    embedding: Embedding = None,
    format: As = None,
    output: Output = None,
) -> None:
    """Does the attribute tell the pivot from the comparison, and why?"""
    _answer(
        "explain",
        (pivot, comparison, attribute),
        results,
        format,
        output,
        file=file,
        dataset=dataset,
        model=model,
        embedding=embedding,
    )


@app.command()
def contrast(
    first: Word = None,
    second: Word = None,
    top: Top = 10,
    file: File = None,
    results: Results = None,
    dataset: Dataset = None,
    model: Model = None,
    embedding: Embedding = None,
    format: As = None,
    output: Output = None,
) -> None:
    """What does each word have that the other lacks, and what do they share?"""
    _answer(
        "contrast",
        (first, second),
        results,
        format,
        output,
        top=top,
        file=file,
        dataset=dataset,
        model=model,
        embedding=embedding,
    )


@app.command()
def similarity(
    first: Word = None,
    second: Word = None,
    file: File = None,
    results: Results = None,
    format: As = None,
    output: Output = None,
) -> None:
    """How alike are two words, in each knowledge source's own terms?"""
    _answer("similarity", (first, second), results, format, output, file=file)


@app.command()
def sources(
    names: Annotated[list[str] | None, Argument(help="Default: the whole catalogue.")] = None,
    check: Annotated[bool, Option("--check", help="Request each address, and say whether it answers.")] = False,
    downloads: Annotated[Path, Option(help="The config's `downloads` folder.")] = Path("resources/downloads"),
    format: As = None,
) -> None:
    """List the catalogue, with each source's size, licence and state."""
    from lexiscope.cli.sources import check_addresses, list_sources

    records = check_addresses(names) if check else list_sources(names, downloads)
    emit("addresses" if check else "sources", records, format, None)
    raise typer.Exit(1 if check and any(record["outcome"] != "ok" for record in records) else 0)


def main() -> None:
    gc.disable()  # queries are short, and make many small rows but hardly any cycles
    try:
        app()
    except (LexiscopeError, OSError) as error:
        sys.exit(f"Error: {error}")
