"""A process that keeps a run open, and works on it for one request at a time.

It is a process and not a thread, so that work can be stopped at any point, and a long list holds no look-up back.
"""

import asyncio
import io
import multiprocessing
import signal
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from lexiscope.api.results import Results
from lexiscope.api.tuning import tuned_for_query
from lexiscope.core.progress import reporting_to
from lexiscope.errors import LexiscopeError
from lexiscope.queries.run import Run
from lexiscope.web.work.tables import ExactResults

Value = TypeVar("Value")
Work = Callable[[Results], Value]  # a module's function, or a partial of one, since it is pickled


class UnavailableError(LexiscopeError):
    """The request is sound, but cannot be answered now."""


class RunSummary(NamedTuple):
    """What every page says of the run that answered."""

    name: str
    is_model_labelled: bool  # a language model wrote its data, and not people


@dataclass(frozen=True)
class Reply(Generic[Value]):
    """What some work gave, and the lines that the command would have printed beside it."""

    value: Value
    notes: list[str]
    run: RunSummary


class _Started(NamedTuple):
    process: BaseProcess
    connection: Connection


class Worker:
    """The server's handle on the process, which is started when it is first needed."""

    def __init__(self, results_folder: Path) -> None:
        self._results_folder = results_folder
        self._started: _Started | None = None
        self._turn = asyncio.Lock()

    def start(self) -> Connection:
        """Start the process, unless it is running."""
        if self._started is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_answer_all, args=(self._results_folder, theirs), daemon=True)
            process.start()
            theirs.close()
            self._started = _Started(process, ours)
        return self._started.connection

    def stop(self) -> None:
        """End the process, whatever it is doing."""
        if self._started:
            self._started.process.kill()
            self._started.process.join()
            self._started = None

    async def ask(self, work: Work[Value], on_progress: Callable[[float], None] = lambda _share: None) -> Reply[Value]:
        """Have some work done, when its turn comes. Cancelling the task that awaits this stops the work.

        Raises:
            LexiscopeError: If the work does.
            UnavailableError: If the run is being changed, or the process has failed.
        """
        async with self._turn:
            connection = self.start()
            try:
                await asyncio.to_thread(connection.send, work)
                while isinstance(message := await asyncio.to_thread(connection.recv), float):
                    on_progress(message)
            except asyncio.CancelledError:
                self.stop()
                raise
            except (EOFError, OSError) as error:
                self.stop()
                raise UnavailableError("The work was stopped, by Ctrl-C or for lack of memory. Try again.") from error
        if isinstance(message, LexiscopeError):
            raise message
        return message


class OpenRun:
    """The worker's side: a results folder, which is opened anew once the workflow has changed it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._results: Results | None = None

    def reply(self, work: Work[Value]) -> Reply[Value]:
        """Do some work, all on one state of the run."""
        try:
            self._results = self._results or ExactResults(self._folder)
            run = self._results.run
        except LexiscopeError as error:
            raise UnavailableError(
                f"{error}\nIf it is being run now, this works again when it has its answers."
            ) from None
        try:
            with tuned_for_query(), redirect_stderr(io.StringIO()) as printed:
                value = work(self._results)
        finally:
            # Whatever the work gave or raised may have come from a mixture of old and new files.
            if not run.is_current:
                raise UnavailableError(f"The run {run.name} was changed while this was worked out. Try again.")
        return Reply(value, printed.getvalue().splitlines(), _summary_of(run))


def _answer_all(results_folder: Path, connection: Connection) -> None:
    """Answer each piece of work with any progress, and then a reply or an error, until the server has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches this process too, but is the server's to handle
    run = OpenRun(results_folder)
    with suppress(EOFError, ConnectionError):
        while True:
            work = connection.recv()
            with reporting_to(lambda share: connection.send(float(share))):
                connection.send(_outcome(run, work))


def _outcome(run: OpenRun, work: Work[Value]) -> Reply[Value] | LexiscopeError:
    try:
        return run.reply(work)
    except UnavailableError as error:
        return error
    except (LexiscopeError, OSError) as error:
        return LexiscopeError(str(error))
    except Exception:
        traceback.print_exc()
        return UnavailableError("lexiscope failed on this. The terminal that it was started in has the details.")


def _summary_of(run: Run) -> RunSummary:
    datasets = (*run.manifest.datasets, *run.manifest.looked_up)
    return RunSummary(run.name, all(dataset.model_labelled for dataset in datasets))
