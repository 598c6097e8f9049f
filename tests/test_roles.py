"""The two labellers of definition roles, their IOB files and their scores."""

import gzip
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.core.npz import read_npz, write_npz
from lexiscope.errors import LexiscopeError
from lexiscope.evidence.roles import tagger
from lexiscope.evidence.roles.iob import LabelledGloss, read_iob
from lexiscope.evidence.roles.rules import RuleLabeller
from lexiscope.evidence.roles.scoring import is_held_out, score_labeller, supertype_is_ancestor
from lexiscope.evidence.roles.segments import TAGS, Segment, role_of, to_segments, to_tags, tokenize

RESOURCES = Path(__file__).parent.parent / "resources"
GOLD = RESOURCES / "labels" / "definition-roles.iob"
GLOSS_WORDS = "a the any of one kind to and or , ; ( ) . that is used for having in Asia small bird cut 1900"
GLOSSES = st.text() | st.lists(st.sampled_from(GLOSS_WORDS.split())).map(" ".join)
IOB_TOKENS = st.text(st.characters(categories="LNP"), min_size=1).filter(lambda text: text not in ("BOS", "EOS"))
LABELLER_FIXTURES = ["rules", "trained_tagger"]


@st.composite
def labelled_glosses(draw):
    tokens = draw(st.lists(IOB_TOKENS, min_size=1))
    return LabelledGloss(tokens, [draw(st.sampled_from(TAGS)) for _ in tokens])


@pytest.fixture(scope="module")
def rules(starter_wordnet):
    return RuleLabeller(starter_wordnet)


@pytest.fixture(scope="module")
def embed_words():
    with gzip.open(RESOURCES / "starter" / "glove.50d.txt.gz", "rt", encoding="utf-8") as file:
        vector_of = {word: values for word, *values in map(str.split, file)}
    missing = ["nan"] * 50
    return lambda words: np.array([vector_of.get(word, missing) for word in words], dtype=np.float32)


@pytest.fixture(scope="module")
def tagger_arrays(starter_wordnet, embed_words):
    return tagger.train_tagger(starter_wordnet, embed_words, None)


@pytest.fixture(scope="module")
def trained_tagger(starter_wordnet, embed_words, tagger_arrays, tmp_path_factory):
    """A tagger that has been through its file, as the workflow's has."""
    path = tmp_path_factory.mktemp("tagger") / "tagger.npz"
    write_npz(tagger_arrays, path)
    return tagger.TaggerLabeller(starter_wordnet, embed_words, read_npz(path))


def scores_by_name(labeller, wordnet, gold=GOLD):
    return {(score.metric, score.subset): score for score in score_labeller(labeller, wordnet, gold)}


def iob_text(examples):
    lines = []
    for example in examples:
        lines.append("BOS O")
        lines += [f"{token} {tag}" for token, tag in zip(example.tokens, example.tags, strict=True)]
        lines.append("EOS O\n")
    return "\n".join(lines)


@given(GLOSSES, st.data())
def test_segments_survive_a_round_trip_through_tags(gloss, data):
    tokens = tokenize(gloss)
    tags = [data.draw(st.sampled_from(TAGS)) for _ in tokens]
    segments = to_segments(gloss, tokenize(gloss), tags)
    assert list(map(role_of, to_tags(segments))) == list(map(role_of, tags))
    assert to_segments(gloss, tokenize(gloss), to_tags(segments)) == segments


@pytest.mark.parametrize("labeller_name", LABELLER_FIXTURES)
def test_segments_cover_any_gloss(request, labeller_name):
    labeller = request.getfixturevalue(labeller_name)

    @given(st.lists(st.tuples(GLOSSES, st.sampled_from("nvar"))))
    def check(glosses):
        for (gloss, pos), segments in zip(glosses, labeller.label(glosses), strict=True):
            assert all(text in gloss for _, text in segments)
            assert [token for _, text in segments for token in tokenize(text)] == tokenize(gloss)
            assert pos in "nv" or "supertype" not in dict(segments)

    check()


@pytest.mark.parametrize(
    ("gloss", "pos", "supertypes"),
    [
        ("any of various small birds of the tropics", "n", ["birds"]),
        ("a kind of musical instrument with strings", "n", ["musical instrument"]),
        ("a piece of furniture for sleeping", "n", ["piece of furniture"]),
        ("a tree or shrub; a woody plant", "n", ["tree", "shrub", "woody plant"]),
        ("a canvas or leather bag", "n", ["bag"]),
        ("(botany) a plant that climbs; grows fast", "n", ["plant"]),
        ("A mammal, Canis familiaris, that barks.", "n", ["mammal"]),
        ("a glorpous snarfblat frobbed by wugs", "n", ["snarfblat"]),
        ("To cut or break into pieces.", "v", ["cut", "break"]),
        ("distilled from wine or fermented fruit juice", "n", []),
        ("native to eastern Asia", "n", []),
        ("red in color", "a", []),
    ],
)
def test_rules_find_the_supertypes(rules, gloss, pos, supertypes):
    assert [text for role, text in rules.label([(gloss, pos)])[0] if role == "supertype"] == supertypes


