from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.files import read_json
from lexiscope.core.spreadsheet import CSV_ENCODING, write_both
from lexiscope.language.common import CommonWords
from lexiscope.language.files import LanguageFiles
from lexiscope.runs.resources import open_model, open_resources
from lexiscope.tasks.norms.export import top_properties
from lexiscope.vectors.stored import EmbeddingFiles


def main(
    model: Path,
    words: Path,
    language: LanguageFiles,
    embeddings: dict[str, EmbeddingFiles],
    sources: dict[str, Path],
    cache: Cache,
    parquet: Path,
    csv: Path,
) -> None:
    fitted = open_model("norms", model, open_resources(language, embeddings, sources, cache))
    write_both(top_properties(fitted, read_json(words, CommonWords)["nouns"]), parquet, csv, CSV_ENCODING)
