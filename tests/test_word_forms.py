"""Syllables, phonemes and orthographic neighbourhoods."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

import lexiscope
from lexiscope.language.word_forms import _neighbour_lexicon, old20, phoneme_counts, pronunciation, syllable_counts


@pytest.mark.parametrize(
    ("word", "syllables", "phonemes"),
    [("cat", 1, 3), ("through", 1, 3), ("banana", 3, 6), ("café", 2, 4), ("ice cream", 2, 6), ("aalborg", 2, 6)],
)
def test_sounds_are_counted_and_not_letters(word, syllables, phonemes):
    assert syllable_counts([word]).tolist() == [syllables]
    assert phoneme_counts([word]).tolist() == [phonemes]


@pytest.mark.parametrize("word", ["", "blorptastic", "ice blorptastic"])
def test_a_word_that_the_dictionary_lacks_gets_no_guess(word):
    assert pronunciation(word) is None
    assert np.isnan(syllable_counts([word])).all()


@given(st.sampled_from(["cat", "table", "pistachio"]) | st.text("aeinrst", min_size=1, max_size=12))
def test_old20_is_the_mean_distance_to_the_twenty_nearest_other_words(word):
    distances = sorted(Levenshtein.distance(word, other) for other in _neighbour_lexicon("en") if other != word)
    assert old20([word], "en")[0] == pytest.approx(np.mean(distances[:20]))


def test_old20_goes_by_the_language():
    assert old20(["cat"], "en").tolist() == [1]
    assert old20(["trabajo"], "es-MX") < old20(["trabajo"], "en")
    assert np.isnan(old20(["cat"], "xx")).all()


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


def test_find_keeps_to_a_part_of_speech_and_to_ranges_of_sound_and_spelling(results):
    found = results.find(pos="Adjective", where="syllables = 2 and phonemes < 6 and 1.8 < old20")
    assert len(found) == 20 and found["sense"].str.contains(r"\.[as]\.").all()
    assert set(syllable_counts(found["word"])) == {2} and found["phonemes"].max() == 5
    assert found["old20"].tolist() == old20(found["word"].tolist(), "en").tolist() and found["old20"].min() > 1.8
    with pytest.raises(lexiscope.LexiscopeError, match="'pronoun' is no part of speech"):
        results.find(pos="pronoun")


def test_a_wide_row_has_the_measures_and_the_ratings_of_the_long_ones(results):
    words = ["jar", "bat (animal)", "blorp", "jar"]
    wide = results.ratings(words, wide=True)
    long = (
        results.ratings(words).drop_duplicates(["word", "scale"]).pivot(index="word", columns="scale", values="rating")
    )
    assert wide["word"].tolist() == words and wide["status"].tolist() == ["ok", "ok", "unknown", "ok"]
    assert wide["length"].tolist() == [3, 3, 5, 3] and wide["old20"].notna().all()
    for scale in ("concreteness", "valence", "size"):
        np.testing.assert_array_equal(wide[scale], long.loc[words, scale])
        assert wide[f"{scale}_source"].dropna().tolist() == ["predicted"] * 3
