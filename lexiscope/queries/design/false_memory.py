"""A false-memory experiment, in the Deese-Roediger-McDermott (DRM) paradigm.

Each chosen word is a *lure*. People study a list of the words that evoke it, and later think that they saw it too.
"""

from collections.abc import Iterator, Sequence

from more_itertools import flatten, map_reduce

from lexiscope.queries.citing.bibliography import Bibliography
from lexiscope.queries.design.candidates import Candidate
from lexiscope.queries.design.cells import DesignLayout
from lexiscope.queries.design.counterbalancing import VERSIONS, halves
from lexiscope.queries.design.evokers import Strength
from lexiscope.queries.design.paradigm import DesignRow, Paradigm, Sets
from lexiscope.queries.design.spec import DesignSpec
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.rows import Record


class FalseMemory(Paradigm):
    """A list for each lure. Each of two versions has half of them studied, and a recognition test of them all."""

    def __init__(self, spec: DesignSpec, pool: WordPool) -> None:
        super().__init__(spec, pool)
        claim = None if spec.per_cell else _evokes_no_other
        self._strength = Strength(pool, spec.list_length, claim, offensive=spec.offensive)
        self.measures = [self._strength]
        self._tested_positions = (1, (spec.list_length + 1) // 2, spec.list_length)

    def families(self, candidates: Sequence[Candidate]) -> list[frozenset[str]]:
        """Keep lists from sharing a word. Two lures also get a key in common if one's list would evoke the other."""
        families_of = self.pool.families.with_relatives
        keys = {candidate.word.written: set(families_of(candidate.word.written)) for candidate in candidates}
        for candidate in candidates:
            lure = candidate.word.written
            for evoker in self._strength.evokers(candidate.word):
                keys[lure] |= families_of(evoker.item.word)
                for other_lure in self._strength.targets_of[evoker.item.text].keys() & keys.keys():
                    keys[lure].add(f"{lure} > {other_lure}")
                    keys[other_lure].add(f"{lure} > {other_lure}")
        return [frozenset(keys[candidate.word.written]) for candidate in candidates]

    def rows(self, layout: DesignLayout, sets: Sets) -> Iterator[DesignRow]:
        """Yield each lure, and then its list with the strongest word first."""
        for number, (members, half) in enumerate(zip(sets, halves(sets, self._strength), strict=True), 1):
            for cell, lure in zip(layout.cells, members, strict=True):
                cells: Record = {
                    "word": lure.word.use.text,
                    "role": "lure",
                    "lure": lure.word.use.text,
                    "sense": lure.word.item.sense_name,
                    "position": None,
                    "backward_strength": None,
                    "condition": cell.name,
                    "set": number,
                    "studied_in": half,
                    **self.described(layout, cell, lure),
                }
                yield self.row(cells, lure)
                for position, (item, strength) in enumerate(self._strength.evokers(lure.word), 1):
                    in_list = {"word": item.text, "role": "list", "position": position, "backward_strength": strength}
                    yield self.row(cells | in_list, lure)

    def lists(self, rows: Sequence[DesignRow]) -> dict[str, list[Record]]:
        records = [row.record() for row in rows]
        studied = map_reduce((row for row in records if row["role"] == "list"), lambda row: row["studied_in"])
        tested = [row for row in records if row["role"] == "lure" or row["position"] in self._tested_positions]
        files = {}
        for version in studied.keys() & set(VERSIONS):
            files[f"study-{version}"] = studied[version]
            files[f"test-{version}"] = [_as_test_item(row, version) for row in tested]
        return dict(sorted(files.items()))

    def overview(self, layout: DesignLayout, rows: Sequence[DesignRow]) -> list[Record]:
        """Give a row for each lure, with its list."""
        lists = map_reduce((row.cells for row in rows), lambda cells: cells["lure"])
        return [
            {
                "lure": lure["word"],
                "condition": lure["condition"] if layout.levels else None,
                "strength": lure[self._strength.column],
                "list": [cells["word"] for cells in words],
            }
            for lure, *words in lists.values()
        ]

    def sentences(self, cited: Bibliography, sets: Sets, rows: Sequence[DesignRow]) -> list[str]:
        strength = self._strength.mean(lure.word for lure in flatten(sets))
        norms = cited.source("association", self._strength.final.record.dataset)
        first, middle, last = self._tested_positions
        return [
            f"These words were the critical lures of a false-memory task ({cited.work('drm')}).",
            f"The list for each had the {self.spec.list_length} words that evoked it most strongly ({norms}; mean "
            f"backward strength {strength:.2f}), the strongest first, apart from words that shared a stem.",
            "No word was in two lists, or evoked the lure of another list.",
            "In each of two counterbalanced versions, half of the lists were studied. The recognition test had every "
            f"lure, and the words at positions {first}, {middle} and {last} of every list.",
        ]


def _evokes_no_other(rival_strengths: Sequence[float], _strength: float) -> bool:
    return not rival_strengths


def _as_test_item(row: Record, version: object) -> Record:
    is_studied = row["studied_in"] == version
    if row["role"] == "lure":
        kind = "critical_lure" if is_studied else "control_lure"
    else:
        kind = "studied" if is_studied else "control_word"
    return {"word": row["word"], "item_type": kind, "answer": "old" if kind == "studied" else "new"} | row
