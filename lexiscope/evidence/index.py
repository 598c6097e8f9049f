"""Sort one source's facts by concept, weight their terms by idf, and write its part of the index.

A term is a content word in its dictionary form, and a fact links one concept to one term. The idf is the term's inverse
document frequency, with the concepts as the documents.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.store import write_keyed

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


@contextmanager
def database(output: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open DuckDB on one thread, spilling to disk beside the output, so that memory stays bounded."""
    with TemporaryDirectory(dir=output.parent) as scratch:
        settings = {"threads": "1", "memory_limit": "800MB", "temp_directory": scratch}
        with duckdb.connect(config={**settings}) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield connection


def write_index(connection: duckdb.DuckDBPyConnection, output: Path, kind: str) -> None:
    """Write the connection's table `facts`, which has the columns of FACTS, as the index of a source of this kind."""
    connection.execute(
        """
        CREATE TABLE idf AS
        SELECT term, ln(1 + (SELECT count(DISTINCT concept) FROM facts) / count(*)) AS idf
        FROM (SELECT DISTINCT concept, term FROM facts) GROUP BY term
        """
    )
    ordered = connection.sql(
        f"""
        SELECT {", ".join(INDEX.names)} FROM facts JOIN idf USING (term)
        ORDER BY concept, sense_rank, term, relation, subject, value, backward, phrase, parent_sense
        """
    )
    write_keyed(_whole_concepts(ordered.to_arrow_reader(ROWS_PER_GROUP)), INDEX, output, kind=kind)


def _whole_concepts(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Cut the sorted rows anew, such that no concept's rows span two tables."""
    pending = INDEX.empty_table()
    for batch in batches:
        pending = pa.concat_tables([pending, pa.table(batch).cast(INDEX)])
        concepts = pending["concept"]
        start_of_last_concept = pc.index(concepts, concepts[-1]).as_py()
        if start_of_last_concept > 0:
            yield pending[:start_of_last_concept]
            pending = pending[start_of_last_concept:]
    if len(pending):
        yield pending
