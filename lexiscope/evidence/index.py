"""Weight the terms of one source's facts by idf, and write its part of the index.

A term is a content word in its dictionary form, and a fact links one concept to one term. The idf is the term's inverse
document frequency, with the concepts as the documents.
"""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from lexiscope.core.store import numpy_array, write_keyed

TEXT = pa.string()
# The columns before the idf is known. Most are fields of `Fact`, which says what they mean.
FACTS = pa.schema(
    {
        **dict.fromkeys(["concept", "term", "subject", "relation", "value", "phrase"], TEXT),
        "weight": pa.float32(),
        "backward": pa.bool_(),
        "whole": pa.bool_(),
        "sense": TEXT,
        "pos": TEXT,  # of the sense
        "sense_rank": pa.int16(),  # its position among the concept's senses
        "parent": TEXT,  # where the term names a supertype, that concept
        "parent_sense": TEXT,  # and its sense
        "images": pa.list_(pa.int64()),
    }
)
INDEX = FACTS.append(pa.field("idf", pa.float32()))
ROWS_PER_GROUP = 2048


def repeated_rows(table: pa.Table, rows: np.ndarray) -> dict[str, pa.DictionaryArray]:
    """Select a table's rows by their positions. Many facts share a row, so its values are referred to, not copied."""
    positions = pa.array(rows, pa.int32())
    return {
        name: pa.DictionaryArray.from_arrays(positions, table[name].combine_chunks()) for name in table.column_names
    }


def write_index(facts: Mapping[str, pa.Array], output: Path, kind: str) -> None:
    """Write the index of a source.

    Args:
        facts: Columns of FACTS, sorted by concept, sense and term. Those that are missing are written empty. `concept`
            and `term` must be dictionary-encoded, with each text once in the dictionary.
        output: The file to write.
        kind: The kind of source.
    """
    concepts = numpy_array(facts["concept"].indices)
    terms = facts["term"].indices
    concept_starts = np.flatnonzero(np.diff(concepts, prepend=-1))
    idf = _inverse_document_frequencies(concepts, numpy_array(terms), len(concept_starts))
    columns = {**facts, "idf": pa.DictionaryArray.from_arrays(terms, idf)}

    def row_group(start: int, end: int) -> pa.Table:
        return pa.table([_decoded(columns.get(field.name), field.type, start, end) for field in INDEX], INDEX)

    # A row group starts with the first concept after each multiple of its size, so that none spans two groups.
    _, first_concepts = np.unique(concept_starts // ROWS_PER_GROUP, return_index=True)
    bounds = [*concept_starts[first_concepts].tolist(), len(concepts)]
    write_keyed((row_group(start, end) for start, end in pairwise(bounds)), INDEX, output, kind=kind)


def _inverse_document_frequencies(concepts: np.ndarray, terms: np.ndarray, n_concepts: int) -> np.ndarray:
    """Give the idf of each term by its number, from the numbers of each fact's concept and term."""
    n_terms = terms.max(initial=0) + 1
    pairs = np.sort(concepts.astype(np.int64) * n_terms + terms)
    distinct_pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    concepts_with_term = np.bincount(distinct_pairs % n_terms, minlength=n_terms)
    return np.log1p(n_concepts / np.maximum(concepts_with_term, 1)).astype(np.float32)


def _decoded(column: pa.Array | None, data_type: pa.DataType, start: int, end: int) -> pa.Array:
    """Give the plain values of a part of a column, or nulls for a column that is missing."""
    if column is None:
        return pa.nulls(end - start, data_type)
    part = column[start:end]
    return part.dictionary_decode() if pa.types.is_dictionary(part.type) else part
