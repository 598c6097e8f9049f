"""Judgements of what is true are read alike from long tables, grids and the published releases."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.errors import LexiscopeError
from lexiscope.sources.readers import forbes, intel218, judgements_table, leuven

EXPECTED = {("cat", "can fly"): 0, ("cat", "has fur"): 1, ("owl", "can fly"): 1, ("owl", "has fur"): 0}


@pytest.fixture(scope="module")
def read(convert, tmp_path_factory):
    path = tmp_path_factory.mktemp("judgements") / "judgements.csv"

    def read_text(text, **options):
        path.write_text(text, encoding="utf-8")
        return {row[:2]: row[2] for row in convert(judgements_table, path, "verification", **options)}

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "concept,property,truth\ncat,can fly,0\ncat,has fur,1\nowl,can fly,1\nowl,has fur,0\n",
        "My study\n\nWord;Feature;Answer\ncat;can fly;No\nCat;has fur;YES\n\nowl;can_fly;true\nowl;has fur;FALSE\n",
        "word,can fly,has fur\ncat,0,1\nowl,1,0\n",
        ",can fly,has fur\ncat,no,yes\nowl,yes,no\n",
        "participant\tword\tkind\tcan fly\thas fur\n1\tcat\tpet\t0\t1\n1\towl\tbird\t1\t0\n2\tcat\tpet\t0\tNA\n",
    ],
)
def test_every_layout_gives_the_same_judgements(read, text):
    assert read(text) == EXPECTED


def test_a_property_with_a_word_of_study_design_is_still_a_property(read):
    judgements = read("word,lives in groups,is_a_subject,age\nant,1,0,31\nowl,0,1,45\n")
    assert {name for _, name in judgements} == {"lives in groups", "is_a_subject"}


@given(st.lists(st.lists(st.sampled_from(["1", "2", "5", ""]), min_size=3, max_size=3), max_size=6))
def test_raters_are_averaged_alike_in_a_grid_and_in_a_long_table(read, cells):
    rows = [("cat", ["1", "5", "1"]), ("owl", ["5", "1", "1"]), *(("bat", row) for row in cells)]
    names = ["can fly", "has fur", "is red"]
    grid = "".join(f"{word},{','.join(row)}\n" for word, row in rows)
    long = "".join(f"{word},{name},{cell}\n" for word, row in rows for name, cell in zip(names, row, strict=True))
    judgements = read(f"word,{','.join(names)}\n{grid}", range=[1, 5])
    assert judgements == read(f"word,property,rating\n{long}", range=[1, 5])
    answers = [int(row[0]) for row in cells if row[0]]
    assert judgements.get(("bat", "can fly")) == (pytest.approx((np.mean(answers) - 1) / 4) if answers else None)


def test_a_range_may_run_from_true_to_false(read):
    assert read("word,can fly,has fur\ncat,2,1\nowl,1,2\n", range=[2, 1]) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,can fly,has fur\ncat,1,5\nowl,4,2\n", "range: [1, 5]"),
        ("word,can fly,has fur\ncat,0,1\nowl,1,999\n", "missing: ['999']"),
        ("word,property,truth\ncat,can fly,0\nowl,can fly,perhaps\n", "line 3: 'perhaps' is no judgement"),
        ("word,property,truth\ncat,has fur,1\nowl,can fly,1\n", "belongs under norms.datasets"),
        ("word,property\ncat,has fur\nowl,can fly\n", "no column for 'truth'"),
        ("word,note\ncat,soft\nowl,wise\n", "no judgements were found"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_remedy(read, text, message):
    with pytest.raises(LexiscopeError, match=re.escape(message)):
        read(text)


def test_another_archive_is_not_taken_for_intel_218(convert, tmp_path):
    np.savez(tmp_path / "other.npz", vectors=np.ones((2, 2)))
    with pytest.raises(LexiscopeError, match="does not hold the arrays"):
        convert(intel218, tmp_path / "other.npz", "verification")


@pytest.mark.parametrize(
    ("reader", "name", "size", "pair", "truth"),
    [
        (intel218, "MTurk_semantic_features.npz", (1000, 218), ("bear", "is it an animal?"), 1),
        (leuven, "leuven", (292, 2155), ("flea", "is an insect"), 1),
        (forbes, "forbes", (514, 50), ("accordion", "is shiny"), 0.5),
    ],
)
def test_the_releases(convert, real_data, reader, name, size, pair, truth):
    rows = convert(reader, real_data / "verification" / name, "verification")
    concepts, properties, values, _ = zip(*rows, strict=True)
    assert (len(set(concepts)), len(set(properties))) == size
    assert (min(values), max(values)) == (0, 1)
    assert [row[2] for row in rows if row[:2] == pair] == [truth]
    assert len({row[0] for row in rows if row[3]}) == (103 if reader is forbes else 0)
