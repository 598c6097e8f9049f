"""One data set's human and predicted strengths of association for a query's words, with people's first.

A *cue* is the word that people are given, and a *target* one that it may bring to mind. A *partner* is the other end of
a link with the user's word, in either direction. An *item* is a word resolved to its sense, and a *stimulus* is a word
as the data set writes it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice
from math import isnan
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import Item, WordUse, take
from lexiscope.language.offence import polite_lemmas
from lexiscope.queries.association.datasets import first_dataset
from lexiscope.queries.association.guesses import Corroboration, GuessableWords
from lexiscope.queries.association.human_links import HumanLinks, LinkEnd, StrengthsByPartner
from lexiscope.queries.association.partners import GuessPool, PartnerScores, PartnerSearch, score_partners
from lexiscope.queries.association.sense_fit import SenseFit
from lexiscope.queries.final_model import FinalModel, ResolvedUse
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ranking import ALL_ROWS, highest_first
from lexiscope.queries.rows import Row, Source, join_notes
from lexiscope.queries.run import Run
from lexiscope.queries.tact import Tact
from lexiscope.tasks.association.model import DIRECTIONS, AssociationModel, Direction

NO_ASSOCIATES = "No associate of '{}' is likely enough to list. --predicted gives the model's best guesses."
NO_DEFINITION = "The dictionary lacks the word, so a --definition would help."
SORTED_BY_SENSE = "People were asked about the bare word. Only the links that fit this sense are taken as theirs."
WITHHELD = "Some links that people gave are left out, since they may offend. --offensive lists them."


@dataclass
class EvokeRow(Row):
    """The link between the user's cue and one target. In a backward row, the target evokes the cue."""

    cue: str
    target: str | None
    direction: Direction | None = None
    rank: int | None = None
    lemmas: list[str] | None = None
    score: float | None = None
    human: float | None = None
    in_training: bool | None = None
    source: Source | None = None
    sense: str | None = None
    target_sense: str | None = None
    gloss: str | None = None
    target_gloss: str | None = None
    unit: str | None = None
    sentence: str | None = None


class Probe(NamedTuple):
    """A cue whose strongest associates are wanted, or a cue and a target whose link is."""

    cue: WordUse
    target: WordUse | None = None

    @property
    def uses(self) -> list[WordUse]:
        return [self.cue] if self.target is None else [self.cue, self.target]


@dataclass
class _Inquiry:
    """A probe in one direction, with the partners that are settled before the model is asked."""

    word: LinkEnd
    direction: Direction
    listed: StrengthsByPartner  # the data set's links with the word's stimulus, in any sense
    partners: list[LinkEnd] = field(default_factory=list)  # the user's target, or else people's strongest
    pool: GuessPool | None = None  # where further partners may be guessed
    withholds: bool = False  # whether one of people's strongest is left out as offensive

    @property
    def search(self) -> PartnerSearch:
        return PartnerSearch(self.word.item, self.direction, [partner.item for partner in self.partners], self.pool)


class _Link(NamedTuple):
    """A partner, with the model's and the data set's strength of its link."""

    partner: LinkEnd
    score: float
    strength: float | None


