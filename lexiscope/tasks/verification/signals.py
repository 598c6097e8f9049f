"""The signals from which the fused model judges a pair of a word and a property.

A signal is one named input of its networks, with a value for each pair. A word's profile is its truth on each judged
property. Factors are the principal components of the profiles, and a property's loadings say how it depends on each.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.signals import Signal
from lexiscope.tasks.verification.concepts import PredictedWords
from lexiscope.tasks.verification.grid import JudgedGrid
from lexiscope.tasks.verification.transfer import Estimates, Transfer
from lexiscope.tasks.verification.wording import DescribedProperties

TINY = 1e-3
SIMILARITY_SHARPNESS = 25  # similar properties are weighted by exp(this times their similarity)


def wording_signals(words: PredictedWords, properties: DescribedProperties, pairs: PairProducts) -> Iterator[Signal]:
    """Yield the signals that use no judgement."""
    wordings, matches = properties
    columns = pairs.targets
    cosines = []
    for view, vectors in words.views.vectors.items():
        cosines.append(pairs(np.nan_to_num(vectors), wordings.vectors[view.partition(":")[2]]))
        kind, _, embedding = view.partition(":")
        if kind == "word":
            yield Signal(f"word-cosine:{embedding}", cosines[-1], means="The cosine of the word and the wording.")
        else:
            yield Signal(f"gloss-cosine:{embedding}", cosines[-1], means="That of its definition and the wording.")
    means = matches.cosine.mean(axis=0)
    deviations = matches.cosine.std(axis=0) + TINY
    highest = matches.cosine.max(axis=0)
    cosine = np.mean(cosines, axis=0)
    yield Signal(
        "cosine-z",
        (cosine - means[columns]) / deviations[columns],
        means="The mean of those cosines, as a z-score among the judged concepts' for this property.",
    )
    yield Signal(
        "cosine-of-neighbors",
        (pairs(words.neighbors, matches.cosine.T) - means[columns]) / deviations[columns],
        means="The same for the judged concepts that are most like the word.",
    )
    yield Signal("cosine-spread", deviations[columns], means="How much the judged concepts' cosines differ.")
    yield Signal("best-cosine", highest[columns], means="The highest of them.")

    term_indicators = wordings.term_weights.sign()
    first, *others = words.views.term_strengths.values()
    for source, strengths in words.views.term_strengths.items():
        yield Signal(
            f"evidence:{source}",
            np.sqrt(pairs(strengths, wordings.term_weights)),
            means="How strongly a source states the property's terms of the word. Rare terms count most.",
        )
    yield Signal(
        "terms-stated",
        pairs(sum(others, start=first).sign(), term_indicators) / wordings.term_counts[columns],
        means="The share of the property's terms that any source states of the word.",
    )
    yield Signal(
        "evidence-of-neighbors",
        np.sqrt(pairs(words.neighbors, matches.evidence.T)),
        means="All sources' evidence for the judged concepts that are most like the word.",
    )
    mean_evidence = matches.evidence.mean(axis=0)
    yield Signal("mean-evidence", np.log(mean_evidence + TINY)[columns], means="That for all judged concepts.")
    yield Signal("terms", np.log(wordings.term_counts)[columns], means="The number of the property's terms.")
    yield Signal("rarest-term", wordings.rarest_zipfs[columns], means="The frequency of the rarest of them.")


def judged_signals(
    words: PredictedWords, judged: JudgedGrid, same_property: csr_array, pairs: PairProducts
) -> Iterator[Signal]:
    """Yield the signals of a property that people judged for other words.

    Args:
        words: The words.
        judged: The judgements.
        same_property: For each property, the columns of `judged` that are wordings of it, (properties, judged).
        pairs: The pairs of a word and a property.
    """
    columns = np.unique(same_property.indices)
    pooling = same_property[:, columns]
    weights = words.relevance[:, columns] + TINY

    def pooled(values: np.ndarray) -> np.ndarray:
        """Average a word's values over the data sets that judged the property, by how relevant each is to it."""
        return (pooling @ (weights * values).T)[pairs.targets, pairs.cues] / total_weights

    total_weights = (pooling @ weights.T)[pairs.targets, pairs.cues]
    truth = judged.truth[:, columns]
    base_rates = judged.base_rates[columns]
    deviations = np.nanstd(truth, axis=0) + TINY
    predicted = words.predicted[:, columns]
    yield Signal("regression", pooled(predicted), means="The truth that the property's own regression predicts.")
    yield Signal(
        "regression-z",
        np.arcsinh(pooled((predicted - base_rates) / deviations)),
        means="The same as a z-score among the judgements of the property.",
    )
    neighbors_judged = words.neighbors @ ~np.isnan(truth)
    vote = (words.neighbors @ np.nan_to_num(truth) + 1e-9 * base_rates) / (neighbors_judged + 1e-9)
    yield Signal("vote", np.sqrt(pooled(vote)), means="The mean judgement of the concepts most like the word.")
    yield Signal("base-rate", np.sqrt(pooled(base_rates)), means="The property's mean judgement.")
    yield Signal("deviation", pooled(deviations), means="The standard deviation of its judgements.")
    yield Signal("uncertainty", pooled(words.uncertainty[:, columns]), means="The regression's variance for the word.")
    yield Signal("relevance", total_weights, means="How many data sets judged the property for words of this kind.")


