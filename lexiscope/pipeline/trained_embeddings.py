"""Resolve the config's entries for embeddings that are to be learnt from a corpus.

A *series* is the embeddings of one entry that lists several seeds. They differ by chance alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from math import ceil

from lexiscope.corpora.files import Corpus
from lexiscope.corpora.settings import Training
from lexiscope.errors import LexiscopeError
from lexiscope.pipeline.inputs import CORPUS, Input
from lexiscope.pipeline.paths import existing_path
from lexiscope.runs.manifest import InputRecord, TrainingRecord
from lexiscope.sources.schemas import ReadOptions
from lexiscope.tasks.config import EmbeddingEntry

ENGLISH_PARSER = "en_core_web_sm"
CHARACTERS_PER_SHARD = 10_000_000  # which take a minute or two to parse
MOST_SHARDS = 256
KEYS_OF_READY_EMBEDDINGS = ("path", "format", "words", "model", "revision", "prompt")


@dataclass(frozen=True)
class RunCorpus:
    """A corpus that a run learns from."""

    source: Corpus
    parser: str | None  # spaCy's model, should dependency contexts be wanted of plain text
    estimated_characters: int

    @property
    def n_shards(self) -> int:
        """The number of jobs among which its blocks are dealt out."""
        return min(ceil(self.estimated_characters / CHARACTERS_PER_SHARD), MOST_SHARDS) or 1


class Corpora:
    """The corpora of a run, numbered from 1 as entries name them. Entries that name the same one share its work.

    Args:
        default_path: The corpus of the entries that name none.
        default_citation: Where that corpus comes from.
        language: The run's language code.
    """

    def __init__(self, default_path: str | None, default_citation: str | None, language: str) -> None:
        self._default_path = default_path
        self._default_citation = default_citation
        self._default_parser = ENGLISH_PARSER if language == "en" else None
        self._corpora: list[RunCorpus] = []

    def __getitem__(self, number: int) -> RunCorpus:
        return self._corpora[number - 1]

    def resolve(self, entry: EmbeddingEntry) -> list[Input]:
        """Check an entry, and give its embedding or, if it lists seeds, one for each."""
        config_place = f"embeddings '{entry.name}'"
        _refuse_keys_without_effect(entry, config_place)
        number = self._number_of(entry, config_place)
        settings = entry.model_dump(include={setting.name for setting in fields(Training)}, exclude_none=True)
        if not isinstance(entry.seed, list):
            return [self._input(entry.name, entry, number, Training(**settings))]
        seeds = settings.pop("seed")
        return [
            self._input(f"{entry.name}-seed{seed}", entry, number, Training(**settings, seed=seed)) for seed in seeds
        ]

    def _number_of(self, entry: EmbeddingEntry, config_place: str) -> int:
        path = entry.corpus or self._default_path
        if not path:
            raise LexiscopeError(
                f"{config_place} is to be learnt from a corpus, but none is named. Give the entry a `corpus`, or name "
                "one for all entries with `--config corpus=PATH`."
            )
        source = Corpus(existing_path(path, config_place), entry.member, entry.encoding)
        parser = entry.parser or self._default_parser
        for number, known in enumerate(self._corpora, 1):
            if known.source == source and known.parser == parser:
                return number
        self._corpora.append(RunCorpus(source, parser, source.estimated_characters()))
        return len(self._corpora)

    def _input(self, name: str, entry: EmbeddingEntry, corpus_number: int, training: Training) -> Input:
        path = self[corpus_number].source.path
        record = InputRecord(
            role="embeddings",
            name=name,
            format=CORPUS,
            kind=None,
            title=f"Skip-gram vectors, learnt from {path.name}",
            licence=entry.licence,
            citation=entry.citation or (None if entry.corpus else self._default_citation),
            model_labelled=False,
            options={},
            model=None,
            is_own_file=True,
            training=TrainingRecord(entry.name, training, corpus_number, path.name),
        )
        return Input(record, ReadOptions("embeddings"), path)


def _refuse_keys_without_effect(entry: EmbeddingEntry, config_place: str) -> None:
    for key in KEYS_OF_READY_EMBEDDINGS:
        if getattr(entry, key):
            raise LexiscopeError(
                f"{config_place} has both `{key}`, which is for ready-made vectors, and `{entry.corpus_keys[0]}`, "
                "which is for learning them from a corpus. Remove one."
            )
    if entry.contexts == "dependency" and entry.window:
        raise LexiscopeError(f"{config_place}: dependency contexts have no `window`. Remove it.")


def series_among(embeddings: Iterable[Input]) -> dict[str, str]:
    """Name the series of each embedding that belongs to one."""
    entries = {source.name: source.record.training.entry for source in embeddings if source.record.training}
    return {name: entry for name, entry in entries.items() if name != entry}
