"""The shuffled control must know nothing of a word, by whatever route its real vector was made."""

import numpy as np
import pytest

from lexiscope.core.items import Item
from lexiscope.core.matrices import has_vector, unit_rows
from lexiscope.vectors.embedders import TextEmbedder
from lexiscope.vectors.shuffled import ShuffledEmbedder
from lexiscope.vectors.tables import MemoryTable

WORD_COUNT = 1000
DIMENSIONS = 20
GROUPS = np.repeat([-1, 1], WORD_COUNT // 2)
WORDS = [f"word{number}" for number in range(WORD_COUNT)]


def table_of(words, centre):
    vectors = np.random.default_rng(abs(centre)).normal(centre, 1, (len(words), DIMENSIONS))
    return MemoryTable("table", words, dict(zip(words, vectors, strict=True)).get)


def accuracy_at_groups(vectors):
    """Learn the two groups' directions from every other word, and sort the remaining words by them."""
    centred = unit_rows(vectors) - unit_rows(vectors).mean(axis=0)
    direction = GROUPS[::2] @ centred[::2]
    return np.mean(np.sign(centred[1::2] @ direction) == GROUPS[1::2])


@pytest.mark.parametrize("clue", ["table", "hint"])
def test_neither_a_word_s_table_nor_its_hint_shows_through(clue):
    hints = table_of(["animal", "tool"], centre=0)
    if clue == "table":
        tables = [table_of(WORDS[: WORD_COUNT // 2], centre=-1), table_of(WORDS[WORD_COUNT // 2 :], centre=2)]
        items = [Item(word, word, word) for word in WORDS]
    else:
        tables = [table_of(WORDS, centre=1), hints]
        hint_of_group = {-1: "animal", 1: "tool"}
        items = [Item(word, word, word, hint=hint_of_group[group]) for word, group in zip(WORDS, GROUPS, strict=True)]
    real = TextEmbedder(encode=None, tables=tables)
    assert accuracy_at_groups(real.embed_items(items)) > 0.9
    assert accuracy_at_groups(ShuffledEmbedder(real, tables[0]).embed_items(items)) == pytest.approx(0.5, abs=0.07)


def test_a_word_keeps_its_drawn_vector_and_one_without_a_vector_gets_none(resources):
    (real,) = resources.embeddings.values()
    pool = MemoryTable("pool", WORDS, lambda word: np.full(real.dimensions, 1 + WORDS.index(word)))
    vectors = ShuffledEmbedder(real, pool).embed_words(["zebra", "qqqzzz", "horse"])
    assert has_vector(vectors).tolist() == [True, False, True]
    assert np.array_equal(ShuffledEmbedder(real, pool).embed_words(["horse"])[0], vectors[2])
