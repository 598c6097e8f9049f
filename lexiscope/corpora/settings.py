"""How word vectors are learnt from a corpus."""

from dataclasses import dataclass
from typing import Literal

Contexts = Literal["window", "dependency"]


@dataclass(frozen=True)
class Training:
    """The settings of skip-gram. All others are gensim's defaults."""

    contexts: Contexts = "window"
    window: int = 5  # the most words on either side that are contexts
    dimensions: int = 300
    epochs: int = 5  # the passes over the corpus
    learning_rate: float = 0.025  # the size of the first updates. Later ones are ever smaller
    min_count: int = 5  # rarer words, and rarer contexts, are left out
    sample: float = 0.001  # contexts that make up more than about this share of the corpus are skipped at random
    seed: int = 0
