"""What a job asks its scheduler for, and a guess of how long it will really take."""

from collections.abc import Callable
from types import SimpleNamespace

from lexiscope.pipeline.graph import Job

ByJob = int | Callable[[SimpleNamespace], int]
GPU_LIBRARIES = 1000  # megabytes of the host's own memory
# Means of the default run, on one core in float32. The jobs that finish then set the pace.
START_SECONDS = 1.0
DEFAULT_RUN_BYTES = 2_800_000_000
GROWTH = 0.3  # the power of a run's size with which its jobs' times grow, from the starter to the default run
SCRIPT_SECONDS = {
    "read_wordnet": 10,
    "encode_common_words": 360,
    "encode_dataset": 90,
    "index_definitions": 30,
    "index_links": 15,
    "index_edges": 30,
    "score_task": 40,
    "write_report": 25,
}
MODEL_SECONDS = {"fused": 55, "mlp": 40, "kernel": 7}  # of one fit
OTHER_MODEL_SECONDS = 3
FITS_PER_TRIAL = 3


def needs(megabytes: ByJob, minutes: int, gpu: ByJob = False) -> dict[str, Callable[..., int]]:
    """A rule's resources. Memory and time are doubled on each retry."""

    def memory(wildcards: SimpleNamespace, attempt: int) -> int:
        return (_of(megabytes, wildcards) + GPU_LIBRARIES * _of(gpu, wildcards)) * 2 ** (attempt - 1)

    return {
        "mem_mb": memory,
        "runtime": lambda wildcards, attempt: minutes * 2 ** (attempt - 1),
        "gpu": lambda wildcards: int(_of(gpu, wildcards)),
    }


def _of(amount: ByJob, wildcards: SimpleNamespace) -> int:
    return amount(wildcards) if callable(amount) else amount


def guessed_seconds(job: Job, run_bytes: int) -> float:
    """`run_bytes` is the size of all the run's sources."""
    seconds = SCRIPT_SECONDS.get(job.script.name, 0)
    if "model" in job.wildcards:
        fit = MODEL_SECONDS.get(job.wildcards["model"].partition("-")[0], OTHER_MODEL_SECONDS)
        seconds = fit * (FITS_PER_TRIAL if "variant" in job.wildcards else 1)
    return START_SECONDS + seconds * min(run_bytes / DEFAULT_RUN_BYTES, 1) ** GROWTH
