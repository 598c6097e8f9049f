"""The terms that go with a word in everyday life, which help to choose the sense of another word in its sentence."""

from collections import Counter
from collections.abc import Iterable

from lexiscope.core.items import Item
from lexiscope.evidence.source import Source

EVERYDAY_KINDS = ("association", "commonsense")
MOST_TERMS = 60  # a large source links a common word to hundreds, which go with anything


def linked_terms(sources: Iterable[Source], item: Item) -> list[str]:
    """List the terms that sources of associations and of common sense link to an item most strongly."""
    weights: Counter[str] = Counter()
    for source in sources:
        if source.kind in EVERYDAY_KINDS:
            weights.update(source.vector(item))
    return [term for term, _ in weights.most_common(MOST_TERMS)]
