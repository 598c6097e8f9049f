"""The queries on the starter's results, from Python and from the command line."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
import textwrap
import zipfile

import pandas as pd
import pytest
from project import ROOT
from querying import copy_as_human_data, run_command

import lexiscope

STARTER = ROOT / "resources" / "starter"
KEYS = {
    "properties jar": "word sense rank property score human in_training",
    "neighbors jar": "word sense rank neighbor similarity",
    "ratings jar": "word sense scale score low high human in_training",
    "evoke dog": "cue target direction rank lemmas score human in_training",
    "explain zebra horse stripes": "pivot comparison attribute discriminative score explanation evidence",
    "contrast apple banana": "attribute side score explanation",
}


@pytest.fixture(scope="module")
def results(starter_run):
    return lexiscope.load(starter_run)


@pytest.fixture
def cli(starter_run):
    def run(*arguments, folder=starter_run):
        return run_command(*arguments, "--results", folder)

    return run


@pytest.mark.parametrize("query", KEYS)
def test_each_query_has_its_keys_in_every_format(cli, query):
    records = json.loads(cli(*query.split(), "--format", "json").stdout)
    for record in records:
        assert {"run", "dataset", "model", "status", *KEYS[query].split()} <= record.keys()
    assert {(record["status"], record["model"], record.get("human")) for record in records} == {("ok", "fused", None)}
    assert len(list(csv.DictReader(io.StringIO(cli(*query.split(), "--format", "csv").stdout)))) == len(records)
    assert "model fused" in cli(*query.split()).stdout


def test_no_command_imports_a_heavy_library(starter_run, tmp_path):
    (tmp_path / "words.csv").write_text("word,list\njar,1\n")
    commands = [query.split() for query in (*KEYS, "pairs dog cat", "find flies", "matrix jar", "senses bat")]
    commands.append(["ratings", "--file", str(tmp_path / "words.csv")])
    script = textwrap.dedent("""
        import json, sys
        import lexiscope
        assert "numpy" not in sys.modules
        from lexiscope.cli.main import app
        for command in json.loads(sys.argv[1]):
            assert not app([*command, "--results", sys.argv[2], "--format", "json"], standalone_mode=False)
        assert not {"torch", "pandas"} & sys.modules.keys()
    """)
    done = subprocess.run([sys.executable, "-c", script, json.dumps(commands), starter_run], capture_output=True)
    assert done.returncode == 0, done.stderr


def test_every_final_model_answers(results, starter_run):
    queries = {
        "norms": ["properties flamingo", "neighbors jar"],
        "ratings": ["ratings jar"],
        "association": ["evoke flamingo", "evoke dog cat"],
        "verification": ["verify eagle flies"],
    }
    for entry in json.loads((starter_run / "manifest.json").read_text())["models"]:
        for query in queries.get(entry["task"], ["explain zebra horse stripes", "contrast apple banana"]):
            name, *words = query.split()
            frame = getattr(results, name)(*words, model=entry["model"], embedding=entry["embedding"])
            assert frame["status"].eq("ok").all() and frame["model"].eq(entry["model"]).all(), (query, entry)


def test_a_new_word_gets_sensible_properties_with_reasons(results):
    frame = results.properties("flamingo", top=5).set_index("property")
    assert {"a_bird", "has_feathers"} <= set(frame.index) and not frame["in_training"].any()
    assert frame["score"].between(0, 1).all() and frame.loc["a_bird", "evidence"]
    birds = pd.read_csv(STARTER / "norms.csv").query("property == 'a_bird'")["concept"]
    assert set(frame.loc["a_bird", "supported_by"]) <= set(birds) and frame.loc["a_bird", "supported_by"]
    assert results.properties("flamingo", "trust", top=1)["far"].tolist() == [False, True]


def test_spellings_and_senses(results):
    frame = results.properties(["jar", " JARS", "Bat_(Animal)", "bat.n.01", "bat (baseball)", "Ice_cream"], top=1)
    assert frame["concept"].tolist() == ["jar", "jar", "bat_(animal)", "bat_(animal)", "bat_(baseball)", "ice cream"]
    assert frame["sense"][2] == "bat.n.01" != frame["sense"][4]


def test_unknown_words_keep_their_rows(results, cli, tmp_path):
    (tmp_path / "words.csv").write_text("Stimulus;List\r\njar;1\r\nflamngo;1\r\nbat.n.99;2\r\njar;2\r\n")
    frame = results.properties(file=tmp_path / "words.csv", top=1)
    assert frame["status"].tolist() == ["ok", "unknown", "unknown", "ok"]
    assert frame["property"].isna().tolist() == [False, True, True, False]
    assert "flamingo" in frame["note"][1] and "bat.n.01" in frame["note"][2]
    assert (cli("properties", "jar", "flamngo").returncode, cli("properties", "flamngo").returncode) == (0, 1)
    for answer in (results.evoke("qqq"), results.explain("jar", "qqq", "red"), results.contrast("qqq", "jar")):
        assert answer["status"].tolist() == ["unknown"] and answer["score"].isna().all()


def test_human_values_are_zero_where_normed_and_null_where_not(starter_run, tmp_path):
    results = lexiscope.load(copy_as_human_data(starter_run, tmp_path / "moved"))
    norms = pd.read_csv(STARTER / "norms.csv").query("concept == 'jar'").set_index("property")["frequency"]
    jar = results.properties("jar", top=30).set_index("property")["human"]
    assert jar.equals(norms.reindex(jar.index).fillna(0)) and (jar == 0).any()
    assert results.properties("flamingo", "bat.n.02")["human"].isna().all()
    assert results.properties("jar", sentence="She opened the jar.")["human"].notna().all()
    assert results.properties("Bats (baseball)")["human"].notna().all()
    listed = pd.read_csv(STARTER / "association.csv").set_index(["cue", "target"])["strength"]
    both_ways = results.evoke("dog", "cat")
    assert both_ways["human"].tolist() == [listed["dog", "cat"], listed["cat", "dog"]]
    assert both_ways["direction"].tolist() == ["forward", "backward"] and both_ways["score"].nunique() == 2
    assert results.evoke("dog", "jar")["human"][0] == 0


def test_the_newest_run_is_the_default_and_the_starter_comes_last(starter_run, tmp_path):
    copy_as_human_data(starter_run, tmp_path / "mine")
    shutil.copytree(starter_run, tmp_path / "starter")
    manifest = json.loads((tmp_path / "starter" / "manifest.json").read_text())
    (tmp_path / "starter" / "manifest.json").write_text(json.dumps(manifest | {"finished": "9999"}))
    assert lexiscope.load(tmp_path).neighbors("jar")["run"][0] == "mine"
    (tmp_path / "mine" / "manifest.json").write_text(json.dumps(manifest | {"format_version": 99}))
    with pytest.raises(lexiscope.LexiscopeError, match="newer lexiscope"):
        lexiscope.load(tmp_path / "mine")


def test_contributions_add_up_to_a_short_answer(results):
    for answer in results.explain(file=STARTER / "attributes.csv").itertuples():
        assert answer.explanation.startswith("Yes" if answer.discriminative else "No")
        assert sum(evidence["contribution"] for evidence in answer.evidence) == pytest.approx(answer.score)
        assert answer.discriminative == (answer.score > 0)
        assert len(re.findall(r"\.( |$)", answer.explanation)) <= 3
        stated_of = {evidence["word"] for evidence in answer.evidence if evidence["kind"] == "fact"}
        assert not (answer.pivot in stated_of and "No source says" in answer.explanation)


def test_every_citation_is_in_its_source(results):
    with zipfile.ZipFile(STARTER / "wordnet.zip") as archive:
        glosses = "".join(archive.read(name).decode() for name in archive.namelist() if "data." in name)
    edges = {
        f"starter-{kind}": {tuple(row[:3]) for row in csv.reader((STARTER / f"{kind}.csv").read_text().splitlines())}
        for kind in ("commonsense", "visual")
    }
    wordnet = results.run.language.wordnet
    citations = []
    for model in ("fused", "edam"):
        for answer in results.explain(file=STARTER / "attributes.csv", model=model).itertuples():
            assert answer.explanation.startswith("Yes" if answer.discriminative else "No")
            citations += [evidence for evidence in answer.evidence if "edge" in evidence]
    for citation in citations:
        if citation["source"] == "wordnet":
            assert citation["text"] in glosses and citation["text"] == wordnet[citation["sense"]].gloss
        elif citation["source"] == "wordnet-links":
            synset = wordnet[citation["sense"]]
            lemmas = [lemma for name in (*synset.hypernyms, *synset.link_targets) for lemma in wordnet[name].lemmas]
            assert citation["edge"][2] in {lemma.lower().replace("_", " ") for lemma in lemmas}
        else:
            assert tuple(citation["edge"]) in edges[citation["source"]]
    assert len({citation["source"] for citation in citations}) == 4


def test_explanations_use_roles_and_inheritance(results):
    assert (
        'brandy is "distilled from wine' in results.explain("brandy", "whiskey", "wine", model="dbm")["explanation"][0]
    )
    assert not results.explain("zebra", "Zebras", "stripes")["discriminative"][0]
    source = results.run.resources.sources["wordnet"]
    language = results.run.language
    supports = source.supports(language.item("whiskey"))["distill"]
    assert any(support.depth == 1 and support.fact.subject == "liquor" for support in supports)
    assert "handle" not in source.supports(language.item("jar.n.01"))  # "without handles"


def test_contrast_has_both_sides_and_what_is_shared(results):
    sides = results.contrast("apple", "banana").groupby("side")["attribute"].agg(set)
    assert "red" in sides["apple"] and "curved" in sides["banana"] and "fruit" in sides["both"]


def test_similarity_is_the_cosine_of_the_sparse_vectors(results):
    apple, pear = (results.vector(word).set_index(["source", "term"])["weight"] for word in ("apple", "pear"))
    near, far = (results.similarity("apple", word).set_index("source")["similarity"] for word in ("pear", "hammer"))
    assert near["wordnet"] == pytest.approx((apple * pear)["wordnet"].sum()) and near["wordnet"] > far["wordnet"]


def test_hostile_words_stay_text(cli):
    words = ["=1+1", "<script>alert(1)</script>", "a; b", "[bold red]x", "\x1b[2J"]
    rows = list(csv.DictReader(io.StringIO(cli("properties", *words, "--format", "csv").stdout)))
    assert [row["word"] for row in rows] == ["'=1+1", *words[1:]]
    table = cli("properties", *words).stdout
    assert "[bold red]x" in table and "\x1b" not in table


def test_mistakes_get_a_message_and_lose_nothing(cli, starter_run, tmp_path):
    shutil.copytree(starter_run, tmp_path / "run")
    model = tmp_path / "run" / "models" / "norms" / "starter-norms" / "fused" / "all.npz"
    model.write_bytes(model.read_bytes()[:5000])
    (tmp_path / "mine.csv").write_text("precious")
    for done, message in [
        (cli("properties", "jar", folder=tmp_path / "run"), "all.npz is missing or damaged"),
        (cli("properties", "jar", folder=tmp_path / "nowhere"), "no finished run"),
        (cli("properties", "jar", "--model", "kernal"), "Did you mean 'kernel'"),
        (cli("explain", "jar"), "PIVOT, COMPARISON, ATTRIBUTE"),
        (cli("properties", "--file", tmp_path / "absent.csv"), "absent.csv"),
        (cli("matrix", "jar", "--output", tmp_path / "mine.csv"), "exists already"),
    ]:
        assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr
    assert (tmp_path / "mine.csv").read_text() == "precious"


def test_sources_lists_the_catalogue(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    listed = json.loads(run_command("sources", "mcrae", "starter-glove", "--format", "json").stdout)
    assert [source["state"] for source in listed] == ["not downloaded", "shipped"]
    assert all(source["licence"] and source["megabytes"] for source in listed)


def test_a_stimulus_sheet_with_numbers_and_responses_is_a_list_of_cues(results, tmp_path):
    (tmp_path / "sheet.csv").write_text("Item,Word,Response\n1,dog,yes\n2,bat_(baseball),no\n")
    frame = results.evoke(file=tmp_path / "sheet.csv", top=1)
    assert frame["rank"].eq(1).all() and frame["sense"].tolist()[::2] == ["dog.n.01", "bat.n.05"]
    (tmp_path / "sheet.csv").write_text("item,noun\n1,dog\n2,cat\n")
    with pytest.raises(lexiscope.LexiscopeError, match="only numbers"):
        results.properties(file=tmp_path / "sheet.csv")
    assert results.properties(pd.Series(["jar", None]), top=1)["status"].tolist() == ["ok", "unknown"]
