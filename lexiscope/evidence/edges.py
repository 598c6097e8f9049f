"""Index a graph of edges: commonsense facts, associations, or sightings in images.

An edge is a subject, a relation and a value, such as (zebra, HasA, black stripes). It is indexed as one fact for each
term of its far end. A term is a content word in its dictionary form.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.files import reading
from lexiscope.core.items import SYNSET_NAME
from lexiscope.core.protocols import Language
from lexiscope.core.store import numpy_array, open_table
from lexiscope.evidence.facts import INHERITED
from lexiscope.evidence.index import FACTS, repeated_rows, write_index
from lexiscope.language.words import bare_word

# Denials and facts about spelling say nothing of what a thing is like.
NOT_EVIDENCE = r"(?i)^(not[ _]|(?-i:Not[A-Z])|(antonym|distinct ?from|form ?of|external ?url)$|etymolog)"
IMAGES_KEPT = 5


class _Phrases(NamedTuple):
    """The distinct ends of some edges, with words given by their positions in the vocabulary."""

    vocabulary: pa.Array  # sorted
    concepts: np.ndarray  # for each phrase, the concept under which it is indexed
    terms: pa.ListArray  # for each phrase, the terms that it holds


def index_edges(table: Path, language: Language, output: Path, kind: str, sightings: Sequence[Path] = ()) -> None:
    """Write the index of a table of edges.

    Args:
        table: A knowledge table, with a concept, a relation and a value in each row.
        language: The language in which those are lemmatised.
        output: The index file to write.
        kind: The kind of source. The edges of any but a visual one are indexed under both their ends.
        sightings: Tables of attributes seen in images, which the objects of a scene inherit from their parts.
    """
    with _database(output) as connection, reading(table):
        _read_stated_edges(connection, table)
        for attributes in sightings:
            _inherit_from_parts(connection, attributes)
        edges = _merged_edges(connection)
    write_index(_facts(edges, language, both_ways=kind != "visual"), output, kind)


@contextmanager
def _database(output: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open DuckDB on one thread, spilling to disk beside the output, so that memory stays bounded."""
    with TemporaryDirectory(dir=output.parent) as scratch:
        settings = {"threads": "1", "memory_limit": "800MB", "temp_directory": scratch}
        with duckdb.connect(config={**settings}) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection


def _stream_as(connection: duckdb.DuckDBPyConnection, view: str, table: Path) -> None:
    """Make a Parquet file readable in SQL, once and a batch at a time, under the name `view`."""
    file = open_table(table)
    connection.register(view, pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches()))


def _read_stated_edges(connection: duckdb.DuckDBPyConnection, table: Path) -> None:
    """Make the table `stated`, of the rows that are evidence."""
    _stream_as(connection, "source", table)
    connection.execute(
        "CREATE TABLE stated AS SELECT *, NULL::VARCHAR AS part FROM source "
        "WHERE weight > 0 AND NOT regexp_matches(relation, ?)",
        [NOT_EVIDENCE],
    )


def _inherit_from_parts(connection: duckdb.DuckDBPyConnection, attributes: Path) -> None:
    """Add to `stated` that a thing is brown, say, where one image shows that it has fur and that the fur is brown."""
    _stream_as(connection, "seen", attributes)
    connection.execute(
        f"""
        INSERT INTO stated
        SELECT whole, '{INHERITED}', seen.value, 1, image, seen.concept
        FROM (
            SELECT concept AS whole, value AS part, image FROM stated WHERE relation IN ('has', 'have', 'has a')
            UNION SELECT value, concept, image FROM stated WHERE relation IN ('of', 'of a', 'part of')
        ) AS parts JOIN seen USING (image) WHERE seen.concept = parts.part
        """
    )


