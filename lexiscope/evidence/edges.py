"""Index a graph of edges: commonsense facts, associations, or sightings in images."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import pyarrow as pa

from lexiscope.core.files import reading
from lexiscope.core.items import SYNSET_NAME
from lexiscope.core.protocols import Language
from lexiscope.core.store import open_table
from lexiscope.evidence.index import database, write_index
from lexiscope.evidence.source import INHERITED
from lexiscope.language.words import bare_word

# Denials and facts about spelling say nothing of what a thing is like.
NOT_EVIDENCE = r"(?i)^(not[ _]|(?-i:Not[A-Z])|(antonym|distinct ?from|form ?of|external ?url)$|etymolog)"
IMAGES_KEPT = 5
PHRASES = pa.schema({"phrase": pa.string(), "key": pa.string(), "terms": pa.list_(pa.string())})


def index_edges(table: Path, language: Language, output: Path, kind: str, sightings: Sequence[Path] = ()) -> None:
    """`sightings` are tables of attributes in images, which the objects of a scene inherit from their parts."""
    with database(output) as connection:
        with reading(table):
            _merge_repeats(connection, table, sightings)
        _lemmatize_phrases(connection, language)
        directions = [_facts("subject", "value", backward=False)]
        if kind != "visual":
            directions.append(_facts("value", "subject", backward=True))
        connection.execute(f"CREATE VIEW facts AS FROM ({' UNION ALL '.join(directions)}) WHERE concept <> term")
        write_index(connection, output, kind)


def _merge_repeats(connection: duckdb.DuckDBPyConnection, table: Path, sightings: Sequence[Path]) -> None:
    def register(view: str, path: Path) -> None:
        file = open_table(path)
        connection.register(view, pa.RecordBatchReader.from_batches(file.schema_arrow, file.iter_batches()))

    register("source", table)
    connection.execute(
        "CREATE TABLE stated AS SELECT *, NULL::VARCHAR AS part FROM source "
        "WHERE weight > 0 AND NOT regexp_matches(relation, ?)",
        [NOT_EVIDENCE],
    )
    for path in sightings:
        register("seen", path)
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
    connection.execute(
        f"""
        CREATE TABLE edges AS
        SELECT concept AS subject, relation, value, part,
            CASE WHEN count(image) > 0 THEN count(image) ELSE max(weight) END AS weight,
            min(image, {IMAGES_KEPT}) AS images
        FROM (SELECT concept, relation, value, part, image, max(weight) AS weight FROM stated GROUP BY ALL)
        GROUP BY ALL;
        DROP TABLE stated
        """
    )


def _lemmatize_phrases(connection: duckdb.DuckDBPyConnection, language: Language) -> None:
    # Sorted, so that WordNet's tables are read in order.
    phrases: pa.Table = connection.sql(
        "SELECT subject FROM edges UNION SELECT value FROM edges ORDER BY 1"
    ).to_arrow_table()
    batches = []
    for batch in phrases.to_batches(50_000):
        texts = batch.column(0).to_pylist()
        keys = [language.headword(language.spelling(bare_word(text))) for text in texts]
        terms = [language.terms(bare_word(text) if SYNSET_NAME.fullmatch(text) else text) for text in texts]
        batches.append(pa.record_batch([texts, keys, terms], schema=PHRASES))
    connection.register("phrases", pa.Table.from_batches(batches, PHRASES))


def _facts(concept_end: str, term_end: str, backward: bool) -> str:
    """Read backward, "a white backed duck is a duck" would make ducks white, so such edges go one way only."""
    return f"""
        SELECT near.key AS concept, unnest(far.terms) AS term, subject, relation, value, part AS phrase, weight,
            {backward} AS backward, len(far.terms) = 1 AS whole, NULL::VARCHAR AS sense, NULL::VARCHAR AS pos,
            0 AS sense_rank, NULL::VARCHAR AS parent, NULL::VARCHAR AS parent_sense, images
        FROM edges JOIN phrases near ON near.phrase = {concept_end} JOIN phrases far ON far.phrase = {term_end}
        WHERE NOT ({backward} AND (relation = '{INHERITED}' OR (relation = 'IsA' AND len(far.terms) > 1)))
    """
