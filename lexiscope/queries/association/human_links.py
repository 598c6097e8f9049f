"""What a data set of association says of a query's words.

A *stimulus* is a word or synset as the data set writes it. A *normed* cue is one that people were given. A data set
either rates every pair that it lists, or is of free association and lists every response that people gave, so that an
unlisted response to a normed cue has the strength 0.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.store import numpy_array
from lexiscope.language.words import normalize
from lexiscope.queries.association.partners import GuessPool
from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.run import Run
from lexiscope.runs.units import unit_of
from lexiscope.tasks.association.model import AssociationModel, Direction

StrengthsByPartner = Mapping[str, float]


class LinkEnd(NamedTuple):
    """One of the two words of a link."""

    meant: Item  # the word in the sense that is meant
    item: Item  # what the model is asked about
    stimulus: str | None  # the data set's name for it, if it has the word
    is_narrowed: bool = False  # its sense was chosen, and the data set has no stimulus for that very sense

    @classmethod
    def of_stimulus(cls, item: Item) -> "LinkEnd":
        """Take one of the data set's own items."""
        return cls(item, item, item.text)


class HumanLinks:
    """The data set of a model of association."""

    def __init__(self, final: FinalModel[AssociationModel]) -> None:
        self._final = final
        self._language = final.language
        self.is_free_association = bool(final.dataset.options["produced_only"])
        self.are_peoples = not final.dataset.model_labelled
        items = final.model.items
        self._is_of_synsets = items[0].is_synset
        self._training_items = {item.text: item for item in items}
        self._stimulus_by_name = {item.key: item.text for item in items}
        self._stimulus_by_name |= {
            normalize(text): text for text in (*final.distinct("target"), *final.distinct("cue"))
        }
        self._stimulus_by_sense = {
            (item.lemma, item.sense_name): item.text for item in items if item.cue and item.sense
        }

    @classmethod
    def of(cls, run: Run, final: FinalModel[AssociationModel]) -> "HumanLinks":
        """Open a model's data set, or give what an earlier query of the run has opened."""
        return run.opened_once((cls, final.record.trial), lambda: cls(final))

    @cached_property
    def all_items(self) -> GuessPool:
        """All the model's training items."""
        return GuessPool(np.arange(len(self._final.model.items)))

    @cached_property
    def items_never_normed(self) -> GuessPool:
        """The training items of whose responses the data set says nothing."""
        return GuessPool(np.flatnonzero([item.text not in self.normed_cues for item in self._final.model.items]))

    @cached_property
    def normed_cues(self) -> set[str]:
        """The cues for which an unlisted response has the strength 0."""
        return set(self._final.distinct("cue")) if self.is_free_association else set()

    @cached_property
    def threshold(self) -> float:
        """The strength above which a link is an association: half the weakest response's, or else the mean rating."""
        if not self.is_free_association:
            return self.mean_strength
        return float(numpy_array(self._final.table["strength"]).min() / 2)

    @cached_property
    def mean_strength(self) -> float:
        """The mean strength of the links that are listed."""
        return float(numpy_array(self._final.table["strength"]).mean())

    @cached_property
    def unit(self) -> str:
        """The unit of the strengths, in words."""
        return unit_of(self._final.dataset, self._final.table["strength"].to_pylist())

    def stimulus_end(self, stimulus: str) -> LinkEnd:
        """Resolve one of the data set's words. One without a vector is not among the model's training items."""
        return LinkEnd.of_stimulus(self._training_items.get(stimulus) or self._language.item(stimulus))

    def end_for(self, item: Item) -> LinkEnd:
        """Find the stimulus that the user means, or else the bare word's, and choose what to ask the model about."""
        if self._is_of_synsets and item.sense and not item.is_user_defined:
            return self.stimulus_end(self._stimulus_by_name.get(item.sense.name, item.sense.name))
        if stimulus := self._very_stimulus(item):
            return self.stimulus_end(stimulus)
        word = self._language.as_word(item)
        bare_word = self._stimulus_by_name.get(word.lemma)
        if bare_word is None or not self._language.senses(word.lemma):  # without senses, no link can be sorted
            return LinkEnd(item, word, stimulus=None, is_narrowed=item.is_chosen)
        # To the model, the data set's bare word stands for its ordinary sense alone.
        is_ordinary = word.is_ordinary and word.sense is not None
        return LinkEnd(item, self.stimulus_end(bare_word).item if is_ordinary else word, bare_word, item.is_chosen)

    def strengths(self, stimuli: Collection[str]) -> Mapping[tuple[Direction, str | None], StrengthsByPartner]:
        """Look up, by direction and stimulus, the strength of its link with each partner that is listed."""
        strengths: dict[tuple[Direction, str | None], dict[str, float]] = defaultdict(dict)
        for cue, target, strength in self._links_with("cue", stimuli):
            strengths["forward", cue][target] = strength
        for cue, target, strength in self._links_with("target", stimuli):
            strengths["backward", target][cue] = strength
        return strengths

    def _links_with(self, column: str, stimuli: Collection[str]) -> list[tuple[str, str, float]]:
        table = self._final.rows_with(column, stimuli)
        return list(zip(*(table[name].to_pylist() for name in ("cue", "target", "strength")), strict=True))

    def _very_stimulus(self, item: Item) -> str | None:
        """Find the stimulus that is written as the item is, or that has a cue for the same sense."""
        is_named_in_full = item.cue or item.is_synset or not item.is_chosen
        if is_named_in_full and not (item.sentence or item.is_user_defined):
            by_name = self._stimulus_by_name
            if stimulus := by_name.get(normalize(item.text)) or by_name.get(item.key):
                return stimulus
        return self._stimulus_by_sense.get((item.lemma, item.sense_name)) if item.is_chosen else None
