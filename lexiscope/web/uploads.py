"""Keep what a form sends in files, for just as long as it is worked on."""

import re
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from starlette.datastructures import FormData, UploadFile

SUFFIXES = re.compile(r"(\.[A-Za-z0-9]{1,8}){0,2}\Z")  # they say how the file is read, as in .csv.gz
SEPARATOR = re.compile(r"[,;](?![^()]*\))")  # outside the brackets of a cue
PASTED = "Your list"


def listed_words(text: str) -> list[str]:
    """Split typed words, which may have commas or line breaks between them."""
    words = (word.strip() for line in text.splitlines() for word in SEPARATOR.split(line))
    return list(filter(None, words))


class Uploads:
    """The files of one request, in a temporary folder. Each is named after its field, never as the request says."""

    def __init__(self, form: FormData) -> None:
        self._form = form
        self._folder = TemporaryDirectory(prefix="lexiscope-upload-")
        self._paths: dict[str, Path] = {}  # by the field
        self._users_names: dict[Path, str] = {}

    def save(self, field: str, *, has_single_words: bool = False) -> Path | None:
        """Save a field's file or pasted text, if it has any. One line of single words is no table, but a list."""
        value = self._form.get(field)
        path = Path(self._folder.name) / f"{field}-field"
        if isinstance(value, UploadFile) and value.filename:
            suffixes = SUFFIXES.search(value.filename)
            path = path.with_name(path.name + (suffixes[0] if suffixes else ""))
            with path.open("wb") as file:
                copyfileobj(value.file, file)
            self._users_names[path] = value.filename
        elif isinstance(value, str) and value.strip():
            if has_single_words and "\n" not in value.strip():
                value = "\n".join(listed_words(value))
            path.write_text(value, encoding="utf-8", errors="replace", newline="")
            self._users_names[path] = PASTED
        else:
            return None
        self._paths[field] = path
        return path

    def field_named_in(self, message: str) -> str | None:
        """Find the field whose file a message is about."""
        return next((field for field, path in self._paths.items() if str(path) in message), None)

    def with_users_names(self, message: str) -> str:
        """Call each file in a message what its user calls it."""
        for path, name in self._users_names.items():
            message = message.replace(str(path), name)
        return message

    def delete(self) -> None:
        self._folder.cleanup()
