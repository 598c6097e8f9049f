"""The command that opens the page."""

import gc
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from lexiscope.cli import options
from lexiscope.runs.choice import find_run
from lexiscope.runs.migrations import read_manifest

DEFAULT_PORT = 8470

app = Typer()


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="With 0, any free port is taken.")] = DEFAULT_PORT,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
    results: options.ResultsPlace = None,
) -> None:
    """Open a page in your browser, to look words up, describe a list or design an experiment."""
    folder = find_run(results or Path("results"))
    read_manifest(folder)  # one that is damaged should stop the command, and not each page
    # Imported late, since no query should wait for the web framework.
    from lexiscope.web import server

    gc.enable()  # a command runs without the collector, but this one runs for hours
    server.serve(folder.root, port, opens_browser=not no_browser)
