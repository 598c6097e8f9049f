"""Read WordNet's database, from a zip archive or a folder, into a table of synsets and a table of words.

The files' formats are given in WordNet's manual pages wndb(5WN), senseidx(5WN) and lexnames(5WN).
"""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from math import log10
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from lexiscope.core.items import Synset, WordNetEntry
from lexiscope.core.store import write_keyed_rows
from lexiscope.errors import LexiscopeError
from lexiscope.language.offence import OFFENSIVE_USAGE_LABELS
from lexiscope.language.wordnet import SUFFIX_RULES
from lexiscope.sources.limits import MAX_LINE_BYTES, MEGABYTE

FILE_SUFFIX_BY_POS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
POS_BY_SENSE_KEY_DIGIT = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
RELATION_BY_POINTER = {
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
INFLECTED_POS = ("n", "v")  # an adjective's rules would make number a form of numb
HYPERNYM_POINTER = "@"
INSTANCE_HYPERNYM_POINTER = "@i"
USAGE_POINTER = ";u"
FIELDS_PER_LEMMA = 2  # the word and its id in the lexicographer file
FIELDS_PER_POINTER = 4  # the symbol, the target's offset and part of speech, and which words it joins
LARGEST_TAG_COUNT = 2**31 - 1  # that the table's column holds
ADJECTIVE_POSITION_MARKER = re.compile(r"\((a|p|ip)\)$")
EXAMPLES_START = re.compile(r'[;:]\s*"')
QUOTED_EXAMPLE = re.compile(r'"([^"]+)"')

STRING_LIST = pa.list_(pa.string())
SYNSET_SCHEMA = pa.schema(
    {
        "name": pa.string(),
        "pos": pa.string(),
        "category": pa.string(),
        "lemmas": STRING_LIST,
        "gloss": pa.string(),
        "is_instance": pa.bool_(),
        "hypernyms": STRING_LIST,
        "link_relations": STRING_LIST,
        "link_targets": STRING_LIST,
        "examples": STRING_LIST,
        "is_offensive": pa.bool_(),
    }
)
WORD_SCHEMA = pa.schema(
    {
        "word": pa.string(),
        "pos": pa.string(),
        "synsets": STRING_LIST,
        "counts": pa.list_(pa.int32()),
        "bases": STRING_LIST,
        "zipf": pa.float32(),
        "ordinary": pa.string(),
        "inflected_zipf": pa.float32(),
    }
)

SynsetId = tuple[str, str]  # the part of speech, and the synset's offset in that part of speech's data file
WordAndPos = tuple[str, str]
SenseIndex = dict[WordAndPos, list[str]]  # the offsets of a word's synsets, in order of sense number


class _Pointer(NamedTuple):
    symbol: str
    target: SynsetId


class _DataLine(NamedTuple):
    """The fields of one synset's line in a data file."""

    offset: str
    category_number: str  # of its lexicographer file, such as noun.animal
    synset_type: str  # its part of speech, or s for a satellite adjective
    lemmas: list[str]
    pointers: list[_Pointer]
    gloss: str  # the definition, and then any examples in quotes


class _WordNetDatabase:
    """The lines of the database's files. `position` names the last line read, for error messages."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.position = str(path)

    def lines(self, file_name: str) -> Iterator[str]:
        self.position = f"{self._path}, file {file_name}"
        for line_number, line in enumerate(self._read(file_name).decode().splitlines(), 1):
            self.position = f"{self._path}, file {file_name}, line {line_number}"
            if len(line) > MAX_LINE_BYTES:
                raise ValueError(f"longer than the limit of {MAX_LINE_BYTES // MEGABYTE} MB")
            if line and not line.startswith(" "):  # the licence is indented
                yield line

    def _read(self, file_name: str) -> bytes:
        """Read the file of this name, at any depth. If there is none, `min` raises `ValueError`."""
        if self._path.is_dir():
            return min(self._path.rglob(file_name)).read_bytes()
        with zipfile.ZipFile(self._path) as archive:
            return archive.read(min(member for member in archive.namelist() if Path(member).name == file_name))


def convert(path: Path, ordinary_senses: Path, synsets: Path, words: Path) -> None:
    """Write WordNet's two tables.

    Args:
        path: A zip archive or a folder that holds the database's files.
        ordinary_senses: A TSV file of words, each with the name of the sense that people think of first.
        synsets: The Parquet file to write with a row for each synset.
        words: The Parquet file to write with a row for each word in each of its parts of speech.
    """
    ordinary_sense_lines = ordinary_senses.read_text(encoding="utf-8").splitlines()[1:]
    ordinary_sense_by_word = dict(line.split("\t") for line in ordinary_sense_lines)
    database = _WordNetDatabase(path)
    try:
        sense_index = _read_sense_index(database)
        synsets_by_id = _read_synsets(database, sense_index)
        word_rows = list(_read_words(database, sense_index, synsets_by_id, ordinary_sense_by_word))
    except (ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise LexiscopeError(
            f"{database.position}: missing, cut short or not in WordNet's format ({error}). "
            "Set `wordnet` to a complete WordNet 3 archive or folder."
        ) from error
    write_keyed_rows(synsets_by_id.values(), SYNSET_SCHEMA, synsets)
    write_keyed_rows(word_rows, WORD_SCHEMA, words)


def _read_sense_index(database: _WordNetDatabase) -> SenseIndex:
    sense_index = {}
    for pos, suffix in FILE_SUFFIX_BY_POS.items():
        for line in database.lines(f"index.{suffix}"):
            word, _pos, synset_count, *later_fields = line.split()
            sense_index[word, pos] = later_fields[-int(synset_count) :]
    return sense_index


def _read_synsets(database: _WordNetDatabase, sense_index: SenseIndex) -> dict[SynsetId, Synset]:
    category_by_number = dict(line.split()[:2] for line in database.lines("lexnames"))
    synsets: dict[SynsetId, Synset] = {}
    pointers: dict[SynsetId, list[_Pointer]] = {}
    for pos, suffix in FILE_SUFFIX_BY_POS.items():
        for line in database.lines(f"data.{suffix}"):
            record = _parse_data_line(line)
            synset_id = (pos, record.offset)
            synsets[synset_id] = _unlinked_synset(record, pos, category_by_number[record.category_number], sense_index)
            pointers[synset_id] = record.pointers
    return {synset_id: _with_links(synset, pointers[synset_id], synsets) for synset_id, synset in synsets.items()}


def _parse_data_line(line: str) -> _DataLine:
    fields, _, gloss = line.partition("|")
    offset, category_number, synset_type, hex_lemma_count, *later_fields = fields.split()
    lemmas_end = FIELDS_PER_LEMMA * int(hex_lemma_count, 16)
    lemmas = [ADJECTIVE_POSITION_MARKER.sub("", lemma) for lemma in later_fields[:lemmas_end:FIELDS_PER_LEMMA]]
    pointer_count, *pointer_fields = later_fields[lemmas_end:]
    pointers = _parse_pointers(pointer_fields, int(pointer_count))
    return _DataLine(offset, category_number, synset_type, lemmas, pointers, gloss)


def _parse_pointers(fields: list[str], pointer_count: int) -> list[_Pointer]:
    """Return the distinct pointers. One repeats where it joins several words of the same two synsets."""
    pointers = []
    for start in range(0, FIELDS_PER_POINTER * pointer_count, FIELDS_PER_POINTER):
        symbol, offset, target_type, _words = fields[start : start + FIELDS_PER_POINTER]
        target_pos = "a" if target_type == "s" else target_type
        pointers.append(_Pointer(symbol, (target_pos, offset)))
    return list(dict.fromkeys(pointers))


def _unlinked_synset(record: _DataLine, pos: str, category: str, sense_index: SenseIndex) -> Synset:
    """Make a synset with no hypernyms or links, named as NLTK names it: by its first word and that word's sense."""
    first_word = record.lemmas[0].lower()
    sense_number = sense_index[first_word, pos].index(record.offset) + 1
    definition = EXAMPLES_START.split(record.gloss)[0].strip(" ;")
    return Synset(
        name=f"{first_word}.{record.synset_type}.{sense_number:02d}",
        pos=pos,
        category=category,
        lemmas=record.lemmas,
        gloss=definition,
        is_instance=any(pointer.symbol == INSTANCE_HYPERNYM_POINTER for pointer in record.pointers),
        hypernyms=[],
        link_relations=[],
        link_targets=[],
        examples=QUOTED_EXAMPLE.findall(record.gloss.lstrip().removeprefix(definition)),
    )


def _with_links(synset: Synset, pointers: list[_Pointer], synsets: dict[SynsetId, Synset]) -> Synset:
    """Follow a synset's pointers. An excerpt of WordNet has some that lead outside it, which are left out."""
    targets = [(symbol, synsets[target]) for symbol, target in pointers if target in synsets]
    links = [(symbol, target) for symbol, target in targets if symbol in RELATION_BY_POINTER]
    return synset._replace(
        hypernyms=[target.name for symbol, target in targets if symbol.startswith(HYPERNYM_POINTER)],
        link_relations=[RELATION_BY_POINTER[symbol] for symbol, _ in links],
        link_targets=[target.name for _, target in links],
        is_offensive=any(
            symbol == USAGE_POINTER and target.lemmas[0] in OFFENSIVE_USAGE_LABELS for symbol, target in targets
        ),
    )


def _read_words(
    database: _WordNetDatabase,
    sense_index: SenseIndex,
    synsets: dict[SynsetId, Synset],
    ordinary_sense_by_word: dict[str, str],
) -> Iterator[WordNetEntry]:
    """Yield a row for each word of the index, and for each irregular form."""
    zipf_frequencies = _zipf_frequencies()
    tag_counts = _read_tag_counts(database)
    base_forms = _read_base_forms(database)
    irregular_forms = _forms_by_base(base_forms)
    for word, pos in sense_index | base_forms:
        offsets = [offset for offset in sense_index.get((word, pos), []) if (pos, offset) in synsets]
        synset_names = [synsets[pos, offset].name for offset in offsets]
        ordinary_sense = ordinary_sense_by_word.get(word)
        yield WordNetEntry(
            word=word,
            pos=pos,
            synsets=synset_names,
            counts=[tag_counts.get((word, pos, offset), 0) for offset in offsets],
            bases=base_forms.get((word, pos), []),
            zipf=zipf_frequencies.get(word, 0.0),
            ordinary=ordinary_sense if ordinary_sense in synset_names else None,
            inflected_zipf=_inflected_zipf(word, pos, irregular_forms.get((word, pos), []), zipf_frequencies),
        )


def _forms_by_base(base_forms: dict[WordAndPos, list[str]]) -> dict[WordAndPos, list[str]]:
    """List each word's irregular forms, such as geese for goose."""
    forms = defaultdict(list)
    for (form, pos), bases in base_forms.items():
        for base in bases:
            forms[base, pos].append(form)
    return forms


def _inflected_zipf(word: str, pos: str, irregular_forms: list[str], zipf_frequencies: dict[str, float]) -> float:
    """Add up the frequencies of a noun's or a verb's forms. The regular ones come from the lemmatiser's rules."""
    if pos not in INFLECTED_POS or word not in zipf_frequencies:
        return 0.0
    forms = {word, *irregular_forms}
    for suffix, endings in SUFFIX_RULES[pos].items():
        forms.update(word.removesuffix(ending) + suffix for ending in endings if word.endswith(ending))
    return log10(sum(10 ** zipf_frequencies[form] for form in forms if form in zipf_frequencies))


def _zipf_frequencies() -> dict[str, float]:
    """Return the Zipf frequency of each word of letters alone that wordfreq lists."""
    from wordfreq import cB_to_zipf, get_frequency_list

    # The list's nth band holds the words whose frequency is n centibels below 1.
    bands = enumerate(get_frequency_list("en"))
    return {word: cB_to_zipf(-centibels) for centibels, words in bands for word in words if word.isalpha()}


def _read_tag_counts(database: _WordNetDatabase) -> dict[tuple[str, str, str], int]:
    """Return how often each sense was tagged in a corpus, by its word, part of speech and offset."""
    tag_counts = {}
    for line in database.lines("index.sense"):
        sense_key, offset, _sense_number, tag_count = line.split()
        word, _, sense_code = sense_key.partition("%")
        if abs(int(tag_count)) > LARGEST_TAG_COUNT:
            raise ValueError(f"a count is over the limit of {LARGEST_TAG_COUNT:,}")
        tag_counts[word, POS_BY_SENSE_KEY_DIGIT[sense_code[0]], offset] = int(tag_count)
    return tag_counts


def _read_base_forms(database: _WordNetDatabase) -> dict[WordAndPos, list[str]]:
    """Return the base forms of each irregular form, such as goose for geese, from the exception lists."""
    base_forms = {}
    for pos, suffix in FILE_SUFFIX_BY_POS.items():
        for line in database.lines(f"{suffix}.exc"):
            irregular_form, *bases = line.split()
            base_forms[irregular_form, pos] = bases
    return base_forms
