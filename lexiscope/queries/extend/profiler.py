"""Resolve a user's words, and gather all that a run can say of them without ratings on the user's scales."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from more_itertools import sliced

from lexiscope.core.items import Disambiguation, Item, WordUse
from lexiscope.errors import EncoderUnavailableError
from lexiscope.modelling.resources import Fitted
from lexiscope.queries.batches import despite_missing_encoder, missing_encoder_note
from lexiscope.queries.run import Run
from lexiscope.tasks.ratings.extension.profiles import Profiles, profiles_of
from lexiscope.tasks.ratings.model import RatingsModel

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
    """Describes words by a run's embeddings, and by what all its models of ratings predict for them."""

    def __init__(self, run: Run) -> None:
        self._run = run
        finals = [run.final_model("ratings", RatingsModel, dataset) for dataset in run.dataset_names("ratings")]
        self._lenders = [Fitted(final.model, final.resources) for final in finals]
        embeddings = {name: run.resources.embeddings[name] for name in embeddings_read(run)}
        self._resources = replace(run.resources, embeddings=embeddings)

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
            profiles = profiles_of([items[use] for use in usable], self._resources, self._lenders)
            for row, use in enumerate(usable):
                profile = profiles.subset(slice(row, row + 1))
                reading = readings[use]
                words[use] = ProfiledWord(use, reading.item, language.family_key(use.text), profile, reading.note)
        return [words[use] for use in uses]

    def _as_word(self, reading: Disambiguation) -> Item:
        """Reduce a synset's name, or a word in a sentence, to the word in that sense."""
        item = reading.item
        return self._run.language.as_word(item) if item.is_synset or item.sentence else item


def embeddings_read(run: Run) -> list[str]:
    """Name the embeddings that an extension reads: those of the run's fused models, or else all."""
    return next(
        (record.embeddings for record in run.manifest.models if record.is_fused), list(run.resources.embeddings)
    )


def _without_encoder(use: WordUse, error: EncoderUnavailableError) -> UnusableWord:
    return UnusableWord(use, missing_encoder_note([use.text], error))
