"""Score predicted ratings against people's, over all folds together."""

import warnings

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from lexiscope.core.items import texts_of
from lexiscope.core.metrics import System
from lexiscope.core.scores import CEILING, Scores, by_system, embeddings_by_model, kinds_of, rivals
from lexiscope.core.statistics import from_resamples, resampling_weights
from lexiscope.language.words import bare_word
from lexiscope.tasks.base import Scoring
from lexiscope.tasks.ratings.data import Ratings

MOST_BLOCKS = 2000
LEAST_SENSE_ROWS = 20


class Resampler:
    """Whole words are resampled, in random blocks where they are many. Figures come by resample and scale."""

    def __init__(self, data: Ratings) -> None:
        blocks = data.parts(MOST_BLOCKS)
        self._membership = csr_array((np.ones(len(blocks)), (blocks, np.arange(len(blocks)))))
        self._weights = resampling_weights(self._membership.shape[0])

    def mean(self, cells: np.ndarray) -> np.ndarray:
        """Of the cells that are not NaN."""
        sums, counts = (
            self._weights @ (self._membership @ own) for own in (np.nan_to_num(cells), ~np.isnan(cells) * 1.0)
        )
        return sums / counts

    def pearson(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        x, y = _shared(x, y)
        x, y = x - np.nanmean(x, axis=0), y - np.nanmean(y, axis=0)
        mean_x, mean_y = self.mean(x), self.mean(y)
        return (self.mean(x * y) - mean_x * mean_y) / np.sqrt(
            (self.mean(x * x) - mean_x**2) * (self.mean(y * y) - mean_y**2)
        )

    def spearman(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return self.pearson(*(pd.DataFrame(own).rank().to_numpy() for own in _shared(x, y)))


def _shared(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    is_missing = np.isnan(x) | np.isnan(y)
    return np.where(is_missing, np.nan, x), np.where(is_missing, np.nan, y)


# A resample can miss every word of a sparse scale, and is then left out.
@np.errstate(invalid="ignore", divide="ignore")
def score(data: Ratings, predictions: pd.DataFrame, scoring: Scoring, scores: Scores) -> dict[str, pd.DataFrame]:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        _score_systems(data, predictions, scores.cover(data.items, scoring.embeddings), scores)
    headline = predictions[predictions["variant"] == "default"]
    rows, columns = headline["row"].to_numpy(), headline["column"].to_numpy()
    headline = headline.assign(
        word=texts_of(data.items)[rows], scale=np.array(data.scales)[columns], gold=data.values[rows, columns]
    )
    sentences = np.array([item.sentence for item in data.items], object)
    senses = np.array([item.sense_name for item in data.items], object)
    headline = headline.assign(sentence=pd.array(sentences[rows], "string"), sense=pd.array(senses[rows], "string"))
    names = ["embedding", "model", "split", "word", "sentence", "sense", "scale", "gold", "score", "low", "high"]
    return scores.frames() | {"predictions": headline[names]}


def _score_systems(data: Ratings, predictions: pd.DataFrame, common: np.ndarray, scores: Scores) -> None:
    resampler, gold = Resampler(data), data.values

    def record(system: System, subset: str, metric: str, draws: np.ndarray, cells: np.ndarray) -> None:
        is_scored = ~np.isnan(cells)
        scores.add(
            system, "mean", subset, metric, from_resamples(np.nanmean(draws, axis=1)), int(is_scored.any(axis=1).sum())
        )
        if subset == "all" and system.variant in ("default", "ceiling"):
            for scale, own, count in zip(data.scales, draws.T, is_scored.sum(axis=0).tolist(), strict=True):
                scores.add(system, "mean", f"scale:{scale}", metric, from_resamples(own), count)

    correlated = {}
    for system, frame in by_system(predictions).items():
        predicted, low, high = (_matrix(frame, name, gold.shape) for name in ("score", "low", "high"))
        inside = np.where(np.isnan(predicted), np.nan, (low <= gold) & (gold <= high))
        record(system, "all", "rmse", np.sqrt(resampler.mean((predicted - gold) ** 2)), predicted)
        record(system, "all", "interval-coverage", resampler.mean(inside), predicted)
        if system.embedding == "none":  # its predictions differ between folds alone, so a correlation means nothing
            continue
        correlated[system] = predicted
        record(system, "all", "pearson", resampler.pearson(predicted, gold), predicted)
        record(system, "all", "spearman", resampler.spearman(predicted, gold), predicted)
        if system.variant == "default":
            shared = np.where(common[:, None], predicted, np.nan)
            record(system, "common", "pearson", resampler.pearson(shared, gold), shared)
            ours, theirs = (_within_words(own, data) for own in _shared(predicted, gold))
            if (~np.isnan(ours)).any(axis=1).sum() >= LEAST_SENSE_ROWS:
                record(system, "within-word", "pearson", resampler.pearson(ours, theirs), ours)
    if data.noise is not None and not np.isnan(data.noise).all(axis=0).any():
        variance = resampler.mean((gold - np.nanmean(gold, axis=0)) ** 2)
        record(CEILING, "all", "pearson", np.sqrt(np.maximum(1 - resampler.mean(data.noise) / variance, 0)), gold)
    for model, own in embeddings_by_model(correlated).items():
        _break_down(data, model, {name: correlated[system] for name, system in own.items()}, scores)
    for rivalry in rivals(correlated):
        first, second = _shared(correlated[rivalry[1]], correlated[rivalry[2]])
        gaps = np.nanmean(resampler.pearson(first, gold) - resampler.pearson(second, gold), axis=1)
        scores.compare(rivalry, "mean", "pearson", from_resamples(gaps), int((~np.isnan(first)).any(axis=1).sum()))


def _break_down(data: Ratings, model: str, predicted: dict[str, np.ndarray], scores: Scores) -> None:
    """Scales by their correlation, and kinds of word by the share of the scales' variance that is explained."""
    gold = pd.DataFrame(np.where(np.isnan(sum(predicted.values())), np.nan, data.values))
    correlations = pd.DataFrame({name: gold.corrwith(pd.DataFrame(own)) for name, own in predicted.items()}).dropna()
    for column, own in correlations.iterrows():
        scores.add_gaps(model, "scale", data.scales[column], own.to_dict(), int(gold[column].count()))
    explained = {name: 1 - ((gold - own) ** 2 / gold.var()).mean(axis=1) for name, own in predicted.items()}
    scores.break_down(model, "kind of word", explained, kinds_of(data.items))


def _matrix(frame: pd.DataFrame, name: str, shape: tuple[int, ...]) -> np.ndarray:
    cells = np.full(shape, np.nan)
    cells[frame["row"], frame["column"]] = frame[name]
    return cells


def _within_words(cells: np.ndarray, data: Ratings) -> np.ndarray:
    """For words with several cued senses, each sense less their mean. Other rows are NaN."""
    words = pd.Series([bare_word(item.text) if item.cue else str(row) for row, item in enumerate(data.items)])
    grouped = pd.DataFrame(cells).groupby(words)
    return np.where(grouped.transform("count") > 1, cells - grouped.transform("mean"), np.nan)
