# All rules have the same shape:
#
#   input:   reads(NAME=...)             files, alone or within lists, mappings and dataclasses
#   output:  NAME=...
#   params:  script("SCRIPT", NAME=...)  workflow_scripts/SCRIPT.py, and its settings
#
# The script's `main` gets each NAME as an argument. Any value may be a function of the wildcards.
#
# A job reruns when its inputs, its settings or its code change. `script` takes two more arguments for that: `code`
# names what the script runs without importing it, and `unsigned` holds settings that cannot change the outputs.
import atexit
import gc
import re
import sys

# Planning makes many small objects. Searching them for cycles less often saves a quarter of its processor time.
gc.set_threshold(100_000, 20, 100)
atexit.register(gc.freeze)

# A checkout runs the package beside it, whatever else is installed.
if Path(workflow.basedir, "lexiscope").is_dir():
    sys.path.insert(0, str(workflow.basedir))

from lexiscope.core.trials import ALL_DATASETS, Trial
from lexiscope.locations import LABELS, RESOURCES
from lexiscope.pipeline.demands import (
    cutting_minutes,
    needs,
    parsing_minutes,
    reader_megabytes,
    reader_threads,
    training_megabytes,
    training_minutes,
)
from lexiscope.pipeline.graph import paths_in
from lexiscope.pipeline.hooks import RunHooks, stopping_on_errors
from lexiscope.pipeline.ownership import Ownership
from lexiscope.pipeline.preparation.steps import Steps
from lexiscope.pipeline.snakemake_adapter import SnakemakeAdapter, command_line_settings, config_files, reads
from lexiscope.pipeline.wiring import FolderFiles, Wiring, chapter_code, scoring_code, task_code, trial_of
from lexiscope.runs.folder import TaskFiles
from lexiscope.sources.downloads.checksums import verified_link
from lexiscope.tasks.registry import TASKS

with stopping_on_errors():
    ownership = Ownership(config_files(workflow), command_line_settings(workflow))

run_config = ownership.config
plan = run_config.plan  # which models are fitted on what
folder = ownership.folder  # the paths of the results
files = FolderFiles(run_config, folder)
steps = Steps(run_config, files)  # what each job that uses no label reads
wiring = Wiring(run_config, folder)  # what each of the other jobs reads
adapter = SnakemakeAdapter(workflow, run_config, folder)
graph = adapter.graph
script = adapter.script

LANGUAGE = steps.language_files()
ENVIRONMENT = "../envs/lexiscope.yaml"
# A job is told what to do on standard input, since in a large run that is longer than an argument may be.
RUN_SCRIPT = "printf %s {params.call:q} | {params.runner:q}"


wildcard_constraints:
    task="|".join(TASKS),
    corpus=r"\d+",
    dataset="[^/]+",
    model="[^/]+",
    embedding="[^/]+",
    variant="[^/]+",


def one_of(names):
    """Make the constraint that a wildcard is one of `names`, or matches nothing if there are none."""
    return "|".join(map(re.escape, names)) or "(?!)"


def log_file(name):
    return folder.logs / f"{name}.log"


def for_trial(function):
    """Turn a function of a trial into one of the wildcards that name it."""
    return lambda wildcards: function(trial_of(wildcards))


def dataset_source(wildcards):
    return wiring.source(wildcards.task, wildcards.name)


def knowledge_source(wildcards):
    return wiring.source("knowledge", wildcards.name)


def embedding_source(wildcards):
    return run_config.vectors(wildcards.embedding)


def corpus_of(wildcards):
    return run_config.corpora[int(wildcards.corpus)]


def training_of(wildcards):
    return embedding_source(wildcards).record.training


def data_options(wildcards):
    return wiring.data_options(wildcards.task, wildcards.dataset)


def fused_norms(wildcards):
    return wiring.fused_model("norms", wildcards.dataset)


def texts_to_come(wildcards):
    """Give the lists of texts whose tables an encoder has yet to write."""
    texts_by_table = {folder.vectors(wildcards.embedding): folder.common_texts}
    for task in plan.tasks:
        for dataset in plan.datasets(task):
            texts_by_table[folder.encodings(wildcards.embedding, task, dataset)] = folder.texts(task, dataset)
    return [texts for table, texts in texts_by_table.items() if not table.exists() or graph.job_making(table).is_due]


def memory_limit(wildcards):
    return adapter.memory_limit()


def encoder_uses_gpu(wildcards):
    return adapter.uses_gpu()


def model_uses_gpu(wildcards):
    return adapter.uses_gpu() and plan.model(trial_of(wildcards)).can_use_gpu
