"""Run a sentence-transformers model on whole texts. This code is in the key of their cached vectors."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from more_itertools import constrained_batches

from lexiscope.core.hardware import fast_precision

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer
    from torch import device

Input = TypeVar("Input")
TOKENS_PER_CPU_BATCH = 1024  # more would not fit in the processor's cache, and take a quarter longer
TOKENS_PER_GPU_BATCH = 8192


def encode(model: "SentenceTransformer", texts: Sequence[str]) -> np.ndarray:
    """Return the vectors of some texts, as a float32 matrix (texts, dimensions)."""
    texts = [tokenizable(text) for text in texts]
    # The library batches by characters; batching by tokens wastes less on padding.
    pieces = model.tokenizer(texts)["input_ids"] if callable(model.tokenizer) else texts
    lengths = [len(sequence) for sequence in pieces]
    with fast_precision(model.device):
        return encode_by_length(partial(_encode_batch, model), texts, lengths, model.device)


def encode_by_length(
    encode_batch: Callable[[list[Input]], np.ndarray], inputs: Sequence[Input], lengths: Sequence[int], on: "device"
) -> np.ndarray:
    """Encode inputs in batches of like length, and return their rows in the inputs' order.

    Args:
        encode_batch: Gives a matrix with a row for each input of a batch.
        inputs: What is to be encoded.
        lengths: The number of tokens of each input.
        on: Where the model computes.
    """
    order = np.argsort(lengths, kind="stable")
    most_tokens = TOKENS_PER_CPU_BATCH if on.type == "cpu" else TOKENS_PER_GPU_BATCH
    batches = constrained_batches(order, most_tokens, get_len=lambda row: lengths[row], strict=False)
    encoded = [encode_batch([inputs[row] for row in rows]) for rows in batches]
    return np.concatenate(encoded)[np.argsort(order)]


def tokenizable(text: str) -> str:
    """Put a question mark for each lone surrogate (a byte that was not text), which tokenizers refuse."""
    return text.encode(errors="replace").decode()


def _encode_batch(model: "SentenceTransformer", texts: list[str]) -> np.ndarray:
    return model.encode(texts, batch_size=len(texts), convert_to_tensor=True).float().cpu().numpy()
