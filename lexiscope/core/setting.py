"""What a task's scoring is given, beside the data and the predictions."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexiscope.core.scores import Tables
from lexiscope.modelling.resources import Context, Names
from lexiscope.vectors.embedders import has_vector


@dataclass(frozen=True)
class Setting:
    context: Context  # with every embedding, for coverage
    normed: dict[str, list[str]]  # the concepts of each norms data set
    labels: list[Path]
    splits: int = 0

    def covered_by_all(self, items: Names, tables: Tables) -> np.ndarray:
        """Which items every embedding has. Each embedding's own coverage goes into `tables`."""
        common = np.ones(len(items), bool)
        for name, embedding in self.context.embeddings.items():
            covered = has_vector(embedding.concepts(self.context.concepts(items)))
            tables.coverage(name, np.asarray(items), covered)
            common &= covered
        return common
