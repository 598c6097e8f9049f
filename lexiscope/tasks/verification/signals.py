"""The signals from which the fused model judges a pair of a word and a property.

A signal is one named input of its networks, with a value for each pair. A word's profile is its truth on each judged
property. Factors are the principal components of the profiles, and a property's loadings say how it depends on each.

`PairProducts` lists the pairs: its `cues` are the words' rows, and its `targets` the properties'. Called with a matrix
for the words and one for the properties, it gives the dot product of each pair's rows.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.signals import Signal
from lexiscope.modelling.views import embedding_of
from lexiscope.tasks.verification.concepts import PredictedWords
from lexiscope.tasks.verification.data import LEAST_TRUTH_OF_TRUE
from lexiscope.tasks.verification.grid import JudgedGrid
from lexiscope.tasks.verification.transfer import Estimates, Transfer
from lexiscope.tasks.verification.wording import DescribedProperties, summed_strengths

TINY = 1e-3
LEAST_DEVIATION = 0.02  # of a property's judgements
WEAK_EVIDENCE = 0.1
SIMILARITY_SHARPNESS = 25  # similar properties are weighted by exp(this times their similarity)


def wording_signals(words: PredictedWords, properties: DescribedProperties, pairs: PairProducts) -> Iterator[Signal]:
    """Yield the signals that match the word with the property's wording."""
    yield from _cosine_signals(words, properties, pairs)
    yield from _evidence_signals(words, properties, pairs)
    wordings = properties.wordings
    yield Signal("terms", np.log(wordings.term_counts)[pairs.targets], means="The number of the property's terms.")
    yield Signal("rarest-term", wordings.rarest_zipfs[pairs.targets], means="The frequency of the rarest of them.")


def _cosine_signals(words: PredictedWords, properties: DescribedProperties, pairs: PairProducts) -> Iterator[Signal]:
    cosines = []
    for view, vectors in words.views.vectors.items():
        cosines.append(pairs(np.nan_to_num(vectors), properties.wordings.vectors[embedding_of(view)]))
        yield Signal(f"cosine:{view}", cosines[-1], means="The cosine of the wording and the word, or its gloss.")
    of_concepts = properties.matches.cosine
    means = of_concepts.mean(axis=0)[pairs.targets]
    deviations = of_concepts.std(axis=0)[pairs.targets] + TINY
    yield Signal(
        "cosine-z",
        (np.mean(cosines, axis=0) - means) / deviations,
        means="The mean of those cosines, as a z-score among the judged concepts' for this property.",
    )
    yield Signal(
        "cosine-of-neighbors",
        (pairs(words.neighbors, of_concepts.T) - means) / deviations,
        means="The same for the judged concepts that are most like the word.",
    )
    summaries = {"mean": means, "spread": deviations, "best": of_concepts.max(axis=0)[pairs.targets]}
    for name, values in summaries.items():
        yield Signal(f"{name}-cosine", values, means="The mean, spread and highest of all judged concepts' cosines.")


def _evidence_signals(words: PredictedWords, properties: DescribedProperties, pairs: PairProducts) -> Iterator[Signal]:
    term_weights = properties.wordings.term_weights
    for source, strengths in words.views.term_strengths.items():
        yield Signal(
            f"evidence:{source}",
            np.sqrt(pairs(strengths, term_weights)),
            means="How strongly a source, or the word's ancestors, state the property's terms. Rare terms count most.",
        )
    all_strengths = summed_strengths(words.views)
    yield Signal(
        "terms-stated",
        pairs(all_strengths.sign(), term_weights),
        means="The share of the property's terms that any source states of the word.",
    )
    of_concepts = properties.matches.evidence
    evidence = np.log1p(pairs(all_strengths, term_weights))
    yield Signal(
        "relative-evidence",
        evidence / (np.maximum(of_concepts.max(axis=0)[pairs.targets], evidence) + WEAK_EVIDENCE),
        means="All sources' evidence for the word, as a share of the most that a judged concept has.",
    )
    yield Signal(
        "evidence-of-neighbors",
        np.sqrt(pairs(words.neighbors, of_concepts.T)),
        means="The evidence for the judged concepts that are most like the word.",
    )
    mean_evidence = np.log(of_concepts.mean(axis=0) + TINY)
    yield Signal("mean-evidence", mean_evidence[pairs.targets], means="The evidence for all judged concepts.")


