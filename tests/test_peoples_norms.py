"""People's property norms come first, in the sense that is meant, and no guess goes against them."""

import pandas as pd
import pytest
from project import ROOT
from querying import copy_as_human_data, run_command

import lexiscope
from lexiscope.language.english import English
from lexiscope.queries.norms.concepts import ConceptIndex, in_its_sense
from lexiscope.queries.norms.denials import Denials
from lexiscope.queries.norms.human_norms import Listing
from lexiscope.queries.norms.opposites import Opposites
from lexiscope.queries.norms.testimony import Testimony as PeoplesWord  # pytest would collect it by its own name

NORMS = pd.read_csv(ROOT / "resources" / "starter" / "norms.csv")


@pytest.fixture(scope="module")
def results(starter_run, tmp_path_factory):
    """The starter, passed off as human data."""
    return lexiscope.load(copy_as_human_data(starter_run, tmp_path_factory.mktemp("people") / "run"))


@pytest.fixture(scope="module")
def english(real_wordnet):
    return English(real_wordnet)


def listed_for(concept):
    return NORMS[NORMS["concept"] == concept].set_index("property")["frequency"]


def test_every_concept_has_what_people_listed_first_and_then_guesses(results):
    frame = results.properties(NORMS["concept"].unique(), top=20)
    for concept, rows in frame.groupby("word"):
        listed = listed_for(concept)
        assert (rows["source"] == "human").tolist() == [True] * len(listed) + [False] * (len(rows) - len(listed))
        assert set(rows["property"][: len(listed)]) == set(listed.index) and rows["human"].is_monotonic_decreasing
    assert set(frame["source"]) == {"human", "predicted", "evidence"}


def test_the_model_alone_ranks_by_the_same_scores(results):
    best_known = results.properties("jar", top=15).dropna(subset="score").set_index("property")
    guessed = results.properties("jar", top=9999, predicted=True).set_index("property")
    assert guessed["score"].is_monotonic_decreasing and set(guessed["source"]) == {"predicted"}
    assert best_known["score"].equals(guessed["score"][best_known.index])
    assert not best_known["score"].is_monotonic_decreasing


def test_model_labelled_data_is_never_peoples(starter_run):
    results = lexiscope.load(starter_run)
    assert set(results.properties("jar")["source"]) == {"predicted", "evidence"}
    for frame in (results.neighbors("jar"), results.matrix("jar"), results.find("flies")):
        assert set(frame["source"]) == {"predicted"}


def test_a_penguin_is_guessed_to_fly_only_by_the_model_alone(results):
    assert "flies" in set(results.properties("penguin", predicted=True)["property"])
    assert "flies" not in set(results.properties("penguin", top=9999)["property"])
    assert "penguin" in set(results.find("flies", top=99, predicted=True)["word"])
    assert "penguin" not in set(results.find("flies", top=99)["word"])
    row = results.matrix("penguin").iloc[0]
    assert (row["flies"], row["cannot_fly"], row["source"]) == (0, 1, "human") and 0 < row["lays_eggs"] < 1


@pytest.mark.parametrize(
    ("word", "sentence", "concept"),
    [
        ("bat", None, "bat_(animal)"),
        ("bat.n.01", None, "bat_(animal)"),
        ("bats", "Bats are nocturnal mammals.", "bat_(animal)"),
        ("Bats (baseball)", None, "bat_(baseball)"),
        ("baseball bat", None, "bat_(baseball)"),
        ("jar", "She opened the jar.", "jar"),
    ],
)
def test_a_word_gets_the_norms_of_its_sense(results, word, sentence, concept):
    frame = results.properties(word, sentence=sentence, top=30)
    assert set(frame["property"][frame["source"] == "human"]) == set(listed_for(concept).index)


def test_a_normed_words_neighbors_and_overlaps_are_peoples(results):
    (nearest,) = results.neighbors("dog", top=1).itertuples()
    pair = results.pairs("dog", nearest.neighbor).iloc[0]
    assert nearest.neighbor != "dog" and nearest.source == pair["overlap_source"] == "human"
    assert nearest.similarity == pytest.approx(pair["overlap"]) and pair["overlap"] == pair["human_overlap"]
    guessed = results.pairs("dog", nearest.neighbor, predicted=True).iloc[0]
    assert guessed["overlap_source"] == "predicted" and guessed["overlap"] != guessed["human_overlap"]


