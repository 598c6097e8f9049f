"""The sense that the user means is the one that a query answers for."""

import gzip

import pandas as pd
import pytest
from project import ROOT

import lexiscope

STARTER = ROOT / "resources" / "starter"


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


def test_a_baseball_bat_does_not_fly(results):
    for frame in (
        results.properties("bat (baseball)", top=5),
        results.properties("bat", sentence="He hit the ball with a baseball bat.", top=5),
    ):
        assert not {"flies", "has_wings", "an_animal"} & set(frame["property"]) and "club" in frame["gloss"][0]
    assert "flies" in set(results.properties("bats", sentence="Bats are nocturnal mammals.")["property"])


def test_a_file_of_sentences_keeps_every_row(results, tmp_path):
    rows = [
        ("bat", "He hit the ball with a bat.", "Noun"),
        ("bat", "The dog barked.", ""),
        ("bat", "A bat hit a bat.", ""),
        ("bat", "A mammal, the bat, was hit with a baseball *bat* ball.", "NN"),
        ("bat", "", "verb"),
        ("bat", "", "17"),
    ]
    pd.DataFrame(rows, columns=["Word", "Sentence", "POS"]).to_csv(tmp_path / "s.csv", index=False)
    frame = results.senses(file=tmp_path / "s.csv", top=1)
    assert list(frame)[:6] == ["word", "sentence", "rank", "sense", "gloss", "probability"]
    assert frame["status"].tolist() == ["ok", "unknown", "ok", "ok", "ok", "ok"]
    assert "not in its sentence" in frame["note"][1]
    assert "occurs 2 times" in frame["note"][2]
    assert pd.isna(frame["note"][3])
    assert ".v." in frame["sense"][4] and frame["sense"][5] == "bat.n.01"
    for query in ("properties", "neighbors", "evoke"):
        answers = getattr(results, query)(file=tmp_path / "s.csv", top=1)
        if query == "evoke":
            answers = answers[answers["direction"] != "backward"]
        assert answers["sense"].fillna("").tolist() == frame["sense"].fillna("").tolist()


def test_a_sentence_in_place_of_a_word_points_to_the_option(results):
    frame = results.properties("The bat flew out of the cave", "purple flamingo", top=1)
    assert frame["status"].tolist() == ["unknown", "ok"] and "--in" in frame["note"][0]


def test_two_uses_in_one_sense_are_more_alike(results):
    def similarity_to_the_club(sentence):
        return results.uses("bat", "He hit the ball with a bat.", sentence)["similarity"][0]

    same_sense = similarity_to_the_club("Swing the bat at the ball.")
    other_sense = similarity_to_the_club("The bat is a nocturnal mammal.")
    assert same_sense > other_sense


def test_evoke_takes_words_to_words_and_synsets_to_synsets(small_study, starter):
    def sense_name(word):
        return starter.language.item(word).sense_name

    pairs = pd.read_csv(STARTER / "association.csv")
    senses = pairs.assign(cue=pairs["cue"].map(sense_name), target=pairs["target"].map(sense_name))
    senses.dropna().to_csv(small_study.root / "senses.csv", index=False)
    # An offensive word takes the place of wolf, which dog evokes.
    pairs.replace({"wolf": "bitch"}).to_csv(small_study.root / "words.csv", index=False)
    vectors = gzip.decompress((STARTER / "glove.50d.txt.gz").read_bytes()).decode()
    (small_study.root / "v.txt").write_text(vectors.replace("\nwolf ", "\nbitch "))
    datasets = [{"name": "senses", "path": "senses.csv"}, {"name": "words", "path": "words.csv", "produced_only": True}]
    small_study.configure(
        norms={"datasets": []},
        association={"datasets": datasets, "models": ["cosine"]},
        embeddings=[{"name": "v", "path": "v.txt"}],
    )
    small_study.run()
    results = lexiscope.load(small_study.results)

    for_word = results.evoke("dog", top=400)
    for_synset = results.evoke("dog.n.01")
    assert (for_word["dataset"][0], for_synset["dataset"][0]) == ("words", "senses")
    assert "shares of people" in for_word["unit"][0] and "Canis" in for_word["gloss"][0]
    assert "bitch" not in set(for_word["target"])
    assert "bitch" in set(results.evoke("dog", top=400, offensive=True)["target"])
    assert set(for_synset["source"]) == {"human", "predicted"}


def test_a_definition_answers_for_a_word_that_nothing_lists(results, tmp_path):
    bird = "a small bird that sings"
    assert results.properties("blicket")["status"][0] == "unknown"
    (tmp_path / "words.csv").write_text(f"word,definition\nblicket,{bird}\nbat,a small dog\nbat,\n")
    assert "has_feathers" in set(results.properties(file=tmp_path / "words.csv", top=4)["property"][:4])
    for query in ("senses", "properties", "neighbors", "matrix", "ratings", "evoke"):
        answers = getattr(results, query)(file=tmp_path / "words.csv")
        assert set(answers["status"]) == {"ok"}
        assert list(dict.fromkeys(answers["gloss"]))[:2] == [bird, "a small dog"]
        assert list(dict.fromkeys(answers["sense"]))[:3] == ["blicket.n.00", "bat.n.00", "bat.n.01"]
