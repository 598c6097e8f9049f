"""Skip-gram with negative sampling (Mikolov et al. 2013), as gensim trains it, for either kind of context."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable

import numpy as np
from gensim.models import Doc2Vec, KeyedVectors, Word2Vec
from gensim.models.doc2vec import TaggedDocument

from lexiscope.corpora.settings import Training


class SkipGram(ABC):
    """A vector for each word and one for each context, trained so that a word's predicts those of its contexts."""

    model: Word2Vec
    word_vectors: KeyedVectors

    @property
    def weights(self) -> dict[str, np.ndarray]:
        """All that training changes. They are the model's own arrays, of shape (words or contexts, dimensions)."""
        return {"words": self.word_vectors.vectors, "contexts": self.model.syn1neg}

    def learn(self, lines: list[str], first_rate: float, last_rate: float, seed: list[int]) -> None:
        """Train on some lines, with a learning rate that falls from the first line to the last."""
        examples = self._examples(lines)
        if not examples:
            return
        self.model.random = np.random.RandomState(seed)
        self.model.lifecycle_events = None  # or gensim would keep a record of every call
        self.model.train(examples, total_examples=len(examples), epochs=1, start_alpha=first_rate, end_alpha=last_rate)

    @abstractmethod
    def _examples(self, lines: list[str]) -> list[list[str]] | list[TaggedDocument]:
        """Turn training lines into what gensim reads."""


class WindowSkipGram(SkipGram):
    """word2vec's own skip-gram. Each training line is a run of words.

    Args:
        lines: All the training lines, from which the vocabulary is taken.
        training: The settings.
    """

    def __init__(self, lines: Iterable[str], training: Training) -> None:
        word_counts: Counter[str] = Counter()
        for line in lines:
            word_counts.update(line.split())
        self.model = Word2Vec(sg=1, window=training.window, **_shared_settings(training))
        self.model.build_vocab_from_freq(_common(word_counts, training.min_count))
        self.word_vectors = self.model.wv

    def _examples(self, lines: list[str]) -> list[list[str]]:
        return [line.split() for line in lines]


class DependencySkipGram(SkipGram):
    """Skip-gram with any contexts (Levy and Goldberg 2014). Each training line is a word and some of its contexts.

    gensim has this under another name. Its "distributed bag of words" trains a document's vector to predict the words
    in it, against others that are drawn by their frequency. Here the document is a word, and holds its contexts.

    Args:
        lines: All the training lines, from which the vocabularies are taken.
        training: The settings. A word is counted once for each of its links.
    """

    def __init__(self, lines: Iterable[str], training: Training) -> None:
        word_counts: Counter[str] = Counter()
        context_counts: Counter[str] = Counter()
        for line in lines:
            word, *contexts = line.split()
            word_counts[word] += len(contexts)
            context_counts.update(contexts)
        self.model = Doc2Vec(dm=0, **_shared_settings(training))
        self.word_vectors = self.model.dv
        self.word_vectors.index_to_key = list(_common(word_counts, training.min_count))
        self.word_vectors.key_to_index = {word: row for row, word in enumerate(self.word_vectors.index_to_key)}
        self.model.build_vocab_from_freq(_common(context_counts, training.min_count))

    def _examples(self, lines: list[str]) -> list[TaggedDocument]:
        known_words = self.word_vectors.key_to_index
        return [TaggedDocument(contexts, [word]) for word, *contexts in map(str.split, lines) if word in known_words]


def _shared_settings(training: Training) -> dict[str, float]:
    return {
        "vector_size": training.dimensions,
        "min_count": training.min_count,
        "sample": training.sample,
        "seed": training.seed,
        "workers": 1,  # the order of several workers' updates would differ from run to run
    }


def _common(counts: Counter[str], min_count: int) -> dict[str, int]:
    """Keep what was met often enough, commonest first."""
    return {text: count for text, count in counts.most_common() if count >= min_count}
