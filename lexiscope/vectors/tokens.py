"""A word's vector where it stands in a text, from the layers of a transformer."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from lexiscope.core.hardware import fast_precision
from lexiscope.core.items import Occurrence
from lexiscope.vectors.inference import encode_by_length, tokenizable

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

CONTEXT_CHARACTERS = 300  # on either side of the word
# The layers that are averaged, as shares of the depth: 4 to 7 of 12. A sentence encoder's last layers blur its tokens
# together, and its first know no context.
FIRST_LAYER_SHARE = 0.35
LAST_LAYER_SHARE = 0.6
PROBE_OCCURRENCE = Occurrence("a word", span=(2, 6))


def has_layers(model: "SentenceTransformer") -> bool:
    """Tell whether `encode_in_context` works with a model, by trying it.

    It needs a tokenizer that gives offsets, and a transformer that gives its layers for a text alone. A static model of
    word pieces has no layers, and CLIP wants an image as well.
    """
    try:
        encode_in_context(model, [PROBE_OCCURRENCE])
    except (AttributeError, LookupError, NotImplementedError, TypeError, ValueError):
        return False
    return True


def encode_in_context(model: "SentenceTransformer", occurrences: Sequence[Occurrence]) -> np.ndarray:
    """Encode words where they stand in their texts.

    Returns:
        A matrix (occurrences, 3 * hidden size). A row holds three unit vectors: the word's in the inner layers, the
        word's in the last layer, and the whole text's.
    """
    clipped = [_clip_context(occurrence) for occurrence in occurrences]
    token_ids = model.tokenizer([occurrence.text for occurrence in clipped])["input_ids"]
    lengths = [len(sequence) for sequence in token_ids]
    return encode_by_length(partial(_encode_batch, model), clipped, lengths, model.device)


def _clip_context(occurrence: Occurrence) -> Occurrence:
    """Cut a long text down to the word's surroundings."""
    word_start, word_end = occurrence.span
    text_start = max(word_start - CONTEXT_CHARACTERS, 0)
    text = occurrence.text[text_start : word_end + CONTEXT_CHARACTERS]
    return Occurrence(tokenizable(text), span=(word_start - text_start, word_end - text_start))


def _encode_batch(model: "SentenceTransformer", occurrences: Sequence[Occurrence]) -> np.ndarray:
    """Pool the inner layers and the last over each word's tokens, and the last over each text's."""
    import torch
    from torch.nn.functional import normalize

    texts = list(dict.fromkeys(occurrence.text for occurrence in occurrences))  # several words may share a sentence
    text_rows = [texts.index(occurrence.text) for occurrence in occurrences]
    tokens = model.tokenizer(texts, padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt")
    token_starts, token_ends = tokens.pop("offset_mapping")[text_rows].unbind(dim=2)  # each (occurrences, tokens)
    spans = torch.tensor([occurrence.span for occurrence in occurrences])
    is_in_word = (token_starts < spans[:, 1:]) & (token_ends > spans[:, :1])

    transformer = model[0].auto_model.eval()
    with torch.inference_mode(), fast_precision(model.device):
        # The input embeddings and then each layer's output, all (texts, tokens, hidden size).
        layers = transformer(**tokens.to(model.device), output_hidden_states=True).hidden_states

    depth = len(layers) - 1
    inner_layers = layers[round(FIRST_LAYER_SHARE * depth) : round(LAST_LAYER_SHARE * depth) + 1]
    inner_tokens = torch.stack(inner_layers).float().mean(dim=0).cpu()[text_rows]
    last_tokens = layers[-1].float().cpu()[text_rows]
    is_in_text = tokens["attention_mask"].cpu()[text_rows]
    pooled = [
        (inner_tokens * is_in_word[..., None]).sum(dim=1),
        (last_tokens * is_in_word[..., None]).sum(dim=1),
        (last_tokens * is_in_text[..., None]).sum(dim=1),
    ]
    return torch.cat([normalize(vectors) for vectors in pooled], dim=1).numpy()
