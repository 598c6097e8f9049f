"""The evidence index gives the same numbers by every route, and keeps no memory that it does not need."""

import gc
import weakref

import numpy as np
import pyarrow as pa
import pytest

from lexiscope.core.items import Item
from lexiscope.core.store import KeyedTable, write_keyed_rows, write_table
from lexiscope.evidence.edges import index_edges
from lexiscope.evidence.facts import combined_strength
from lexiscope.evidence.hashing import column_of
from lexiscope.evidence.source import Source
from lexiscope.evidence.sparse import source_matrices
from lexiscope.language.plain import PlainLanguage

N_CONCEPTS = 1500  # enough for several row groups


def item(word):
    return Item(word, word, word)


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    edges = [
        {"concept": f"thing{number}", "relation": relation, "value": value, "weight": weight, "image": None}
        for number in range(N_CONCEPTS)
        for relation, value, weight in [("HasA", f"part{number % 7}", 3.0), ("Likes", f"big part{number % 7}", 1.0)]
    ]
    types = {"weight": pa.float32(), "image": pa.int64()}
    schema = pa.schema(dict.fromkeys(["concept", "relation", "value"], pa.string()) | types)
    write_table(pa.Table.from_pylist(edges, schema), folder / "edges")
    index_edges(folder / "edges", PlainLanguage("xx"), folder / "index", "commonsense")
    return folder / "index"


def test_matrices_vectors_and_facts_agree(index):
    source = Source("made up", index)
    items = [item(word) for word in ("thing999", "absent", "thing0", "part3", "thing999")]
    weights, strengths = source_matrices(source, items)
    assert strengths[0, column_of("part5")] == pytest.approx(np.log1p(np.log2(4) + 0.6 * np.log2(2)))
    for row, asked in enumerate(items):
        supports = source.supports(asked)
        assert source.terms(asked) == supports.keys()
        assert strengths[[row]].nnz == len(supports)
        for term, weight in source.vector(asked).items():
            assert source.stating(asked, [term]) == supports[term]
            assert weights[row, column_of(term)] == pytest.approx(weight, rel=1e-5)
            assert strengths[row, column_of(term)] == pytest.approx(combined_strength(supports[term]))


def test_several_terms_must_be_in_one_fact(index):
    (support,) = Source("made up", index).stating(item("thing8"), ["big", "part1"])
    assert (support.fact.subject, support.fact.relation, support.fact.value) == ("thing8", "Likes", "big part1")


def test_dropped_tables_and_sources_are_freed_without_the_collector(index, tmp_path):
    write_keyed_rows([("word", 4)], pa.schema({"word": pa.string(), "length": pa.int32()}), tmp_path / "table")
    table = KeyedTable(tmp_path / "table", lambda *values: values)
    source = Source("made up", index)
    assert table.get("word") == [("word", 4)]
    assert source.stating(item("thing1"), ["big"])
    references = [weakref.ref(table), weakref.ref(source)]
    gc.disable()
    try:
        del table, source
        assert [reference() for reference in references] == [None, None]
    finally:
        gc.enable()