def judged_signals(
    words: PredictedWords, judged: JudgedGrid, same_property: csr_array, pairs: PairProducts
) -> Iterator[Signal]:
    """Yield the signals of a property that people judged for other words.

    Args:
        words: The words.
        judged: The judgements.
        same_property: For each property, the columns of `judged` that are wordings of it, (properties, judged).
        pairs: The pairs of a word and a property, each of which has such a column.
    """
    # A pair has a cell for each data set that judged its property.
    cells = same_property[pairs.targets]
    pair_of_cell = np.repeat(np.arange(len(pairs.cues)), np.diff(cells.indptr))
    rows = pairs.cues[pair_of_cell]
    columns = cells.indices
    weights = words.relevance[rows, columns] + TINY
    total_weights = np.bincount(pair_of_cell, weights)

    def pooled(values: np.ndarray) -> np.ndarray:
        """Average each pair's cells, by how relevant their data sets are to the word."""
        return np.bincount(pair_of_cell, weights * values) / total_weights

    used_columns, position_of_cell = np.unique(columns, return_inverse=True)
    by_property = judged.truth.T[used_columns]
    is_judged = (~np.isnan(by_property)).astype(np.float32)
    truth = np.nan_to_num(by_property)
    products = PairProducts(rows, position_of_cell)

    def sum_of_other_words(values: np.ndarray) -> np.ndarray:
        own_values = (words.own_concepts @ values.T)[rows, position_of_cell]
        return (values.sum(axis=1)[position_of_cell] - own_values).clip(0)

    counts = sum_of_other_words(is_judged).clip(1)
    base_rates = sum_of_other_words(truth) / counts
    deviations = np.sqrt((sum_of_other_words(truth**2) / counts - base_rates**2).clip(0)) + LEAST_DEVIATION
    predicted = words.predicted[rows, columns]
    regression = pooled(predicted)
    yield Signal("regression", regression, means="The truth that the property's own regression predicts.")
    yield Signal(
        "regression-z",
        np.arcsinh(pooled((predicted - base_rates) / deviations)),
        means="The same as a z-score among the judgements of the property.",
    )
    yield Signal(
        "disagreement",
        np.sqrt(pooled((predicted - regression[pair_of_cell]) ** 2)),
        means="How far the regressions of the data sets that have the property differ.",
    )
    judged_weights = products(words.neighbors, is_judged).clip(1e-12)
    votes = {"vote": truth, "true-vote": (truth >= LEAST_TRUTH_OF_TRUE).astype(np.float32)}
    for name, values in votes.items():
        yield Signal(
            name,
            np.sqrt(pooled(products(words.neighbors, values) / judged_weights)),
            means="The mean judgement of the concepts that are most like the word, and the share of clear yeses.",
        )
    yield Signal("base-rate", np.sqrt(pooled(base_rates)), means="The property's mean judgement.")
    yield Signal("deviation", pooled(deviations), means="The standard deviation of its judgements.")
    yield Signal(
        "uncertainty", pooled(words.uncertainty[rows, columns]), means="The regression's variance for the word."
    )
    yield Signal("relevance", total_weights, means="How many data sets judged the property for words of this kind.")


def transfer_signals(
    profiles: np.ndarray, words: PredictedWords, transfer: Transfer, estimates: Estimates, pairs: PairProducts
) -> Iterator[Signal]:
    """Yield the signals of a property that nobody judged.

    Args:
        profiles: Each word's truth on the judged properties, as predicted or with its judgements, (words, judged).
        words: The words.
        transfer: What relates new properties to the judged ones.
        estimates: What it makes of the properties.
        pairs: The pairs of a word and a property.
    """
    factors = transfer.factors(profiles)
    root_count = len(transfer.projection) ** 0.5

    def lengths(loadings: np.ndarray) -> np.ndarray:
        return np.linalg.norm(loadings, axis=1)[pairs.targets]

    def z_scores(loadings: np.ndarray) -> np.ndarray:
        return root_count * pairs(factors, loadings) / (lengths(loadings) + TINY)

    above_mean = pairs(factors, estimates.loadings)
    base_rates = estimates.base_rates[pairs.targets]
    yield Signal(
        "transfer",
        estimates.means[pairs.targets] + above_mean,
        means="The truth that the regression from judged properties to new ones predicts.",
    )
    yield Signal("above-mean", above_mean, means="How far that lies above its prediction for the average concept.")
    yield Signal(
        "transfer-z",
        z_scores(estimates.directions),
        means="The same as a z-score, from a regression in which rare properties count as much as common ones.",
    )
    yield Signal("agreement", lengths(estimates.directions), means="How far the properties that it draws on agree.")
    yield Signal("likely-base-rate", base_rates, means="How common the regression expects the property to be.")
    yield Signal(
        "likely-breadth",
        estimates.judged_shares[pairs.targets],
        means="The share of the concepts that such properties were judged for, which is higher for general ones.",
    )
    yield Signal("projected-cosine", z_scores(estimates.cosine_loadings), means="The cosine, smoothed by the factors.")
    yield Signal("projected-evidence", z_scores(estimates.evidence_loadings), means="The evidence, smoothed likewise.")

    highest = estimates.similarities.max(axis=1)
    weights = np.exp(SIMILARITY_SHARPNESS * (estimates.similarities - highest[:, None]))
    weights /= weights.sum(axis=1, keepdims=True)
    relevance = words.relevance[:, transfer.columns]
    mean_relevance = pairs(relevance, weights)
    mean_truth = pairs(relevance * profiles[:, transfer.columns].clip(0, 1), weights) / (mean_relevance + TINY)
    yield Signal(
        "similar-properties",
        np.sqrt(mean_truth),
        means="The word's mean truth on the judged properties that are most like this one.",
    )
    yield Signal("their-relevance", mean_relevance, means="Whether those were judged for words of this kind.")
    yield Signal("their-similarity", highest[pairs.targets], means="How like this property the nearest of them is.")
