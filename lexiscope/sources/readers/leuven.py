"""The Leuven concept database (De Deyne et al. 2008): how many of four people judged a property true of a concept.

Animals and artifacts have properties of their own, each in two files: those that people listed for single concepts, and
for whole categories. All was judged in Dutch. The English labels are rough, and have the Dutch word in brackets where
two Dutch words have one translation.
"""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from lexiscope.sources.judgements import JudgedGrid, read_released_table, released_codes, save_grids
from lexiscope.sources.schemas import ReadOptions
from lexiscope.sources.streams import find_file

RATERS = 4
SLIP = 12  # the count in one cell of the release
DOMAINS = ("animal", "artifact")
KINDS_OF_PROPERTY = ("exemplar", "category")
# A count of 0 for such a property need not mean its opposite: by that, four in five tools would be expensive.
NEGATED = re.compile(r"\b(?:not|no)\b|n't\b")
DUTCH_WORD = re.compile(r" \([^()]*\)$")
# These labels are misspelt, or would be taken in another sense than the one that was judged. A name such as
# bow.n.04 is a sense of WordNet 3.0.
CONCEPT_NAMES = {
    "(hot air) balloon": "hot-air balloon",
    "bow": "bow.n.04",
    "canon": "cannon",
    "club": "club.n.03",
    "dungarees": "overalls",
    "file": "file.n.04",
    "filling knife": "putty knife",
    "flee": "flea",
    "glass": "glass.n.02",
    "go-cart": "go-kart",
    "organ": "organ.n.05",
    "pants": "trousers",
    "plane": "plane.n.05",
    "ray": "ray.n.07",
    "recorder": "recorder.n.04",
    "scales": "scale",
    "sole": "sole.n.04",
    "top": "top.n.10",
    "triangle": "triangle.n.05",
}


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    """Write the share of the raters who said yes to each pair."""
    save_grids([_read_domain(path, domain) for domain in DOMAINS], path, output)


def _read_domain(folder: Path, domain: str) -> JudgedGrid:
    """Join a domain's two files. Concepts with one English name are averaged, as are a property's two copies."""
    columns_by_label = defaultdict(list)
    concepts: list[str] = []
    for kind in KINDS_OF_PROPERTY:
        table = read_released_table(find_file(folder, f"{domain}_{kind}_features_sum.csv"))
        if concepts and table.typed(0) != concepts:
            raise table.error(None, f"its concepts are not those of the other file of {domain}s. Download both again.")
        concepts = table.typed(0)
        counts = released_codes(table, [*range(RATERS + 1), SLIP])
        shares = np.where(counts == SLIP, np.nan, counts / RATERS)
        for label, column in zip(table.headers[1:], shares.T, strict=True):
            if not NEGATED.search(label):
                columns_by_label[label].append(column)

    # An English property holds where either Dutch one does: a table has legs, though not those of a person.
    columns_by_property = defaultdict(list)
    for label, columns in columns_by_label.items():
        columns_by_property[DUTCH_WORD.sub("", label)].append(np.mean(columns, axis=0))
    truth = np.column_stack([np.max(columns, axis=0) for columns in columns_by_property.values()])

    names = np.array([CONCEPT_NAMES.get(label) or DUTCH_WORD.sub("", label) for label in concepts])
    distinct_names = list(dict.fromkeys(names.tolist()))
    averaged = np.array([truth[names == name].mean(axis=0) for name in distinct_names])
    return JudgedGrid(distinct_names, list(columns_by_property), averaged)
