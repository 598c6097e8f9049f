"""Train word vectors a block at a time, in such a way that a killed job can go on to the same result."""

import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from lexiscope.core.files import writing
from lexiscope.core.npz import read_npz, write_npz
from lexiscope.core.progress import with_progress
from lexiscope.corpora.blocks import Blocks
from lexiscope.corpora.settings import Training
from lexiscope.corpora.skipgram import DependencySkipGram, SkipGram, WindowSkipGram
from lexiscope.errors import LexiscopeError
from lexiscope.vectors.writing import write_vectors

LAST_RATE = 0.0001  # word2vec's learning rate falls to this in a straight line
FEWEST_VECTORS = 50
SECONDS_BETWEEN_CHECKPOINTS = 120
SKIP_GRAMS = {"window": WindowSkipGram, "dependency": DependencySkipGram}


def train_vectors(corpus: Blocks, training: Training, corpus_name: str, checkpoint: Path, output: Path) -> None:
    """Learn a vector for each word of the vocabulary, and write them, commonest first.

    Args:
        corpus: The blocks of training lines.
        training: The settings.
        corpus_name: What messages call the corpus.
        checkpoint: The file that holds the unfinished weights. No other training may use it.
        output: The Parquet file to write.
    """
    all_lines = (line for block in range(len(corpus)) for line in corpus.lines(block))
    skip_gram = SKIP_GRAMS[training.contexts](all_lines, training)
    _refuse_small_vocabulary(skip_gram, training, corpus_name)

    block_of_step = _shuffled_blocks(len(corpus), training)
    rates = np.linspace(training.learning_rate, LAST_RATE, len(block_of_step) + 1).tolist()
    steps_done = _restore(skip_gram, checkpoint)
    last_saved = time.monotonic()
    for step in with_progress(range(steps_done, len(block_of_step))):
        lines = corpus.lines(block_of_step[step])
        skip_gram.learn(lines, rates[step], rates[step + 1], seed=[training.seed, step])
        if time.monotonic() - last_saved >= SECONDS_BETWEEN_CHECKPOINTS:
            _save(skip_gram, step + 1, checkpoint)
            last_saved = time.monotonic()

    learnt = skip_gram.word_vectors
    n_words, dimensions = write_vectors([(learnt.index_to_key, learnt.vectors)], output)
    print(f"Learnt {n_words:,} words of {dimensions} dimensions")


def _refuse_small_vocabulary(skip_gram: SkipGram, training: Training, corpus_name: str) -> None:
    for kind, vectors in skip_gram.weights.items():
        if len(vectors) < FEWEST_VECTORS:
            raise LexiscopeError(
                f"The corpus {corpus_name} has {len(vectors)} different {kind} that occur {training.min_count} times "
                f"or more, and at least {FEWEST_VECTORS} are needed. Give more text, or lower `min_count`. "
                "For dependency contexts, CoNLL-U must have its heads and relations filled in."
            )


def _shuffled_blocks(n_blocks: int, training: Training) -> list[int]:
    """List the blocks in a new order for each epoch, so that no part of the corpus always has the last word."""
    generator = np.random.default_rng(training.seed)
    return [int(block) for _ in range(training.epochs) for block in generator.permutation(n_blocks)]


def _save(skip_gram: SkipGram, steps_done: int, checkpoint: Path) -> None:
    with writing(checkpoint) as partial:
        write_npz({**skip_gram.weights, "steps_done": np.array(steps_done)}, partial)


def _restore(skip_gram: SkipGram, checkpoint: Path) -> int:
    """Put a checkpoint's weights into the model, and give the number of steps behind them."""
    with suppress(LexiscopeError):  # there is none, or it is damaged
        saved = read_npz(checkpoint)
        for name, vectors in skip_gram.weights.items():
            vectors[:] = saved[name]
        return int(saved["steps_done"])
    return 0
