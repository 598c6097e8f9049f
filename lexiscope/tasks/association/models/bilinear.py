"""The evocation project's asymmetric regression, w * dot(out[cue], in[target]) + b with w >= 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal
from zlib import crc32

import numpy as np

from lexiscope.core.items import Item
from lexiscope.core.matrices import has_vector, unit_rows
from lexiscope.errors import LexiscopeError
from lexiscope.modelling.model import Amount, Count, learned
from lexiscope.modelling.products import PairProducts
from lexiscope.modelling.resources import Resources
from lexiscope.tasks.association.data import Links, Pairs
from lexiscope.tasks.association.model import AssociationModel, extended

STARTS = ("embedding", "random")  # or the name of some given vectors
TYPICAL_LENGTH = 3.5  # of GloVe's synset vectors, for which the learning rate was chosen


@dataclass
class Bilinear(AssociationModel):
    can_use_gpu = True

    out: str = "embedding"
    into: str = "embedding"
    freeze: Literal["neither", "out", "into"] = "neither"
    affine: bool = True
    epochs: Count = 3
    keep_best: bool = False
    l2: Amount = 0.0
    retrofit: Amount = 0.0
    target: Literal["strength", "raw", "median"] = "strength"

    dimensions: int = learned()
    scales: dict[str, np.ndarray] = learned()  # by table: what its starting vectors are multiplied by
    tables: dict[str, np.ndarray] = learned()
    w: float = learned()
    b: float = learned()

    @property
    def given_vectors(self) -> set[str]:
        return {self.out, self.into} - set(STARTS)

    @property
    def measure(self) -> str:
        return self.target

    @property
    def _starts(self) -> dict[str, str]:
        return {"out": self.out, "into": self.into}

    def learn(self, pairs: Pairs, resources: Resources) -> None:
        from lexiscope.tasks.association.regression import train

        if self.target not in pairs.measures:
            raise LexiscopeError(f"`target: {self.target}` needs single ratings, which this data set lacks. Remove it.")
        self.dimensions, self.scales, starts = self._common_dimensions(resources), {}, {}
        for table, start in self._starts.items():
            vectors = self._unscaled(table, pairs.items, resources)
            if not has_vector(vectors).any():
                raise LexiscopeError(
                    f"{start} has no vector for any item, such as {pairs.items[0].text}. Check its names."
                )
            # Random tables start small, so that what they learn is not lost in noise.
            length = TYPICAL_LENGTH * (0.1 if start == "random" else 1)
            self.scales[table] = np.array(length / np.nanmean(np.linalg.norm(vectors, axis=1)))
            starts[table] = vectors * self.scales[table]
        usable = has_vector(starts["out"])[pairs.cues] & has_vector(starts["into"])[pairs.targets]
        strengths = pairs.measures[self.target][usable]
        self.tables, self.w, self.b = train(starts, pairs.cues[usable], pairs.targets[usable], strengths, self)

    def predict(self, links: Links, resources: Resources) -> np.ndarray:
        products = PairProducts(links.cues, links.targets)(*self._tables_for(links.items, resources))
        return self.w * products.astype(float) + self.b

    def other_readings(self, links: Links, resources: Resources) -> dict[str, np.ndarray]:
        """Each trained table alone, to set beside their asymmetric product."""
        out, into = map(unit_rows, self._tables_for(links.items, resources))
        products = PairProducts(links.cues, links.targets)
        return {"out-cosine": products(out, out), "in-cosine": products(into, into)}

    def _common_dimensions(self, resources: Resources) -> int:
        (embedder,) = resources.embeddings.values()
        sizes = {
            resources.given.get(start, embedder).dimensions for start in (self.out, self.into) if start != "random"
        }
        if len(sizes) > 1:
            raise LexiscopeError(
                f"`out: {self.out}` and `into: {self.into}` differ in dimensions. Set both to the same vectors."
            )
        return sizes.pop() if sizes else embedder.dimensions

    def _unscaled(self, table: str, items: Sequence[Item], resources: Resources) -> np.ndarray:
        start = self._starts[table]
        if start == "random":
            seeds = (crc32(f"{table} {item.text}".encode()) for item in items)
            return np.array([np.random.default_rng(seed).normal(size=self.dimensions) for seed in seeds], np.float32)
        if start == "embedding":
            return resources.embed(items)
        return resources.given[start].words([item.text for item in items])

    def _tables_for(self, items: Sequence[Item], resources: Resources) -> list[np.ndarray]:
        """An item that training never saw keeps its starting vectors."""

        def untrained(table: str) -> Callable[[list[Item]], np.ndarray]:
            return lambda new: self._unscaled(table, new, resources) * self.scales[table]

        return [extended(self.items, self.tables[table], items, untrained(table)) for table in self._starts]
