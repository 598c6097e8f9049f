"""Ask queries in this process, as the command line does."""

import io
import shutil
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from threadpoolctl import threadpool_limits

from lexiscope.cli.main import main


class Finished(NamedTuple):
    returncode: int
    stdout: str
    stderr: str


class Terminal(io.StringIO):
    def isatty(self):
        return True


def run_command(*arguments, on_terminal=False):
    stdout = Terminal() if on_terminal else io.StringIO()
    stderr = io.StringIO()
    code = None
    argv = ["lexiscope", *map(str, arguments)]
    # The command keeps to one thread by its environment, which is too late in this process. Sums depend on that.
    with patch.object(sys, "argv", argv), redirect_stdout(stdout), redirect_stderr(stderr), threadpool_limits(1):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    if isinstance(code, str):  # Python prints such a message as it exits
        return Finished(1, stdout.getvalue(), f"{stderr.getvalue()}{code}\n")
    return Finished(code or 0, stdout.getvalue(), stderr.getvalue())


def copy_as_human_data(starter_run, target):
    """Copy the starter's results, and pass its model-labelled data off as people's, so that `human` is filled in."""
    shutil.copytree(starter_run, target)
    manifest = target / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"model_labelled": true', '"model_labelled": false'))
    return target
