"""The answer to a triple, which asks whether one word has an attribute that another lacks."""

from collections.abc import Sequence
from typing import NamedTuple

from lexiscope.evidence.citations import Evidence
from lexiscope.queries.rows import Source
from lexiscope.tasks.attributes.model import Verdict


class Answer(NamedTuple):
    """A yes or no, with the sentences that give its reason."""

    discriminative: bool
    source: Source  # `human` if what people said speaks for the answer, and otherwise what decided it
    sentences: Sequence[str]
    evidence: Sequence[Evidence] = ()  # what people said, where the sentences cite that

    @classmethod
    def of_model(cls, verdict: Verdict) -> "Answer":
        """Take a model's verdict as it is."""
        return cls(verdict.discriminative, "predicted", verdict.sentences)

    @property
    def explanation(self) -> str:
        """The sentences as one text."""
        return " ".join(self.sentences)


def human_evidence(word: str, dataset: str, text: str) -> Evidence:
    """Describe something that people said of a word. It adds nothing to the model's score."""
    return {"word": word, "source": dataset, "text": text, "kind": "human", "contribution": 0.0}
