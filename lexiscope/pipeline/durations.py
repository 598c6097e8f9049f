"""A guess of how long a job will take, for the time left that a run shows until finished jobs set the pace."""

from lexiscope.pipeline.graph import JobSpec
from lexiscope.pipeline.preparation.corpora import ContextShard, TrainedVectors

START_SECONDS = 1.0
# The seconds below are means of the default run, on one core in float32.
DEFAULT_RUN_BYTES = 2_800_000_000
GROWTH_EXPONENT = 0.3  # jobs' times grow with this power of a run's size, from the starter to the default run
SECONDS_BY_SCRIPT = {
    "read_wordnet": 10,
    "encode_common_words": 360,
    "encode_dataset": 90,
    "index_definitions": 30,
    "index_links": 15,
    "index_edges": 30,
    "score_task": 40,
    "write_report": 25,
}
SECONDS_PER_FIT = {"fused": 55, "mlp": 40, "kernel": 7}
SECONDS_PER_OTHER_FIT = 3
FITS_PER_TRIAL = 3  # testing a model on its splits takes as long as this many fits
# These are for one whole shard of a corpus, whatever the size of the run.
PARSING_SECONDS = 100
EPOCH_SECONDS = 3
EPOCH_SECONDS_PER_WINDOW_WORD = 1.4


def guessed_seconds(job: JobSpec, source_bytes: int) -> float:
    """Guess a job's duration in a run whose sources have `source_bytes` in all."""
    step = job.inputs.get("step")
    if isinstance(step, ContextShard) and step.parser:
        return PARSING_SECONDS
    if isinstance(step, TrainedVectors):
        epoch_seconds = EPOCH_SECONDS + EPOCH_SECONDS_PER_WINDOW_WORD * step.training.window
        return len(step.shards) * step.training.epochs * epoch_seconds
    relative_size = min(source_bytes / DEFAULT_RUN_BYTES, 1)
    return START_SECONDS + _seconds_in_default_run(job) * relative_size**GROWTH_EXPONENT


def _seconds_in_default_run(job: JobSpec) -> int:
    if "model" not in job.wildcards:
        return SECONDS_BY_SCRIPT.get(job.script, 0)
    model_family = job.wildcards["model"].partition("-")[0]
    is_trial = "variant" in job.wildcards  # and not the fit of a final model
    fits = FITS_PER_TRIAL if is_trial else 1
    return fits * SECONDS_PER_FIT.get(model_family, SECONDS_PER_OTHER_FIT)
