"""How strongly each source, embedding and adviser ties a word to an attribute. More always means a closer tie.

None of it uses a label of this task.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isnan
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder, Language
from lexiscope.evidence.citations import Evidence, citation
from lexiscope.evidence.source import Source, Support, combined_strength, strongest
from lexiscope.language.words import terms_of_word
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Fitted, Resources
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.model import supports_for
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.models.fused import FusedNorms
from lexiscope.vectors.meanings import meanings

Origin = TypeVar("Origin")
Tie = TypeVar("Tie")
# By origin, then by kind and pair. Every fold and ablation asks about the same pairs.
_MEASURED: WeakKeyDictionary[object, dict[str, dict]] = WeakKeyDictionary()


class Pair(NamedTuple):
    word: Item
    attribute: Item


class Cosines(NamedTuple):
    word: float
    gloss: float


class Predicted(NamedTuple):
    property: str
    chance: float


class Family(ABC, Generic[Origin, Tie]):
    """The signals from one origin, which an explanation reports as one contribution."""

    kind: str
    is_factual = False  # it cites a gloss, an edge or an image

    def __init__(self, name: str, origin: Origin, language: Language) -> None:
        self.name, self.origin, self.language = name, origin, language

    def ties(self, pairs: Sequence[Pair]) -> list[Tie]:
        known = _MEASURED.setdefault(self.origin, {}).setdefault(self.kind, {})
        if missing := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            known.update(zip(missing, self.measure(missing), strict=True))
        return [known[pair] for pair in pairs]

    @abstractmethod
    def measure(self, pairs: Sequence[Pair]) -> list[Tie]: ...

    @abstractmethod
    def signals(self, ties: Sequence[Tie]) -> Iterator[Signal]: ...

    @abstractmethod
    def evidence(self, pair: Pair, tie: Tie) -> Evidence: ...


class Facts(Family[Source, list[Support]]):
    kind = "fact"
    is_factual = True

    def measure(self, pairs: Sequence[Pair]) -> list[list[Support]]:
        return [supports_for(word, attribute, self.origin, self.language) for word, attribute in pairs]

    def signals(self, ties: Sequence[list[Support]]) -> Iterator[Signal]:
        direct = [any(s.own_sense and not s.depth and not s.fact.backward for s in facts) for facts in ties]
        yield Signal(
            f"stated:{self.name}",
            np.array([bool(facts) for facts in ties]),
            means="Whether a source has a fact that gives the word the attribute.",
        )
        yield Signal(
            f"strength:{self.name}",
            np.array([combined_strength(facts) for facts in ties]),
            means="How many and how strong such facts are.",
        )
        yield Signal(
            f"direct:{self.name}",
            np.array(direct),
            means="Whether one is about this very sense, and neither inherited nor read backwards.",
        )

    def evidence(self, pair: Pair, tie: list[Support]) -> Evidence:
        return citation(pair.word.text, strongest(tie), self.origin)


class Mentions(Family[Source, list[Support]]):
    kind = "mention"
    is_factual = True

    def measure(self, pairs: Sequence[Pair]) -> list[list[Support]]:
        found = (supports_for(attribute, word, self.origin, self.language) for word, attribute in pairs)
        return [[support for support in supports if support.own_sense and not support.depth] for supports in found]

    def signals(self, ties: Sequence[list[Support]]) -> Iterator[Signal]:
        yield Signal(
            f"mentioned:{self.name}",
            np.array([bool(facts) for facts in ties]),
            means="Whether the attribute's own definition names the word, as that of mane names the horse.",
        )

    def evidence(self, pair: Pair, tie: list[Support]) -> Evidence:
        return citation(pair.attribute.text, strongest(tie), self.origin) | {"word": pair.word.text}


class Similarity(Family[Embedder, Cosines]):
    kind = "similarity"

    def measure(self, pairs: Sequence[Pair]) -> list[Cosines]:
        distinct = sorted({item for pair in pairs for item in pair}, key=lambda item: item.text)
        row_of = {item: row for row, item in enumerate(distinct)}
        dot = PairProducts(*np.array([[row_of[item] for item in pair] for pair in pairs]).T)
        items = [item.canonical for item in distinct]
        words, glosses = meanings(self.origin, items, self.language), unit_rows(self.origin.glosses(items))
        return list(map(Cosines, dot(words, words).tolist(), dot(glosses, words).tolist()))

    def signals(self, ties: Sequence[Cosines]) -> Iterator[Signal]:
        words, glosses = np.array(ties).T
        yield Signal(f"cosine:{self.name}", words, means="The cosine of the attribute and the word.")
        yield Signal(
            f"gloss-cosine:{self.name}", glosses, means="The cosine of the attribute and the word's definition."
        )

    def evidence(self, pair: Pair, tie: Cosines) -> Evidence:
        word = pair.word.text
        cosines = {word: tie.word, f"the gloss of {word}": tie.gloss}
        listed = ", ".join(f"with {what} {cosine:.2f}" for what, cosine in cosines.items() if not isnan(cosine))
        return {"word": word, "source": self.name, "text": f"cosine of {pair.attribute.text} {listed}"}


class Advice(Family[Fitted, Predicted | None]):
    """The likeliest property that has the attribute's words, predicted without the word's own norms."""

    kind = "norms"

    def measure(self, pairs: Sequence[Pair]) -> list[Predicted | None]:
        model = self.origin.model
        assert isinstance(model, FusedNorms)
        columns_of = defaultdict(set)
        for column, terms in enumerate(model.memory.properties.words):
            for term in terms:
                columns_of[term].add(column)
        words = list(dict.fromkeys(pair.word for pair in pairs))
        forms = [word.canonical for word in words]
        chances = dict(zip(words, model.predict(forms, self.origin.resources), strict=True))

        def likeliest(word: Item, attribute: Item) -> Predicted | None:
            columns = set.intersection(*(columns_of[term] for term in terms_of_word(attribute.word, self.language)))
            best = max(sorted(columns), key=chances[word].__getitem__, default=None)
            return (
                None if best is None else Predicted(property_text(model.properties[best]), float(chances[word][best]))
            )

        return [likeliest(*pair) for pair in pairs]

    def signals(self, ties: Sequence[Predicted | None]) -> Iterator[Signal]:
        chances = np.array([tie.chance if tie else np.nan for tie in ties])
        yield Signal(
            f"log-chance:{self.name}",
            np.log(chances + 1e-3),
            means="The log of the norms model's probability for the likeliest property that names the attribute.",
        )
        yield Signal(f"root-chance:{self.name}", chances**0.5, means="The square root of that probability.")

    def evidence(self, pair: Pair, tie: Predicted | None) -> Evidence:
        assert tie
        text = f'the norms model gives {pair.word.text} "{tie.property}" a probability of {tie.chance:.1%}'
        return {"word": pair.word.text, "source": self.name, "text": text}


def families(resources: Resources) -> list[Family]:
    language, sources = resources.language, resources.sources
    return [
        *(Facts(name, source, language) for name, source in sources.items()),
        *(Mentions(name, source, language) for name, source in sources.items() if source.kind == "definition"),
        *(Similarity(name, embedder, language) for name, embedder in resources.embeddings.items()),
        *(Advice(name, adviser, language) for name, adviser in resources.advisers.items()),
    ]