def _merged_edges(connection: duckdb.DuckDBPyConnection) -> pa.Table:
    """Give the distinct edges of `stated`, each weighted by its number of images or else by its highest weight."""
    query = f"""
        SELECT concept AS subject, relation, value, part AS phrase,
            (CASE WHEN count(image) > 0 THEN count(image) ELSE max(weight) END)::FLOAT AS weight,
            min(image, {IMAGES_KEPT}) AS images
        FROM (SELECT concept, relation, value, part, image, max(weight) AS weight FROM stated GROUP BY ALL)
        GROUP BY ALL ORDER BY relation, subject, value, phrase
    """
    edges = connection.sql(query).to_arrow_table()
    return edges.cast(pa.schema(map(FACTS.field, edges.column_names))).combine_chunks()


def _lemmatize(texts: Sequence[str], language: Language) -> _Phrases:
    """Find the concept and the terms of each text."""
    concepts = [language.headword(language.spelling(bare_word(text))) for text in texts]
    terms = [language.terms(bare_word(text) if SYNSET_NAME.fullmatch(text) else text) for text in texts]
    vocabulary = sorted({*concepts, *chain.from_iterable(terms)})
    number_of = {word: number for number, word in enumerate(vocabulary)}
    return _Phrases(
        vocabulary=pa.array(vocabulary, pa.string()),
        concepts=np.array([number_of[concept] for concept in concepts], np.int32),
        terms=pa.array([[number_of[term] for term in of_text] for of_text in terms], pa.list_(pa.int32())),
    )


def _facts(edges: pa.Table, language: Language, *, both_ways: bool) -> dict[str, pa.Array]:
    """Give the columns of the facts about the edges' subjects and, if `both_ways`, about their values."""
    ends = pa.chunked_array([*edges["subject"].chunks, *edges["value"].chunks], pa.string())
    encoded_ends = ends.combine_chunks().dictionary_encode()
    phrases = _lemmatize(encoded_ends.dictionary.to_pylist(), language)
    subjects, values = np.split(numpy_array(encoded_ends.indices), 2)

    directions = [_facts_one_way(np.arange(len(edges)), subjects, values, phrases, backward=False)]
    if both_ways:
        # Read backward, "a white backed duck is a duck" would make ducks white, so such edges go one way only.
        has_long_subject = numpy_array(phrases.terms.value_lengths())[subjects] > 1
        is_one_way = _has_relation(edges, INHERITED) | (_has_relation(edges, "IsA") & has_long_subject)
        directions.append(_facts_one_way(np.flatnonzero(~is_one_way), values, subjects, phrases, backward=True))
    facts = pa.concat_tables(directions).combine_chunks()
    facts = facts.filter(pc.not_equal(facts["concept"], facts["term"]))
    facts = facts.take(np.lexsort([numpy_array(facts[name]) for name in ("edge", "term", "concept")]))

    columns = repeated_rows(edges, numpy_array(facts["edge"]))
    for name in ("concept", "term"):
        columns[name] = pa.DictionaryArray.from_arrays(facts[name].combine_chunks(), phrases.vocabulary)
    for name in ("backward", "whole"):
        columns[name] = facts[name].combine_chunks()
    columns["sense_rank"] = pa.array(np.zeros(len(facts), np.int16))
    return columns


def _has_relation(edges: pa.Table, relation: str) -> np.ndarray:
    return numpy_array(pc.equal(edges["relation"], relation))


def _facts_one_way(
    edge_rows: np.ndarray, near_ends: np.ndarray, far_ends: np.ndarray, phrases: _Phrases, *, backward: bool
) -> pa.Table:
    """Make a row for each term of the far end of some edges. Both `ends` have a phrase's number for every edge."""
    far_terms = phrases.terms.take(far_ends[edge_rows])
    n_terms = numpy_array(far_terms.value_lengths())
    edge_of_fact = np.repeat(edge_rows.astype(np.int32), n_terms)
    return pa.table(
        {
            "concept": phrases.concepts[near_ends[edge_of_fact]],
            "term": far_terms.flatten(),
            "edge": edge_of_fact,
            "backward": np.full(len(edge_of_fact), backward),
            "whole": np.repeat(n_terms == 1, n_terms),
        }
    )
