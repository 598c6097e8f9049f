"""A priming experiment, in which each chosen word is a target with a related and an unrelated prime.

A target's unrelated prime is the related prime of another target in its cell and half. So both conditions have the very
same words, and each list has every word once.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean
from typing import cast

import numpy as np
from more_itertools import flatten, map_reduce
from scipy.optimize import linear_sum_assignment

from lexiscope.core.items import WordUse, take
from lexiscope.errors import LexiscopeError
from lexiscope.language.affixes import share_a_stem
from lexiscope.queries.association.associates import Associates, Probe
from lexiscope.queries.citing.bibliography import Bibliography
from lexiscope.queries.design.candidates import Candidate
from lexiscope.queries.design.cells import Cell, DesignLayout
from lexiscope.queries.design.counterbalancing import VERSIONS, halves
from lexiscope.queries.design.evokers import Evoker, Strength
from lexiscope.queries.design.matching import FORBIDDEN
from lexiscope.queries.design.paradigm import DesignRow, Paradigm, Sets
from lexiscope.queries.design.spec import DesignSpec
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.find.joint_vectors import joint_vectors
from lexiscope.queries.rows import Record
from lexiscope.queries.tact import Tact

FEWEST_TARGETS = 4  # so that each half has two, which can swap their primes
COST_OF_LIKE_FORM = 1.0  # beside squared cosines
LETTERS_OF_RHYME = 2


class Priming(Paradigm):
    """Related and unrelated pairs, in two counterbalanced lists."""

    def __init__(self, spec: DesignSpec, pool: WordPool) -> None:
        super().__init__(spec, pool)
        claim = None if spec.per_cell else _is_strongest
        self._strength = Strength(pool, n_evokers=1, claim=claim, offensive=spec.offensive)
        self.measures = [self._strength]
        self._associates = Associates(pool.run, self._strength.final)
        self._tact = Tact(pool.run, offensive=spec.offensive)

    def families(self, candidates: Sequence[Candidate]) -> list[frozenset[str]]:
        of_targets = super().families(candidates)
        of_primes = [self.pool.families.with_relatives(self._prime_of(candidate).item.word) for candidate in candidates]
        return [target | prime for target, prime in zip(of_targets, of_primes, strict=True)]

    def rows(self, layout: DesignLayout, sets: Sets) -> Iterator[DesignRow]:
        """Yield two rows for each target, list by list."""
        if len(sets) < FEWEST_TARGETS:
            raise LexiscopeError(f"Two priming lists need {FEWEST_TARGETS} targets or more in each cell, with primes.")
        numbers_by_half = map_reduce(range(len(sets)), halves(sets, self._strength).__getitem__)
        rows: list[DesignRow] = []
        for (half, numbers), (column, cell) in product(numbers_by_half.items(), enumerate(layout.cells)):
            targets = [sets[number][column] for number in numbers]
            rows += self._rows_of_group(layout, cell, dict(zip(numbers, targets, strict=True)), half)
        yield from sorted(rows, key=lambda row: (row.cells["list"], row.cells["set"]))

    def lists(self, rows: Sequence[DesignRow]) -> dict[str, list[Record]]:
        return map_reduce(rows, lambda row: f"list-{row.cells['list']}", DesignRow.record)

    def overview(self, layout: DesignLayout, rows: Sequence[DesignRow]) -> list[Record]:
        """Give a row for each target, with both its primes."""
        primes = {(row.cells["target"], row.cells["relatedness"]): row.cells["prime"] for row in rows}
        related = [row.cells for row in rows if row.cells["relatedness"] == "related"]
        return [
            {
                "target": cells["target"],
                "related prime": cells["prime"],
                "strength": cells[self._strength.column],
                "unrelated prime": primes[cells["target"], "unrelated"],
                "condition": cells["condition"] if layout.levels else None,
                "related in list": cells["list"],
            }
            for cells in related
        ]

    def sentences(self, cited: Bibliography, sets: Sets, rows: Sequence[DesignRow]) -> list[str]:
        record = self._strength.final.record
        cosines = map_reduce(
            rows, lambda row: row.cells["relatedness"], lambda row: cast(float, row.cells["cosine"]), fmean
        )
        strength = self._strength.mean(target.word for target in flatten(sets))
        return [
            "These words were the targets. The related prime of each was the word that evoked it most strongly "
            f"({cited.source('association', record.dataset)}; mean strength {strength:.2f}), apart from words that "
            "shared its stem.",
            "Unrelated pairs were made by giving the same primes to other targets, so that neither word of a pair was "
            f"an associate of the other, either in those norms or by a model of them ({cited.model(record)}).",
            f"The mean cosine between a pair's embeddings was {cosines['related']:.2f} for related pairs and "
            f"{cosines['unrelated']:.2f} for unrelated ones.",
            "Two counterbalanced lists each had every prime and every target once, and each target was related in one.",
        ]

    def _prime_of(self, target: Candidate) -> Evoker:
        return self._strength.evokers(target.word)[0]

    def _rows_of_group(
        self, layout: DesignLayout, cell: Cell, targets_by_set: dict[int, Candidate], half: int
    ) -> Iterator[DesignRow]:
        """Yield both rows of each target of one cell and half. They are related in the list of the half's number."""
        targets = list(targets_by_set.values())
        primes = [self._prime_of(target) for target in targets]
        resources = self.pool.run.resources
        target_vectors = joint_vectors(resources, [target.word.item for target in targets])
        cosines = target_vectors @ joint_vectors(resources, [prime.item for prime in primes]).T
        unrelated = self._unrelated_primes(targets, primes, cosines)
        for (place, (number, target)), version in product(enumerate(targets_by_set.items()), VERSIONS):
            relatedness = "related" if version == half else "unrelated"
            prime_place = place if version == half else unrelated[place]
            cells: Record = {
                "prime": primes[prime_place].item.text,
                "target": target.word.use.text,
                "sense": target.word.item.sense_name,
                "condition": f"{cell.name}_{relatedness}" if cell.levels else relatedness,
                "relatedness": relatedness,
                "list": version,
                "set": number + 1,
                "cosine": round(float(cosines[place, prime_place]), 4),
            }
            yield self.row(cells | self.described(layout, cell, target), target)

    def _unrelated_primes(
        self, targets: Sequence[Candidate], primes: Sequence[Evoker], cosines: np.ndarray
    ) -> list[int]:
        """Give each target the place of another's prime: as unlike it as can be, and with no relation by chance."""
        are_alike = [[_have_like_form(prime.item.word, target.word.written) for prime in primes] for target in targets]
        costs = np.square(1 + cosines) + COST_OF_LIKE_FORM * np.array(are_alike)
        np.fill_diagonal(costs, FORBIDDEN)
        while True:
            rows, columns = linear_sum_assignment(costs)
            if costs[rows, columns].max() >= FORBIDDEN:
                words = ", ".join(target.word.use.text for target in targets)
                raise LexiscopeError(
                    f"The primes of {words} cannot be swapped without leaving a related pair. Use more targets, or "
                    "ones that are less alike."
                )
            are_related = self._are_related(targets, take(primes, columns))
            if not any(are_related):
                return columns.tolist()
            costs[rows[are_related], columns[are_related]] = FORBIDDEN

    def _are_related(self, targets: Sequence[Candidate], primes: Sequence[Evoker]) -> list[bool]:
        """Judge pairs in both directions, by people's responses where there are any, and else by the model."""
        pairs = list(zip(primes, targets, strict=True))
        answers = self._associates.answer([Probe(WordUse(prime.item.text), target.word.use) for prime, target in pairs])
        return [
            any(map(self._associates.is_associated, links))
            or share_a_stem(prime.item, target.word.item, self.pool.run.language)
            or not self._tact.allows(prime.item, target.word.item, was_said=False)
            for (prime, target), links in zip(pairs, answers, strict=True)
        ]


def _is_strongest(rival_strengths: Sequence[float], strength: float) -> bool:
    return all(rival < strength for rival in rival_strengths)


def _have_like_form(first: str, second: str) -> bool:
    """Tell whether two words start or end alike, which would prime by spelling or by sound."""
    return first[0] == second[0] or first[-LETTERS_OF_RHYME:] == second[-LETTERS_OF_RHYME:]
