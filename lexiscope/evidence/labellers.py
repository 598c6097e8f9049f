"""The labeller of definition roles that the config chooses."""

from importlib import import_module
from typing import Any

from lexiscope.core.store import read_arrays
from lexiscope.evidence.roles.rules import RuleLabeller
from lexiscope.language.english import Lexicon
from lexiscope.runs.folder import ResultsFolder
from lexiscope.vectors.embedders import Embedding


def open_labeller(folder: ResultsFolder, lexicon: Lexicon, tagger_embedding: str | None) -> Any:
    if tagger_embedding is None:
        return RuleLabeller(lexicon.wordnet)
    # By name, so that editing the tagger does not rebuild an index that the rules labelled.
    tagger = import_module("lexiscope.evidence.roles.tagger")
    embedding = Embedding([folder.vectors(tagger_embedding)], None, lexicon)
    return tagger.TaggerLabeller(lexicon.wordnet, embedding.words, read_arrays(folder.tagger))
