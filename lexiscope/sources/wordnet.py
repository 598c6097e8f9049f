"""Read WordNet's database files, from a zip archive or a folder, into synset and word tables."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from wordfreq import zipf_frequency

from lexiscope.core.items import Entry, Synset
from lexiscope.core.store import write_rows
from lexiscope.errors import LexiscopeError
from lexiscope.language.offence import USAGES

FILE_SUFFIXES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
LINKS = {
    "%p": "HasPart",
    "%s": "MadeOf",
    "%m": "HasMember",
    "#p": "PartOf",
    "#s": "SubstanceOf",
    "#m": "MemberOf",
    "&": "SimilarTo",
    "=": "Attribute",
    "+": "DerivedFrom",
    "\\": "PertainsTo",
    "*": "Entails",
    ">": "Causes",
    ";c": "HasTopic",
    "!": "Antonym",
}
TEXTS = pa.list_(pa.string())
SYNSET_SCHEMA = pa.schema(
    zip(Synset._fields, [*[pa.string()] * 3, TEXTS, pa.string(), pa.bool_(), *[TEXTS] * 4, pa.bool_()], strict=True)
)
ENTRY_SCHEMA = pa.schema(
    zip(
        Entry._fields,
        [pa.string(), pa.string(), TEXTS, pa.list_(pa.int32()), TEXTS, pa.float32(), pa.string()],
        strict=True,
    )
)
Address = tuple[str, str]  # part of speech and byte offset


class Database:
    """The lines of the database's files, remembering the last one for error messages."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.position = str(path)

    def lines(self, name: str) -> Iterator[str]:
        self.position = f"{self.path}, file {name}"
        if self.path.is_dir():
            content = min(self.path.rglob(name)).read_bytes()
        else:
            with zipfile.ZipFile(self.path) as archive:
                content = archive.read(min(m for m in archive.namelist() if Path(m).name == name))
        for number, line in enumerate(content.decode().splitlines(), 1):
            self.position = f"{self.path}, file {name}, line {number}"
            if line and not line.startswith(" "):  # the licence is indented
                yield line


def convert(path: Path, ordinary_senses: Path, synsets: Path, words: Path) -> None:
    """`ordinary_senses` is a table of words, each with the name of the sense that people think of first."""
    ordinary = dict(line.split("\t") for line in ordinary_senses.read_text(encoding="utf-8").splitlines()[1:])
    database = Database(path)
    try:
        senses = _read_senses(database)
        by_address = _read_synsets(database, senses)
        entries = list(_read_entries(database, senses, by_address, ordinary))
    except (ValueError, LookupError, EOFError, zipfile.BadZipFile, zipfile.zlib.error) as error:  # type: ignore[attr-defined]
        raise LexiscopeError(
            f"{database.position}: missing, cut short or not in WordNet's format ({error}). "
            "Set `wordnet` to a complete WordNet 3 archive or folder."
        ) from error
    write_rows(by_address.values(), SYNSET_SCHEMA, synsets)
    write_rows(entries, ENTRY_SCHEMA, words)


def _read_senses(database: Database) -> dict[tuple[str, str], list[str]]:
    senses = {}
    for pos, suffix in FILE_SUFFIXES.items():
        for line in database.lines(f"index.{suffix}"):
            fields = line.split()
            senses[fields[0], pos] = fields[-int(fields[2]) :]
    return senses


def _read_synsets(database: Database, senses: dict[tuple[str, str], list[str]]) -> dict[Address, Synset]:
    categories = dict(line.split()[:2] for line in database.lines("lexnames"))
    synsets: dict[Address, Synset] = {}
    pointers: dict[Address, list[tuple[str, Address]]] = {}
    for pos, suffix in FILE_SUFFIXES.items():
        for line in database.lines(f"data.{suffix}"):
            head, _, gloss = line.partition("|")
            offset, category, kind, lemma_count, *rest = head.split()
            end = 2 * int(lemma_count, 16)
            lemmas = [re.sub(r"\((a|p|ip)\)$", "", lemma) for lemma in rest[:end:2]]
            first = lemmas[0].lower()
            name = f"{first}.{kind}.{senses[first, pos].index(offset) + 1:02d}"
            found = [
                (rest[at], (rest[at + 2].replace("s", "a"), rest[at + 1]))
                for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4)
            ]
            pointers[pos, offset] = list(dict.fromkeys(found))
            definition = re.split(r'[;:]\s*"', gloss)[0].strip(" ;")
            is_instance = any(symbol == "@i" for symbol, _ in found)
            examples = re.findall(r'"([^"]+)"', gloss.lstrip().removeprefix(definition))
            synsets[pos, offset] = Synset(
                name, pos, categories[category], lemmas, definition, is_instance, [], [], [], examples
            )
    for address, synset in synsets.items():
        for symbol, target in pointers[address]:
            if target not in synsets:  # an excerpt points outside itself
                continue
            if symbol.startswith("@"):
                synset.hypernyms.append(synsets[target].name)
            elif symbol == ";u" and synsets[target].lemmas[0] in USAGES:
                synsets[address] = synset._replace(is_offensive=True)
            elif symbol in LINKS:
                synset.link_relations.append(LINKS[symbol])
                synset.link_targets.append(synsets[target].name)
    return synsets


def _read_entries(
    database: Database,
    senses: dict[tuple[str, str], list[str]],
    synsets: dict[Address, Synset],
    ordinary: dict[str, str],
) -> Iterator[Entry]:
    counts = {}
    for line in database.lines("index.sense"):
        key, offset, _, count = line.split()
        word, _, code = key.partition("%")
        counts[word, SENSE_KEY_POS[code[0]], offset] = int(count)
    bases: dict[tuple[str, str], list[str]] = defaultdict(list)
    for pos, suffix in FILE_SUFFIXES.items():
        for line in database.lines(f"{suffix}.exc"):
            word, *forms = line.split()
            bases[word, pos] = forms
    for word, pos in {**senses, **bases}:
        offsets = [offset for offset in senses.get((word, pos), []) if (pos, offset) in synsets]
        names = [synsets[pos, offset].name for offset in offsets]
        yield Entry(
            word,
            pos,
            names,
            [counts.get((word, pos, offset), 0) for offset in offsets],
            bases.get((word, pos), []),
            zipf_frequency(word, "en") if word.isalpha() else 0.0,
            ordinary[word] if ordinary.get(word) in names else None,
        )
