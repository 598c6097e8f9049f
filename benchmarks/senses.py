"""Score a run's choice of senses: its errors on tagged sentences, and agreement with RAW-C's ratings."""

import argparse
import csv
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import lexiscope
from lexiscope.api.results import Results
from lexiscope.core.items import WordUse
from lexiscope.language.english import English


class Agreement(NamedTuple):
    """How well `lexiscope uses` agrees with people on how related a word's meanings in two sentences are."""

    spearman: float
    unanswered_pairs: int


def outcomes(english: English, path: Path) -> pd.DataFrame:
    """Tell, for each row of a sense-tagged table, how the choice of its sense turned out.

    The table's columns are word, sentence and senses, and perhaps split, pos and start. Any of the synsets in `senses`
    is right. A wrong choice is *unrelated* unless it is a shade of the same meaning as one of them.
    """
    table = pd.read_csv(path, sep="\t", keep_default_na=False, quoting=csv.QUOTE_NONE)
    rows = table.to_dict("records")
    uses = [WordUse(row["word"], row["sentence"], row.get("pos"), row.get("start")) for row in rows]
    records = []
    for row, reading in zip(rows, english.disambiguate(uses), strict=True):
        item = reading.item
        right_senses = [sense for sense, _ in reading.senses if sense.name in row["senses"].split()]
        is_unrelated = not any(english.are_related(item, replace(item, sense=sense)) for sense in right_senses)
        records.append(
            {
                "split": row.get("split", "all"),
                "right": item.sense in right_senses,
                "related": not is_unrelated and item.sense not in right_senses,
                "unrelated": is_unrelated,
                "unrelated, no note": is_unrelated and not reading.note,
                "note": bool(reading.note),
            }
        )
    return pd.DataFrame(records)


def agreement_with_raw_c(results: Results, path: Path) -> Agreement:
    """Correlate the run's similarities with the mean ratings in RAW-C (Trott and Bergen, 2021)."""
    similarities = results.uses(file=path)["similarity"]
    human_ratings = pd.read_csv(path)["mean_relatedness"]
    return Agreement(
        spearman=similarities.corr(human_ratings, method="spearman"),
        unanswered_pairs=int(similarities.isna().sum()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=Path, help="a finished run; default: the newest")
    parser.add_argument("--senses", type=Path, help="a table of words in sentences with their WordNet senses")
    parser.add_argument("--raw-c", type=Path, help="raw-c.csv, of Trott and Bergen (2021)")
    options = parser.parse_args()
    results = lexiscope.load(options.results)
    if options.senses:
        shares = outcomes(results.run.english(), options.senses).groupby("split").mean()
        print(shares.round(3).to_string())
    if options.raw_c:
        agreement = agreement_with_raw_c(results, options.raw_c)
        print(f"RAW-C, Spearman: {agreement.spearman:.3f} ({agreement.unanswered_pairs} pairs unanswered)")


if __name__ == "__main__":
    main()
