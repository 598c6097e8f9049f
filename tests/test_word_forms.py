"""Syllables, phonemes and orthographic neighbourhoods."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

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