class Associates:
    """The answers of one data set of association and its model.

    Args:
        run: The run that they belong to.
        final: The model.
        offensive: Whether to list vulgar words, and links that insult a group of people.
        predicted: Whether to rank by the model alone, and to list its guesses however weak they are.
    """

    def __init__(
        self, run: Run, final: FinalModel[AssociationModel], *, offensive: bool = False, predicted: bool = False
    ) -> None:
        self._final = final
        self._offensive = offensive
        self._predicted = predicted
        self._links = HumanLinks.of(run, final)
        self._people_first = self._links.are_peoples and not predicted
        self._tact = Tact(run, offensive=offensive)
        self._sense_fit = SenseFit(final.resources)
        self._guessable = GuessableWords(run, final.model.items)
        self._corroboration = Corroboration(final.resources)

    def answer(self, probes: Sequence[Probe], top: int = ALL_ROWS) -> Iterator[list[EvokeRow]]:
        """Yield each probe's forward rows and then its backward ones, or else one row that says why there are none."""
        uses = list(dict.fromkeys(use for probe in probes for use in probe.uses))
        resolved = dict(zip(uses, self._final.resolve(uses), strict=True))
        ends = {use: end for use in uses if (end := self._end_for(resolved[use]))}
        listed = self._links.strengths({end.stimulus for end in ends.values() if end.stimulus})

        inquiries = {}
        answerable = [probe for probe in dict.fromkeys(probes) if all(use in ends for use in probe.uses)]
        for probe in answerable:
            for direction in DIRECTIONS:
                inquiry = _Inquiry(ends[probe.cue], direction, listed[direction, ends[probe.cue].stimulus])
                if probe.target:
                    inquiry.partners = [ends[probe.target]]
                else:
                    self._plan_ranking(inquiry, top, can_guess=resolved[probe.cue].is_answerable)
                inquiries[probe, direction] = inquiry
        searches = [inquiry.search for inquiry in inquiries.values()]
        scored = dict(zip(inquiries, score_partners(self._final, searches, top), strict=True))

        for probe in probes:
            empty = self.unanswered(probe, join_notes(resolved[use].note for use in probe.uses))
            if (probe, "forward") not in inquiries:
                yield [empty]
                continue
            rows = []
            for direction in DIRECTIONS:
                rows += self._rows(empty, inquiries[probe, direction], scored[probe, direction], top)
            yield rows or [self._without_associates(empty, ends[probe.cue])]

    def unanswered(self, probe: Probe, note: str | None) -> EvokeRow:
        """Make a probe's row without any results."""
        return EvokeRow(
            cue=probe.cue.text,
            target=probe.target.text if probe.target else None,
            sentence=probe.cue.sentence,
            origin=self._final.origin,
            status="unknown",
            note=note,
        )

    def is_associated(self, row: EvokeRow) -> bool:
        """Say whether a row's link counts as an association, by people's data or else by the prediction."""
        if self._links.is_free_association and row.in_training:
            return True
        strength = row.score if row.human is None else row.human
        return strength is not None and strength > self._links.threshold

    def _end_for(self, resolved: ResolvedUse) -> LinkEnd | None:
        """Place a user's word in the data set. One that has no vector is answered only if people's data have it."""
        if resolved.is_answerable:
            return self._links.end_for(resolved.item)
        if not (self._people_first and resolved.item.word) or resolved.item.is_chosen or resolved.item.sentence:
            return None
        end = self._links.end_for(resolved.item)
        return end if end.stimulus else None

    def _plan_ranking(self, inquiry: _Inquiry, top: int, *, can_guess: bool) -> None:
        """Take people's strongest partners, and choose where the model may look for more."""
        if self._people_first:
            self._take_peoples_partners(inquiry, top)
        if can_guess and len(inquiry.partners) < top:
            inquiry.pool = self._pool_for(inquiry)

    def _take_peoples_partners(self, inquiry: _Inquiry, top: int) -> None:
        """Add the partners that people link with the word in its sense, the strongest first."""
        word = inquiry.word
        listed = inquiry.listed
        associated = [stimulus for stimulus, strength in listed.items() if strength > self._links.threshold]
        associated.sort(key=lambda stimulus: -listed[stimulus])
        partners = [self._links.stimulus_end(stimulus) for stimulus in associated if stimulus != word.stimulus]
        for partner in compress(partners, self._fits(word, [partner.item for partner in partners])):
            if self._tact.allows(partner.item, word.meant, was_said=True):
                inquiry.partners.append(partner)
            else:
                inquiry.withholds = True
            if len(inquiry.partners) == top:
                return

    def _pool_for(self, inquiry: _Inquiry) -> GuessPool | None:
        """Keep guesses to the gaps in people's data: none is made of a response that a normed cue did not get."""
        if not (self._people_first and inquiry.word.stimulus):
            return self._links.all_items
        if inquiry.direction == "backward":
            return self._links.items_never_normed
        return None if self._has_all_its_responses(inquiry.word) else self._links.all_items

    def _has_all_its_responses(self, cue: LinkEnd) -> bool:
        """Tell whether people were given this cue. Few of them may have thought of one meaning of several."""
        return cue.stimulus in self._links.normed_cues and not self._is_one_meaning(cue)

    def _is_one_meaning(self, end: LinkEnd) -> bool:
        return end.is_narrowed and self._sense_fit.has_rivals(end.meant)

    def _fits(self, end: LinkEnd, partners: Sequence[Item]) -> Sequence[bool]:
        """Tell for each partner of a word whether it belongs to the sense that is meant."""
        if not end.is_narrowed:
            return [True] * len(partners)
        return self._sense_fit.fits(end.meant, partners).tolist()

    def _rows(self, empty: EvokeRow, inquiry: _Inquiry, scored: PartnerScores, top: int) -> list[EvokeRow]:
        """Make the rows of one direction: of the user's target, or else of people's partners and then the guesses."""
        settled = list(zip(inquiry.partners, scored.named_scores.tolist(), strict=True))
        if empty.target:
            ((target, score),) = settled
            return [self._filled(empty, inquiry, _Link(target, score, self._strength(inquiry, target)), rank=None)]
        links = [_Link(partner, score, inquiry.listed[partner.item.text]) for partner, score in settled]
        links += islice(self._guesses(inquiry, scored), top - len(links))
        return [self._filled(empty, inquiry, link, rank) for rank, link in enumerate(links, 1)]

    def _guesses(self, inquiry: _Inquiry, scored: PartnerScores) -> Iterator[_Link]:
        """Yield the model's strongest partners that are fit to be stimuli, one form of each word."""
        word = inquiry.word
        least_score = -np.inf if self._predicted else self._links.threshold
        best_first = highest_first(scored.shortlist_scores)
        best_first = best_first[scored.shortlist_scores[best_first] > least_score]
        positions = scored.shortlist[best_first].tolist()
        items = take(self._final.model.items, positions)
        scores = scored.shortlist_scores[best_first]
        candidates = zip(positions, items, scores.tolist(), strict=True)
        shown = {partner.item.key for partner in inquiry.partners}
        is_strong = scores > self._links.mean_strength
        is_borne_out = self._predicted or self._corroboration.bears_out(items, is_strong, word.item)
        for position, item, score in compress(candidates, np.logical_and(self._fits(word, items), is_borne_out)):
            is_listed = item.text in inquiry.listed
            if item.key in shown or (is_listed and self._people_first):
                continue
            was_said = is_listed and self._links.is_free_association
            if self._guessable.is_guessable(position, word.item) and self._tact.allows(
                item, word.meant, was_said=was_said
            ):
                shown.add(item.key)
                partner = LinkEnd.of_stimulus(item)
                yield _Link(partner, score, self._strength(inquiry, partner))

    def _strength(self, inquiry: _Inquiry, partner: LinkEnd) -> float | None:
        """Give the data set's strength of a link, or None if it says nothing of these two words in their senses."""
        word = inquiry.word
        if not (word.stimulus and partner.stimulus):
            return None
        if partner.stimulus in inquiry.listed:
            fits_both = all(self._fits(word, [partner.item])) and all(self._fits(partner, [word.item]))
            return inquiry.listed[partner.stimulus] if fits_both else None
        cue = word if inquiry.direction == "forward" else partner
        return 0.0 if self._has_all_its_responses(cue) else None

    def _filled(self, empty: EvokeRow, inquiry: _Inquiry, link: _Link, rank: int | None) -> EvokeRow:
        """Copy a probe's empty row, with the results for one partner."""
        word = inquiry.word
        target = link.partner.item
        human = self._final.if_human(link.strength)
        is_sorted_by_sense = self._people_first and word.stimulus and self._is_one_meaning(word)
        cautions = compress([SORTED_BY_SENSE, WITHHELD], [is_sorted_by_sense, inquiry.withholds])
        return replace(
            empty,
            status="ok",
            note=join_notes([empty.note, *cautions]),
            target=empty.target or target.text,
            direction=inquiry.direction,
            rank=rank,
            lemmas=self._lemmas(target),
            score=None if isnan(link.score) else link.score,
            human=human,
            in_training=link.strength is not None and link.partner.stimulus in inquiry.listed,
            source="predicted" if human is None or self._predicted else "human",
            sense=word.item.sense_name,
            target_sense=target.sense_name,
            gloss=word.item.sense.gloss if word.item.sense else None,
            target_gloss=target.sense.gloss if target.sense else None,
            unit=self._links.unit,
        )

    def _without_associates(self, empty: EvokeRow, word: LinkEnd) -> EvokeRow:
        """Make the row of a word that is known, but has no partner to list."""
        gloss = word.item.sense.gloss if word.item.sense else None
        note = join_notes([empty.note, NO_ASSOCIATES.format(empty.cue), None if gloss else NO_DEFINITION])
        return replace(empty, status="ok", note=note, sense=word.item.sense_name, gloss=gloss)

    def _lemmas(self, item: Item) -> list[str]:
        """List the words of a synset, or else the word itself."""
        if not (item.is_synset and item.sense):
            return [item.text]
        return item.sense.lemmas if self._offensive else polite_lemmas(item.sense)


def word_associates(run: Run, choice: ModelChoice) -> Associates:
    """Open the chosen data set of association, or else the first of words, or else the first."""
    final = choice.final_model(run, "association", AssociationModel, first_dataset(run, of_synsets=False))
    return Associates(run, final)
