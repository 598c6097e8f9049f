"""Compare the fused model of ratings with language models, on the words for which their estimates were published.

Each model here is fitted anew on one data set's training words. It reads the run's embeddings, its dictionary and its
free associations, and neither the run's models nor any other ratings.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

import lexiscope
from lexiscope.core.items import WordUse
from lexiscope.modelling.resources import Resources
from lexiscope.queries.extend.inputs import signal_resources
from lexiscope.tasks.ratings.data import Ratings
from lexiscope.tasks.ratings.models.fused import FusedRatings

Comparison = dict[str, object]  # a row of the table
# The headers of Trott's estimates, with those of the same scales in the Glasgow norms.
GLASGOW_HEADERS = {
    "AoA": "AoA.M",
    "Arousal": "Arousal.M",
    "Concreteness": "Concreteness.M",
    "Dominance": "Dominance.M",
    "Familiarity": "Familiarty.M",
    "Gender": "Gender.M",
    "Imageability": "Imag.M",
    "Size": "Size.M",
    "Valence": "Valence.M",
}
N_FOLDS = 5


def as_ratings(table: pd.DataFrame, resources: Resources) -> Ratings:
    """Make a data set of a table that has words for its index and scales for its columns."""
    language = resources.language
    items = [reading.item for reading in language.disambiguate([WordUse(word) for word in table.index])]
    families = np.array([language.family_key(word) for word in table.index])
    return Ratings(items, list(table.columns), table.to_numpy(float), families)


def predict_unseen(training: Ratings, words: Sequence[str], resources: Resources) -> np.ndarray:
    """Fit the model, and predict some words. One that is a form of a training word is predicted without that word."""
    items = [reading.item for reading in resources.language.disambiguate([WordUse(word) for word in words])]
    return FusedRatings().fit(training, resources).predict(items, resources).score


def compare_familiarity(folder: Path, resources: Resources) -> Iterator[Comparison]:
    """Use Conde et al.'s split of the words that both the Glasgow and the MRC norms have."""
    training = pd.read_excel(folder / "llm" / "familiarity-train.xlsx", index_col="Word", keep_default_na=False)
    test = pd.read_excel(folder / "llm" / "familiarity-test.xlsx", index_col="Word", keep_default_na=False)
    test["fused"] = predict_unseen(as_ratings(training[["FAM_Glas"]], resources), test.index, resources)
    r = test.corr()["FAM_Glas"]
    yield {
        "items": f"familiarity, {len(test):,} words",
        "prompted": r["logprobs_v02_standard_prompt_gpt4omini"],
        "fine-tuned": r["fam_ft_v01_glas_gpt4omini"],
        "fused": r["fused"],
    }


def compare_iconicity(folder: Path, resources: Resources) -> Iterator[Comparison]:
    """Train on the half of Winter et al.'s words that Conde et al. did not test on."""
    test = pd.read_excel(folder / "llm" / "iconicity-en-test.xlsx", index_col="word", keep_default_na=False)
    rated = pd.read_csv(folder / "ratings" / "iconicity_ratings_cleaned.csv", index_col="word", keep_default_na=False)
    training = rated.drop(test.index)[["rating"]]
    test["fused"] = predict_unseen(as_ratings(training, resources), test.index, resources)
    r = test.corr()["rating"]
    yield {"items": f"iconicity, {len(test):,} words", "fine-tuned": r["iconicity_new"], "fused": r["fused"]}


def compare_glasgow_senses(folder: Path, resources: Resources) -> Iterator[Comparison]:
    """Cross-validate on all of the Glasgow norms, and score the senses that Trott had GPT-4 rate."""
    human = pd.read_csv(folder / "ratings" / "glasgow.csv", index_col="Words", keep_default_na=False)
    human = human[list(GLASGOW_HEADERS.values())].set_axis(list(GLASGOW_HEADERS), axis="columns")
    prompted = pd.read_csv(folder / "llm" / "glasgow_gpt-4.csv", index_col="word")
    ratings = as_ratings(human, resources)
    fused = human * np.nan
    for split in ratings.splits(N_FOLDS):
        fused.iloc[split.test] = predict_unseen(ratings.subset(split.training), human.index[split.test], resources)
    senses = human.loc[human.index.intersection(prompted.index)]
    r = pd.DataFrame({"prompted": senses.corrwith(prompted), "fused": senses.corrwith(fused)})
    yield {"items": f"Glasgow, {len(senses):,} senses", **r.mean()}
    for scale, scale_r in r.iterrows():
        yield {"items": f"Glasgow, {scale}", **scale_r}


def main() -> None:
    """Print Pearson's r with people's ratings for each set of items."""
    comparisons = {
        "familiarity": compare_familiarity,
        "iconicity": compare_iconicity,
        "glasgow": compare_glasgow_senses,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with the estimates in llm/, and people's ratings in ratings/")
    parser.add_argument("--results", type=Path, help="a finished run; default: the newest")
    parser.add_argument("--only", nargs="+", choices=comparisons, default=list(comparisons))
    options = parser.parse_args()
    resources = signal_resources(lexiscope.load(options.results).run)
    rows = [row for name in options.only for row in comparisons[name](options.folder, resources)]
    print(pd.DataFrame(rows).round(3).to_string(index=False, na_rep=""))


if __name__ == "__main__":
    main()