def test_find_lists_peoples_words_first_and_each_once(results):
    frame = results.find("flies", top=99)
    counts = sorted(NORMS.query("property == 'flies'")["frequency"], reverse=True)
    assert frame["human"][: len(counts)].tolist() == counts and set(frame["source"][len(counts) :]) == {"predicted"}
    assert frame["word"].is_unique and frame["word"][frame["sense"] == "bat.n.01"].tolist() == ["bat (animal)"]


def test_find_accounts_for_every_row_of_a_file(results, tmp_path):
    (tmp_path / "w.csv").write_text("word\nhammer\nflamingo\npenguin\neagle\nbutterfly\n")
    frame = results.find("flies", where="length < 9", file=tmp_path / "w.csv")
    assert frame["word"].tolist() == ["eagle", "flamingo", "hammer", "penguin", "butterfly"]
    assert frame["status"].tolist() == ["ok"] * 2 + ["excluded"] * 3 and "denied" in frame["note"][3]
    assert len(results.find("flies", file=tmp_path / "w.csv", top=1)) == 5
    shown = run_command("find", "flies", "--file", tmp_path / "w.csv", "--results", results.run.folder.root).stdout
    assert "People denied the property: penguin." in shown and "human" in shown


@pytest.mark.parametrize(
    ("listed", "denied", "not_denied"),
    [
        ("cannot fly", "flies south", "has wings"),
        ("has no sleeves", "has long sleeves", "has buttons"),
        ("has no fuzz", "is fuzzy", "is smooth"),
        ("is not expensive", "is expensive", "is cheap"),
        ("has long sleeves", "has no sleeves", "has no straps"),
        ("is uncomfortable", "is comfortable", "is hard"),
        ("is inexpensive", "is expensive", "is cheap"),
        ("is small", "large", "has a large tail"),
        ("has long legs", "has short legs", "is short"),
        ("has 4 legs", "has 2 legs", "has 2 eyes"),
    ],
)
def test_each_kind_of_denial(english, listed, denied, not_denied):
    denials = Denials([listed, "is black", "has a top"], english)
    assert denials.denial_of(denied) == listed
    assert not any(map(denials.denial_of, [not_denied, "is white", "has a bottom"]))


def test_a_single_word_stands_for_its_negation_where_other_norms_deny_it(english):
    listings = {"roots": Listing("emu", {"fly": 9, "bird": 8}), "phrases": Listing("emu", {"beh_-_cannot_fly": 5})}
    said = PeoplesWord(english.item("emu"), listings, english)
    assert said.verdict("fly") == (False, said.statements[2]) and said.rules_out("fly")
    assert said.verdict("bird").holds and said.verdict("beak") is None


@pytest.mark.parametrize(
    ("word", "opposite", "other"),
    [
        ("death", "life", "end"),
        ("safe", "danger", "secure"),
        ("open", "close", "door"),
        ("truth", "lie", "fact"),
        ("push", "pull", "force"),
        ("jobless", "job", "poor"),
    ],
)
def test_opposites(english, word, opposite, other):
    opposites = Opposites(english.item(word), english)
    assert opposite in opposites and other not in opposites


def test_a_bare_homonym_is_one_sense_only_in_norms_that_cue_their_homonyms(english):
    bare = english.item("bat")
    animal = english.item("bat.n.01")
    assert ConceptIndex([bare, english.item("bow (weapon)")], english).meant_by(animal) == bare
    without_cues = ConceptIndex([bare], english)
    assert without_cues.meant_by(animal) is None and without_cues.of_all_senses(animal) == bare


def test_the_ordinary_sense_of_a_homonym_is_described_by_its_paraphrases_once_it_is_chosen(english):
    assert in_its_sense(english.item("bat"), english).is_ordinary
    assert in_its_sense(english.item("zebra.n.01"), english).is_ordinary
    assert not in_its_sense(english.item("bat.n.01"), english).is_ordinary
