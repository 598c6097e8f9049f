"""A bar that shows long work from Python, on a terminal or in a notebook."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from lexiscope.core.progress import reporting_to


@contextmanager
def progress_bar(description: str) -> Iterator[None]:
    """Show the progress that is reported in this block, and clear it afterwards."""
    console = Console(stderr=True)
    is_watched = console.is_terminal or console.is_jupyter
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not is_watched) as bars:
        bar = bars.add_task(description, total=1)
        with reporting_to(lambda share: bars.update(bar, completed=share)):
            yield
