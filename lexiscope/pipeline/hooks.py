"""What the workflow does when it starts, and says when it ends."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from lexiscope.core.locks import LockHeldError, locked
from lexiscope.core.progress import Planned, PlannedJob, emit, say_failure, tell_user
from lexiscope.errors import LexiscopeError
from lexiscope.pipeline.durations import guessed_seconds
from lexiscope.pipeline.graph import Job
from lexiscope.pipeline.ownership import Ownership
from lexiscope.pipeline.snakemake_adapter import SnakemakeAdapter
from lexiscope.tasks.registry import TASKS

ERROR_PREFIX = "Error: "  # starts the cause of a failure in a job's log


@contextmanager
def stopping_on_errors() -> Iterator[None]:
    """End the workflow with one line on an error that the user can mend, where Snakemake would show a traceback."""
    try:
        yield
    except (LexiscopeError, OSError) as error:
        say_failure(f"{ERROR_PREFIX}{error}")
        sys.exit(1)


class RunHooks:
    """The bodies of the Snakefile's `onstart`, `onsuccess` and `onerror`.

    Args:
        adapter: The run's link to Snakemake.
        ownership: The run's right to its results folder.
        optional_files: The files that are made only on request, and then kept up to date.
    """

    def __init__(self, adapter: SnakemakeAdapter, ownership: Ownership, optional_files: Sequence[Path]) -> None:
        self._adapter = adapter
        self._config = adapter.config
        self._ownership = ownership
        self._folder = ownership.folder
        self._optional_files = optional_files
        self._held_lock = ExitStack()
        self._failures: dict[Job, str] = {}
        self._unfinished_jobs: set[Job] = set()

    def on_start(self) -> None:
        """Take the results folder, and announce the jobs."""
        with stopping_on_errors():
            self._lock_folder()
            jobs = self._adapter.jobs_to_run().values()
            self._ownership.claim(outputs=[path for job in jobs for path in job.outputs])
            self._adapter.graph.record_due_jobs(self._optional_files)
        self._announce_jobs()
        self._unfinished_jobs = set(jobs)
        self._failures = self._adapter.start_listening(self._on_job_finished).failures

    def on_success(self) -> None:
        """Show the scorecard of a finished run, and what to do next."""
        if self._folder.manifest.exists() and self._folder.scorecard.exists():
            scorecard = self._folder.scorecard.read_text(encoding="utf-8")
            summary = f"{scorecard}\n\nReport: {self._folder.report}".lstrip()
            tell_user("\n".join(["", summary, *self._suggested_query()]))
        elif self._folder.manifest.exists():
            tell_user(f"\nThe run has no model to test. Its data can be looked up with {self._results_option}.")
        elif self._folder.answers_manifest.exists():
            status = "Queries can be asked. The same command with no target tests the models, and writes the report."
            tell_user("\n".join(["", status, *self._suggested_query()]))
        self._held_lock.close()

    def on_error(self) -> None:
        """Show the error of each job that failed, which Snakemake's output would bury."""
        causes = dict.fromkeys(_cause_of_failure(job, remark) for job, remark in self._failures.items())
        if causes:
            say_failure("\n".join(["", *causes]))
        tell_user("Finished jobs are kept. The same command goes on from here.")
        self._held_lock.close()

    def _on_job_finished(self, job: Job) -> None:
        """Say when queries become possible in a run that has more to do."""
        self._unfinished_jobs.discard(job)
        if self._folder.answers_manifest in job.outputs and self._unfinished_jobs and not self._adapter.is_quiet:
            tell_user(f"Queries can be asked now, from another terminal, with {self._results_option}.")

    def _lock_folder(self) -> None:
        """Lock the results folder. Snakemake's lock would outlive a killed run, whereas the system frees this one."""
        root = self._folder.root
        try:
            root.mkdir(parents=True, exist_ok=True)
            self._held_lock.enter_context(locked(self._folder.lock, "results", wait=False))
        except LockHeldError:
            raise LexiscopeError(
                f"another run is writing {root}. Wait for it, or set another `results` folder."
            ) from None
        except OSError as error:
            raise LexiscopeError(
                f"{root} cannot be written ({error.strerror}). Set `results` to a folder that can."
            ) from None

    def _announce_jobs(self) -> None:
        source_bytes = sum(source.size for source in self._config.inputs)
        shown_jobs = [] if self._adapter.is_quiet else list(self._adapter.jobs_to_run().values())
        planned = {
            str(job.spec.log): PlannedJob(job.spec.script, job.name, guessed_seconds(job.spec, source_bytes))
            for job in shown_jobs
        }
        emit(Planned(planned, snakemake_log=str(self._folder.logs / "snakemake.txt")))

    def _suggested_query(self) -> list[str]:
        """Give a line with a query that this run can answer, if one of its tasks has an example."""
        examples = [TASKS[task].example_query for task in self._config.plan.tasks if TASKS[task].example_query]
        if not examples:
            return []
        command, *words = examples[0].split()
        if self._config.wordnet is None:  # the example's words are English
            words = ["WORD"] * len(words)
        return [f"Try:    lexiscope {command} {' '.join(words)} {self._results_option}"]

    @property
    def _results_option(self) -> str:
        return f"--results {shlex.quote(str(self._folder.root))}"


def _cause_of_failure(job: Job, scheduler_remark: str) -> str:
    """Give the last error in a failed job's log. A job that was killed from outside has left none."""
    log = job.spec.log
    log_text = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
    _, has_error, cause = f"\n{log_text}".rpartition(f"\n{ERROR_PREFIX}")
    if has_error:
        return f"{ERROR_PREFIX}{cause.strip()}"
    return (
        f"{ERROR_PREFIX}{job.full_name} ended without a message, as a job does that is killed for "
        f"lack of memory or time, or cannot write its log. {scheduler_remark}"
    ).strip()
