import re
import sys
import time
from functools import partial

import psutil
from snakemake.settings.types import DeploymentMethod

# A checkout runs the package beside it, whatever else is installed.
if Path(workflow.basedir, "lexiscope").is_dir():
    sys.path.insert(0, str(workflow.basedir))

from lexiscope.errors import LexiscopeError
from lexiscope.runs.folder import Trial
from lexiscope.pipeline.config import Settings
from lexiscope.pipeline.hooks import causes_of_failure, hold_lock
from lexiscope.pipeline.lineage import signer
from lexiscope.pipeline.plan import Plan
from lexiscope.pipeline.step import inputs_of, needs, params_of
from lexiscope.tasks.registry import TASKS

STARTED = time.time()
try:
    settings = Settings(config, [Path(file) for file in workflow.config_settings.configfiles])
except LexiscopeError as error:
    sys.exit(f"Error: {error}")
plan = Plan(settings)
folder = plan.folder
ENVIRONMENT = "../envs/lexiscope.yaml"
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
job = partial(params_of, sign=signer(plan), results=folder.root, in_conda=IN_CONDA)

# Snakemake counts cores but not memory unless told, and many cores could start more than a laptop holds.
if workflow.local_exec and workflow.is_main_process and "mem_mb" not in workflow.global_resources:
    workflow.register_resource("mem_mb", psutil.virtual_memory().total // 10**6)


wildcard_constraints:
    task="|".join(TASKS),
    dataset="[^/]+",
    model="[^/]+",
    embedding="[^/]+",
    variant="[^/]+",


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def log_file(name):
    return str(folder.root / "logs" / f"{name}.log")


def benchmark_file(name):
    return str(folder.root / "benchmarks" / f"{name}.tsv")


def paths(files):
    return [str(file) for file in files]
