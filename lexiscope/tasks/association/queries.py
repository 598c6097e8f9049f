"""What a word evokes, and what evokes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexiscope.core.items import Item
from lexiscope.language.words import normalize
from lexiscope.query.base import Query, Request, Row, with_sense
from lexiscope.query.batches import in_batches
from lexiscope.query.models import FinalModel
from lexiscope.tasks.association.data import Links
from lexiscope.tasks.association.model import AssociationModel

PAIRS_AT_ONCE = 500_000
Question = tuple[str, ...]  # a cue, or a cue and a target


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


class Evoke(Query[EvokeRow]):
    """What does a word bring to mind, and what brings it to mind?"""

    name = "evoke"
    arguments = ("cue",)
    optional = ("target",)
    shown = ("rank", "target", "lemmas", "score", "human")

    def answer(self, request: Request) -> Iterator[EvokeRow]:
        final = request.final_model("association", AssociationModel)
        per_question = 2 * len(final.model.items) if min(map(len, request.asked)) == 1 else 250
        for batch in in_batches(request.asked, max(PAIRS_AT_ONCE // per_question, 1)):
            yield from _evoke(batch, final, request.top)

    def heading(self, row: EvokeRow) -> list[str]:
        return [f"{with_sense(row.cue, row.sense)} {'evokes' if row.direction == 'forward' else 'is evoked by'}"]


def _items_for(words: set[str], final: FinalModel[AssociationModel]) -> dict[str, Item]:
    """A data set's own item where it has one; which on synset data is one of the word's senses."""
    language, trained = final.run.language, final.model.items
    known = {own.key: own for own in trained} | {own.text.lower(): own for own in trained}

    def item_for(word: str) -> Item:
        item = language.item(word)
        options = [normalize(word), item.key]
        if trained[0].is_synset:
            if not item.sense_is_chosen:
                options += [sense.name for sense, _ in sorted(language.senses(item.lemma), key=lambda pair: -pair[1])]
            options.append(item.sense_name or item.key)
        elif language.item(item.lemma).sense == item.sense:  # the data set's word stands for its usual sense alone
            options.append(item.lemma)
        return next((known[key] for key in options if key in known), language.item(item.key))

    return {word: item_for(word) for word in words}


def _evoke(questions: Sequence[Question], final: FinalModel[AssociationModel], top: int) -> Iterator[EvokeRow]:
    candidates = final.model.items
    asked = _items_for({word for question in questions for word in question}, final)
    notes = final.obstacles(asked)
    answerable = sorted((item for word, item in asked.items() if word not in notes), key=lambda item: item.text)
    items = list(dict.fromkeys([*candidates, *answerable]))
    row_of = {item.text: row for row, item in enumerate(items)}

    def partners(question: Question) -> np.ndarray:
        last = asked[question[-1]]
        own = row_of[last.text]
        itself = [own, row_of.get(final.run.language.item(question[0]).lemma, own)]
        return np.array([own]) if len(question) == 2 else np.setdiff1d(np.arange(len(candidates)), itself)

    others = {question: partners(question) for question in questions if notes.keys().isdisjoint(question)}
    scores = {}
    if others:
        cues = np.concatenate([np.full(len(rows), row_of[asked[own[0]].text]) for own, rows in others.items()])
        targets, ends = np.concatenate(list(others.values())), np.cumsum(list(map(len, others.values())))[:-1]
        for direction, links in (("forward", Links(items, cues, targets)), ("backward", Links(items, targets, cues))):
            scores[direction] = dict(
                zip(others, np.split(final.model.expect(links, final.resources), ends), strict=True)
            )
    human = _HumanValues(final, {item.text for item in asked.values()})

    for question in questions:
        typed_target = question[1] if len(question) == 2 else None
        if question not in others:
            note = " ".join(notes[word] for word in question if word in notes)
            yield EvokeRow(question[0], typed_target, origin=final.origin, status="unknown", note=note)
            continue
        cue = asked[question[0]]
        for direction, by_question in scores.items():
            for rank, place in enumerate(np.argsort(-by_question[question], kind="stable")[:top], 1):
                other = items[others[question][place]]
                pair = (cue.text, other.text) if direction == "forward" else (other.text, cue.text)
                yield EvokeRow(
                    cue=question[0],
                    target=typed_target or other.text,
                    direction=direction,
                    rank=None if typed_target else rank,
                    lemmas=other.sense.lemmas if other.is_synset and other.sense else [other.text],
                    score=float(by_question[question][place]),
                    human=final.human(human.of(*pair)),
                    in_training=pair in human.listed,
                    sense=cue.sense_name,
                    target_sense=other.sense_name,
                    origin=final.origin,
                )


class _HumanValues:
    def __init__(self, final: FinalModel[AssociationModel], names: set[str]) -> None:
        rows = (row for column in ("cue", "target") for row in final.rows_with(column, names).to_pylist())
        self.listed = {(row["cue"], row["target"]): row["strength"] for row in rows}
        self._normed = set(final.distinct("cue")) if final.dataset.options["produced_only"] else set()

    def of(self, cue: str, target: str) -> float | None:
        """Where only produced responses are listed, a missing one is a zero."""
        return self.listed.get((cue, target), 0.0 if cue in self._normed else None)
