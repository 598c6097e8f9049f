"""How strongly each source, embedding and adviser ties a word to an attribute. More always means a closer tie.

None of it uses a label of this task.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import isnan
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import unit_rows
from lexiscope.core.protocols import Embedder, Language
from lexiscope.evidence.citations import Evidence, citation
from lexiscope.evidence.plainness import property_says, says_plainly
from lexiscope.evidence.source import Source, Support, combined_strength, strongest
from lexiscope.language.words import terms_of_word
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Fitted, Resources, dataset_of, task_of
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.attributes.degrees import Scale, scales_of
from lexiscope.tasks.attributes.model import supports_for
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.models.fused import FusedNorms
from lexiscope.tasks.norms.territory import Standing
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
    is_covered: bool  # by these norms; if not, it is no reason to give


class Degree(NamedTuple):
    standard: float  # in standard deviations, over the attribute's scales and in its direction
    dataset: str  # this and the rest are of the chief scale
    scale: str
    rating: float
    direction: int
    is_exact: bool


class Family(ABC, Generic[Origin, Tie]):
    """The signals from one origin, which an explanation reports as one contribution."""

    kind: str
    is_factual = False  # it cites a gloss, an edge or an image
    trust = 1.0  # how large a weight it may take before the penalty bites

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


class Links(Family[Source, list[Support]]):
    """Whatever a source has on the word that has the attribute in it."""

    kind = "link"
    is_factual = True

    def measure(self, pairs: Sequence[Pair]) -> list[list[Support]]:
        return [supports_for(word, attribute, self.origin, self.language) for word, attribute in pairs]

    def signals(self, ties: Sequence[list[Support]]) -> Iterator[Signal]:
        yield Signal(
            f"linked:{self.name}",
            np.array([bool(facts) for facts in ties]),
            means="Whether a source links the word and the attribute in any way.",
        )
        yield Signal(
            f"link-strength:{self.name}",
            np.array([combined_strength(facts) for facts in ties]),
            means="How many and how strong such links are.",
        )

    def evidence(self, pair: Pair, tie: list[Support]) -> Evidence:
        return citation(pair.word.text, strongest(tie), self.origin)


class Facts(Links):
    """Those of the links that say the attribute of the word, and so can be given as reasons."""

    kind = "fact"

    def measure(self, pairs: Sequence[Pair]) -> list[list[Support]]:
        source, language = self.origin, self.language
        return [
            [own for own in links if says_plainly(own, word, terms_of_word(attribute.word, language), source, language)]
            for (word, attribute), links in zip(pairs, Links(self.name, source, language).ties(pairs), strict=True)
        ]

    def signals(self, ties: Sequence[list[Support]]) -> Iterator[Signal]:
        yield Signal(
            f"stated:{self.name}",
            np.array([bool(facts) for facts in ties]),
            means="Whether one of them plainly says the attribute of this sense of the word.",
        )
        yield Signal(
            f"strength:{self.name}",
            np.array([combined_strength(facts) for facts in ties]),
            means="How many and how strong such facts are.",
        )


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

        @cache
        def saying(attribute: Item) -> list[int]:
            """Failing the attribute's own word, an adjective's synonyms serve: large for big."""
            is_adjective = attribute.sense and attribute.sense.pos == "a"
            for word in (attribute.word, *(attribute.sense.lemmas if attribute.sense and is_adjective else ())):
                terms = terms_of_word(word, self.language)
                having = sorted(set.intersection(*(columns_of[term] for term in terms)))
                if found := [
                    at for at in having if property_says(property_text(model.properties[at]), terms, self.language)
                ]:
                    return found
            return []

        def likeliest(word: Item, attribute: Item) -> Predicted:
            best = max(saying(attribute), key=chances[word].__getitem__)
            return Predicted(property_text(model.properties[best]), float(chances[word][best]), covered[word])

        words = list(dict.fromkeys(word for word, attribute in pairs if saying(attribute)))
        forms = [word.canonical for word in words]
        chances, covered = {}, {}
        if words:
            scores = model.predict(forms, self.origin.resources)
            chances = dict(zip(words, scores, strict=True))
            places = model.places(forms, scores, self.origin.resources)
            covered = {word: own.standing > Standing.OUTSIDE for word, own in zip(words, places, strict=True)}
        return [likeliest(*pair) if saying(pair.attribute) else None for pair in pairs]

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
        clause = (
            f'people would probably list "{tie.property}" for {pair.word.text} (predicted from {dataset_of(self.name)})'
        )
        return {"word": pair.word.text, "source": self.name, "text": text, "clause": clause}


class Grading(Family[Fitted, Degree | None]):
    """Where the word stands on the scales of ratings that the attribute is a matter of."""

    kind = "degree"
    trust = 5.0  # few triples have a scale, and it measures the very thing that they ask

    def __init__(self, advisers: Mapping[str, Fitted], language: Language) -> None:
        super().__init__("ratings", next(iter(advisers.values())), language)
        self._advisers = advisers

    def measure(self, pairs: Sequence[Pair]) -> list[Degree | None]:
        scales = {own: scales_of(own, self._advisers, self.language) for own in {pair.attribute for pair in pairs}}
        standard = {}
        for name, adviser in self._advisers.items():
            wanted = (word for word, attribute in pairs if any(own.adviser == name for own in scales[attribute]))
            if words := list(dict.fromkeys(wanted)):
                rows = adviser.model.standard_scores([word.canonical for word in words], adviser.resources)
                standard[name] = dict(zip(words, rows, strict=True))

        def degree(word: Item, own: Sequence[Scale]) -> Degree:
            values = [standard[scale.adviser][word][scale.column] for scale in own]
            model, (name, column, weight, is_exact) = self._advisers[own[0].adviser].model, own[0]
            rating = np.clip(
                values[0] * model.spread[column] + model.center[column], model.lowest[column], model.highest[column]
            )
            total = sum(scale.weight * value for scale, value in zip(own, values, strict=True))
            return Degree(
                float(total), dataset_of(name), model.scales[column], float(rating), int(np.sign(weight)), is_exact
            )

        return [degree(word, scales[attribute]) if scales[attribute] else None for word, attribute in pairs]

    def signals(self, ties: Sequence[Degree | None]) -> Iterator[Signal]:
        yield Signal(
            "degree",
            np.array([tie.standard if tie else np.nan for tie in ties]),
            means="For an adjective of degree, the word's predicted rating on the scales that measure it.",
        )

    def evidence(self, pair: Pair, tie: Degree | None) -> Evidence:
        assert tie
        text = f'{pair.word.text} is predicted to be rated {tie.rating:.1f} on "{tie.scale}" of {tie.dataset}'
        return {"word": pair.word.text, "source": self.name, "text": text}


def families(resources: Resources) -> list[Family]:
    language, sources = resources.language, resources.sources
    raters = {name: adviser for name, adviser in resources.advisers.items() if task_of(name) == "ratings"}
    return [
        *(Links(name, source, language) for name, source in sources.items()),
        *(
            Facts(name, source, language)
            for name, source in sources.items()
            if source.kind not in ("scene", "association")
        ),
        *(Mentions(name, source, language) for name, source in sources.items() if source.kind == "definition"),
        *(Similarity(name, embedder, language) for name, embedder in resources.embeddings.items()),
        *(Advice(name, adviser, language) for name, adviser in resources.advisers.items() if name not in raters),
        *([Grading(raters, language)] if raters else []),
    ]
