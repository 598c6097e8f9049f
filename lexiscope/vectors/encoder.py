"""Load a sentence-transformers model, and encode texts with it through the cache."""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexiscope.cache.encodings import Encode, Encodings
from lexiscope.cache.entries import UNUSABLE_CACHE_ERRORS, Cache
from lexiscope.core.files import read_json, write_json
from lexiscope.core.hardware import Precision, device, precision
from lexiscope.core.items import Occurrence
from lexiscope.errors import EncoderUnavailableError
from lexiscope.vectors.fingerprints import fingerprint, has_sketch, matches
from lexiscope.vectors.inference import encode
from lexiscope.vectors.tables import VectorTable
from lexiscope.vectors.tokens import encode_in_context, has_layers

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

BRIEF_CAUSE_CHARACTERS = 50
SAMPLE_ROWS = 32
# The most that a sample may differ from its stored vectors, relative to their length. bfloat16 causes 0.005 in MiniLM.
SAMPLE_TOLERANCE = 0.05
IDENTITY_FILE = "identity.json"
# Fused attention is made for long texts. For words and glosses, the plain kind saves a tenth of the time.
FOR_SHORT_TEXTS = {"attn_implementation": "eager"}
PROMPT_NAME = "config"  # under which the config's prompt joins those of the model


@dataclass(frozen=True)
class EncoderRecord:
    """How to find a model again, and how to know it. This is stored with its vectors."""

    model: str  # a hub name or a folder
    revision: str | None = None
    folder: str | None = None  # where the hub's model was
    prompt: str | None = None  # put before every text, for a model that was trained so
    fingerprint: str | None = None  # a hash of its weights with a sketch of its behaviour: see fingerprints.py
    has_layers: bool = True  # it can encode a word where it stands in a sentence
    precision: Precision | None = None  # that the stored vectors were computed in


class EncoderIdentity(NamedTuple):
    """What a set of cached vectors depends on, apart from lexiscope's code."""

    fingerprint: str
    precision: Precision | None  # None until some vectors have been computed


class VectorSample(NamedTuple):
    """A few of an encoder's stored vectors."""

    texts: list[str]
    vectors: np.ndarray  # (texts, dimensions)


class Encoder:
    """Encodes each text once for all runs, and loads the model only for a text that none has seen.

    Args:
        record: How to find the model, and to know it again.
        cache: Where its vectors are kept.
        loaded: The model itself, if the user has it in memory.
        stored: The vectors that were stored with `record`. A model from an earlier release is recognised by them.
    """

    def __init__(
        self,
        record: EncoderRecord,
        cache: Cache,
        loaded: "SentenceTransformer | None" = None,
        stored: VectorTable | None = None,
    ) -> None:
        self._record = record
        self._cache = cache
        self._stored = stored
        self._model = None if loaded is None else _with_padding(loaded)
        self._failure: str | None = None
        self.has_layers = record.has_layers if self._model is None else has_layers(self._model)

    def __call__(self, texts: list[str], ahead: Collection[str] = ()) -> np.ndarray:
        """Return the vectors of whole texts, as a matrix (texts, dimensions).

        If any is new to the cache, those in `ahead` are encoded into it as well.
        """
        vectors = self._through_cache(texts, lambda new: encode(self.model, new), encode, self._record.model, ahead)
        return np.array([vectors[text] for text in texts])

    def in_context(self, uses: Sequence[Occurrence]) -> np.ndarray:
        """Return two unit vectors of each word where it stands, and one of its text, as (uses, 3, hidden size)."""
        if not uses:
            return np.empty(0)  # without opening the cache, which would slow a query that has no sentence
        keys = [f"{use.span[0]} {use.span[1]} {use.text}" for use in uses]
        encode_keys = partial(self._encode_uses, dict(zip(keys, uses, strict=True)))
        vectors = self._through_cache(
            keys, encode_keys, encode_in_context, f"words in sentences, by {self._record.model}"
        )
        return np.array([vectors[key].reshape(3, -1) for key in keys])

    @property
    def model(self) -> "SentenceTransformer":
        """The model, loaded on first use. If it is missing or has changed, every use raises the same error at once."""
        if self._failure is not None:
            raise EncoderUnavailableError(self._failure)
        if self._model is None:
            try:
                self._model = self._load_unchanged()
            except EncoderUnavailableError as error:
                self._failure = str(error)
                raise
        return self._model

    def _encode_uses(self, uses_by_key: dict[str, Occurrence], keys: list[str]) -> np.ndarray:
        if not self._model_has_layers:
            raise EncoderUnavailableError(
                f"The encoder {self._record.model} cannot read a word in a sentence, though these results expect it "
                "to. Run the workflow again."
            )
        return encode_in_context(self.model, [uses_by_key[key] for key in keys])

    @cached_property
    def _model_has_layers(self) -> bool:
        return has_layers(self.model)

    def _through_cache(
        self,
        keys: Sequence[str],
        encode_keys: Encode,
        code: Callable[..., np.ndarray],
        label: str,
        ahead: Collection[str] = (),
    ) -> dict[str, np.ndarray]:
        """Return each key's vector from the cache, or else from `encode_keys`, which runs the function `code`."""

        def encodings_in(wanted: Precision) -> Encodings:
            return Encodings(self._cache, self._cache.key([self._identity.fingerprint, wanted, code]), label)

        # Vectors in the precision of the stored ones come first. Finding this machine's would import torch.
        stored_precision = self._identity.precision
        vectors = encodings_in(stored_precision).look_up(keys) if stored_precision else {}
        if missing := [key for key in keys if key not in vectors]:
            vectors |= encodings_in(self._precision_here()).look_up_or_encode(missing, encode_keys, ahead)
        return vectors

    def _precision_here(self) -> Precision:
        return precision() if self._model is None else precision(self._model.device)

    @cached_property
    def _identity(self) -> EncoderIdentity:
        """What its vectors are cached under. The model is loaded for that only if the record cannot tell."""
        if self._record.fingerprint and has_sketch(self._record.fingerprint):
            return EncoderIdentity(self._record.fingerprint, self._record.precision)
        if self._sample is None:
            return self._identity_of_model()
        return self._remembered_identity(self._sample)

    def _identity_of_model(self) -> EncoderIdentity:
        return EncoderIdentity(fingerprint(self.model), self._precision_here())

    def _remembered_identity(self, sample: VectorSample) -> EncoderIdentity:
        """Identify the model that gave a sample. The cache keeps the answer, to spare later queries loading it."""

        def build(folder: Path) -> None:
            write_json(self._identity_of_model(), folder / IDENTITY_FILE)

        made_from = [fingerprint, self._record.fingerprint, hashlib.sha256(sample.vectors.tobytes()).hexdigest()]
        try:
            with self._cache.in_use():
                folder = self._cache.entry(
                    kind="models", label=f"the fingerprint of {self._record.model}", made_from=made_from, build=build
                )
                return read_json(folder / IDENTITY_FILE, EncoderIdentity)
        except UNUSABLE_CACHE_ERRORS:
            return self._identity_of_model()

    @cached_property
    def _sample(self) -> VectorSample | None:
        """The first of the stored vectors, if there are any."""
        if self._stored is None or not len(self._stored.words):
            return None
        texts = self._stored.words[:SAMPLE_ROWS].to_pylist()
        return VectorSample(texts, self._stored.take(np.arange(len(texts))))

    def _load_unchanged(self) -> "SentenceTransformer":
        """Load the model, and refuse one that is not the model that made the stored vectors."""
        model = load_model(self._record)
        if self._record.fingerprint and has_sketch(self._record.fingerprint):
            is_unchanged = matches(model, self._record.fingerprint)
        else:
            is_unchanged = self._sample is None or _reproduces(model, self._sample)
        if not is_unchanged:
            raise EncoderUnavailableError(
                f"The encoder {self._record.model} has changed since these results were made, so new words would not "
                "fit the stored ones. Restore the model, or run the workflow again."
            )
        return model


