"""The steps from a corpus to word vectors: cut it into blocks, find the contexts in each shard of them, and train."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lexiscope.cache.entries import Cache
from lexiscope.core.files import read_json, write_json
from lexiscope.core.progress import with_progress
from lexiscope.corpora.blocks import Blocks, write_blocks
from lexiscope.corpora.contexts import dependency_lines, window_lines
from lexiscope.corpora.files import Corpus, cut_into_blocks
from lexiscope.corpora.parser import load_parser, write_parses
from lexiscope.corpora.parses import parse_from_line
from lexiscope.corpora.settings import Contexts, Training
from lexiscope.corpora.summary import CorpusFiles, CorpusSummary

BLOCKS = "blocks.parquet"
SUMMARY = "summary.json"
CHECKPOINT = "weights.npz"
TABLE = "table.parquet"


@dataclass(frozen=True)
class CorpusBlocks:
    """A user's corpus, checked and cut into blocks."""

    corpus: Corpus

    def make(self, cache: Cache) -> CorpusFiles:
        def build(entry: Path) -> None:
            write_json(cut_into_blocks(self.corpus, entry / BLOCKS), entry / SUMMARY)

        made_from = [cut_into_blocks, self, self.corpus.path.suffixes]  # the suffix says how it is unpacked
        entry = cache.entry(kind="corpora", label=self.corpus.path.name, made_from=made_from, build=build)
        return CorpusFiles(entry / BLOCKS, entry / SUMMARY)


@dataclass(frozen=True)
class ContextShard:
    """The training lines for one shard of a corpus's blocks."""

    corpus: CorpusFiles
    shard: int
    n_shards: int
    contexts: Contexts
    parser: str | None  # spaCy's model, for dependency contexts in plain text

    def make(self, cache: Cache) -> Path:
        def build(entry: Path) -> None:
            write_blocks(self._training_lines(cache), entry / BLOCKS)

        label = f"the {self.contexts} contexts of {self._label}"
        return cache.entry(kind="corpora", label=label, made_from=[ContextShard, self], build=build) / BLOCKS

    @property
    def _label(self) -> str:
        return f"shard {self.shard + 1} of {self.n_shards}"

    def _training_lines(self, cache: Cache) -> Iterator[list[str]]:
        corpus = Blocks([self.corpus.blocks])
        blocks = corpus.dealt_to(self.shard, self.n_shards)
        is_parsed = read_json(self.corpus.summary, CorpusSummary).is_parsed
        if self.contexts == "window":
            for block in with_progress(blocks):
                yield window_lines(map(_text_of_parse, corpus.lines(block)) if is_parsed else corpus.lines(block))
            return
        if not is_parsed:
            corpus = Blocks([self._parses(cache, corpus, blocks)])
            blocks = range(len(corpus))
        for block in blocks:
            yield dependency_lines(map(parse_from_line, corpus.lines(block)))

    def _parses(self, cache: Cache, corpus: Blocks, blocks: range) -> Path:
        """Parse the shard. That is slow, so it has an entry of its own, which depends on little of lexiscope's code."""

        def build(entry: Path) -> None:
            write_parses(load_parser(self.parser), corpus, blocks, entry / BLOCKS)

        made_from = [write_parses, self.corpus.blocks, list(blocks), self.parser]
        return (
            cache.entry(kind="parses", label=f"the parses of {self._label}", made_from=made_from, build=build) / BLOCKS
        )


def _text_of_parse(line: str) -> str:
    return " ".join(token.form for token in parse_from_line(line))


@dataclass(frozen=True)
class TrainedVectors:
    """The table of word vectors that skip-gram learns from all the shards of a corpus."""

    shards: list[Path]
    training: Training
    corpus_name: str

    def make(self, cache: Cache) -> Path:
        from lexiscope.corpora.training import train_vectors  # gensim is slow to import

        made_from = [train_vectors, self.shards, self.training]
        unfinished = cache.folder("checkpoints", cache.key(made_from))

        def build(entry: Path) -> None:
            unfinished.mkdir(parents=True, exist_ok=True)
            train_vectors(Blocks(self.shards), self.training, self.corpus_name, unfinished / CHECKPOINT, entry / TABLE)
            shutil.rmtree(unfinished)

        label = f"vectors from {self.corpus_name}, with {self.training.contexts} contexts and seed {self.training.seed}"
        return cache.entry(kind="tables", label=label, made_from=made_from, build=build) / TABLE
