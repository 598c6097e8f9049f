"""List all that models will ask an encoder for about a data set."""

from pathlib import Path

from lexiscope.core.files import write_json
from lexiscope.core.store import read_table
from lexiscope.language.files import LanguageFiles, open_language
from lexiscope.tasks.registry import TASKS


def main(task: str, table: Path, language_files: LanguageFiles, options: dict[str, object], texts: Path) -> None:
    language = open_language(language_files)
    data = TASKS[task].load(read_table(table), options, language)
    write_json(sorted(data.texts(language)), texts)
