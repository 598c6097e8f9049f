"""Evidence for a sense from the sentence that a word stands in. No corpus of tagged senses is needed."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import InText, Reading, Synset, Use
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder
from lexiscope.language.candidates import Candidate, description
from lexiscope.language.lemmas import Lemmatizer
from lexiscope.language.likeness import Likeness
from lexiscope.language.sentences import find_word
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import WORD, normalize

EXAMPLES = 3
SENSES_REMEMBERED = 30_000
BEFORE_NOUNS = {"a", "an", "the", "my", "your", "his", "its", "our", "their", "every", "each", "another", "of"}
BEFORE_VERBS = {"i", "we", "he", "she", "they", "will", "would", "could", "should", "must", "might", "didn", "don"}


class ContextEvidence(NamedTuple):
    """What speaks for one sense, or how much each of these counts."""

    word: float  # the cosine of the word in its sentence with the word in the sense's definition and examples
    sentence: float  # the cosine of the whole sentence with the definition
    neighbors: float  # by static vectors, how well the sentence's other words suit the definition
    tagged: float
    rank: float
    ordinary: float  # it is the sense that the word has on its own
    name: float  # it is a name, and the word is in lower case
    grammar: float  # the word before rules out its part of speech
    compound: float  # with the word before, it makes a compound that is this sense or a kind of it


# Chosen on SemEval-2007's 455 words. docs/senses.md has the method.
WEIGHTS = ContextEvidence(12, 9, 0, 0.45, -0.3, 0.75, -1, -2, 4)
STATIC_WEIGHTS = ContextEvidence(0, 0, 0.9, 0.55, -0.15, 0.55, -1, -2, 4)


class Question(NamedTuple):
    use: InText
    candidates: Sequence[Candidate]


class ContextReader:
    def __init__(
        self, wordnet: WordNet, lemmatizer: Lemmatizer, encoder: Embedder | None, likeness: Likeness | None
    ) -> None:
        self._wordnet, self._lemmatizer, self._encoder, self._likeness = wordnet, lemmatizer, encoder, likeness
        self._senses: dict[tuple[str, str], np.ndarray] = {}

    def scores(self, questions: Sequence[Question]) -> list[np.ndarray]:
        """For each question, a log-odds for each candidate."""
        return [rows @ (WEIGHTS if self._encoder else STATIC_WEIGHTS) for rows in self.evidence(questions)]

    def evidence(self, questions: Sequence[Question]) -> list[np.ndarray]:
        return [
            np.array(
                [
                    self._evidence(question, place, *own)
                    for place, own in enumerate(zip(*cosines, self._by_neighbors(question), strict=True))
                ],
                float,
            )
            for question, cosines in zip(questions, self._by_encoder(questions), strict=True)
        ]

    def _evidence(
        self, question: Question, place: int, word: float, sentence: float, neighbors: float
    ) -> ContextEvidence:
        own, (text, (start, _)) = question.candidates[place], question.use
        return ContextEvidence(
            word=word,
            sentence=sentence,
            neighbors=neighbors,
            tagged=math.log1p(own.tagged),
            rank=math.log1p(own.rank),
            ordinary=place == 0,
            name=own.is_name and text[start].islower(),
            grammar=own.sense.pos in self._ruled_out(text[:start]),
            compound=own.sense.name in self._compound_kinds(text[:start], own.lemma),
        )

    def _compound_kinds(self, before: str, lemma: str) -> set[str]:
        last = [word for word in before.lower().split()[-1:] if self._lemmatizer.content_words(word) == [word]]
        entries = (entry for word in last for entry in self._lemmatizer.forms(f"{word} {lemma}", "n")[:1])
        return {name for entry in entries for name in (entry.synsets[0], *self._wordnet[entry.synsets[0]].hypernyms)}

    def _ruled_out(self, before: str) -> str:
        """Parts of speech that cannot follow. No verb follows "a", nor "a wooden"."""
        *_, earlier, last = ["", "", *WORD.findall(before.lower())]
        if last in BEFORE_VERBS:
            return "na"
        is_adjective = self._lemmatizer.forms(last, "a") and not self._lemmatizer.forms(last, "n")
        return "v" if last in BEFORE_NOUNS or (earlier in BEFORE_NOUNS and is_adjective) else ""

    def _by_neighbors(self, question: Question) -> np.ndarray:
        text, (start, end) = question.use
        words = self._lemmatizer.content_words(f"{text[:start]} {text[end:]}")
        if self._encoder or self._likeness is None or not words:
            return np.zeros(len(question.candidates))
        described = [
            " ".join([description(own.sense, self._wordnet), *own.sense.examples]) for own in question.candidates
        ]
        scores = np.nan_to_num(self._likeness(self._likeness.embedder.words(words), described))
        # One or two words usually give the sense away, and the rest are noise.
        return np.sort(scores, axis=0)[-2:].mean(axis=0)

    def _by_encoder(self, questions: Sequence[Question]) -> list[np.ndarray]:
        """For each question, two rows of cosines."""
        if self._encoder is None:
            return [np.zeros((2, len(question.candidates))) for question in questions]
        self._encode_senses([own for question in questions for own in question.candidates])
        uses = self._encoder.in_context([question.use for question in questions])
        return [
            np.einsum(
                "skd,kd->ks", np.array([self._senses[own.lemma, own.sense.name] for own in question.candidates]), use
            )
            for question, use in zip(questions, uses, strict=True)
        ]

    def similarity(self, first: Reading, second: Reading) -> float:
        """Up to 1. Without an encoder, it is how far the two uses' probabilities of senses overlap."""
        first, second = self._without_compound(first), self._without_compound(second)
        chances = {sense.name: chance for sense, chance in first.senses}
        overlap = sum(min(chance, chances.get(sense.name, 0)) for sense, chance in second.senses)
        uses = [
            InText(own.item.sentence, own.item.span) for own in (first, second) if own.item.sentence and own.item.span
        ]
        if self._encoder is None or len(uses) < 2:
            return overlap
        senses = [self._vectors_of(reading) for reading in (first, second)]
        # What the word's tokens have in every sense says nothing of its use.
        one, other = unit_rows(self._encoder.in_context(uses)[:, 0] - np.vstack(senses)[:, 0].mean(axis=0))
        # Two senses that are defined alike are nearer than two that are not.
        expected = [
            [chance for _, chance in own.senses] @ rows[:, 1] for own, rows in zip((first, second), senses, strict=True)
        ]
        definition, other_definition = unit_rows(np.array(expected))
        return float(overlap + one @ other + definition @ other_definition) / 3

    def _without_compound(self, reading: Reading) -> Reading:
        """A compound makes one use certain, which would set it apart from a less certain use in the same sense."""
        item = reading.item
        if not (item.sentence and item.span):
            return reading
        kinds = self._compound_kinds(item.sentence[: item.span[0]], item.lemma)
        odds = [chance / math.exp(WEIGHTS.compound * (sense.name in kinds)) for sense, chance in reading.senses]
        senses = [(sense, own / sum(odds)) for (sense, _), own in zip(reading.senses, odds, strict=True)]
        return reading._replace(senses=senses)

    def _vectors_of(self, reading: Reading) -> np.ndarray:
        candidates = [Candidate(sense, reading.item.lemma, 0, 0, 0) for sense, _ in reading.senses]
        self._encode_senses(candidates)
        return np.array([self._senses[own.lemma, own.sense.name] for own in candidates])

    def _encode_senses(self, candidates: Sequence[Candidate]) -> None:
        assert self._encoder
        if len(self._senses) > SENSES_REMEMBERED:
            self._senses.clear()
        new = {
            (own.lemma, own.sense.name): own for own in candidates if (own.lemma, own.sense.name) not in self._senses
        }
        texts = {key: self._uses_of(own.lemma, own.sense) for key, own in new.items()}
        vectors = iter(self._encoder.in_context([use for uses in texts.values() for use in uses]) if new else ())
        for key, uses in texts.items():
            own = np.array([next(vectors) for _ in uses])
            self._senses[key] = unit_rows(np.array([own[:, 0].mean(axis=0), own[0, 1]]))

    def _uses_of(self, lemma: str, sense: Synset) -> list[InText]:
        """The word at the head of its definition, and in some of WordNet's examples, perhaps in a synonym's place."""
        synonyms = [name for name in map(normalize, sense.lemmas) if name != lemma]
        listed = f" ({', '.join(synonyms[:4])})" if synonyms else ""
        own, borrowed = [], []
        for example in sense.examples:
            for word in (lemma, *synonyms):
                if span := find_word(word, Use(word, example), normalize, self._lemmatizer.all_forms).span:
                    if word == lemma:
                        own.append(InText(example, span))
                    else:
                        borrowed.append(
                            InText(example[: span[0]] + lemma + example[span[1] :], (span[0], span[0] + len(lemma)))
                        )
                    break
        return [InText(f"{lemma}{listed}: {sense.gloss}", (0, len(lemma))), *[*own, *borrowed][:EXAMPLES]]
