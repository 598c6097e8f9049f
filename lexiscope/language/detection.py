"""Tell a table that is not English, which WordNet would misread: German Gift is no present."""

from collections import Counter
from collections.abc import Iterable

from lexiscope.errors import LexiscopeError
from lexiscope.language.words import WORD, bare_word

SAMPLE = 500
FEWEST_FOREIGN = 4
COMMON = 1e-6  # a share of all running words
TIMES_COMMONER = 10  # in another language than in English, for a word to be that language's


def refuse_unless_english(source: str, names: Iterable[str]) -> None:
    import wordfreq

    words = sorted({word for name in names for word in WORD.findall(bare_word(name)) if word.isalpha()})
    words = words[:: len(words) // SAMPLE + 1]
    english = wordfreq.get_frequency_dict("en", "small")
    if 3 * sum(english.get(word, 0) >= COMMON for word in words) >= 2 * len(words):
        return
    # Rare English words are absent from the short list too, so those of other languages must be found in theirs.
    english = wordfreq.get_frequency_dict("en")
    foreign: Counter[str] = Counter()
    borrowed = {word for word in words if word not in english}
    for code in wordfreq.available_languages("small").keys() - {"en"}:
        # Not through get_frequency_dict, which would keep all forty lists in memory.
        bands = enumerate(wordfreq.read_cBpack(wordfreq.available_languages("small")[code]))
        wanted = set(words)
        own = {
            word
            for band, listed in bands
            for word in wanted.intersection(listed)
            if 10 ** (-band / 100) > TIMES_COMMONER * english.get(word, 0)
        }
        foreign[code] = len(own)
        borrowed |= own
    code, count = max(sorted(foreign.items()), key=lambda pair: pair[1])
    # Made-up words and codes are nobody's, and run as they are.
    if 2 * len(borrowed) > len(words) and 10 * count > len(words) and count >= FEWEST_FOREIGN:
        examples = ", ".join(sorted(borrowed)[:: len(borrowed) // 3 + 1])
        raise LexiscopeError(
            f"Most words of {source} are not English, such as {examples}. "
            f"Set `language: {code}` in the config (or your language's code), with vectors for that language "
            "or a multilingual encoder."
        )
