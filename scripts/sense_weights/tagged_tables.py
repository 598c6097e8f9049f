"""Read a table of words with their right senses. scripts/fit_sense_weights.py describes its layouts."""

import csv
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lexiscope.core.items import POS_CODES, WordUse
from lexiscope.errors import LexiscopeError
from lexiscope.language.wordnet import WordNet

FIRST_DATA_LINE = 2
FITTING_SPLITS = ("train", "validation")
WORDNET_INDEXES = {"index.noun", "index.verb", "index.adj", "index.adv"}
SEED = 0


class TaggedUse(NamedTuple):
    """A word with its sentence or cue, and the names of the synsets that are right for it."""

    use: WordUse
    right_senses: list[str]
    count_in_document: int = 0  # in SemCor, how often its document has the word in that sense


def read_table(path: Path, sample_size: int | None) -> pd.DataFrame:
    """Read the rows of a sense-tagged table that may be fitted on, or those of a random sample of its sentences."""
    try:
        table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False, quoting=csv.QUOTE_NONE)
    except (OSError, ValueError) as error:
        raise LexiscopeError(f"Cannot read {path} as a tab-separated table: {error}") from None
    if is_semcor(table):
        table = table[(table["status"] == "ok") & (table["proper"] == "0")]
        table = table.assign(count_in_document=table.groupby(["doc", "sense_key"])["word"].transform("size"))
    elif not {"word", "senses"} <= set(table):
        raise LexiscopeError(f"{path} needs the tab-separated columns word and senses. See --help for the layouts.")
    for row_index, start in table.get("start", pd.Series()).items():
        if start and not start.isdecimal():
            line = row_index + FIRST_DATA_LINE
            raise LexiscopeError(f"{path}, line {line}: start is '{start}'. Give a character's position, or nothing.")
    if "split" in table:
        table = table[table["split"].isin(FITTING_SPLITS)]
    texts = table.get("sentence", table["word"])
    if sample_size is not None and sample_size < texts.nunique():
        table = table[texts.isin(texts.drop_duplicates().sample(sample_size, random_state=SEED))]
    return table


def is_semcor(table: pd.DataFrame) -> bool:
    return {"doc", "word", "sense_key", "synset", "status", "proper"} <= set(table)


def semcor_sense_names(table: pd.DataFrame, wordnet_archive: Path, wordnet: WordNet) -> list[str]:
    """Name each SemCor row's synsets, as in a column `senses`. SemCor puts semicolons between several."""
    offsets_by_entry = read_offsets(wordnet_archive)

    def synset_name(sense_key: str, address: str) -> str:
        """Turn say%2:32:00:: and 01009240-v into state.v.01, or into nothing if this WordNet lacks the sense."""
        lemma = sense_key.partition("%")[0]
        offset, _, pos = address.partition("-")
        offsets = offsets_by_entry.get((lemma, pos), [])
        entry = wordnet.entries(lemma).get(pos)
        if entry is None or offset not in offsets:
            return ""
        return entry.synsets[offsets.index(offset)]

    return [
        " ".join(map(synset_name, sense_keys.split(";"), addresses.split(";")))
        for sense_keys, addresses in zip(table["sense_key"], table["synset"], strict=True)
    ]


def read_offsets(wordnet_archive: Path) -> dict[tuple[str, str], list[str]]:
    """Map each lemma and part of speech to its synsets' offsets, in the order of its senses, from WordNet's indexes."""
    with zipfile.ZipFile(wordnet_archive) as archive:
        indexes = [archive.read(name).decode() for name in archive.namelist() if Path(name).name in WORDNET_INDEXES]
    offsets_by_entry = {}
    for line in "".join(indexes).splitlines():
        if not line.startswith(" "):  # the licence is indented
            lemma, pos, sense_count, *other_fields = line.split()
            offsets_by_entry[lemma, pos] = other_fields[-int(sense_count) :]
    return offsets_by_entry


def tagged_uses(table: pd.DataFrame) -> Iterator[TaggedUse]:
    """Turn a table's rows into words as a user would give them, each with its right senses."""
    for row in table.to_dict("records"):
        start = int(row["start"]) if row.get("start") else None
        for pos in dict.fromkeys([None, POS_CODES.get(row.get("pos", "").lower())]):
            use = WordUse(row["word"], row.get("sentence"), pos, start)
            yield TaggedUse(use, row["senses"].split(), row.get("count_in_document", 0))
