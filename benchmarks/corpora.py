"""Time learning window vectors from a corpus beside gensim called directly, and see that memory stays flat."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
from wordfreq import top_n_list

from benchmarks.measure import measure_call
from benchmarks.stand_ins import written_once
from benchmarks.table import BenchmarkRow
from lexiscope.cache.entries import Cache
from lexiscope.corpora.files import Corpus
from lexiscope.corpora.settings import Training
from lexiscope.pipeline.preparation.corpora import ContextShard, CorpusBlocks, TrainedVectors

CORPUS_WORDS = 1_000_000
VOCABULARY_SIZE = 5_000  # few enough for the shorter corpus to have them all, so that the longer one adds none
WORDS_PER_LINE = 50
GROWTH = 10  # the longer corpus is so many times the shorter
MEMORY_ALLOWANCE = 1.1
DEFAULT_TRAINING = Training()
LIGHT_TRAINING = Training(window=1, epochs=1)  # takes as much memory, in less time


def compare_training(folder: Path, scale: float) -> Iterator[BenchmarkRow]:
    """Measure all the way from text to vectors, on stand-in corpora."""
    n_words = round(CORPUS_WORDS * scale)
    corpus = _stand_in(folder, n_words)
    yield BenchmarkRow(
        step=f"Window vectors from {n_words:,} words",
        ours=measure_call(_learn, corpus, DEFAULT_TRAINING),
        baseline_name="gensim's Word2Vec, with one worker",
        baseline=measure_call(_learn_with_gensim, corpus, DEFAULT_TRAINING),
        max_time_ratio=1.2,
    )
    on_shorter = measure_call(_learn, corpus, LIGHT_TRAINING)
    yield BenchmarkRow(
        step=f"One epoch with a window of 1, from {GROWTH * n_words:,} words",
        ours=measure_call(_learn, _stand_in(folder, GROWTH * n_words), LIGHT_TRAINING),
        baseline_name=f"{n_words:,} words, in {on_shorter.peak_megabytes:,.0f} MB",
        baseline=on_shorter,
        max_time_ratio=1.2 * GROWTH,
        max_megabytes=MEMORY_ALLOWANCE * on_shorter.peak_megabytes,
    )


def _stand_in(folder: Path, n_words: int) -> Path:
    return written_once(folder / f"corpus-{n_words}.txt", partial(_write_random_text, n_words))


def _write_random_text(n_words: int, path: Path) -> None:
    """Write English words in a random order, with the frequencies of Zipf's law."""
    vocabulary = np.array([word for word in top_n_list("en", VOCABULARY_SIZE) if word.isalpha()])
    weights = 1 / np.arange(1, len(vocabulary) + 1)
    shape = (n_words // WORDS_PER_LINE, WORDS_PER_LINE)
    lines = np.random.default_rng(0).choice(len(vocabulary), shape, p=weights / weights.sum())
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(vocabulary[line]) + "\n" for line in lines)


def _learn(corpus: Path, training: Training) -> None:
    """Do what the workflow's three jobs do, with an empty cache."""
    with tempfile.TemporaryDirectory() as place:
        cache = Cache(place)
        blocks = CorpusBlocks(Corpus(corpus)).make(cache)
        shard = ContextShard(blocks, shard=0, n_shards=1, contexts="window", parser=None).make(cache)
        TrainedVectors([shard], training, corpus.name).make(cache)


def _learn_with_gensim(corpus: Path, training: Training) -> None:
    """Tokenise the corpus once into memory, and train on that. More than one worker would not be repeatable."""
    with corpus.open(encoding="utf-8") as file:
        lines = [simple_preprocess(line, min_len=1) for line in file]
    Word2Vec(
        lines,
        sg=1,
        window=training.window,
        vector_size=training.dimensions,
        epochs=training.epochs,
        alpha=training.learning_rate,
        min_count=training.min_count,
        sample=training.sample,
        workers=1,
    )
