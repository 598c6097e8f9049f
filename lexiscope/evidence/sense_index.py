"""Write the index of a source that tells senses apart, in which every word has the statements of each of its senses.

A term is a content word in its dictionary form, and a fact links one word to one term.
"""

from collections.abc import Mapping, Sequence
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.store import numpy_array, table_of_rows
from lexiscope.evidence.index import FACTS, repeated_rows, write_index

ENTRIES = pa.schema({"concept": pa.string(), "pos": pa.string(), "senses": pa.list_(pa.string())})
SAME_FOR_EVERY_FACT = {"weight": 1, "backward": False, "whole": True}


class Statement(NamedTuple):
    """What is said of one sense. The fields are those of the same names in FACTS."""

    term: str
    relation: str
    value: str
    phrase: str | None = None
    parent: str | None = None
    parent_sense: str | None = None


class DictionaryEntry(NamedTuple):
    """Some senses of a word, in one part of speech."""

    word: str
    pos: str
    senses: list[str]  # their names


def write_sense_index(
    entries: Sequence[DictionaryEntry], statements: Mapping[str, list[Statement]], output: Path, kind: str
) -> None:
    """Write the index.

    Args:
        entries: The words' senses, which are ranked in the order that they have here.
        statements: By the name of each sense, what is said of it.
        output: The file to write.
        kind: The kind of source.
    """
    senses = _ranked_senses(entries)
    of_senses = [sorted(of_sense, key=attrgetter("term", "relation", "value")) for of_sense in statements.values()]
    statement_table = _table(list(chain.from_iterable(of_senses)), Statement._fields)

    # Each row of `senses` gets the run of statements that belongs to its sense.
    run_lengths = np.array(list(map(len, of_senses)), int)
    run_starts = np.cumsum(run_lengths) - run_lengths
    runs = numpy_array(pc.index_in(senses["sense"], value_set=pa.array(list(statements), pa.string())))
    sense_of_fact = np.repeat(np.arange(len(senses)), run_lengths[runs])
    statement_of_fact = run_starts[runs][sense_of_fact] + _positions_among_equals(sense_of_fact)

    constants = _table([tuple(SAME_FOR_EVERY_FACT.values())], list(SAME_FOR_EVERY_FACT))
    facts = repeated_rows(senses, sense_of_fact)
    facts |= repeated_rows(statement_table, statement_of_fact)
    facts |= repeated_rows(constants, np.zeros_like(sense_of_fact))
    facts["concept"] = senses["concept"].combine_chunks().dictionary_encode().take(sense_of_fact)
    facts["term"] = statement_table["term"].combine_chunks().dictionary_encode().take(statement_of_fact)
    facts["subject"] = facts["concept"]
    write_index(facts, output, kind)


def _ranked_senses(entries: Sequence[DictionaryEntry]) -> pa.Table:
    """Make a row of each word and sense, sorted by word and then by the sense's rank."""
    table = table_of_rows(entries, ENTRIES).sort_by("concept")  # a stable sort
    senses = table.select(["concept", "pos"]).take(pc.list_parent_indices(table["senses"]))
    concept_numbers = numpy_array(senses["concept"].combine_chunks().dictionary_encode().indices)
    ranks = pa.array(_positions_among_equals(concept_numbers), pa.int16())
    return senses.append_column("sense", pc.list_flatten(table["senses"])).append_column("sense_rank", ranks)


def _positions_among_equals(sorted_numbers: np.ndarray) -> np.ndarray:
    """Count from 0 within each run of equal numbers."""
    return np.arange(len(sorted_numbers)) - np.searchsorted(sorted_numbers, sorted_numbers)


def _table(rows: Sequence[tuple[object, ...]], columns: Sequence[str]) -> pa.Table:
    """Make a table of rows that have these columns of FACTS."""
    return table_of_rows(rows, pa.schema(map(FACTS.field, columns)))
