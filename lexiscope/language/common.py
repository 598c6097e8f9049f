"""The everyday vocabulary that bulk predictions cover and that queries answer without an encoder."""

from lexiscope.language.english import PHYSICAL, Lexicon

COMMON_ZIPF = 3.5  # about three uses in a million words


def common_nouns(lexicon: Lexicon, count: int) -> list[str]:
    """The most frequent words whose likeliest sense is a physical thing."""
    nouns = [entry for entry in lexicon.wordnet.all_entries() if entry.pos == "n" and entry.zipf > 0]
    found: list[str] = []
    for entry in sorted(nouns, key=lambda entry: -entry.zipf):
        concept = lexicon.concept(entry.word)
        sense = concept.sense
        is_thing = sense and sense.category in PHYSICAL and entry.word in sense.lemmas
        if is_thing and len(entry.word) > 2 and concept.lemma == entry.word and lexicon.lemmatizer.terms(entry.word):
            found.append(entry.word)
        if len(found) == count:
            break
    return found


def common_words(lexicon: Lexicon) -> list[str]:
    return sorted({entry.word for entry in lexicon.wordnet.all_entries() if entry.zipf >= COMMON_ZIPF})
