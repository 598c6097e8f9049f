"""Say whether properties are true of words, many at a time. Every query that needs to know that asks a `Verifier`.

An item is a word resolved to its sense. A predicate is a property as parsed from its wording.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from more_itertools import sliced

from lexiscope.core.items import Item
from lexiscope.core.matrices import row_blocks
from lexiscope.core.trials import ALL_DATASETS
from lexiscope.errors import check_known
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.norms.testimony import Testimony
from lexiscope.queries.rows import Source
from lexiscope.queries.run import Run
from lexiscope.queries.verification.facts import stated_fact
from lexiscope.queries.verification.people import Said, WordOpinions
from lexiscope.queries.verification.reasons import Likeness, ModelReasons, peoples_reason
from lexiscope.tasks.verification.model import ANSWER_OF_SIGN, Answer, Pairs, Prediction, VerificationModel
from lexiscope.tasks.verification.predicates import Predicate, parse_predicate

TASK = "verification"
ROUGHLY_TRANSLATED = "leuven"  # the format whose wordings are not fit to be shown
PAIRS_AT_ONCE = 500
GRID_SIDE = 500  # the most items, and the most properties, that a grid is predicted for at once
WORDINGS_CACHED = 2**15
ITEMS_CACHED = 2048


@dataclass(frozen=True)
class Verdict:
    """Whether a property, as it was worded, is true of an item.

    Attributes:
        item: The word in its sense.
        predicate: The property.
        probability: The model's, which never rests on what people said of this very pair.
        answer: People's if they spoke, and otherwise the model's, unless a source's plain statement changes that.
        source: Which of the three it is.
        human: People's judgement from 0 to 1, or else 1 if they listed the property and 0 if they denied it.
    """

    item: Item
    predicate: Predicate
    probability: float
    answer: Answer
    source: Source
    human: float | None
    said: Said | None = field(repr=False)
    likeness: Likeness | None = field(repr=False, compare=False)


class Verifier:
    """A run's model of truth, with what people said before it.

    Args:
        run: A run that has the task.
        choice: The model. Its data set limits whose judgements are quoted, since every model is fitted on all of them.
        predicted: Whether to go by the model alone, as if people had said nothing of the words that are asked about.
    """

    def __init__(self, run: Run, choice: ModelChoice, *, predicted: bool) -> None:
        self.final = run.final_model(TASK, VerificationModel, ALL_DATASETS, choice.model, choice.embedding)
        self._run = run
        self._model = self.final.model
        self._predicted = predicted
        records = [record for record in run.manifest.datasets if record.role == TASK]
        if choice.dataset and choice.dataset.lower() != ALL_DATASETS:
            check_known("data set", choice.dataset.lower(), [record.name.lower() for record in records])
            records = [record for record in records if record.name.lower() == choice.dataset.lower()]
        self._peoples_datasets = {record.name for record in records if not record.model_labelled}
        quotable = {record.name for record in records if record.format != ROUGHLY_TRANSLATED}
        self._reasons = ModelReasons(self._model.judged, self.final.resources, quotable)
        self.parse = lru_cache(maxsize=WORDINGS_CACHED)(self._parse)
        self._opinions = lru_cache(maxsize=ITEMS_CACHED)(self._opinions_of)

    @classmethod
    def of(cls, run: Run, choice: ModelChoice | None = None, *, predicted: bool = False) -> "Verifier":
        """Open a run's verifier, or give the one that an earlier query opened."""
        choice = choice or ModelChoice()
        return run.opened_once((cls, choice, predicted), lambda: cls(run, choice, predicted=predicted))

    @staticmethod
    def is_in(run: Run) -> bool:
        """Say whether a run has a model of truth. Released results folders have none."""
        return bool(run.dataset_names(TASK))

    def speaks_for(self, item: Item) -> bool:
        """Say whether an item is of a kind that people judged. For any other, the model's answers mean nothing."""
        return self._model.speaks_for(item, self.final.language)

    def is_judged(self, wording: str) -> bool:
        """Say whether people judged a property for any word. Such a property needs no encoder."""
        return self.parse(wording).key in self._model.judged.columns_by_key

    def verdicts(self, pairs: Sequence[tuple[Item, str]]) -> list[Verdict]:
        """Judge some pairs of an item, which must have a vector, and a property in any wording."""
        return [verdict for batch in sliced(pairs, PAIRS_AT_ONCE) for verdict in self._verdicts(batch)]

    def probabilities(self, items: Sequence[Item], wordings: Sequence[str]) -> np.ndarray:
        """Give the model's probability for every item with every property, in the shape (items, wordings)."""
        predicates = list(map(self.parse, wordings))
        grid = np.empty((len(items), len(predicates)), np.float32)
        for item_block in row_blocks(len(items), 1, GRID_SIDE):
            for predicate_block in row_blocks(len(predicates), 1, GRID_SIDE):
                block = grid[item_block, predicate_block]
                rows, columns = np.indices(block.shape).reshape(2, -1)
                pairs = Pairs(items[item_block], predicates[predicate_block], rows, columns)
                block[:] = self._predict(pairs).probabilities.reshape(block.shape)
        return grid

    def said(self, item: Item, wording: str) -> Said | None:
        """Give what people said of a property's affirmative, without asking the model."""
        return self._opinions(item).on(self.parse(wording))

    def reasons(self, verdict: Verdict) -> list[str]:
        """Give the sentences that say why a verdict's answer is what it is."""
        if verdict.source == "human" and verdict.said:
            return peoples_reason(verdict.item, verdict.predicate, verdict.said)
        sign = next(sign for sign, answer in ANSWER_OF_SIGN.items() if answer == verdict.answer)
        if verdict.predicate.is_negated:
            sign = -sign
        return self._reasons.sentences(
            verdict.item, verdict.predicate, sign, verdict.likeness, may_quote_word=not self._predicted
        )

    def _parse(self, wording: str) -> Predicate:
        return parse_predicate(wording, self.final.language, self._model.judged.columns_by_key)

    def _opinions_of(self, item: Item) -> WordOpinions:
        language = self._run.language
        judged = self._model.judged
        rows = judged.rows_meant_by(item, language)
        return WordOpinions(judged, rows, self._peoples_datasets, Testimony.of(item, self._run), self.parse, language)

    def _predict(self, pairs: Pairs) -> Prediction:
        # Every spelling of a word is predicted alike, unless only the one that was typed has a vector.
        canonical = [item.canonical for item in pairs.items]
        forms = zip(canonical, pairs.items, self.final.resources.covers(canonical), strict=True)
        items = [standard if has_vector else typed for standard, typed, has_vector in forms]
        return self._model.predict(
            pairs._replace(items=items), self.final.resources, use_other_judgements=not self._predicted
        )

    def _verdicts(self, batch: Sequence[tuple[Item, str]]) -> list[Verdict]:
        row_of: dict[Item, int] = {}
        column_of: dict[Predicate, int] = {}
        rows = [row_of.setdefault(item, len(row_of)) for item, _ in batch]
        columns = [column_of.setdefault(self.parse(wording), len(column_of)) for _, wording in batch]
        pairs = Pairs(list(row_of), list(column_of), np.array(rows), np.array(columns))
        probabilities, resemblances = self._predict(pairs)
        signs = self._model.answer_signs(pairs, probabilities)

        verdicts = []
        for row, column, probability, sign in zip(rows, columns, probabilities.tolist(), signs.tolist(), strict=True):
            likeness = None
            if resemblances:
                concepts, properties, evidence = resemblances
                likeness = Likeness(concepts[row], properties[column], evidence[column])
            verdicts.append(self._verdict(pairs.items[row], pairs.predicates[column], probability, sign, likeness))
        return verdicts

    def _verdict(
        self, item: Item, predicate: Predicate, probability: float, sign: int, likeness: Likeness | None
    ) -> Verdict:
        """Put what people said before the model's answer, whose `sign` is 1 for yes, -1 for no and 0 for unsure."""
        said = self._opinions(item).on(predicate)
        human = said.truth if said else None
        if human is not None and predicate.is_negated:
            human = 1 - human
        answer = ANSWER_OF_SIGN[sign]
        source: Source = "predicted"
        negation = -1 if predicate.is_negated else 1
        if self._predicted:
            return Verdict(item, predicate, probability, answer, source, human, said, likeness)
        if said:
            answer = ANSWER_OF_SIGN[negation * said.sign]
            source = "human"
        elif negation * sign < 1 and self._is_stated_of(item, predicate):
            # A plain fact settles the model's doubt, and casts doubt on its no.
            answer = ANSWER_OF_SIGN[sign + negation]
            source = "evidence"
        return Verdict(item, predicate, probability, answer, source, human, said, likeness)

    def _is_stated_of(self, item: Item, predicate: Predicate) -> bool:
        fact = stated_fact(item, predicate, self.final.resources)
        return fact is not None and fact.is_direct
