"""All that lexiscope knows of Snakemake's internals, which is why its minor version is pinned.

The adapter reads the rules into a `JobGraph`, and makes Snakemake run the jobs that the graph finds *due* to run again.
Every input is marked `ancient`, so that no date counts. A due job is given one more input, the *trigger*, which is made
by a job that is forced.
"""

import logging
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, cast

from snakemake.io import ancient
from snakemake.logging import is_quiet_about, logger
from snakemake.rules import Rule
from snakemake.settings.types import DeploymentMethod
from snakemake_interface_logger_plugins.common import LogEvent

from lexiscope.cache.code import Code
from lexiscope.core.devices import has_gpu_driver
from lexiscope.core.files import to_json
from lexiscope.core.machine import usable_megabytes
from lexiscope.core.progress import Advanced, Finished, SnakemakeComplained, emit
from lexiscope.pipeline.config import Config
from lexiscope.pipeline.graph import RUNNER, Job, JobGraph, JobSpec, paths_in
from lexiscope.runs.folder import ResultsFolder

if TYPE_CHECKING:
    from snakemake.workflow import Workflow  # cannot be imported before snakemake.api

Wildcards = Mapping[str, str]


def config_files(workflow: "Workflow") -> list[Path]:
    """List the config files that the command line names."""
    return [Path(file) for file in workflow.config_settings.configfiles]


def command_line_settings(workflow: "Workflow") -> Mapping[str, object]:
    """Give the keys that `--config` sets."""
    return workflow.config_settings.config


def _value_for_job(value: object, wildcards: Wildcards) -> object:
    """Resolve what a rule gives: a function of the wildcards, a path with wildcards in it, or the value itself."""
    if callable(value):
        return value(SimpleNamespace(**dict(wildcards.items())))
    if isinstance(value, Path):
        return Path(str(value).format_map(wildcards))
    return value


def _values_for_job(values: Mapping[str, object], wildcards: Wildcards) -> dict[str, object]:
    return {name: _value_for_job(value, wildcards) for name, value in values.items()}


@dataclass(frozen=True)
class InputFunction:
    """One named input of a rule. Snakemake calls it for the flat list of its files."""

    value: object

    def __call__(self, wildcards: Wildcards) -> list[str]:
        return [ancient(str(path)) for path in paths_in(_value_for_job(self.value, wildcards))]


def reads(**inputs: object) -> dict[str, InputFunction]:
    """Declare a rule's inputs. Each may nest its files in lists, mappings and dataclasses, as the script gets it."""
    return {name: InputFunction(value) for name, value in inputs.items()}


@dataclass(frozen=True)
class CallFunction:
    """A rule's `call` parameter. Snakemake calls it for the JSON that a job's process reads."""

    adapter: "SnakemakeAdapter"
    script: str
    settings: Mapping[str, object]
    unsigned_settings: Mapping[str, object]
    code: object

    def __call__(self, wildcards: Wildcards, output: Sequence[str], threads: int, resources: Mapping[str, int]) -> str:
        job = self.adapter.graph.job_making(Path(output[0]))
        assert job
        device = self.adapter.config.keys.device if resources.get("gpu") else "cpu"
        return to_json(job.call(_values_for_job(self.unsigned_settings, wildcards), threads, device)).decode()


class JobListener(logging.Handler):
    """Hears from Snakemake's logger when each job starts and ends, on this machine or on a cluster."""

    def __init__(self, jobs_by_id: Mapping[int, Job], on_finish: Callable[[Job], None]) -> None:
        super().__init__()
        self._jobs_by_id = jobs_by_id
        self._on_finish = on_finish
        self.failures: dict[Job, str] = {}  # each with what a cluster's scheduler said of it, if anything

    def emit(self, record: logging.LogRecord) -> None:
        """Turn a record's structured fields into an event of ours."""
        fields = vars(record)
        job = self._jobs_by_id.get(fields.get("jobid", fields.get("job_id", -1)))
        match fields.get("event"):
            case LogEvent.JOB_INFO if job:
                self.failures.pop(job, None)  # it is being retried
                emit(Advanced(str(job.spec.log), share=0))
            case LogEvent.JOB_FINISHED if job:
                emit(Finished(str(job.spec.log)))
                self._on_finish(job)
            case LogEvent.JOB_ERROR if job:
                self.failures[job] = fields.get("rule_msg") or ""
            case LogEvent.ERROR:
                emit(SnakemakeComplained(record.getMessage()))


