from dataclasses import replace
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.store import read_table
from lexiscope.language.files import LanguageFiles, open_language
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.stored import encoder_of, write_encodings
from lexiscope.vectors.tables import StoredTable


def main(
    task: str,
    table: Path,
    vectors: Path,
    language: LanguageFiles,
    options: dict[str, object],
    model_folder: str | None,
    cache: Cache,
    encodings: Path,
) -> None:
    own, common = open_language(language), StoredTable(vectors)
    texts = TASKS[task].load(read_table(table), options, own).texts(own)
    encoder = encoder_of(common)
    if encoder and model_folder:
        encoder = replace(encoder, folder=model_folder)
    write_encodings(texts - set(common.words.to_pylist()), encoder, cache, encodings)
