"""The catalogue's entry for the Lancaster norms reads a table with the published headers and invented numbers."""

import csv

from lexiscope.sources.catalogue import load_catalogue
from lexiscope.sources.readers import ratings

SENSES = ["Auditory", "Gustatory", "Haptic", "Interoceptive", "Olfactory", "Visual"]
BODY_PARTS = ["Foot_leg", "Hand_arm", "Head", "Mouth", "Torso"]
DIMENSIONS = SENSES + BODY_PARTS
SCALES = [dimension.lower().partition("_")[0] for dimension in DIMENSIONS]
SUMMARIES = {"Max_strength": 4.5, "Minkowski3": 5.1, "Exclusivity": 0.4, "Dominant": "Visual"}
RATER_COUNTS = {"N_known": 18, "List_N": 20, "Percent_known": 0.9}
WORDS = ["A CAPPELLA", "BELL", "FALSE", "NULL", "TRUE", "ZEBRA"]


def mean_ratings(word):
    """Invent a different mean for each word and dimension, from 0 up."""
    return [(WORDS.index(word) + 3 * number) / 8 for number in range(len(DIMENSIONS))]


def published_row(word):
    row = {"Word": word}
    row |= {f"{dimension}.mean": mean for dimension, mean in zip(DIMENSIONS, mean_ratings(word), strict=True)}
    row |= {f"{dimension}.SD": 1.5 for dimension in DIMENSIONS}
    for part in ("perceptual", "action", "sensorimotor"):
        row |= {f"{name}.{part}": value for name, value in SUMMARIES.items()}
    for part in ("perceptual", "action"):
        row |= {f"{name}.{part}": value for name, value in RATER_COUNTS.items()}
    row |= {"Mean_age.perceptual": 36.2, "Mean_age.action": 35.8}
    return row | {"List#.perceptual": "PN_Sample_1.csv", "List#.action": "MN_Sample_1.csv"}


def test_only_the_eleven_means_become_scales(convert, tmp_path):
    entry = load_catalogue()["lancaster"]
    path = tmp_path / entry.files[0].name
    published_rows = [published_row(word) for word in WORDS]
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, published_rows[0])
        writer.writeheader()
        writer.writerows(published_rows)
    rows = convert(ratings, path, "ratings", **entry.options)
    read = {(word, scale): rating for word, _sentence, _pos, scale, rating, *_spread in rows}
    expected = {(word, scale): mean for word in WORDS for scale, mean in zip(SCALES, mean_ratings(word), strict=True)}
    assert read == expected
