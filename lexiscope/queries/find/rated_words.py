"""The rated words that `find --where` turns to when the everyday words are not enough.

They may be tens of thousands, so people's ratings screen them before any is resolved to its sense. A word that is
only in looked-up data has no stored vectors, and so is a candidate only where no model or embedding has to judge it.
"""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from lexiscope.queries.find.ranges import RatingRange, all_hold


def rated_candidates(ranges: Sequence[RatingRange], *, needs_vectors: bool) -> list[str]:
    """List the words that people rated within one of some ranges, and that none of the others rules out."""
    candidates: dict[str, str] = {}  # by the word in lower case
    for rating_range in ranges:
        other_ranges = [other for other in ranges if other is not rating_range]
        for words, have_vectors in _words_in_range(rating_range):
            if needs_vectors and not have_vectors:
                continue
            for other in other_ranges:
                words = list(compress(words, _may_pass(words, other, can_be_predicted=have_vectors)))
            for word in words:
                candidates.setdefault(word.lower(), word)
    return list(candidates.values())


def _words_in_range(rating_range: RatingRange) -> Iterator[tuple[list[str], bool]]:
    """Yield each data set's words within a range, with whether the run has their vectors."""
    for scale, convert in rating_range.scale.human_scales.items():
        rated = scale.word_ratings()
        is_in_range = all_hold(rating_range.conditions, convert(rated.ratings))
        yield list(compress(rated.spellings(), is_in_range)), scale.is_modelled


def _may_pass(words: Sequence[str], rating_range: RatingRange, *, can_be_predicted: bool) -> np.ndarray:
    """Mark the words that people rated within a range, and those that they did not rate if a model may."""
    ratings = rating_range.scale.of_words([word.lower() for word in words])
    return np.where(np.isnan(ratings), can_be_predicted, all_hold(rating_range.conditions, ratings))
