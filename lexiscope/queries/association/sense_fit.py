"""Tell which of a word's associates belong to the sense that the user chose.

People answer a bare word in any of its meanings: pitcher brings both water and baseball to mind. A sense's *rivals* are
the word's senses that are unrelated to it. An associate fits the sense unless it is nearer to a rival's definition.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from lexiscope.core.items import Item, Synset
from lexiscope.language.english import English
from lexiscope.language.glosses import extended_gloss
from lexiscope.modelling.resources import Resources
from lexiscope.queries.association.definition_relatedness import DefinitionRelatedness

ITEMS_CACHED = 1024
MOST_SENSES = 12  # of a word, the likeliest first
LEAST_COSINE_OF_RELATED_GLOSSES = 0.65  # WordNet alone misses that a pitcher and a pitcher's position are related
# Nearness is in standard deviations of an unrelated word's cosine with a definition.
IN_GLOSS_BONUS = 2.0
RANK_PENALTY = 0.1  # for each likelier sense of the word
# Most people answer a word's ordinary sense, so an associate in doubt goes to that.
LEAST_LEAD_OF_ORDINARY_SENSE = -0.3
LEAST_LEAD_OF_OTHER_SENSE = 0.5
LEAST_NEARNESS_TO_OTHER_SENSE = 2.0  # beyond what comes of the word itself, which all its definitions start with


class SenseFit:
    """Sorts associates among the senses of a word, by WordNet's definitions and the run's embeddings."""

    def __init__(self, resources: Resources) -> None:
        self._language = resources.language
        self._relatedness = DefinitionRelatedness(resources)
        self._other_senses = lru_cache(maxsize=ITEMS_CACHED)(self._relate_other_senses)

    def has_rivals(self, item: Item) -> bool:
        """Tell whether an item is one chosen meaning of a word that has others."""
        return item.is_chosen and not all(is_related for _, is_related in self._other_senses(item))

    def fits(self, item: Item, associates: Sequence[Item]) -> np.ndarray:
        """Tell for each associate of an item's word whether it belongs to the item's sense."""
        if not (associates and self.has_rivals(item)):
            return np.ones(len(associates), bool)
        cue_terms = self._language.terms(item.cue or "")
        is_in_cue = np.array([self._language.term(associate.word) in cue_terms for associate in associates])
        return is_in_cue | self._is_nearest_to_sense(item, associates)

    def _is_nearest_to_sense(self, item: Item, associates: Sequence[Item]) -> np.ndarray:
        senses, are_related = zip(*self._other_senses(item), strict=True)
        glosses = [self._describe(item), *map(self._gloss, senses)]
        are_alike = self._relatedness.cosines_with_first(glosses) > LEAST_COSINE_OF_RELATED_GLOSSES
        is_own = np.array([True, *are_related]) | are_alike
        nearness = self._nearness(associates, glosses) - RANK_PENALTY * np.arange(len(glosses))
        lead = nearness[:, is_own].max(axis=1) - nearness[:, ~is_own].max(axis=1, initial=-np.inf)
        if self._language.are_related(item, self._language.item(item.lemma)):
            return lead > LEAST_LEAD_OF_ORDINARY_SENSE
        nearness_of_definitions = self._nearness(associates, glosses, apart_from=item.lemma)[:, is_own].max(axis=1)
        return (lead > LEAST_LEAD_OF_OTHER_SENSE) & (nearness_of_definitions > LEAST_NEARNESS_TO_OTHER_SENSE)

    def _relate_other_senses(self, item: Item) -> list[tuple[Synset, bool]]:
        """List the likeliest other senses of an item's word, each with whether it is related to the item's."""
        senses = [sense for sense in self._language.senses(item.lemma)[:MOST_SENSES] if sense != item.sense]
        return [(sense, self._language.are_related(item, replace(item, sense=sense, cue=None))) for sense in senses]

    def _describe(self, item: Item) -> str:
        """Give the definition of an item's sense or, if its cue fits no sense, the cue."""
        return self._gloss(item.sense) if item.sense else item.gloss_text

    def _gloss(self, sense: Synset) -> str:
        assert isinstance(self._language, English), "No other language has senses."
        return extended_gloss(sense, self._language.wordnet)

    def _nearness(
        self, associates: Sequence[Item], glosses: Sequence[str], apart_from: str | None = None
    ) -> np.ndarray:
        """Score each associate against each gloss, by occurring in it and by cosines, as (associates, glosses)."""
        words = [associate.word for associate in associates]
        terms_by_gloss = [set(self._language.terms(gloss)) for gloss in glosses]
        is_in_gloss = [[self._language.term(word) in terms for terms in terms_by_gloss] for word in words]
        nearness = IN_GLOSS_BONUS * np.array(is_in_gloss)
        return nearness + np.nan_to_num(self._relatedness.of(associates, glosses, apart_from))
