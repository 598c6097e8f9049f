"""Tell, by content, whether a knowledge source restates a data set."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.core.files import reading
from lexiscope.core.items import Item
from lexiscope.core.protocols import Language
from lexiscope.core.store import open_table

# Independent sources stay well below both: ConceptNet holds a third to a half of USF's or McRae's pairs.
MOST_OF_DATASET = 0.8
MOST_OF_SOURCE = 0.5


def claimed_terms(claims: Iterable[tuple[Item, str]], language: Language) -> set[str]:
    """A data set's pairs as the index would hold them."""
    return {f"{item.lemma}\t{term}" for item, text in claims for term in language.terms(text)}


def overlap(wanted: set[str], index: Path) -> tuple[float, float]:
    """The share of a data set's pairs that a source has, and the share of the source that they make."""
    wanted_array = pa.array(wanted, pa.string())
    shared: set[str] = set()
    restated, stated = Counter[bool](), Counter[bool]()
    with reading(index):
        for batch in open_table(index).iter_batches(500_000, columns=["concept", "term", "backward"]):
            keys = pc.binary_join_element_wise(batch["concept"], batch["term"], "\t")
            found = pc.is_in(keys, value_set=wanted_array)
            shared.update(keys.filter(found).to_pylist())
            for backward in (False, True):  # a copy may have its two ends swapped
                direction = pc.equal(batch["backward"], backward)
                restated[backward] += pc.and_(found, direction).true_count
                stated[backward] += direction.true_count
    return len(shared) / max(len(wanted), 1), max((restated[d] / max(stated[d], 1) for d in stated), default=0.0)


def restates(share_of_dataset: float, share_of_source: float) -> bool:
    return share_of_dataset >= MOST_OF_DATASET or share_of_source >= MOST_OF_SOURCE
