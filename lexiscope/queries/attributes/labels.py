"""Look up how people labelled the very triples that a query asks about.

A *triple* asks whether one word, the *pivot*, has an *attribute* that another, the *comparison*, lacks.
"""

from collections.abc import Collection

import pyarrow.compute as pc

from lexiscope.core.store import is_among
from lexiscope.language.words import normalize
from lexiscope.queries.final_model import FinalModel
from lexiscope.tasks.attributes.data import Triple
from lexiscope.tasks.attributes.model import AttributeModel

PREFIX_LETTERS = 3  # a plural keeps so many of its singular's first letters


def human_labels(final: FinalModel[AttributeModel], triples: Collection[Triple]) -> dict[Triple, bool]:
    """Give the labels of those triples that are in the model's data set, in any spelling of their words.

    An item's key is the same for every spelling of a concept. Resolving all of the data set's words to keys would cost
    more than the query, so only those that start like an asked word are resolved.
    """
    if final.dataset.model_labelled:
        return {}
    rows = final.table
    if final.dataset.options.get("skip_train"):  # nobody judged those triples, which were generated from norms
        rows = rows.filter(pc.invert(is_among(rows["split"], ["train"])))

    def key_of(text: str) -> str:
        return final.language.item(text).key

    # Each column rules out most of the rows that are left, so that the next has fewer words to resolve.
    for position, column in enumerate(Triple._fields):
        items = {triple[position] for triple in triples}
        keys = {item.key for item in items}
        prefixes = {_prefix(text) for item in items for text in (item.key, item.text)}
        texts = [text for text in rows[column].unique().to_pylist() if _prefix(text) in prefixes]
        rows = rows.filter(is_among(rows[column], [text for text in texts if key_of(text) in keys]))

    label_of_keys = {tuple(key_of(row[column]) for column in Triple._fields): row["label"] for row in rows.to_pylist()}
    keys_of = {triple: (triple.pivot.key, triple.comparison.key, triple.attribute.key) for triple in triples}
    return {triple: label_of_keys[keys] for triple, keys in keys_of.items() if keys in label_of_keys}


def _prefix(text: str) -> str:
    return normalize(text)[:PREFIX_LETTERS]
