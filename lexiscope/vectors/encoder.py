"""Sentence-transformers models, either true encoders or tables of word vectors."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexiscope.errors import LexiscopeError


@cache
def load_encoder(model: str, revision: str | None = None, folder: str | None = None) -> Any:
    """Load from `folder` if it is still there, else by the name or path in `model`."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    from lexiscope.modelling.hardware import device, has_bfloat16

    logging.disable_progress_bar()
    place = folder if folder and Path(folder).is_dir() else model
    try:
        encoder = SentenceTransformer(place, revision=revision, device=str(device()))
    except (OSError, ValueError, RuntimeError) as error:
        raise LexiscopeError(
            f"Cannot load the encoder {model}: {error}\nIt is needed for words that have no stored encoding. "
            "Restore the model, or choose a model on a static embedding with --embedding."
        ) from error
    return encoder.to(torch.bfloat16) if has_bfloat16() and word_table(encoder) is None else encoder


def word_table(encoder: Any) -> tuple[list[str], np.ndarray] | None:
    """The vocabulary and vectors of a static `WordEmbeddings` model, without its zero rows."""
    module = encoder[0]
    if type(module).__name__ != "WordEmbeddings":
        return None
    words = list(module.tokenizer.get_vocab())
    vectors = module.emb_layer.weight.detach().float().cpu().numpy()[: len(words)]
    known = vectors.any(axis=1)
    return [word for word, keep in zip(words, known, strict=True) if keep], vectors[known]


def encode(encoder: Any, texts: Sequence[str]) -> np.ndarray:
    # The library batches by characters; batching by tokens wastes less on padding.
    order = np.argsort([len(tokens) for tokens in encoder.tokenizer(list(texts))["input_ids"]], kind="stable")
    batches = [[texts[i] for i in order[start : start + 128]] for start in range(0, len(texts), 128)]
    encoded = [encoder.encode(batch, batch_size=128, convert_to_tensor=True).float().cpu() for batch in batches]
    return np.concatenate(encoded)[np.argsort(order)]
