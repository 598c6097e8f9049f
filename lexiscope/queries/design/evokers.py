"""The words that bring a chosen word to mind, which are its prime or its list in a false-memory experiment.

In the data on association they are its *cues*, and the chosen word is their *target*.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from more_itertools import flatten

from lexiscope.core.items import Item
from lexiscope.errors import LexiscopeError
from lexiscope.language.affixes import share_a_stem
from lexiscope.queries.association.datasets import first_dataset
from lexiscope.queries.association.human_links import HumanLinks
from lexiscope.queries.association.sense_fit import SenseFit
from lexiscope.queries.design.measures import Effort, Measure, Value
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.find.word_list import ListedWord
from lexiscope.queries.rows import Source
from lexiscope.queries.tact import Tact
from lexiscope.tasks.association.model import AssociationModel

COST_OF_WEAKEST = 3.0  # on the scale of the pool's costs, where the most strongly evoked word costs nothing
SHORTEST_EVOKER = 2  # letters

# Says whether a cue may go with a word, from its strengths towards the pool's other words and towards that one.
Claim = Callable[[Sequence[float], float], bool]


class Evoker(NamedTuple):
    """A word that brings a chosen word to mind, and how strongly."""

    item: Item
    strength: float


class Strength(Measure):
    """The mean strength with which a word's best evokers bring it to mind, by the data set and not by its model.

    Args:
        pool: The words to choose from. Their costs are raised, so that strongly evoked ones are preferred.
        n_evokers: How many each word needs.
        claim: If all the pool's words are wanted, how to share out the cues that evoke several of them.
        offensive: Whether to allow vulgar words, and links that insult a group of people.

    Attributes:
        final: The model of association.
        source: What the strengths are: people's, unless the data set is model-labelled.
        targets_of: For each cue, the strength of its link with each of its targets.
    """

    effort = Effort.SEARCHED

    def __init__(self, pool: WordPool, n_evokers: int, claim: Claim | None, *, offensive: bool) -> None:
        super().__init__("strength", pool)
        run = pool.run
        run.require_task("association")
        dataset = first_dataset(run, of_synsets=False)
        if dataset is None:
            raise LexiscopeError(f"The run {run.name} has no associations between words. Add `usf` to its config.")
        self.final = run.final_model("association", AssociationModel, dataset)
        self._links = HumanLinks.of(run, self.final)
        self.source: Source = "human" if self._links.are_peoples else "predicted"
        self._n_evokers = n_evokers
        self._claim = claim
        self._tact = Tact(run, offensive=offensive)
        self.targets_of: dict[str, dict[str, float]] = defaultdict(dict)
        self._cues_of: dict[str, dict[str, float]] = defaultdict(dict)
        columns = (self.final.table[name].to_pylist() for name in ("cue", "target", "strength"))
        for cue, target, strength in zip(*columns, strict=True):
            if strength > self._links.threshold:
                self.targets_of[cue.lower()][target.lower()] = strength
                self._cues_of[target.lower()][cue.lower()] = strength
        self._evokers: dict[int, list[Evoker]] = {}  # by the word's row
        best_case = np.array([self._best_case(word) for word in pool.spellings])
        self._has_enough = best_case > 0
        pool.costs += COST_OF_WEAKEST * (1 - best_case / (best_case.max() or 1))

    @property
    def column(self) -> str:
        """A name that still fits on the row of an unrelated prime, or of one word of a list."""
        return "related_strength" if self._n_evokers == 1 else "list_strength"

    @property
    def is_known(self) -> np.ndarray:
        return self._has_enough

    def values(self, words: Sequence[ListedWord], *, may_predict: bool) -> list[Value | None]:
        return [self._value(self.evokers(word)) for word in words]

    def mean(self, words: Iterable[ListedWord]) -> float:
        return fmean(evoker.strength for word in words for evoker in self.evokers(word))

    def evokers(self, word: ListedWord) -> list[Evoker]:
        """List a word's strongest evokers that are fit to be stimuli, up to the number that it needs."""
        if word.position not in self._evokers:
            cues = self._cues_of.get(word.written, {})
            fit = (cue for cue in sorted(cues, key=lambda cue: (-cues[cue], cue)) if self._is_fit(cue, word))
            distinct = islice(self._without_kin(self._in_sense(fit, word.item), word.item), self._n_evokers)
            self._evokers[word.position] = [Evoker(item, cues[item.text]) for item in distinct]
        return self._evokers[word.position]

    def _best_case(self, word: str) -> float:
        """Give a word's strength if all its cues were fit, or 0 if they are too few."""
        strengths = self._cues_of.get(word, {}).values()
        return fmean(sorted(strengths)[-self._n_evokers :]) if len(strengths) >= self._n_evokers else 0.0

    def _value(self, evokers: Sequence[Evoker]) -> Value | None:
        if len(evokers) < self._n_evokers:
            return None
        return Value(fmean(evoker.strength for evoker in evokers), self.source, self.final.record.dataset)

    def _is_fit(self, cue: str, word: ListedWord) -> bool:
        pool = self.pool
        if not cue.isalpha() or len(cue) < SHORTEST_EVOKER or pool.is_excluded(cue) or not self._may_have(cue, word):
            return False
        return self._tact.allows(pool.run.language.item(cue), word.item, was_said=False)

    def _without_kin(self, cues: Iterable[str], target: Item) -> Iterator[Item]:
        """Leave out each cue that shares its stem with the target, or with an earlier cue."""
        language = self.pool.run.language
        family_of = self.pool.families.of
        kept = [target]
        for item in map(language.item, cues):
            is_same_family = family_of(item.word) in (family_of(other.word) for other in kept)
            if not (is_same_family or any(share_a_stem(item, other, language) for other in kept)):
                kept.append(item)
                yield item

    def _may_have(self, cue: str, word: ListedWord) -> bool:
        """Where all the pool's words are wanted, leave out those words, and the cues that belong to another."""
        if self._claim is None:
            return True
        strengths = self.targets_of[cue]
        is_distinct = self._pool_families.isdisjoint(self.pool.families.with_relatives(cue))
        rivals = [strengths[target] for target in self._pool_words.intersection(strengths) - {word.written}]
        return is_distinct and self._claim(rivals, strengths[word.written])

    def _in_sense(self, cues: Iterable[str], item: Item) -> Iterable[str]:
        """People responded with the bare word, so for a chosen sense only the cues that fit it are kept."""
        if not item.is_chosen:
            return cues
        cues = list(cues)
        return compress(cues, SenseFit(self.final.resources).fits(item, list(map(self.pool.run.language.item, cues))))

    @cached_property
    def _pool_words(self) -> set[str]:
        return set(self.pool.spellings)

    @cached_property
    def _pool_families(self) -> set[str]:
        return set(flatten(map(self.pool.families.with_relatives, self._pool_words)))
