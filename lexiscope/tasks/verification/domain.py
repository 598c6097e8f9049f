"""The applicability domain of some judgements: the kinds of word that they can speak for.

People judged animals, tools and places. Nothing in that says whether envy is heavy. A word's kind is the WordNet
category of its sense, such as noun.animal.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lexiscope.core.items import Item, Synset
from lexiscope.core.protocols import Language

LEAST_CATEGORY_SHARE = 0.005  # of the judged concepts
MOSTLY_PHYSICAL = 0.85  # above this share, the few other concepts are thought of as things too, as a menu is
PHYSICAL_ENTITY = "physical_entity.n.01"
BROADEST_NOUNS = "noun.Tops"  # the category of words such as animal and food


@dataclass(frozen=True)
class JudgedKinds:
    """The kinds of word that people judged enough of."""

    categories: list[str]  # empty in a language without WordNet
    are_physical: bool

    @classmethod
    def of(cls, concepts: Sequence[Item], language: Language) -> "JudgedKinds":
        senses = [concept.sense for concept in concepts if concept.sense]
        counts = Counter(sense.category for sense in senses)
        categories = sorted(category for category in counts if counts[category] >= LEAST_CATEGORY_SHARE * len(senses))
        physical_count = sum(_is_physical(sense, language) for sense in senses)
        return cls(categories, are_physical=physical_count > MOSTLY_PHYSICAL * len(senses))

    def include(self, item: Item, language: Language) -> bool:
        """Say whether an item is of one of the kinds. One whose kind is unknown gets the benefit of the doubt."""
        sense = item.sense
        if sense is None or not sense.category or not self.categories:
            return True
        if self.are_physical and not _is_physical(sense, language):
            return False
        return sense.category in (*self.categories, BROADEST_NOUNS)


def _is_physical(sense: Synset, language: Language) -> bool:
    return PHYSICAL_ENTITY in language.ancestors(sense)