@pytest.mark.parametrize(
    ("gloss", "role", "text"),
    [
        ("a liquor distilled from wine", "differentia-event", "distilled from wine"),
        ("a bird having a long tail", "differentia-quality", "having a long tail"),
        ("a tool with a handle that is used for cutting", "purpose", "that is used for cutting"),
        ("a tree of tropical regions having red fruit", "origin-location", "of tropical regions"),
        ("a bird that sings during the night", "event-time", "during the night"),
        ("a bird that nests in arctic regions", "event-location", "in arctic regions"),
        ("a very large bird", "quality-modifier", "very"),
        ("a common black bird", "accessory-quality", "common"),
        ("any of several black birds", "accessory-determiner", "any of several"),
        ("a black bird; often kept as a pet", "associated-fact", "often kept as a pet"),
    ],
)
def test_rules_find_each_role(rules, gloss, role, text):
    assert Segment(role, text) in rules.label([(gloss, "n")])[0]


@pytest.mark.parametrize(
    ("pos", "segmented_gloss"),
    [
        ("n", "a | tool | ( | such as a hammer | )"),
        ("n", "a | bird | that eats fish (such as eels)"),
        ("n", "a | rare | kind of | small | bird"),
        ("n", "a | small to medium-sized | bird"),
        ("n", "a | tool | , | used for cutting"),
        ("n", "a | box | with a lid | to keep out dust"),
        ("n", "a | tree | of tropical regions | that bears red fruit"),
        ("n", "a | tree | with red fruit | and | growing in marshes"),
        ("n", "a | tree | with red and spotted fruit"),
        ("n", "a | bird | that sings | and | is kept as a pet"),
        ("n", "a | bird | that nests | in arctic regions | in spring"),
        ("v", "to | quickly | cut | or | break"),
    ],
)
def test_rules_cut_a_gloss_between_its_phrases(rules, pos, segmented_gloss):
    phrases = segmented_gloss.split(" | ")
    [segments] = rules.label([(" ".join(phrases), pos)])
    assert [segment.text for segment in segments] == phrases


def test_importing_the_labellers_does_not_import_torch():
    script = "import sys, lexiscope.evidence.roles.tagger; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


@given(
    st.lists(labelled_glosses(), min_size=1), st.sampled_from(["utf-8", "utf-8-sig"]), st.sampled_from(["\n", "\r\n"])
)
def test_iob_files_read_back(tmp_path_factory, examples, encoding, newline):
    path = tmp_path_factory.mktemp("iob") / "my.iob"
    path.write_text(iob_text(examples), encoding=encoding, newline=newline)
    assert read_iob(path) == examples


def test_a_synset_comment_gives_the_next_gloss_its_part_of_speech(tmp_path):
    gloss = "BOS O\nred O\nEOS O\n"
    path = tmp_path / "my.iob"
    path.write_text(f"# redden.v.01\n{gloss}{gloss}# red.s.01\n{gloss}")
    assert [example.defined_pos for example in read_iob(path)] == ["v", "n", "a"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"BOS O\ntree B-supertipe\nEOS O", "line 2: unknown role 'supertipe'. Did you mean 'supertype'"),
        (b"BOS O\ntree supertype\nEOS O", "line 2: .* a role after B- or I-"),
        (b"BOS O\ntree\nEOS O", "line 2: .* one token and its tag"),
        (b"tree B-supertype", "line 1: .* Put `BOS O`"),
        (b"BOS O\ntree O\nBOS O", "line 3: .* End it with `EOS O`"),
        (b"BOS O\ntree O\n", "line 2: the file ends inside a gloss"),
        (b"BOS O\nEOS O", "line 2: this gloss has no tokens"),
        (b"BOS O\ncaf\xe9 O\nEOS O", "line 2: not UTF-8"),
        (b"", "holds no glosses"),
        (None, "cannot be read"),
    ],
)
def test_a_bad_iob_file_is_explained(tmp_path, content, message):
    path = tmp_path / "my.iob"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(LexiscopeError, match=f"my.iob.*{message}"):
        read_iob(path)