def load_model(record: EncoderRecord) -> "SentenceTransformer":
    """Load a model onto the chosen device, with its prompt, or raise `EncoderUnavailableError`."""
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    folder_or_name = record.folder if record.folder and Path(record.folder).is_dir() else record.model
    device_name = str(device())
    try:
        # Weights that the files lack, such as an unused pooler's, are drawn at random. They are in the fingerprint.
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(0)
            model = SentenceTransformer(
                folder_or_name, revision=record.revision, device=device_name, model_kwargs=dict(FOR_SHORT_TEXTS)
            )
    except Exception as error:  # each file of a model has its own reader, with its own errors
        cause = shorten(str(error), BRIEF_CAUSE_CHARACTERS, placeholder="...")
        raise EncoderUnavailableError(
            f"Cannot load the encoder {record.model} ({cause}). Restore it, or choose a static --embedding.\n"
            f"It is needed for words that have no stored encoding. The cause in full: {error}"
        ) from error
    if record.prompt:
        model.prompts = {**model.prompts, PROMPT_NAME: record.prompt}
        model.default_prompt_name = PROMPT_NAME
    return _with_padding(model)


def static_vectors(model: "SentenceTransformer") -> tuple[list[str], np.ndarray] | None:
    """Return the words and vectors of a static `WordEmbeddings` model, without its zero rows; None for any other."""
    module = model[0]
    if type(module).__name__ != "WordEmbeddings":
        return None
    words = list(module.tokenizer.get_vocab())
    vectors = module.emb_layer.weight.detach().float().cpu().numpy()[: len(words)]
    is_nonzero = vectors.any(axis=1)
    return [word for word, is_kept in zip(words, is_nonzero, strict=True) if is_kept], vectors[is_nonzero]


def _with_padding(model: "SentenceTransformer") -> "SentenceTransformer":
    """Give a padding token to a model that has none, such as GPT-2. Any token will do, since it is masked."""
    if getattr(model.tokenizer, "pad_token", "") is None:
        model.tokenizer.pad_token = model.tokenizer.eos_token
    return model


def _reproduces(model: "SentenceTransformer", sample: VectorSample) -> bool:
    """Tell whether a model gives a sample's texts their stored vectors, whatever the precision of either."""
    vectors = encode(model, sample.texts)
    if vectors.shape != sample.vectors.shape:
        return False
    return bool(np.linalg.norm(vectors - sample.vectors) <= SAMPLE_TOLERANCE * np.linalg.norm(sample.vectors))
