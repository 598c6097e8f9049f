"""Decide which stimulus of a data set, if any, is the word that a user means.

A *stimulus* is a word as people were given it, with any cue, sentence or part of speech. One that has none of those
is *bare*, and people are taken to have rated it in its ordinary sense.
"""

import unicodedata
from collections.abc import Sequence

from lexiscope.core.items import Item, WordUse
from lexiscope.core.protocols import Language


class StimulusMatcher:
    """Matches users' words with one data set's stimuli, whose senses it works out only as they are needed."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._items: dict[WordUse, Item] = {}

    def match(self, use: WordUse, item: Item, stimuli: Sequence[WordUse]) -> WordUse | None:
        """Find the user's very stimulus, or else one of the same word in the same sense. A plural is not its singular.

        Args:
            use: The word as the user gave it.
            item: The word and sense that it was read as.
            stimuli: The data set's stimuli whose word is the user's, apart from letter case and accents.
        """
        if not stimuli:
            return None
        if very_stimulus := self._very_stimulus(use, item, stimuli):
            return very_stimulus
        return self._in_same_sense(use, item, stimuli) if item.is_chosen else None

    def _very_stimulus(self, use: WordUse, item: Item, stimuli: Sequence[WordUse]) -> WordUse | None:
        """Find the stimulus with the user's word, cue, sentence and part of speech."""
        spelling = self._language.spelling
        alike = [stimulus for stimulus in stimuli if spelling(stimulus.text) == spelling(use.text)]
        same = _spelt_as(use.text, [stimulus for stimulus in alike if stimulus.sentence == use.sentence])
        pos = _pos_of(use, item)
        for stimulus in same:
            if stimulus.pos and stimulus.pos == pos:
                return stimulus
        if len(same) != 1:
            return None
        (stimulus,) = same
        has_other_pos = bool(use.pos and stimulus.pos)
        # Such a word is not in the sense that people who saw it alone had in mind.
        is_chosen_by_pos_alone = item.is_chosen and not (use.sentence or item.cue or item.is_synset)
        return None if has_other_pos or is_chosen_by_pos_alone else stimulus

    def _in_same_sense(self, use: WordUse, item: Item, stimuli: Sequence[WordUse]) -> WordUse | None:
        """Prefer the stimulus that is cued for the item's sense, then one cued for a related sense, then the bare."""
        pos = _pos_of(use, item)
        possible = [stimulus for stimulus in stimuli if not stimulus.sentence and stimulus.pos in (None, pos)]
        related = [stimulus for stimulus in possible if self._are_related(item, self._item_of(stimulus))]
        cued = [stimulus for stimulus in related if self._item_of(stimulus).cue]
        cued_for_sense = [stimulus for stimulus in cued if self._item_of(stimulus).sense_name == item.sense_name]
        bare = _spelt_as(use.text.partition("(")[0], [stimulus for stimulus in related if stimulus not in cued])
        return next((choices[0] for choices in (cued_for_sense, cued, bare) if len(choices) == 1), None)

    def _are_related(self, item: Item, rated: Item) -> bool:
        """Say whether what people said of the rated item holds for the user's."""
        if item.sense and rated.sense:
            return self._language.are_related(item, rated)
        # Without a dictionary's senses, only a cue shows that another one is meant.
        return not (item.cue or rated.cue)

    def _item_of(self, stimulus: WordUse) -> Item:
        if stimulus not in self._items:
            (disambiguation,) = self._language.disambiguate([stimulus])
            self._items[stimulus] = disambiguation.item
        return self._items[stimulus]


def _pos_of(use: WordUse, item: Item) -> str | None:
    return use.pos or (item.sense.pos if item.sense else None)


def _spelt_as(text: str, stimuli: Sequence[WordUse]) -> Sequence[WordUse]:
    """Keep the stimuli with the exact spelling, since aids is not AIDS. Another will do if it is the only one."""
    if len({_letters(stimulus.text) for stimulus in stimuli}) == 1:
        return stimuli
    return [stimulus for stimulus in stimuli if _letters(stimulus.text) == _letters(text)]


def _letters(text: str) -> str:
    """Drop spaces and punctuation, but keep letter case and accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFC", text)))
