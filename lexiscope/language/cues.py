"""Evidence for a sense from a cue, such as the "baseball" of bat (baseball)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Synset
from lexiscope.language.candidates import Candidate, description
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.likeness import Likeness
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import normalize


class CueEvidence(NamedTuple):
    """What speaks for one sense, or how much each of these counts."""

    compound: float  # the cue and the word make a compound that is this sense, or a kind of it
    synonym: float
    kind: float  # the cue names a hypernym or the category, the nearer the better
    defined: float  # the share of the cue's terms that its definition has
    nearby: float  # the same for its examples, and the definitions of related senses
    likeness: float
    prior: float


# Fitted on the Glasgow norms' cued words, with model-labelled senses. docs/senses.md has the method.
WEIGHTS = CueEvidence(4, 0.3, 1.7, 0.8, 2.1, 2.1, 0.65)
LEXICAL_WEIGHTS = CueEvidence(4, 1, 3.8, 4, 3.8, 0, 0.4)  # without an embedding that has the cue
NO_SENSE = 3.5  # what a sense must score, its prior apart, to fit at all
LEXICAL_NO_SENSE = 0.1
COUSIN = 0.5  # as a kind: WordNet's crane is no machine, but both are devices


class CueReader:
    def __init__(self, wordnet: WordNet, lemmatizer: Lemmatizer, likeness: Sequence[Likeness]) -> None:
        self._wordnet, self._lemmatizer, self._likeness = wordnet, lemmatizer, likeness

    def compounds(self, lemma: str, cue: str) -> list[tuple[str, Synset]]:
        """The nouns that the cue and the word make together, such as fingernail, each with its senses."""
        entries = (
            entry for text in (f"{cue} {lemma}", f"{lemma} {cue}") for entry in self._lemmatizer.forms(text, "n")[:1]
        )
        return [(normalize(entry.word), self._wordnet[name]) for entry in entries for name in entry.synsets]

    def compound_for(self, lemma: str, cue: str, sense: Synset) -> str | None:
        """One that ends in the word and has this sense, or is a kind of it. Unlike the word, it is unambiguous."""
        found = (word for word, own in self.compounds(lemma, cue) if sense.name in (own.name, *own.hypernyms))
        return next((word for word in found if word.endswith(lemma)), None)

    def compound_senses(self, lemma: str, cue: str, own: Sequence[Candidate]) -> list[Candidate]:
        """A blackboard is no kind of any board that WordNet has, yet it is what board (black) means."""
        names, compounds = {candidate.sense.name for candidate in own}, self.compounds(lemma, cue)
        if any(not names.isdisjoint([sense.name, *sense.hypernyms]) for _, sense in compounds):
            return []
        # A moleskin is no mole, and is meant only if no mole has to do with skin.
        terms = set(self._lemmatizer.terms(cue))
        is_defined = any(self._share(terms, [candidate.sense.gloss]) for candidate in own)
        least = min((candidate.prior for candidate in own), default=0)
        return [
            Candidate(sense, word, 0, -1, least) for word, sense in compounds if word.endswith(lemma) or not is_defined
        ]

    def scores(self, lemma: str, cue: str, candidates: Sequence[Candidate]) -> tuple[np.ndarray, bool]:
        """A log-odds for each candidate, and whether the cue fits the best one at all."""
        evidence = self.evidence(lemma, cue, candidates)
        is_embedded = not np.isnan(evidence).any()
        parts = np.nan_to_num(evidence) * (WEIGHTS if is_embedded else LEXICAL_WEIGHTS)
        scores, fit = parts.sum(axis=1), parts[:, :-1].sum(axis=1)
        fits = fit >= (NO_SENSE if is_embedded else LEXICAL_NO_SENSE)
        named = fits & (parts[:, :-2].sum(axis=1) > 0)
        # However common a sense is, it cannot come before one that the cue fits and the dictionary ties it to.
        if named.any():
            scores = np.where(fits, scores, np.minimum(scores, scores[named].max() - 1))
        return scores, bool(fits.any())

    def evidence(self, lemma: str, cue: str, candidates: Sequence[Candidate]) -> np.ndarray:
        # A compound that ends in the word, such as greeting card, all but settles it.
        kinds = {
            name: 1 + word.endswith(lemma)
            for word, sense in self.compounds(lemma, cue)
            for name in (sense.name, *sense.hypernyms)
        }
        terms = set(self._lemmatizer.terms(cue)) - {self._lemmatizer.term(lemma)}
        phrases = {cue, self._lemmatizer.headword(cue), *terms}
        nouns = self._lemmatizer.forms(cue, "n")[:1]
        beside = {name for entry in nouns for name in self._wordnet[entry.synsets[0]].hypernyms}
        rows = [
            CueEvidence(
                compound=kinds.get(own.sense.name, 0),
                synonym=not phrases.isdisjoint(map(normalize, own.sense.lemmas)),
                kind=self._as_kind(phrases, own.sense) or COUSIN * self._is_under(beside, own.sense),
                defined=self._share(terms, [own.sense.gloss, *own.sense.lemmas]),
                nearby=self._share(terms, self._texts_around(own.sense)),
                likeness=likeness,
                prior=own.prior,
            )
            for own, likeness in zip(candidates, self._by_embeddings(cue, candidates), strict=True)
        ]
        return np.array(rows, float)

    def _by_embeddings(self, cue: str, candidates: Sequence[Candidate]) -> np.ndarray:
        texts = [description(own.sense, self._wordnet) for own in candidates]
        found = [likeness(likeness.embedder.texts([cue]), texts)[0] for likeness in self._likeness]
        usable = [scores for scores in found if not np.isnan(scores).any()]
        return np.mean(usable, axis=0) if usable else np.full(len(candidates), np.nan)

    def _as_kind(self, phrases: set[str], sense: Synset) -> float:
        above = self._wordnet.ancestors(sense.name)
        steps = [
            own for name, own in above.items() if not phrases.isdisjoint(map(normalize, self._wordnet[name].lemmas))
        ]
        if sense.category.partition(".")[2] in phrases:
            steps.append(3)
        return 1 - 0.1 * (min(*steps, 5) - 1) if steps else 0.0

    def _is_under(self, kinds: set[str], sense: Synset) -> bool:
        return any(name in kinds and steps <= 2 for name, steps in self._wordnet.ancestors(sense.name).items())

    def _texts_around(self, sense: Synset) -> list[str]:
        above = [name for name, steps in self._wordnet.ancestors(sense.name).items() if steps <= 2]
        related = map(self._wordnet.__getitem__, [*above, *sense.link_targets[:20]])
        return [*sense.examples, *(text for other in related for text in (other.gloss, *other.lemmas))]

    def _share(self, terms: set[str], texts: Sequence[str]) -> float:
        return len(terms.intersection(self._lemmatizer.terms("; ".join(texts)))) / max(len(terms), 1)