def test_only_the_first_supertype_is_judged(starter_wordnet):
    animals = Segment("supertype", "Animals")
    tool = Segment("supertype", "tool")
    assert supertype_is_ancestor([animals, tool], "dog.n.01", starter_wordnet)
    assert not supertype_is_ancestor([tool, animals], "dog.n.01", starter_wordnet)
    assert not supertype_is_ancestor([Segment("O", "animal")], "dog.n.01", starter_wordnet)


def test_measures_match_a_worked_example(starter_wordnet, tmp_path):
    class AllPurpose:
        def label(self, glosses):
            return [[Segment("purpose", gloss)] for gloss, _ in glosses]

    gold = tmp_path / "gold.iob"
    examples = [
        LabelledGloss(["tool", "for", "cutting"], ["B-supertype", "B-purpose", "I-purpose"]),
        LabelledGloss(["for"], ["B-purpose"]),
    ]
    gold.write_text(iob_text(examples))
    scores = scores_by_name(AllPurpose(), starter_wordnet, gold)
    assert {name: score.value for name, score in scores.items()} == {
        ("supertype-is-ancestor", "all"): 0,
        ("token-accuracy", "all"): 3 / 4,
        ("token-accuracy-strict-iob", "all"): 2 / 4,
        ("token-f1", "supertype"): 0,
        ("token-f1", "purpose"): 6 / 7,
    }
    accuracy = scores["token-accuracy", "all"]
    assert (accuracy.ci_low, accuracy.ci_high, accuracy.n) == (2 / 3, 1, 4)


def test_the_tagger_never_trains_on_a_held_out_gloss(starter_wordnet):
    held_out = {synset.gloss for synset in starter_wordnet.all_synsets() if is_held_out(synset.name)}
    training = {gloss for gloss, _ in tagger.sample_training_glosses(starter_wordnet)}
    assert len(training) > len(held_out) > 100
    assert not training & held_out


@pytest.mark.parametrize("labeller_name", LABELLER_FIXTURES)
def test_labellers_work_with_an_excerpt_of_wordnet(request, labeller_name, starter_wordnet):
    scores = scores_by_name(request.getfixturevalue(labeller_name), starter_wordnet)
    assert scores["supertype-is-ancestor", "all"].value > 0.6
    assert scores["token-accuracy", "all"].value > 0.65


def test_the_tagger_learns_a_users_labels_repeatably(starter_wordnet, embed_words):
    # The rules would call these a differentia-quality and a differentia-event.
    examples = [
        LabelledGloss(["a", "small", "bird"], ["O", "B-accessory-quality", "B-supertype"]),
        LabelledGloss(["move", "to", "go"], ["B-supertype", "B-purpose", "I-purpose"]),
    ]
    first, second = (tagger.train_tagger(starter_wordnet, embed_words, examples) for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    labeller = tagger.TaggerLabeller(starter_wordnet, embed_words, first)
    labelled = labeller.label([("a small bird", "n"), ("move to go", "v")])
    assert list(map(to_tags, labelled)) == [example.tags for example in examples]


def test_the_stored_arrays_have_the_names_and_shapes_of_released_taggers(tagger_arrays):
    lstm_names = {
        f"lstm.{kind}_l0{direction}"
        for kind in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        for direction in ("", "_reverse")
    }
    linear_names = {
        f"{layer}.{kind}" for layer in ("projection", "output.0", "output.2") for kind in ("weight", "bias")
    }
    assert set(tagger_arrays) == {"words", "frequent.weight", *lstm_names, *linear_names}
    assert tagger_arrays["lstm.weight_ih_l0"].shape == (320, 64)
    assert tagger_arrays["output.2.weight"].shape == (23, 80)


def test_the_tagger_refuses_vectors_of_another_size(starter_wordnet, tagger_arrays):
    labeller = tagger.TaggerLabeller(starter_wordnet, lambda words: np.ones((len(words), 7), "f4"), tagger_arrays)
    with pytest.raises(LexiscopeError, match="50 dimensions, and these have 7"):
        labeller.label([("a bird", "n")])


def test_the_labelled_glosses_are_a_seeded_sample_of_the_held_out_ones(real_wordnet):
    held_out = [synset for synset in real_wordnet.all_synsets() if synset.pos in "nv" and is_held_out(synset.name)]
    expected = [(tokenize(synset.gloss), synset.pos) for synset in random.Random(0).sample(held_out, 200)]
    assert [(gloss.tokens, gloss.defined_pos) for gloss in read_iob(GOLD)] == expected


def test_rules_meet_their_targets_on_all_of_wordnet(real_wordnet):
    scores = scores_by_name(RuleLabeller(real_wordnet), real_wordnet)
    assert scores["supertype-is-ancestor", "all"].value >= 0.70
    assert scores["token-accuracy", "all"].value >= 0.75
