"""What the tagger sees of each token: its word's vector, its part of speech and a few flags."""

from collections.abc import Callable, Sequence

import numpy as np

from lexiscope.core.items import PARTS_OF_SPEECH
from lexiscope.evidence.roles.word_classes import CLASSES, Word, WordClasses, classes_in_context

Vectors = Callable[[Sequence[str]], np.ndarray]
TokenizedGloss = tuple[Sequence[str], str]  # and the part of speech of the defined word

CLASS_NUMBERS = {name: number for number, name in enumerate(CLASSES)}
COMPOUND_OPENERS = ("noun", "adjective", "gerund", "participle", "possessive", "number")
COMPOUND_LENGTHS = (2, 3)
# Place in a compound (outside, first, later), then the gloss's kind (noun, verb, other).
FLAG_COUNT = len(PARTS_OF_SPEECH) + 5 + len(CLASSES) + 3 + 3


class Features:
    """The features of some glosses, stored once per distinct word and expanded batch by batch."""

    def __init__(self, glosses: Sequence[TokenizedGloss], lexicon: WordClasses, vectors: Vectors) -> None:
        numbers: dict[Word, int] = {}
        self._codes = []
        for tokens, pos in glosses:
            words = lexicon.words(tokens)
            classes = classes_in_context(words)
            columns = (
                [numbers.setdefault(word, len(numbers)) for word in words],
                [CLASS_NUMBERS[name] for name in classes],
                _compound_places(words, classes, pos, lexicon),
                [min(PARTS_OF_SPEECH.index(pos), 2)] * len(words),
            )
            self._codes.append(np.array(columns, dtype=np.int32))
        texts = sorted({word.text for word in numbers})
        rows = {text: row for row, text in enumerate(texts)}
        found = vectors(texts)[[rows[word.text] for word in numbers]]
        is_unknown = np.isnan(found).any(axis=1, keepdims=True)
        found = np.where(is_unknown, 0, found)
        self.dimensions = found.shape[1]
        # Components of about 1, whatever the embedding's own scale.
        scales = np.sqrt(np.square(found).mean(axis=1, keepdims=True)).clip(1e-9)
        flags = [
            [*(pos in w.can_be for pos in PARTS_OF_SPEECH), w.is_plural, w.is_name, w.is_place, w.is_time]
            for w in numbers
        ]
        self._words = np.hstack([found / scales, is_unknown, flags], dtype=np.float32)
        self.texts = [word.text for word in numbers]

    def word_numbers(self, glosses: Sequence[int]) -> np.ndarray:
        """Positions in `texts`, for glosses of one length."""
        return np.stack([self._codes[number][0] for number in glosses])

    def inputs(self, glosses: Sequence[int]) -> np.ndarray:
        """Gloss by token by feature, the vector first, for glosses of one length."""
        words, *codes = np.stack([self._codes[number] for number in glosses], axis=1)
        sizes = len(CLASSES), 3, 3
        one_hot = [np.eye(size, dtype=np.float32)[code] for size, code in zip(sizes, codes, strict=True)]
        return np.concatenate([self._words[words], *one_hot], axis=2)


def _compound_places(words: list[Word], classes: list[str], pos: str, lexicon: WordClasses) -> list[int]:
    places = [0] * len(words)
    if pos == "v":
        for at in range(1, len(words)):
            if classes[at] in ("preposition", "adverb") and lexicon.is_listed(words[at - 1 : at + 1], "v"):
                places[at - 1 : at + 1] = 1, 2
    elif pos == "n":
        for end in (at + 1 for at, name in enumerate(classes) if name in ("noun", "gerund")):
            for start in (end - length for length in COMPOUND_LENGTHS if length <= end):
                if classes[start] in COMPOUND_OPENERS and lexicon.is_listed(words[start:end], "n"):
                    places[start:end] = [1] + [2] * (end - start - 1)
    return places
