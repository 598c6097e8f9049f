"""What a job asks its scheduler for."""

from collections.abc import Callable
from types import SimpleNamespace

from lexiscope.pipeline.inputs import Input
from lexiscope.pipeline.trained_embeddings import Corpora, RunCorpus
from lexiscope.runs.manifest import TrainingRecord

# A rule gives an amount itself, or a function of a job's wildcards.
Demand = int | Callable[[SimpleNamespace], int]
GPU_LIBRARY_MEGABYTES = 1000  # of the host's memory
LARGE_FILE_BYTES = 50_000_000
READER_MEGABYTES = {"embeddings": 1500, "knowledge": 2000}  # by the role of the source
DATASET_READER_MEGABYTES = 1000
UNSTREAMED_FORMATS = ("word2vec", "fasttext")  # gensim holds these files whole
UNSTREAMED_COPIES = 3  # reading one takes this many times its size
# The characters of a corpus that a slow core gets through in a minute.
CUT_PER_MINUTE = 200_000_000
PARSED_PER_MINUTE = 1_000_000
TRAINED_PER_MINUTE = 50_000_000  # in one epoch, for each word of the window
STARTING_MINUTES = 10
FLOAT32_BYTES = 4
TRAINING_MEGABYTES = 1000  # beside the vectors
# By Heaps' law, a vocabulary grows with about the square root of the text. These are its vectors for each unit of that.
VECTORS_PER_ROOT_CHARACTER = {"window": 25, "dependency": 150}


def needs(megabytes: Demand, minutes: Demand, gpu: Demand = 0) -> dict[str, Callable[..., int]]:
    """Declare a rule's resources. Memory and time are doubled on each retry."""

    def gpus(wildcards: SimpleNamespace) -> int:
        return _amount(gpu, wildcards)

    def memory(wildcards: SimpleNamespace, attempt: int) -> int:
        return (_amount(megabytes, wildcards) + GPU_LIBRARY_MEGABYTES * gpus(wildcards)) * 2 ** (attempt - 1)

    def runtime(wildcards: SimpleNamespace, attempt: int) -> int:
        return _amount(minutes, wildcards) * 2 ** (attempt - 1)

    return {"mem_mb": memory, "runtime": runtime, "gpu": gpus}


def _amount(demand: Demand, wildcards: SimpleNamespace) -> int:
    return int(demand(wildcards) if callable(demand) else demand)


def reader_threads(source: Input, is_local: bool) -> int:
    """Give the threads for reading a source. A second pays only on a large file, and only on a cluster.

    On one machine, Snakemake fills each core as it falls free. A job that needs two at once would wait behind the tests
    whatever its priority, and the answers with it.
    """
    return 2 if source.size > LARGE_FILE_BYTES and not is_local else 1


def reader_megabytes(source: Input) -> int:
    """Give the memory for reading a source."""
    megabytes = READER_MEGABYTES.get(source.record.role, DATASET_READER_MEGABYTES)
    if source.record.format in UNSTREAMED_FORMATS:
        megabytes += UNSTREAMED_COPIES * source.size // 10**6
    return megabytes


def cutting_minutes(corpus: RunCorpus) -> int:
    """Give the time for cutting a corpus into blocks."""
    return STARTING_MINUTES + corpus.estimated_characters // CUT_PER_MINUTE


def parsing_minutes(corpus: RunCorpus) -> int:
    """Give the time for finding the contexts in one shard of a corpus."""
    return STARTING_MINUTES + corpus.estimated_characters // corpus.n_shards // PARSED_PER_MINUTE


def training_minutes(corpora: Corpora, training: TrainingRecord) -> int:
    """Give the time for learning an embedding."""
    characters = corpora[training.corpus_number].estimated_characters
    return STARTING_MINUTES + characters * training.settings.epochs * training.settings.window // TRAINED_PER_MINUTE


def training_megabytes(corpora: Corpora, training: TrainingRecord) -> int:
    """Give the memory for learning an embedding."""
    characters = corpora[training.corpus_number].estimated_characters
    n_vectors = VECTORS_PER_ROOT_CHARACTER[training.settings.contexts] * characters**0.5
    return TRAINING_MEGABYTES + int(n_vectors * training.settings.dimensions * FLOAT32_BYTES / 10**6)
