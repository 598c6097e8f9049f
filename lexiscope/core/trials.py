"""A trial: one model, fitted with one embedding on one data set."""

from typing import Final, NamedTuple

# These stand in the place of an embedding's name, for a model that reads all of the run's embeddings or none.
ALL_EMBEDDINGS: Final = "all"
NO_EMBEDDING: Final = "none"

# This stands in the place of a data set's name, for a task whose models are fitted on all its data sets together.
ALL_DATASETS: Final = "all"

# A model as it is configured. Any other variant is a control, an ablation or a change of settings.
DEFAULT_VARIANT: Final = "default"
SHUFFLED_VARIANT: Final = "shuffled"  # the control in which each word has another word's vector
ABLATIONS_VARIANT: Final = "ablations"  # stands for several variants, each without one of a fused model's inputs
OVER_SEEDS_VARIANT: Final = "over-seeds"  # no trial, but the mean of those whose embeddings differ in the seed alone


def is_fused(embedding: str) -> bool:
    """Say whether a model with this embedding is fused: one that reads all embeddings and knowledge at once."""
    return embedding == ALL_EMBEDDINGS


class Trial(NamedTuple):
    """The names that tell one fitted model from another. They also make up the paths of its files."""

    task: str
    dataset: str
    model: str
    embedding: str
    variant: str = DEFAULT_VARIANT

    @property
    def is_fused(self) -> bool:
        """Whether the model reads all embeddings and knowledge sources at once."""
        return is_fused(self.embedding)

    @property
    def as_adviser(self) -> str:
        """The name by which another task's fused model consults this one."""
        return f"{self.task}.{self.dataset}"
