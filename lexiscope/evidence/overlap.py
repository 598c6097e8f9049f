"""Tell by its content whether a knowledge source restates a data set, and so would give the answers away.

A claim of a data set is a word with something that people said of it, such as (zebra, has stripes). A term is a content
word in its dictionary form.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.files import reading
from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.core.store import arrow_array, open_table

# Independent sources stay well below both: ConceptNet holds a third to a half of USF's or McRae's pairs.
MOST_OF_DATASET = 0.8
MOST_OF_SOURCE = 0.5
ROWS_AT_ONCE = 100_000
COLUMNS = ["concept", "term", "backward"]
(TAB,) = arrow_array(["\t"])


class Overlap(NamedTuple):
    """How far a data set and a source have the same (concept, term) pairs."""

    share_of_dataset: float
    share_of_source: float

    @property
    def is_restatement(self) -> bool:
        """Whether the source holds most of the data set, or consists mostly of it."""
        return self.share_of_dataset >= MOST_OF_DATASET or self.share_of_source >= MOST_OF_SOURCE


def claimed_terms(claims: Iterable[tuple[Item, str]], language: Language) -> set[str]:
    """Write a data set's pairs as the index would hold them: a concept and a term, with a tab between."""
    terms_of = cache(language.terms)
    return {f"{item.lemma}\t{term}" for item, text in claims for term in terms_of(text)}


def overlap(dataset_pairs: set[str], index: Path) -> Overlap:
    """Compare the result of `claimed_terms` with a source's index.

    The index holds an edge both forward and backward, and a copy may have its two ends swapped. So the source's
    share is counted for each direction, and the larger is given.
    """
    wanted_pairs = arrow_array(dataset_pairs)
    wanted_concepts = arrow_array({pair.partition("\t")[0] for pair in dataset_pairs})
    shared_pairs: set[str] = set()
    shared_rows: Counter[str] = Counter()  # by direction
    all_rows: Counter[str] = Counter()
    with reading(index):
        for batch in open_table(index).iter_batches(ROWS_AT_ONCE, columns=COLUMNS, use_threads=False):
            of_concepts = batch.filter(pc.is_in(batch["concept"], value_set=wanted_concepts))
            pairs = pc.binary_join_element_wise(of_concepts["concept"], of_concepts["term"], TAB)
            is_shared = pc.is_in(pairs, value_set=wanted_pairs)
            shared_pairs.update(pairs.filter(is_shared).to_pylist())
            shared_rows.update(_count_directions(of_concepts.filter(is_shared)))
            all_rows.update(_count_directions(batch))
    return Overlap(
        share_of_dataset=len(shared_pairs) / max(len(dataset_pairs), 1),
        share_of_source=max((shared_rows[direction] / rows for direction, rows in all_rows.items() if rows), default=0),
    )


def _count_directions(facts: pa.RecordBatch) -> dict[str, int]:
    return {"forward": facts["backward"].false_count, "backward": facts["backward"].true_count}
