"""A language as a run's files hold it."""

from dataclasses import dataclass

from lexiscope.core.protocols import Language
from lexiscope.language.english import English
from lexiscope.language.plain import Plain
from lexiscope.language.wordnet import WordNet, WordNetFiles


@dataclass(frozen=True)
class LanguageFiles:
    code: str
    wordnet: WordNetFiles | None  # only English has one


def open_language(files: LanguageFiles) -> Language:
    return English(WordNet(files.wordnet)) if files.wordnet else Plain(files.code)
