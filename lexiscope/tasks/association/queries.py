"""What a word evokes, and what evokes it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from lexiscope.core.items import SYNSET_NAME, Item, Use
from lexiscope.core.store import open_table
from lexiscope.language.offence import polite_lemmas
from lexiscope.language.words import normalize
from lexiscope.query.base import Query, Request, Row, with_sense
from lexiscope.query.batches import in_batches
from lexiscope.query.models import FinalModel
from lexiscope.tasks.association.data import Links
from lexiscope.tasks.association.model import AssociationModel

CUES_AT_ONCE = 25
PAIRS_AT_ONCE = 2000


@dataclass
class EvokeRow(Row):
    cue: str
    target: str | None
    direction: str | None = None  # in a backward row the target evokes the cue
    rank: int | None = None
    lemmas: list[str] | None = None
    score: float | None = None
    human: float | None = None
    in_training: bool | None = None
    sense: str | None = None
    target_sense: str | None = None
    gloss: str | None = None
    target_gloss: str | None = None
    unit: str | None = None
    sentence: str | None = None


class Evoke(Query[EvokeRow]):
    """What does a word bring to mind, and what brings it to mind?"""

    name = "evoke"
    arguments = ("cue",)
    optional = ("target",)
    takes_sentence = takes_offensive = True
    shown = ("rank", "target", "lemmas", "score", "human")

    def answer(self, request: Request) -> Iterator[EvokeRow]:
        datasets = _datasets_by_level(request)
        associates = cache(
            lambda dataset: Associates(request.final_model("association", AssociationModel, dataset), request.offensive)
        )
        questions = [[use, *map(Use, words[1:])] for use, words in zip(request.uses, request.asked, strict=True)]
        for batch in in_batches(questions, CUES_AT_ONCE if min(map(len, questions)) == 1 else PAIRS_AT_ONCE):
            for is_synset, alike in groupby(batch, lambda own: _is_synset(own[0].text)):
                yield from associates(datasets.get(is_synset)).evoke(list(alike), request.top)

    def heading(self, row: EvokeRow) -> list[str]:
        if row.direction == "backward":
            return [f"{row.cue} is evoked by"]
        about = with_sense(row.cue, row.sense) + (f": {row.gloss}" if row.gloss else "")
        return [about, f"Scores are {row.unit}. It evokes"]


def _is_synset(text: str) -> bool:
    return bool(SYNSET_NAME.fullmatch(normalize(text)))


def _datasets_by_level(request: Request) -> dict[bool, str]:
    """The first data set of synsets, and the first of words."""
    names = [own.name for own in request.run.manifest.datasets if own.role == "association"]
    tables = (open_table(request.run.folder.table("association", name)) for name in reversed(names))
    cues = (next(table.iter_batches(1, columns=["cue"]))["cue"][0].as_py() for table in tables)
    return dict(zip(map(_is_synset, cues), reversed(names), strict=True))


class End(NamedTuple):
    item: Item  # as the model is asked
    was_asked: bool  # people were given this very word or synset


class Associates:
    """One model's answers."""

    def __init__(self, final: FinalModel[AssociationModel], offensive: bool) -> None:
        self._final, self._language, self._trained = final, final.run.language, final.model.items
        self._known = {own.key: own for own in self._trained} | {own.text.lower(): own for own in self._trained}
        self._offensive = offensive
        self._is_produced = bool(final.dataset.options["produced_only"])

    @cached_property
    def _unit(self) -> str:
        strengths = self._final.table["strength"].to_pylist()
        if self._final.dataset.format == "evocation":
            return "standard deviations of a rater's ratings"
        if self._is_produced and 0 <= min(strengths) <= max(strengths) <= 1:
            return "shares of people who give the response"
        return f"strengths on the scale of {self._final.record.dataset}"

    @cached_property
    def _normed(self) -> set[str]:
        """Where only produced responses are listed, the cues for which a missing response is a zero."""
        return set(self._final.distinct("cue")) if self._is_produced else set()

    def _end(self, item: Item) -> End:
        if self._trained[0].is_synset and item.sense:
            return End(self._known.get(item.sense.name) or self._language.item(item.sense.name), was_asked=True)
        if item.cue or not item.is_chosen or item.is_synset:
            listed = self._known.get(normalize(item.text)) or self._known.get(item.key)
            if listed and not item.sentence:
                return End(listed, was_asked=True)
        # The data set's bare word stands for its ordinary sense alone.
        word = self._language.as_word(item)
        return End(self._known.get(word.lemma, word) if word.is_ordinary and word.sense else word, was_asked=False)

    def evoke(self, questions: Sequence[Sequence[Use]], top: int | None) -> Iterator[EvokeRow]:
        """Each question is a cue, or a cue and a target."""
        final, uses = self._final, list(dict.fromkeys(use for question in questions for use in question))
        readings = dict(zip(uses, final.read(uses), strict=True))
        ends = {use: self._end(own.item) for use, own in readings.items() if own.is_found}
        items = list(dict.fromkeys([*self._trained, *(end.item for end in ends.values())]))
        row_of = {item: row for row, item in enumerate(items)}
        partners = {
            place: np.array([row_of[ends[question[1]].item]]) if len(question) == 2 else np.arange(len(self._trained))
            for place, question in enumerate(questions)
            if all(use in ends for use in question)
        }
        scores = {}
        if partners:
            cues = np.concatenate(
                [np.full(len(rows), row_of[ends[questions[place][0]].item]) for place, rows in partners.items()]
            )
            targets, cuts = np.concatenate(list(partners.values())), np.cumsum(list(map(len, partners.values())))[:-1]
            for direction, links in (
                ("forward", Links(items, cues, targets)),
                ("backward", Links(items, targets, cues)),
            ):
                scores[direction] = dict(
                    zip(partners, np.split(final.model.expect(links, final.resources), cuts), strict=True)
                )
        names = {end.item.text for end in ends.values()}
        rows = (row for column in ("cue", "target") for row in final.rows_with(column, names).to_pylist())
        listed = {(row["cue"], row["target"]): row["strength"] for row in rows}
        produced = defaultdict(set)
        for given, response in listed if self._is_produced else ():
            produced["forward", given].add(response)
            produced["backward", response].add(given)

        for place, question in enumerate(questions):
            note = " ".join(filter(None, (readings[use].note for use in question))) or None
            typed_target = question[1].text if len(question) == 2 else None
            blank = EvokeRow(
                question[0].text, typed_target, sentence=question[0].sentence, origin=final.origin, note=note
            )
            if place not in partners:
                yield replace(blank, status="unknown")
                continue
            cue = ends[question[0]]
            for direction, by_place in scores.items():
                said = produced[direction, cue.item.text]
                chosen = [(0, ends[question[1]])] if typed_target else self._best(cue.item, by_place[place], said, top)
                for rank, (at, other) in enumerate(chosen, 1):
                    pair = (
                        (cue.item.text, other.item.text) if direction == "forward" else (other.item.text, cue.item.text)
                    )
                    human = listed.get(pair, 0.0 if pair[0] in self._normed else None)
                    own, others = cue.item.sense, other.item.sense
                    yield replace(
                        blank,
                        target=typed_target or other.item.text,
                        direction=direction,
                        rank=None if typed_target else rank,
                        lemmas=self._lemmas(other.item),
                        score=float(by_place[place][at]),
                        human=final.human(human) if cue.was_asked and other.was_asked else None,
                        in_training=pair in listed,
                        sense=own and own.name,
                        target_sense=others and others.name,
                        gloss=own and own.gloss,
                        target_gloss=others and others.gloss,
                        unit=self._unit,
                    )

    def _best(self, cue: Item, scores: np.ndarray, said: set[str], top: int | None) -> list[tuple[int, End]]:
        """Of the training items, without the cue's own word."""
        ranked = ((int(row), self._trained[row]) for row in np.argsort(-scores, kind="stable"))
        others = (
            (row, item) for row, item in ranked if item.key != cue.key and (item.is_synset or item.lemma != cue.lemma)
        )
        wanted = (
            (row, End(item, was_asked=True))
            for row, item in others
            if self._offensive or not self._language.is_unwelcome(item, cue, item.text in said)
        )
        return list(islice(wanted, top))

    def _lemmas(self, item: Item) -> list[str]:
        if not (item.is_synset and item.sense):
            return [item.text]
        return item.sense.lemmas if self._offensive else polite_lemmas(item.sense)
