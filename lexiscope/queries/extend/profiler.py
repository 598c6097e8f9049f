"""Resolve a user's words, and gather all that a run can say of them without ratings on the user's scales."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from more_itertools import sliced

from lexiscope.core.items import Disambiguation, Item, WordUse
from lexiscope.errors import EncoderUnavailableError
from lexiscope.modelling.resources import Fitted
from lexiscope.queries.batches import despite_missing_encoder, missing_encoder_note
from lexiscope.queries.extend.inputs import property_lender, scale_lenders, signal_resources
from lexiscope.queries.run import Run
from lexiscope.tasks.ratings.extension.lenders import PropertyLender
from lexiscope.tasks.ratings.extension.profiles import Profiles, profiles_of

WORDS_AT_ONCE = 1000


class ProfiledWord(NamedTuple):
    """A word that an extension can learn from or predict."""

    use: WordUse
    item: Item  # in its likeliest sense
    family: str  # a name that all its senses, forms and spellings share
    profile: Profiles  # of this word alone
    note: str | None  # a caution about its sense


class UnusableWord(NamedTuple):
    """A word that the run can say nothing of."""

    use: WordUse
    note: str


class Profiler:
    """Describes words by a run's embeddings, and by what its models of ratings and of truth predict for them."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._resources = signal_resources(run)
        self._scale_lenders = [Fitted(final.model, final.resources) for final in scale_lenders(run)]
        truth = property_lender(run)
        self._property_lender = PropertyLender(Fitted(truth.model, truth.resources)) if truth else None

    def profile(self, uses: Sequence[WordUse]) -> Iterator[ProfiledWord | UnusableWord]:
        """Yield each word's profile, or why it has none."""
        for batch in sliced(uses, WORDS_AT_ONCE):
            yield from despite_missing_encoder(batch, self._profile_batch, _without_encoder)

    def _profile_batch(self, uses: Sequence[WordUse]) -> list[ProfiledWord | UnusableWord]:
        language = self._run.language
        problems = self._run.vocabulary.unknown_uses(uses)
        known = [use for use in dict.fromkeys(uses) if use not in problems]
        readings = dict(zip(known, language.disambiguate(known), strict=True))
        items = {use: self._as_word(reading) for use, reading in readings.items()}
        for use, has_vector in zip(known, self._resources.covers(list(items.values())), strict=True):
            if not readings[use].is_in_sentence:
                problems[use] = str(readings[use].note)
            elif not has_vector:
                problems[use] = f"'{use.text}' has no vector in {', '.join(self._resources.embeddings)}."

        words: dict[WordUse, ProfiledWord | UnusableWord] = {use: UnusableWord(use, problems[use]) for use in problems}
        if usable := [use for use in known if use not in problems]:
            usable_items = [items[use] for use in usable]
            profiles = profiles_of(usable_items, self._resources, self._scale_lenders, self._property_lender)
            for row, use in enumerate(usable):
                profile = profiles.subset(slice(row, row + 1))
                reading = readings[use]
                words[use] = ProfiledWord(use, reading.item, language.family_key(use.text), profile, reading.note)
        return [words[use] for use in uses]

    def _as_word(self, reading: Disambiguation) -> Item:
        """Reduce a synset's name, or a word in a sentence, to the word in that sense."""
        item = reading.item
        return self._run.language.as_word(item) if item.is_synset or item.sentence else item


def _without_encoder(use: WordUse, error: EncoderUnavailableError) -> UnusableWord:
    return UnusableWord(use, missing_encoder_note([use.text], error))
