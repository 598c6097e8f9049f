"""The command that designs an experiment's stimuli."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

from typer import Argument, Option, Typer

from lexiscope.cli import options
from lexiscope.cli.output import check_output, printable, write_records
from lexiscope.cli.tables import show_tables
from lexiscope.core.files import writing
from lexiscope.errors import LexiscopeError
from lexiscope.queries.run import Run

if TYPE_CHECKING:
    from lexiscope.queries.design.design import DesignAnswer

HINT = "--output stimuli.csv saves the stimuli, with the balance table, a figure and a Methods paragraph."

app = Typer()


@app.command()
def design(
    spec: Annotated[Path, Argument(metavar="SPEC.yaml", help="The factors, and what to match on.", show_default=False)],
    results: options.ResultsPlace = None,
    format: options.OutputFormat = None,
    output: Annotated[
        Path | None, Option(help="A new .csv, .xlsx, .json or .parquet file. The other files are named after it.")
    ] = None,
) -> None:
    """Choose matched stimuli for a factorial, priming or false-memory experiment."""
    # Imported late, since the solver takes longer to load than many a query does to answer.
    from lexiscope.queries.design.design import ask_design

    if output:
        check_output(output, format)
    answer = ask_design(Run(results), spec)
    companions = _companions(answer, output) if output else {}
    records = [row.record() for row in answer.rows]
    write_records(records, partial(_show, answer), format, output, further_sheets=answer.further_sheets)
    for path, content in companions.items():
        with writing(path) as partial_file:
            partial_file.write_bytes(content)
    if output:
        show_tables([answer.balance_summary], sys.stdout)
    saved = f"Wrote {', '.join(map(str, [output, *companions]))}." if output else HINT
    for line in (*answer.notes, saved):
        print(printable(line), file=sys.stderr)


def _companions(answer: "DesignAnswer", output: Path) -> dict[Path, bytes]:
    """Give the files to write beside the stimuli, unless one would replace a file of the user's."""
    files = {output.with_name(name): content for name, content in answer.companion_files(output.stem).items()}
    if taken := [str(path) for path in files if path.exists()]:
        raise LexiscopeError(f"{', '.join(taken)} would be replaced. Delete that, or choose another name for --output.")
    return files


def _show(answer: "DesignAnswer", file: TextIO) -> None:
    show_tables([answer.overview, answer.balance_summary], file)