class SnakemakeAdapter:
    """Connects the Snakefile's `workflow` object with a run's config, results folder and job graph.

    Snakemake chooses its executor only after it has read the rules. So the rules may use `uses_gpu` and `memory_limit`
    in functions of the wildcards alone.
    """

    def __init__(self, workflow: "Workflow", config: Config, folder: ResultsFolder) -> None:
        self.config = config
        self.graph = JobGraph(self._describe_job_making, folder, config.cache)
        self._workflow = workflow
        self._script_rules: list[Rule] = []

    def script(
        self,
        name: str,
        /,
        code: Sequence[Code] | Callable[[SimpleNamespace], Sequence[Code]] | None = (),
        unsigned: Mapping[str, object] | None = None,
        **settings: object,
    ) -> dict[str, object]:
        """Declare what a rule runs, as its `params`. Any value may be a function of the wildcards.

        Args:
            name: The script in workflow_scripts/, whose `main` is called.
            code: What the script runs without importing it, such as a model's class. With None, no edit reruns the job.
            unsigned: Arguments of `main` that cannot change its outputs.
            settings: Arguments of `main` whose change reruns the job.
        """
        in_conda = DeploymentMethod.CONDA in self._workflow.deployment_settings.deployment_method
        python = "python" if in_conda else sys.executable
        return {"call": CallFunction(self, name, settings, unsigned or {}, code), "runner": [python, str(RUNNER)]}

    def watch_rules(self) -> None:
        """Take over the choice of what reruns. Call it once all rules are defined."""
        rules = self._workflow.rules
        self._script_rules = [rule for rule in rules if isinstance(rule.params.get("call"), CallFunction)]
        for rule in self._script_rules:
            # An input function is the one hook that runs before Snakemake decides.
            rule.set_input(partial(self._plan_job, rule))

    @property
    def is_local(self) -> bool:
        """Whether the jobs share this machine, rather than go to a cluster."""
        return self._workflow.local_exec and self._workflow.is_main_process

    def uses_gpu(self) -> bool:
        """Say whether the jobs that can use a GPU should ask for one."""
        if self.config.keys.device == "auto":
            return self.is_local and has_gpu_driver()
        return self.config.keys.device == "cuda"

    def memory_limit(self) -> int | None:
        """Give the megabytes that all jobs share, or None on a cluster, which itself refuses what no node can hold."""
        return self._workflow.global_resources["mem_mb"].value if self.is_local else None

    @property
    def is_quiet(self) -> bool:
        """Whether the command line asks for no progress to be shown."""
        return is_quiet_about(self._workflow.output_settings.quiet or (), "progress")

    def jobs_to_run(self) -> dict[int, Job]:
        """Give the jobs that Snakemake is about to run, by its numbers for them."""
        dag = self._workflow.dag
        jobs = {}
        for scheduled in dag.needrun_jobs():
            if scheduled.rule in self._script_rules:
                jobs[dag.jobid(scheduled)] = cast(Job, self.graph.job_making(Path(scheduled.output[0])))
        return jobs

    def start_listening(self, on_finish: Callable[[Job], None]) -> JobListener:
        """Follow the jobs from here on, and pass each that succeeds to `on_finish`. Call it when the run starts."""
        if self.is_local:
            # The limit on jobs a second leaves a timer ticking for each finished job, at a tenth of a core in all.
            self._workflow.scheduler.job_rate_limiter = None
        listener = JobListener(self.jobs_to_run(), on_finish)
        logger.addHandler(listener)
        return listener

    @cached_property
    def _machine_resources(self) -> dict[str, int]:
        return {"mem_mb": usable_megabytes(), "gpu": 1}

    def _plan_job(self, rule: Rule, wildcards: Wildcards) -> list[str]:
        """Give the trigger as a further input if the job is due.

        Forcing the job itself would not do: Snakemake skips a forced job that is `ancient` behind another.
        """
        if not self._workflow.is_main_process:
            return []
        if self.is_local:
            self._keep_to_machine()
        job = self.graph.job_making(Path(rule.output[0].apply_wildcards(wildcards)))
        if not (job and job.is_due):
            return []
        trigger = str(self.graph.folder.trigger)
        self._workflow.dag.forcefiles.add(trigger)
        return [trigger]

    def _keep_to_machine(self) -> None:
        """Limit the resources that the command line leaves open. Snakemake counts cores alone unless it is told."""
        for resource, amount in self._machine_resources.items():
            if resource not in self._workflow.global_resources:
                self._workflow.register_resource(resource, amount)

    def _describe_job_making(self, path: Path) -> JobSpec | None:
        for rule in self._script_rules:
            if rule.is_producer(str(path)):
                return self._describe_job(rule, rule.get_wildcards(str(path)))
        return None

    def _describe_job(self, rule: Rule, wildcards: Wildcards) -> JobSpec:
        call: CallFunction = rule.params.call
        inputs = {name: function.value for name, function in rule.input.items() if name}
        outputs = {name: Path(pattern.apply_wildcards(wildcards)) for name, pattern in rule.output.items()}
        dag = self._workflow.dag
        return JobSpec(
            rule=rule.name,
            script=call.script,
            outputs=outputs,
            log=Path(rule.log[0].apply_wildcards(wildcards)),
            wildcards=wildcards,
            inputs=_values_for_job(inputs, wildcards),
            settings=_values_for_job(call.settings, wildcards),
            code=cast(Sequence[Code] | None, _value_for_job(call.code, wildcards)),
            is_forced=rule in dag.forcerules or any(str(output) in dag.forcefiles for output in outputs.values()),
        )
