"""What a job asks its scheduler for, and a guess of how long it will really take."""

from collections.abc import Callable
from types import SimpleNamespace

from lexiscope.pipeline.graph import Job

ByJob = int | Callable[[SimpleNamespace], int]
GPU_LIBRARIES = 1000  # megabytes of the host's own memory
# On a laptop's core. Only their proportions matter, since the first jobs to finish set the pace.
START_SECONDS = 1.0
USUAL_DATA_BYTES = 20_000_000
SCRIPT_SECONDS = {
    "read_wordnet": 10,
    "encode_common_words": 200,
    "encode_dataset": 50,
    "index_definitions": 20,
    "index_links": 10,
    "index_edges": 15,
    "score_task": 10,
    "write_report": 20,
}
MODEL_SECONDS = {"fused": 25, "mlp": 8, "kernel": 4}  # of one fit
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


def guessed_seconds(job: Job, data_bytes: int) -> float:
    """`data_bytes` is the size of all the run's data sets."""
    seconds = SCRIPT_SECONDS.get(job.script.name, 0)
    if "model" in job.wildcards:
        fit = MODEL_SECONDS.get(job.wildcards["model"].partition("-")[0], 1)
        seconds = fit * (FITS_PER_TRIAL if "variant" in job.wildcards else 1)
    return START_SECONDS + seconds * min(data_bytes / USUAL_DATA_BYTES, 1) ** 0.5
