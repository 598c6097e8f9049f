"""The references of a run and of its answers."""

import json
import re
import shlex
import subprocess

import pandas as pd
import pytest
from querying import copy_as_human_data, run_command

import lexiscope
from lexiscope.queries.citing.references import load_references
from lexiscope.sources.catalogue import load_catalogue

CATALOGUE = load_catalogue()
REFERENCES = load_references()
ALWAYS = {"lexiscope", "wordnet"}
SPEC = "per_cell: 8\nfactors: {size: {small: '< 3', large: '> 4.5'}}\nmatch: [length, syllables]"


@pytest.fixture(scope="module")
def results(starter_run, tmp_path_factory):
    """The starter, with its data sets passed off as files that the user brought, each known in another way."""
    folder = copy_as_human_data(starter_run, tmp_path_factory.mktemp("cite") / "starter")
    manifest = json.loads((folder / "manifest.json").read_text())
    changes = {
        "starter-ratings": {"sha256": {"mine.csv": CATALOGUE["glasgow"].files[0].addresses[0].sha256}},
        "starter-norms": {"format": "cslb"},
        "starter-association": {"citation": "Lab (2020). Our norms."},
        "starter-attributes": {},
    }
    for record in manifest["inputs"]:
        if record["name"] in changes:
            record.update({"title": None, "citation": None, "is_own_file": True} | changes[record["name"]])
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return lexiscope.load(folder)


def cli(results, *arguments):
    done = run_command(*arguments, "--results", results.run.folder.root)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_published_source_of_the_catalogue_has_a_reference_with_its_first_author():
    for entry in CATALOGUE.values():
        works = [work for work in REFERENCES.values() if entry.name in work.sources]
        assert len(works) == (not entry.model_labelled), entry.name
        assert all(work.authors[0].partition(",")[0] in entry.citation for work in works), entry.name


def test_a_reference_is_in_apa_style():
    assert REFERENCES["drm"].in_text == "Roediger & McDermott, 1995"
    assert REFERENCES["warriner"].apa == (
        "Warriner, A. B., Kuperman, V., & Brysbaert, M. (2013). Norms of valence, arousal, and dominance for 13,915 "
        "English lemmas. Behavior Research Methods, 45(4), 1191–1207. https://doi.org/10.3758/s13428-012-0314-x"
    )


def test_latex_typesets_every_reference_with_its_capitals(tmp_path):
    (tmp_path / "all.bib").write_text("\n".join(work.bibtex for work in REFERENCES.values()), encoding="utf-8")
    body = r"\nocite{*}\bibliographystyle{plain}\bibliography{all}"
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    for command in ("pdflatex -halt-on-error paper", "bibtex paper", "pdflatex -halt-on-error paper"):
        subprocess.run(command.split(), cwd=tmp_path, check=True, capture_output=True)
    typeset = (tmp_path / "paper.bbl").read_text(encoding="utf-8")
    assert typeset.count(r"\bibitem") == len(REFERENCES)
    assert all(name in typeset for name in ("CSLB", "GloVe", "SemEval", "Wiktionary", "South"))


def test_a_source_is_known_by_its_content_or_format_and_any_doubt_is_said(results):
    rows = results.cite().explode("used_for").set_index("used_for")
    assert rows.loc["starter-glove", "citation"] == "Pennington et al., 2014"
    assert rows.loc["starter-ratings", "citation"] == "Scott et al., 2019" and pd.isna(rows["note"]["starter-ratings"])
    assert "Devereux" in rows["reference"]["starter-norms"] and "Check that" in rows["note"]["starter-norms"]
    assert rows["reference"]["starter-association"] == "Lab (2020). Our norms."
    assert rows["status"]["starter-attributes"] == "unknown" and pd.isna(rows["reference"]["starter-attributes"])
    bibtex = cli(results, "cite", "--format", "bibtex")
    assert bibtex.count("\n@") + 1 == rows.drop_duplicates("citation")["bibtex"].count()
    assert "% lexiscope has no reference for 'starter-attributes'" in bibtex


def test_the_starters_data_is_not_passed_off_as_research(starter_run):
    assert "It is not human data, and not for research" in run_command("cite", "--results", starter_run).stdout


@pytest.mark.parametrize(
    ("query", "suffix", "used"),
    [
        ("senses jar", "json", set()),
        ("ratings jar --model ridge", "parquet", {"starter-ratings", "starter-glove"}),
        ("find --where 'size > 6 and syllables = 1' --top 2", "csv", {"starter-ratings", "syllables"}),
        ("find --like jar", "xlsx", {"starter-glove"}),
        ("evoke dog --model cosine", "xlsx", {"starter-association", "starter-glove"}),
    ],
)
def test_a_saved_answer_gets_just_the_sources_behind_it(results, tmp_path, query, suffix, used):
    saved = tmp_path / f"answer.{suffix}"
    cli(results, *shlex.split(query), "--output", saved)
    references = results.cite(file=saved)
    assert set(references["used_for"].sum()) == used | ALWAYS
    if suffix == "xlsx":
        assert pd.read_excel(saved, sheet_name="methods")["text"].tolist() == references["reference"].tolist()


def test_a_model_of_pooled_data_cites_each_of_its_data_sets(results, tmp_path):
    cli(results, "verify", "jar", "can fly", "--output", tmp_path / "answer.xlsx")
    used = set(results.cite(file=tmp_path / "answer.xlsx")["used_for"].sum())
    assert used > set(results.run.dataset_names("verification")) > set() and "all" not in used


def test_a_users_own_columns_cite_nothing(results, tmp_path):
    (tmp_path / "words.csv").write_text("word,frequency,source,dataset\njar,3,starter-norms,starter-norms\n")
    cli(results, "senses", "--file", tmp_path / "words.csv", "--output", tmp_path / "answer.csv")
    assert set(results.cite(file=tmp_path / "answer.csv")["used_for"].sum()) == ALWAYS
    with pytest.raises(lexiscope.LexiscopeError, match="no answer that lexiscope wrote"):
        results.cite(file=tmp_path / "words.csv")


def test_a_design_gets_its_paragraph_from_its_spec_or_from_its_stimuli_as_edited(results, tmp_path):
    (tmp_path / "spec.yaml").write_text(SPEC)
    cli(results, "design", tmp_path / "spec.yaml", "--output", tmp_path / "stimuli.csv")
    assert cli(results, "cite", tmp_path / "spec.yaml") == (tmp_path / "stimuli-methods.txt").read_text("utf-8")
    edited = pd.read_csv(tmp_path / "stimuli.csv").nsmallest(13, "length")
    edited.to_csv(tmp_path / "edited.csv", sep=";", decimal=",", index=False)
    paragraph = results.cite(file=tmp_path / "edited.csv")["methods"][0]
    frequencies = edited.groupby("condition")["frequency"]
    difference = abs(frequencies.mean().diff().iloc[1]) / frequencies.var().mean() ** 0.5
    assert f"{difference:.2f} in frequency" in paragraph and "Scott et al., 2019" in paragraph
    assert sum(map(int, re.findall(r"\((\d+) words, from", paragraph))) == 13