def transfer_signals(
    profiles: np.ndarray, words: PredictedWords, transfer: Transfer, estimates: Estimates, pairs: PairProducts
) -> Iterator[Signal]:
    """Yield the signals of a property that nobody judged.

    Args:
        profiles: Each word's truth on the judged properties, (words, judged).
        words: The words.
        transfer: What relates new properties to the judged ones.
        estimates: What it makes of the properties.
        pairs: The pairs of a word and a property.
    """
    columns = pairs.targets
    factors = transfer.factors(profiles)
    root_count = len(transfer.projection) ** 0.5

    def z_scores(loadings: np.ndarray) -> np.ndarray:
        return root_count * pairs(factors, loadings) / (np.linalg.norm(loadings, axis=1)[columns] + TINY)

    yield Signal(
        "transfer",
        pairs(factors, estimates.loadings),
        means="How far the word lies above the mean, by the regression from judged properties that are like this one.",
    )
    yield Signal("transfer-z", z_scores(estimates.loadings), means="The same as a z-score among the judged concepts.")
    yield Signal(
        "likely-base-rate", estimates.base_rates[columns], means="How common that regression expects it to be."
    )
    yield Signal(
        "likely-breadth",
        estimates.judged_shares[columns],
        means="The share of the concepts on which such properties were judged.",
    )
    yield Signal("projected-cosine", z_scores(estimates.cosine_loadings), means="The cosine, smoothed by the factors.")
    yield Signal("projected-evidence", z_scores(estimates.evidence_loadings), means="The evidence, smoothed likewise.")

    highest = estimates.similarities.max(axis=1)
    weights = np.exp(SIMILARITY_SHARPNESS * (estimates.similarities - highest[:, None]))
    weights /= weights.sum(axis=1, keepdims=True)
    relevance = pairs(words.relevance[:, transfer.columns], weights)
    yield Signal(
        "similar-properties",
        np.sqrt(pairs(profiles[:, transfer.columns].clip(0), weights) / (relevance + TINY)).clip(max=1),
        means="The word's mean truth on the judged properties that are most like this one.",
    )
    yield Signal("their-relevance", relevance, means="Whether those were judged for words of this kind.")
    yield Signal("their-similarity", highest[columns], means="How like this property the nearest of them is.")
    is_judged = (profiles != words.profiles).any(axis=1)
    yield Signal(
        "word-is-judged", is_judged[pairs.cues], means="Whether people's judgements are in the word's profile."
    )
