"""How strongly each embedding, source and adviser ties a word to an attribute. More always means a closer tie."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lexiscope.evidence.source import combined_strength
from lexiscope.evidence.sparse import unpack
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Arrays, Context
from lexiscope.tasks.attributes.answer import attribute_terms, supports_for
from lexiscope.tasks.norms.data import property_text
from lexiscope.tasks.norms.models import fused as norms
from lexiscope.vectors.embedders import unit_rows

Pair = tuple[str, str]  # a word and an attribute
FACTUAL = ("fact", "mention")  # the kinds of signal that cite a gloss, edge or image


class Family(NamedTuple):
    """Signals that are reported as one contribution."""

    origin: str
    kind: str  # fact, mention, similarity or norms


class Tie(NamedTuple):
    values: Sequence[float]
    note: Any = None  # what the explanation should mention


def families(model: Arrays, context: Context) -> list[Family]:
    sources = model["sources"].tolist()
    return [
        *(Family(name, "fact") for name in sources),
        *(Family(name, "mention") for name in sources if context.sources[name].kind == "definition"),
        *(Family(name, "similarity") for name in model["embeddings"].tolist()),
        *(Family(name, name) for name in model["advisers"].tolist()),
    ]


def ties(family: Family, pairs: Sequence[Pair], context: Context) -> list[Tie]:
    known = context.memo.setdefault(family, {})
    if missing := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
        known.update(zip(missing, MEASURES[family.kind](family.origin, missing, context), strict=True))
    return [known[pair] for pair in pairs]


def _facts(name: str, pairs: Sequence[Pair], context: Context) -> list[Tie]:
    found = (supports_for(word, attribute, context.sources[name], context.lexicon) for word, attribute in pairs)
    return [
        Tie(
            [
                bool(facts),
                combined_strength(facts),
                any(f.own_sense and not f.depth and not f.fact.backward for f in facts),
            ],
            facts,
        )
        for facts in found
    ]


def _mentions(name: str, pairs: Sequence[Pair], context: Context) -> list[Tie]:
    """The attribute's own definition names the word, as that of mane names the horse."""
    found = (supports_for(attribute, word, context.sources[name], context.lexicon) for word, attribute in pairs)
    return [
        Tie([bool(facts)], facts)
        for facts in ([s for s in supports if s.own_sense and not s.depth] for supports in found)
    ]


def _indexed(pairs: Sequence[Pair]) -> tuple[list[str], PairProducts]:
    names, positions = np.unique(np.array(pairs).T, return_inverse=True)
    return names.tolist(), PairProducts(*positions)


def _similarity(name: str, pairs: Sequence[Pair], context: Context) -> list[Tie]:
    names, dot = _indexed(pairs)
    embedding, concepts = context.embeddings[name], context.concepts(context.keys(names))
    words = unit_rows(embedding.concepts(concepts))
    glosses = unit_rows(embedding.glosses(concepts))
    return [Tie(values, values) for values in np.transpose([dot(words, words), dot(glosses, words)]).tolist()]


def _norms(name: str, pairs: Sequence[Pair], context: Context) -> list[Tie]:
    """The likeliest property that has the attribute's words, predicted without the word's own norms."""
    model = context.advisers[name]
    columns_of: dict[str, set[int]] = {}
    for column, terms in enumerate(unpack(model, "property")["words"].tolist()):
        for term in terms.split():
            columns_of.setdefault(term, set()).add(column)
    words = list(dict.fromkeys(word for word, _ in pairs))
    chances = dict(zip(words, norms.predict(model, context.keys(words), context), strict=True))
    found = []
    for word, attribute in pairs:
        terms = attribute_terms(attribute, context.lexicon)
        columns = sorted(set.intersection(*(columns_of.get(term, set()) for term in terms)))
        best = max(columns, key=chances[word].__getitem__, default=None)
        if best is None:
            found.append(Tie([np.nan, np.nan]))
        else:
            chance = float(chances[word][best])
            found.append(Tie([np.log(chance + 1e-3), chance**0.5], (property_text(model["properties"][best]), chance)))
    return found


MEASURES: dict[str, Callable[[str, Sequence[Pair], Context], list[Tie]]] = {
    "fact": _facts,
    "mention": _mentions,
    "similarity": _similarity,
    "norms": _norms,
}
