"""The steps that run a sentence-transformers model, which is either an encoder or a static table of word vectors."""

import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.files import read_json, write_json
from lexiscope.core.hardware import precision
from lexiscope.errors import LexiscopeError
from lexiscope.pipeline.provenance import FetchedModel
from lexiscope.sources.downloads.hub import fetch_model
from lexiscope.vectors.encoder import EncoderRecord, load_model, static_vectors
from lexiscope.vectors.fingerprints import fingerprint
from lexiscope.vectors.stored import write_encodings
from lexiscope.vectors.tokens import has_layers
from lexiscope.vectors.writing import write_vectors

TABLE = "table.parquet"
FINDINGS = "encoder.json"


@dataclass(frozen=True)
class EncoderTables:
    """A model's vectors: one table for the everyday vocabulary, and one for the rest of each data set.

    A static model has all its vectors in the first table, and its others are empty. The argument `ahead` holds texts
    that other jobs will need, which go into the cache if the encoder has to be loaded.
    """

    model: Path  # the model's folder, or the JSON file that says where a hub model was put
    prompt: str | None  # put before every text
    common_texts: Path  # a JSON list

    def make(self, cache: Cache) -> Path:
        """Give the table of the everyday vocabulary, making it unless the cache has it."""

        def build(entry: Path) -> None:
            self.write_common_table(cache, entry / TABLE)

        made_from = [EncoderTables, self, precision()]
        label = f"everyday words in {self._encoder_record().model}"
        return cache.entry(kind="tables", label=label, made_from=made_from, build=build) / TABLE

    def write_common_table(self, cache: Cache, output: Path, ahead: Collection[str] = ()) -> None:
        """Write the table of the everyday vocabulary."""
        examined = examine_model(cache, self._encoder_record())
        if isinstance(examined, Path):
            shutil.copyfile(examined, output)
        else:
            write_encodings(_read_texts(self.common_texts), examined, cache, output, ahead)

    def write_dataset_table(self, texts: Path, cache: Cache, output: Path, ahead: Collection[str] = ()) -> None:
        """Write the table for a data set, whose texts are listed in a JSON file."""
        examined = examine_model(cache, self._encoder_record())
        encoder = None if isinstance(examined, Path) else examined
        write_encodings(_read_texts(texts) - _read_texts(self.common_texts), encoder, cache, output, ahead)

    def _encoder_record(self) -> EncoderRecord:
        if self.model.is_dir():
            return EncoderRecord(str(self.model.resolve()), prompt=self.prompt)
        fetched = read_json(self.model, FetchedModel)
        folder = fetched.folder
        if not folder.is_dir():  # the hub's cache was cleared, or the results were moved to another machine
            folder = fetch_model(fetched.model, fetched.revision, mirror=None)
        return EncoderRecord(fetched.model, fetched.revision, str(folder), self.prompt)


def texts_listed_so_far(text_lists: Iterable[Path]) -> set[str]:
    """Gather the texts of some lists, passing over any list that its job has not yet written."""
    texts: set[str] = set()
    for path in text_lists:
        with suppress(LexiscopeError):
            texts |= _read_texts(path)
    return texts


def _read_texts(path: Path) -> set[str]:
    return read_json(path, set[str])


def examine_model(cache: Cache, record: EncoderRecord) -> EncoderRecord | Path:
    """Find out what a model is, loading it only if the cache does not know.

    Returns:
        For an encoder, its record, completed with its fingerprint. For a static model, its table of vectors.
    """

    def build(entry: Path) -> None:
        model = load_model(record)
        if words_and_vectors := static_vectors(model):
            write_vectors([words_and_vectors], entry / TABLE)
        else:
            # The entry serves the model under any name.
            nameless = EncoderRecord("", fingerprint=fingerprint(model), has_layers=has_layers(model))
            write_json(nameless, entry / FINDINGS)

    model_folder = Path(record.folder or record.model)
    entry = cache.entry(
        kind="models", label=record.model, made_from=[examine_model, model_folder, record.prompt], build=build
    )
    if (entry / TABLE).exists():
        return entry / TABLE
    findings = read_json(entry / FINDINGS, EncoderRecord)
    return replace(record, fingerprint=findings.fingerprint, has_layers=findings.has_layers)
