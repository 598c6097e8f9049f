"""Score `extend` on scales that no model of the run has seen, from few ratings and many, random or suggested."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import lexiscope
from lexiscope.core.items import WordUse
from lexiscope.queries.extend.profiler import ProfiledWord, Profiler
from lexiscope.queries.run import Run
from lexiscope.tasks.ratings.extension.profiles import Profiles
from lexiscope.tasks.ratings.extension.scale_extension import ScaleExtension, Words
from lexiscope.tasks.ratings.extension.suggestions import most_informative

RATED_COUNTS = (30, 60, 120, 400)
LIST_LENGTH = 900
MOST_WORDS = 2000  # of a data set, from which the lists are drawn


def read_things(folder: Path) -> pd.DataFrame:
    """Read THINGSplus's 11 scales, without the numbered homonyms, such as bat1, whose senses the file does not give."""
    table = pd.read_csv(folder / "things-properties.csv", index_col="uniqueID").filter(like="_mean")
    table.index = table.index.str.replace("_", " ")
    return table[~table.index.str.contains(r"\d")]


def read_socialness(folder: Path) -> pd.DataFrame:
    """Read a fixed sample of Diveica, Pexman and Binney's ratings."""
    table = pd.read_csv(folder / "socialness.csv", index_col="Word", keep_default_na=False)
    return table[["Mean"]].sample(MOST_WORDS, random_state=0)


def score_draws(run: Run, table: pd.DataFrame, n_draws: int) -> Iterator[dict[str, object]]:
    """Draw lists of words, have some of each list rated, and score the predictions for its other words."""
    profiled = Profiler(run).profile([WordUse(word) for word in table.index])
    known = [word for word in profiled if isinstance(word, ProfiledWord)]
    ratings = table.loc[[word.use.text for word in known]].to_numpy()
    no_predictors = np.empty((len(known), 0))
    words = Words(Profiles.joined([word.profile for word in known]), [word.family for word in known], no_predictors)
    for draw in range(n_draws):
        listed = np.random.default_rng(draw).permutation(len(known))[:LIST_LENGTH]
        listed_words = words.subset(listed)
        suggested = listed[most_informative(listed_words.profiles, listed_words.families, max(RATED_COUNTS))]
        for choice, order in {"random": listed, "suggested": suggested}.items():
            for count in RATED_COUNTS:
                rated = order[:count]
                yield {"rated": count, "choice": choice, **_scores(words, ratings, rated, np.setdiff1d(listed, rated))}


def _scores(words: Words, ratings: np.ndarray, rated: np.ndarray, unrated: np.ndarray) -> dict[str, float]:
    extension = ScaleExtension(words.subset(rated), ratings[rated])
    predicted = extension.predict(words.subset(unrated))
    human = ratings[unrated]
    return {
        "r": _mean_correlation(predicted.score, human),
        "reported r": _mean_correlation(extension.held_out, ratings[rated]),
        "coverage": float(np.mean((predicted.low <= human) & (human <= predicted.high))),
    }


def _mean_correlation(predicted: np.ndarray, human: np.ndarray) -> float:
    return float(pd.DataFrame(predicted).corrwith(pd.DataFrame(human)).mean())


def main() -> None:
    """Print each data set's means over the scales and the draws, with the standard deviation of r over the draws."""
    readers = {"things": read_things, "socialness": read_socialness}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with things-properties.csv and socialness.csv")
    parser.add_argument("--results", type=Path, help="a finished run; default: the newest")
    parser.add_argument("--only", nargs="+", choices=readers, default=list(readers))
    parser.add_argument("--draws", type=int, default=10)
    options = parser.parse_args()
    run = lexiscope.load(options.results).run
    for name in options.only:
        draws = pd.DataFrame(score_draws(run, readers[name](options.folder), options.draws)).groupby(
            ["rated", "choice"]
        )
        print(name, draws.mean().assign(sd=draws["r"].std()).round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
