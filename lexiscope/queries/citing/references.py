"""The published works of resources/references.yaml, in APA style and as BibTeX."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from lexiscope.core.files import from_builtins
from lexiscope.locations import RESOURCES
from lexiscope.version import __version__

OWN_KEY = "lexiscope"
# BibTeX styles put a title in lower case, apart from its first letter and what stands in braces.
CAPITAL_WITHIN_TITLE = re.compile(r"(?<=[\s(])[A-Z][\w-]*|^\w+[A-Z][\w-]*|^\w+-[A-Z][\w-]*")
TO_TEX = str.maketrans({"&": r"\&", "–": "--"})


@dataclass(frozen=True)
class Reference:
    """One work. The fields that are not described are BibTeX's.

    Attributes:
        key: Its name in the code.
        authors: Each as "Family, I. N.", or an organisation's name, which has no comma.
        medium: What it is, if it is no book or paper.
        sources: The catalogue's entries that it describes.
        formats: The readers that were written for its files.
    """

    key: str
    authors: tuple[str, ...]
    title: str
    year: int | None = None
    is_edited: bool = False
    journal: str | None = None
    booktitle: str | None = None
    volume: int | None = None
    number: str | None = None
    pages: str | None = None
    version: str | None = None
    medium: str | None = None
    publisher: str | None = None
    doi: str | None = None
    url: str | None = None
    sources: tuple[str, ...] = ()
    formats: tuple[str, ...] = ()

    @property
    def in_text(self) -> str:
        """The citation that stands in brackets in a text, such as `Scott et al., 2019`."""
        names = self._family_names
        authors = f"{names[0]} et al." if len(names) > 2 else " & ".join(names)
        return f"{authors}, {self.year or 'n.d.'}"

    @property
    def apa(self) -> str:
        """The entry of a reference list, in APA's seventh edition and without italics."""
        *others, last = self.authors
        authors = f"{', '.join(others)}, & {last}" if others else last
        title = self.title
        if self.version:
            title += f" (Version {self.version})"
        if self.medium:
            title += f" [{self.medium}]"
        parts = [
            f"{authors} (Ed.)" if self.is_edited else authors,
            f"({self.year or 'n.d.'})",
            title,
            self._container,
            self.publisher,
        ]
        sentences = [part if part.endswith((".", "?")) else f"{part}." for part in parts if part]
        address = f"https://doi.org/{self.doi}" if self.doi else self.url
        return " ".join([*sentences, address] if address else sentences)

    @property
    def bibtex(self) -> str:
        """The entry of a .bib file."""
        names = [author if "," in author else f"{{{author}}}" for author in self.authors]
        fields = {
            "editor" if self.is_edited else "author": " and ".join(names),
            "title": CAPITAL_WITHIN_TITLE.sub(r"{\g<0>}", self.title),
            "journal": self.journal,
            "booktitle": self.booktitle,
            "year": self.year,
            "volume": self.volume,
            "number": self.number,
            "pages": self.pages,
            "publisher": self.publisher,
            "howpublished": self.medium,
            "note": self.version and f"Version {self.version}",
            "doi": self.doi,
            "url": self.url,
        }
        lines = [f"  {name} = {{{str(value).translate(TO_TEX)}}}," for name, value in fields.items() if value]
        return "\n".join([f"@{self._bibtex_type}{{{self._bibtex_key},", *lines, "}"])

    @property
    def _family_names(self) -> list[str]:
        return [author.partition(",")[0] for author in self.authors]

    @property
    def _container(self) -> str | None:
        """The journal or the proceedings, with the work's place in them."""
        if self.journal:
            issue = f"({self.number})" if self.number else ""
            return f"{self.journal}, {self.volume}{issue}, {self.pages}"
        if self.booktitle:
            return f"In {self.booktitle} (pp. {self.pages})" if self.pages else f"In {self.booktitle}"
        return None

    @property
    def _bibtex_type(self) -> str:
        if self.journal:
            return "article"
        if self.booktitle:
            return "inproceedings"
        return "misc" if self.medium else "book"

    @property
    def _bibtex_key(self) -> str:
        accents_apart = unicodedata.normalize("NFD", self._family_names[0].lower())
        return re.sub("[^a-z]", "", accents_apart) + str(self.year) if self.year else self.key


@cache
def load_references() -> dict[str, Reference]:
    """Return every work by its key."""
    import yaml  # which no other query should wait for

    fields_by_key = yaml.safe_load((RESOURCES / "references.yaml").read_text(encoding="utf-8"))
    fields_by_key[OWN_KEY]["version"] = __version__
    return {key: from_builtins({"key": key, **fields}, Reference) for key, fields in fields_by_key.items()}
