"""Load a data set for a job. Resolving its words to their senses is slow, so a task may have that done only once."""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from lexiscope.cache.entries import Cache
from lexiscope.core.protocols import Language
from lexiscope.core.store import read_table
from lexiscope.language.files import LanguageFiles, open_language
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.base import DataT, ModelT, Task
from lexiscope.vectors.stored import EmbeddingFiles, open_embedding

DATA_FILE = "data.msgpack"  # within an entry of the cache


@dataclass(frozen=True)
class DatasetLoader:
    """Loads data sets in one job's language, through the cache.

    Attributes:
        language: The language, opened with the job's embeddings, which help it to choose senses.
        language_files: The files that it was opened from.
        embeddings: The files of those embeddings.
        cache: The cache, which the job holds in use.
    """

    language: Language
    language_files: LanguageFiles
    embeddings: Mapping[str, EmbeddingFiles]
    cache: Cache

    def load(self, task: Task[DataT, ModelT], table: Path, options: Mapping[str, object]) -> DataT:
        """Give what `task.load` makes of a table."""
        if task.cached_data_class is None:
            return task.load(read_table(table), options, self.language)

        def build(entry: Path) -> None:
            data = task.load(read_table(table), options, self.language)
            (entry / DATA_FILE).write_bytes(msgspec.msgpack.encode(data, enc_hook=_bytes_of_array))

        # An encoder is known by its table of everyday words, whichever data sets' encodings a job has beside that.
        vectors = {name: [files.vectors, files.synset_words] for name, files in self.embeddings.items()}
        code = [DatasetLoader, type(task), open_language, open_embedding, Resources]
        made_from = [table, options, self.language_files, vectors, code]
        entry = self.cache.entry(kind="senses", label=f"the words of {table.stem}", made_from=made_from, build=build)
        stored = (entry / DATA_FILE).read_bytes()
        return msgspec.msgpack.decode(stored, type=task.cached_data_class, dec_hook=_array_of_bytes)


def _bytes_of_array(array: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, array, allow_pickle=False)
    return file.getvalue()


def _array_of_bytes(_declared_type: type, content: bytes) -> np.ndarray:
    return np.load(io.BytesIO(content), allow_pickle=False)
