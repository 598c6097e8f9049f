"""Tell a word that dictionaries have yet to list, such as selfie, from a misspelling, by how often people write it."""

from collections.abc import Iterator
from string import ascii_lowercase

LEAST_FREQUENCY = 1e-7  # once in ten million words, which is a Zipf frequency of 2
# Common misspellings are in real use too, but the word that was meant is at least this many times as frequent.
MISSPELLING_RATIO = 30


def is_in_real_use(word: str) -> bool:
    """Tell whether people write a lower-case English word, and not as a slip for a far commoner one."""
    from wordfreq import get_frequency_dict

    frequencies = get_frequency_dict("en")
    frequency = frequencies.get(word, 0)
    if frequency < LEAST_FREQUENCY or not word.isalpha():
        return False
    return all(frequencies.get(other, 0) < MISSPELLING_RATIO * frequency for other in _one_slip_away(word))


def _one_slip_away(word: str) -> Iterator[str]:
    """Yield the spellings with one letter dropped, added or changed, or with two neighbours swapped."""
    for position in range(len(word) + 1):
        head = word[:position]
        tail = word[position:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
