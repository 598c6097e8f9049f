"""The signals from which the fused model scores a cue and a target. None uses the pair's own label.

A signal is one named input of the model's networks. An item is a word or a WordNet synset, and the two items of a pair
are its ends. A label is a training pair's strength. An end is seen if it is a training item whose labels may be used. A
term is a content word in its dictionary form.

The graph has a row for each training item, and below those one for each new item. `dot.cues` and `dot.targets` are the
pairs' rows in it, and `dot(left, right)` gives for each pair the dot product of the cue's row of `left` with the
target's row of `right`. Dot products of sparse rows are mostly near 0, so their square roots are taken to spread them.

The graph's matrices:
    features.naming_terms: (rows, terms). The terms that name the item: its word and, for a synset, its synonyms.
    features.strengths[source]: (rows, terms). How firmly a knowledge source states each term of the item, as it states
        stripe of zebra. These are not labels.
    features.terms[source]: The same, weighted by the terms' rarity (idf) and scaled to unit length.
    neighborhoods.weights: (rows, training items). Weights that add up to 1 over the item's nearest training items.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.association.features import TRAITS
from lexiscope.tasks.association.label_signals import ENDS, label_signals
from lexiscope.tasks.association.training_graph import ExtendedGraph


class PairSignals:
    """The signals of some pairs. What all ablations have in common is computed once.

    Args:
        graph: The training graph, extended to the items of the pairs.
        embeddings: The names of the embeddings.
        cues: Positions among the items that the graph was extended to, of shape (pairs,).
        targets: The same for the targets.
    """

    def __init__(
        self,
        graph: ExtendedGraph,
        embeddings: Sequence[str],
        cues: np.ndarray,
        targets: np.ndarray,
    ) -> None:
        dot = PairProducts(graph.rows[cues], graph.rows[targets])
        self._graph = graph
        self._dot = dot
        self._of_vectors = list(_vector_signals(graph, embeddings, dot))
        self._by_source = {name: list(_signals_of_source(graph, name, dot)) for name in graph.features.terms}
        self._of_likeness = list(_signals_of_likeness(graph, dot))
        self._of_labels_and_ends = [
            *label_signals(graph, dot),
            *_signals_of_each_end(graph, dot),
        ]

    def using(self, sources: Collection[str]) -> list[Signal]:
        """List the signals of a model that consults these knowledge sources, each with a value for every pair."""
        shared_evidence, *links_with_neighbors = _signals_of_pooled_evidence(self._graph, sources, self._dot)
        return [
            *self._of_vectors,
            *(signal for name in sources for signal in self._by_source[name]),
            shared_evidence,
            *self._of_likeness,
            *links_with_neighbors,
            *self._of_labels_and_ends,
        ]


def _vector_signals(graph: ExtendedGraph, embeddings: Sequence[str], dot: PairProducts) -> Iterator[Signal]:
    """Yield each embedding's cosines between the two ends' words and definitions."""
    vectors = graph.features.vectors  # each of shape (rows, dimensions), with rows of unit length
    for name in embeddings:
        words = vectors[f"word:{name}"]
        glosses = vectors[f"gloss:{name}"]
        yield Signal(f"words:{name}", dot(words, words), means="The cosine of the cue and the target.")
        yield Signal(f"glosses:{name}", dot(glosses, glosses), means="The cosine of their definitions.")
        yield Signal(
            f"cue-in-gloss:{name}", dot(words, glosses), means="The cosine of the cue and the target's definition."
        )
        yield Signal(
            f"target-in-gloss:{name}", dot(glosses, words), means="The cosine of the target and the cue's definition."
        )
        if f"head:{name}" in vectors:
            heads = vectors[f"head:{name}"]
            yield Signal(f"heads:{name}", dot(heads, heads), means="For synsets, the cosine of their most usual words.")


def _signals_of_source(graph: ExtendedGraph, name: str, dot: PairProducts) -> Iterator[Signal]:
    """Yield how far a knowledge source names one end for the other, or says the same of both."""
    naming_terms = graph.features.naming_terms
    stated_terms = graph.features.strengths[name]
    idf_weighted_terms = graph.features.terms[name]
    yield Signal(
        f"link:{name}",
        np.sqrt(dot(stated_terms, naming_terms)),
        means="How strongly a source names the target for the cue.",
    )
    yield Signal(
        f"back-link:{name}",
        np.sqrt(dot(naming_terms, stated_terms)),
        means="How strongly it names the cue for the target.",
    )
    yield Signal(
        f"shared-terms:{name}",
        np.sqrt(dot(idf_weighted_terms, idf_weighted_terms)),
        means="How far it says the same of both.",
    )


def _signals_of_pooled_evidence(graph: ExtendedGraph, sources: Collection[str], dot: PairProducts) -> Iterator[Signal]:
    """Yield what one end's evidence has in common with the other's, and with the other's neighbours.

    An item's evidence is its name, pooled with the terms that each source states of it.
    """
    naming_terms = graph.features.naming_terms
    # Pooling the sources for every item would take longer than all the rest of a query, so only those in use are.
    used_rows, positions = np.unique(np.concatenate([dot.cues, dot.targets]), return_inverse=True)
    dot_among_used = PairProducts(*np.split(positions, 2))
    terms_of_sources = (graph.features.terms[name][used_rows] for name in sources)
    evidence = sum(terms_of_sources, start=naming_terms[used_rows])  # (used rows, terms)
    training_items_names = naming_terms[: graph.training_size]
    neighbors_names = graph.neighborhoods.weights[used_rows] @ training_items_names  # (used rows, terms)
    neighbors_names.sort_indices()  # for quicker products

    yield Signal(
        "shared-evidence",
        np.sqrt(dot_among_used(evidence, evidence)),
        means="How far all sources together say the same of both.",
    )
    yield Signal(
        "link-to-neighbors",
        np.sqrt(dot_among_used(evidence, neighbors_names)),
        means="How far the cue's evidence names the target's neighbours.",
    )
    yield Signal(
        "link-from-neighbors",
        np.sqrt(dot_among_used(neighbors_names, evidence)),
        means="How far the target's evidence names the cue's neighbours.",
    )


def _signals_of_likeness(graph: ExtendedGraph, dot: PairProducts) -> Iterator[Signal]:
    """Yield what the two ends share in WordNet, and among their neighbours.

    `features.opposites` marks the terms that name an item's antonyms, and `features.categories` its WordNet category,
    such as noun.animal.
    """
    features = graph.features
    naming_terms = features.naming_terms
    neighbors = graph.neighborhoods.weights
    yield Signal(
        "same-word", dot(naming_terms, naming_terms), means="How far the two share words or, as synsets, synonyms."
    )
    yield Signal(
        "opposite", dot(features.opposites, naming_terms), means="Whether the target is an antonym of the cue."
    )
    yield Signal(
        "same-category",
        dot(features.categories, features.categories),
        means="Whether they are of one WordNet category.",
    )
    yield Signal(
        "shared-neighbors",
        np.sqrt(dot(neighbors, neighbors)),
        means="How far the same training items are nearest to both.",
    )


def _signals_of_each_end(graph: ExtendedGraph, dot: PairProducts) -> Iterator[Signal]:
    """Yield what is known of the cue alone, and of the target alone."""
    rows_of_end = {"cue": dot.cues, "target": dot.targets}
    is_seen = np.ones(len(dot.cues), bool)  # until `KnownLabels.restrict` says otherwise
    for end in ENDS:
        yield Signal(f"seen:{end}", is_seen, means="Whether training had the cue as a cue, or the target at all.")
    for end, rows in rows_of_end.items():
        # TRAITS has the name and description of each column, such as the word's frequency or its length.
        for trait, values in zip(TRAITS, graph.features.traits[rows].T, strict=True):
            yield Signal(f"{trait}:{end}", values, means=TRAITS[trait])
    for end, rows in rows_of_end.items():
        mean_cosine, highest_cosine = graph.neighborhoods.cosines[rows].T  # of the item with its neighbours
        yield Signal(f"crowding:{end}", mean_cosine, means="How close its neighbours are, on average.")
        yield Signal(f"nearest:{end}", highest_cosine, means="How close its nearest neighbour is.")
