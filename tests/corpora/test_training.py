"""Training is repeatable, survives a kill, and learns what the contexts say."""

from collections import Counter
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from lexiscope import LexiscopeError
from lexiscope.cache.entries import Cache
from lexiscope.core.files import read_json
from lexiscope.corpora import files, training
from lexiscope.corpora.blocks import Blocks
from lexiscope.corpora.files import Corpus
from lexiscope.corpora.settings import Training
from lexiscope.corpora.skipgram import SkipGram
from lexiscope.corpora.summary import CorpusSummary
from lexiscope.pipeline.preparation.corpora import ContextShard, CorpusBlocks, TrainedVectors
from lexiscope.vectors.tables import StoredTable

SMALL = Training(dimensions=16, epochs=2, sample=0)
EITHER_KIND = pytest.mark.parametrize("settings", [SMALL, replace(SMALL, contexts="dependency")], ids=["window", "dep"])


@pytest.fixture
def learn(parsed_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK_CHARACTERS", 100_000)

    def table(settings, n_shards=1, cache_name="cache", corpus=parsed_corpus):
        cache = Cache(tmp_path / cache_name)
        blocks = CorpusBlocks(Corpus(corpus)).make(cache)
        shards = [
            ContextShard(blocks, shard, n_shards, settings.contexts, None).make(cache) for shard in range(n_shards)
        ]
        return TrainedVectors(shards, settings, corpus.name).make(cache)

    return table


@EITHER_KIND
def test_the_vectors_depend_on_the_seed_and_not_on_the_shards(learn, settings):
    vectors = learn(settings).read_bytes()
    assert learn(settings, n_shards=3).read_bytes() == vectors
    assert learn(settings, n_shards=12).read_bytes() == vectors  # more shards than blocks
    assert learn(replace(settings, seed=1)).read_bytes() != vectors


@EITHER_KIND
def test_a_killed_training_goes_on_to_the_same_vectors(learn, settings, monkeypatch):
    steps = []
    real_step = SkipGram.learn

    def step(skip_gram, *arguments, seed):
        steps.append(seed[-1])
        if len(steps) == 5:
            raise KeyboardInterrupt
        real_step(skip_gram, *arguments, seed=seed)

    monkeypatch.setattr(training, "SECONDS_BETWEEN_CHECKPOINTS", 0)
    with mock.patch.object(SkipGram, "learn", step):
        with pytest.raises(KeyboardInterrupt):
            learn(settings)
        resumed = learn(settings)
    assert steps[:7] == [0, 1, 2, 3, 4, 4, 5]
    assert resumed.read_bytes() == learn(settings, cache_name="another").read_bytes()


@EITHER_KIND
def test_concepts_that_share_contexts_come_close(learn, settings):
    birds = ["owl", "eagle", "sparrow"]
    tools = ["hammer", "wrench", "screwdriver"]
    vector_of = StoredTable(learn(replace(settings, epochs=15))).look_up([*birds, *tools], any_case=False)
    vectors = np.array([vector_of[word] for word in (*birds, *tools)])
    vectors -= vectors.mean(axis=0)
    is_same_kind = np.kron(np.eye(2), np.ones((3, 3))) > 0
    np.testing.assert_array_equal(vectors @ vectors.T > 0, is_same_kind)


@EITHER_KIND
def test_a_higher_learning_rate_moves_the_vectors_further(learn, settings):
    def length_of_owl(learning_rate):
        table = StoredTable(learn(replace(settings, learning_rate=learning_rate)))
        return np.linalg.norm(table.look_up(["owl"], any_case=False)["owl"])

    assert length_of_owl(0.001) < length_of_owl(0.025) < length_of_owl(0.5) < np.inf


def test_a_corpus_of_a_few_words_repeated_is_refused(learn, tmp_path):
    (tmp_path / "chant.txt").write_text("one two three\n" * 5000)
    with pytest.raises(LexiscopeError, match=r"chant.txt has 3 different words .* lower `min_count`"):
        learn(SMALL, corpus=tmp_path / "chant.txt")


def test_a_corpus_with_no_common_word_is_refused(learn):
    with pytest.raises(LexiscopeError, match="has 0 different words"):
        learn(replace(SMALL, min_count=100_000))


def test_conllu_without_heads_has_no_dependency_contexts(learn, tmp_path):
    (tmp_path / "words.conllu").write_text("1\tword\t_\t_\t_\t_\t_\t_\t_\t_\n\n" * 11_000)
    with pytest.raises(LexiscopeError, match="must have its heads"):
        learn(replace(SMALL, contexts="dependency"), corpus=tmp_path / "words.conllu")


def test_a_real_treebank_is_read_whole_and_its_prepositions_name_links(real_data, tmp_path):
    cache = Cache(tmp_path)
    corpus = CorpusBlocks(Corpus(real_data / "corpus" / "ud-ewt.conllu.xz")).make(cache)
    assert read_json(corpus.summary, CorpusSummary).n_words == 254_818

    shard = Blocks([ContextShard(corpus, 0, 1, "dependency", None).make(cache)])
    lines = [line.split() for block in range(len(shard)) for line in shard.lines(block)]
    relations = Counter(context.rpartition("/")[2] for _, *contexts in lines for context in contexts)
    assert relations["prep_of"] == relations["prep_of-1"] > relations["case"]  # what is left is mostly the possessive
