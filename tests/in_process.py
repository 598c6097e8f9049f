"""The real rules, planned by Snakemake and run in this process, which saves a second or two for each job."""

import json
import os
import runpy
import subprocess
import sys
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import snakemake.api  # noqa: F401 (Snakemake's other modules cannot be imported before it)
import yaml
from snakemake import cli

from lexiscope.cli.workflow import snakemake_command
from lexiscope.modelling.threads import one_thread
from lexiscope.pipeline import snakemake_adapter
from lexiscope.pipeline.graph import RUNNER

run_job = runpy.run_path(str(RUNNER))["run_job"]

# The starter with one task and its baseline.
SMALLEST = {
    "knowledge": [],
    "norms": {"models": ["frequency"], "splits": 2},
    "ratings": {"datasets": []},
    "association": {"datasets": []},
    "verification": {"datasets": []},
    "attributes": {"datasets": []},
}


def name_of(job):
    """Name a job as its log is named."""
    return job.spec.log.with_suffix("").as_posix().rpartition("logs/")[2]


class JobFailedError(Exception):
    """A job gave up. The message is its log."""


@dataclass
class PlannedRun:
    """Snakemake's workflow after a dry run. Its paths are relative to the study's folder."""

    workflow: object

    def __post_init__(self):
        self.adapter = self.workflow.globals["adapter"]
        self.hooks = self.workflow.globals["hooks"]
        self.graph = self.adapter.graph

    def jobs(self):
        """List the jobs that would run, each after those that it needs."""
        to_run = list(self.adapter.jobs_to_run().values())
        return [job for job in self.graph.jobs_behind(job.outputs[0] for job in to_run) if job in to_run]

    def call_of(self, job):
        """Give what the job's process would be told."""
        return json.loads(self.workflow.get_rule(job.spec.rule).params.call(job.spec.wildcards, job.outputs, 1, {}))

    def execute(self, job, within=None):
        """Do what Snakemake does for a job, without a new process. `within` is a context for the job itself."""
        for path in (*job.outputs, job.spec.log):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink(missing_ok=True)
        call = self.call_of(job)
        with one_thread(), within or nullcontext():
            status = run_job(call)
        if status:
            raise JobFailedError(job.spec.log.read_text())


class Study:
    """A user's working folder, with a config of changes to the starter's."""

    def __init__(self, root, **changes):
        self.root = root
        self.results = root / "results" / "starter"
        self._config = root / "starter.yaml"
        root.mkdir(exist_ok=True)
        self.configure(**changes)

    def configure(self, **changes):
        keys = yaml.safe_load(self._config.read_text()) if self._config.exists() else {}
        for key, value in changes.items():
            keys[key] = keys.get(key, {}) | value if isinstance(value, dict) else value
        self._config.write_text(yaml.safe_dump(keys))

    def command_line(self, *arguments):
        """Give the Snakemake command that `lexiscope run` would make."""
        return snakemake_command([*arguments, "--configfile", str(self._config)], "starter", [], [])

    def snakemake(self, *arguments):
        """Call Snakemake as `lexiscope run` would, and give whether it succeeded, and its workflow."""
        command = self.command_line(*arguments)
        adapter_class = snakemake_adapter.SnakemakeAdapter
        with chdir(self.root), mock.patch.object(snakemake_adapter, "SnakemakeAdapter", wraps=adapter_class) as spy:
            parser, options = cli.parse_args(command[3:])
            return cli.args_to_api(options, parser), spy.call_args.args[0]

    @contextmanager
    def planned(self, *arguments):
        """Plan a run, and work in the study's folder meanwhile."""
        succeeded, workflow = self.snakemake(*arguments, "--dry-run", "--quiet")
        assert succeeded
        with chdir(self.root):
            yield PlannedRun(workflow)

    def pending(self, *arguments):
        """Name the jobs that a run would start."""
        with self.planned(*arguments) as run:
            return set(map(name_of, run.jobs()))

    def run(self, *arguments):
        """Run the pending jobs, and name them."""
        with self.planned(*arguments) as run:
            jobs = run.jobs()
            run.hooks.on_start()
            try:
                for job in jobs:
                    run.execute(job)
            except JobFailedError:
                run.hooks.on_error()
                raise
            run.hooks.on_success()
        return set(map(name_of, jobs))

    def pretend_to_run(self, *arguments):
        """Leave the receipts of a whole run, with empty files for its results."""

        def touch_outputs(call, cache, outputs):
            for path in outputs.values():
                path.touch()
            if "manifest" in outputs:
                made = [Path(file) for job in call.arguments["jobs"] for file in job["outputs"]]
                files = [
                    file.relative_to(call.results).as_posix() for file in made if file.is_relative_to(call.results)
                ]
                outputs["manifest"].write_text(json.dumps(call.arguments["planned"] | {"files": files}))

        with mock.patch.multiple("lexiscope.pipeline.call", _run_script=touch_outputs, library_versions=dict):
            self.run(*arguments)

    def command(self, *arguments):
        """Give the real `lexiscope run`, for a process of its own."""
        return [sys.executable, "-m", "lexiscope", "run", *arguments, "--starter", "--configfile", self._config.name]

    def start(self, command, environment=(), **options):
        """Start a command in the study's folder, as the leader of its own group of processes."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | dict(environment)
        return subprocess.Popen(command, cwd=self.root, env=variables, start_new_session=True, **streams | options)

    def output_of(self, command, succeeds=True, environment=()):
        with self.start(command, environment) as process:
            output = process.communicate()[0]
        assert (process.returncode == 0) == succeeds, output[-5000:]
        return output


class OwnConfigStudy(Study):
    """A working folder that is run with config files of its own, or with none, and not with --starter."""

    def __init__(self, root, *config_files):
        self.root = root
        self._config_arguments = ["--configfile", *map(str, config_files)] if config_files else []

    def command_line(self, *arguments):
        with chdir(self.root):
            return snakemake_command([*arguments, *self._config_arguments], None, [], [])


def append_to(module: Path, statement="EDITED = True"):
    with module.open("a") as source:
        source.write(f"\n{statement}\n")
