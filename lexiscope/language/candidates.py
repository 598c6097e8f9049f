"""The senses that a word may have, and how likely each is before any cue or sentence is read."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from lexiscope.core.items import PHYSICAL, Entry, Synset
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import normalize

ORDINARY_LEAD = 1.5  # in log-odds, over the next sense


class Candidate(NamedTuple):
    sense: Synset
    lemma: str  # the dictionary word that it is a sense of
    tagged: int  # how often, in WordNet's corpus
    rank: int  # from 0, within its part of speech
    prior: float  # a log-odds, for the word on its own

    @property
    def is_name(self) -> bool:
        return self.sense.is_instance or self.lemma not in (lemma.replace("_", " ") for lemma in self.sense.lemmas)


def candidates_of(word: str, entries: Iterable[Entry], wordnet: WordNet) -> list[Candidate]:
    """From the entries that a word may be a form of. The likeliest comes first."""
    found: dict[str, Candidate] = {}
    ordinary = None
    for entry in entries:
        lemma = normalize(entry.word)
        if lemma.replace("-", " ") == word.replace("-", " ") or ordinary is None:
            ordinary = entry.ordinary or ordinary
        for rank, (name, tagged) in enumerate(zip(entry.synsets, entry.counts, strict=True)):
            candidate = Candidate(wordnet[name], lemma, tagged, rank, 0.0)
            found.setdefault(name, candidate._replace(prior=_guess(candidate, is_inflected=lemma != word)))
    if ordinary in found:
        lead = max((own.prior + ORDINARY_LEAD for name, own in found.items() if name != ordinary), default=-math.inf)
        found[ordinary] = found[ordinary]._replace(prior=max(found[ordinary].prior, lead))
    return sorted(found.values(), key=lambda own: -own.prior)


def _guess(own: Candidate, is_inflected: bool) -> float:
    """A word on its own tends to be read as a noun for a physical thing, whatever is commonest in text."""
    sense = own.sense
    prior = math.log1p(own.tagged) - 0.2 * own.rank + 1.5 * (sense.pos == "n") - 2 * own.is_name - 3 * is_inflected
    # A synset's later lemmas are often slang: skunk for cannabis, mug for face.
    prior += 1.5 * (sense.category in PHYSICAL) + 0.7 * (sense.lemmas[0].replace("_", " ") == own.lemma)
    return prior - 0.5 * (sense.category == "noun.plant")  # a banana is the fruit before it is the plant


def description(sense: Synset, wordnet: WordNet) -> str:
    """The sense in words, for an embedding to compare with a cue or a fact."""
    topics = [
        name
        for relation, name in zip(sense.link_relations, sense.link_targets, strict=True)
        if relation in ("HasTopic", "SimilarTo")
    ]
    related = [wordnet[name].lemmas[0] for name in (*sense.hypernyms[:1], *topics[:2])]
    about = f" ({', '.join(related)})" if related else ""
    return f"{', '.join(sense.lemmas[:5])}{about}: {sense.gloss}".replace("_", " ")
