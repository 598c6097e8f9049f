"""The guides' own files and commands, run as written."""

import gzip
import re
import shlex
import shutil
import subprocess
from unittest import mock

import pandas as pd
import pytest
from in_process import Study
from project import ROOT
from querying import run_command

GUIDES = (ROOT / "docs" / "guides.md").read_text().split("\n## ")[1:]
STARTER = ROOT / "resources" / "starter"
SHORTER_RUN = ["--config", "norms={splits: 1}", "fused={ablations: false}"]


class GivenCommand(Study):
    """Runs in this process the Snakemake command that `lexiscope run` has made."""

    def __init__(self, root, command):
        self.root = root
        self._command = command

    def command_line(self, *arguments):
        return [*self._command, *arguments]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def folder_with_starter(folder, starter_run):
    shutil.copytree(starter_run, folder / "results" / "starter")
    return folder


def follow(guide, folder, run_options=SHORTER_RUN):
    """Save the guide's files, run its commands, and give what they printed."""
    for name, content in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", guide, re.DOTALL):
        (folder / name).write_text(content)
    output = ""
    for code in re.findall(r"```sh\n(.*?)```", guide, re.DOTALL):
        for line in code.splitlines():
            program, *arguments = shlex.split(line)
            assert program == "lexiscope"
            if arguments[0] == "run":
                arguments += run_options
            with mock.patch(
                "lexiscope.cli.workflow.run_workflow", lambda command, verbose: GivenCommand(folder, command).run()
            ):
                finished = run_command(*arguments)
            assert finished.returncode == 0, finished.stderr[-3000:]
            output += finished.stdout
    return output


def test_stimulus_words(folder_with_starter):
    folder = folder_with_starter
    follow(GUIDES[0], folder)
    tables = [pd.read_csv(folder / f"{name}.csv") for name in ("properties", "associations", "matrix")]
    assert tables[0].groupby("word").size().between(5, 10).tolist() == [True] * 3
    assert tables[1]["cue"].nunique() == len(tables[2]) == 3
    assert all(table["status"].eq("ok").all() for table in tables)
    assert tables[2]["a_bird"].idxmax() == 0 and tables[2]["list"].tolist() == [1, 1, 2]
    assert len(pd.read_excel(folder / "ratings.xlsx")) == 9


def test_own_embedding(folder):
    lines = gzip.decompress((STARTER / "glove.50d.txt.gz").read_bytes()).splitlines()
    (folder / "vectors.txt").write_bytes(b"\n".join(line for line in lines if not line.startswith(b"jar ")))
    norms_alone = ["--config", "norms={datasets: [starter-norms], models: [kernel, fused], splits: 2}", SHORTER_RUN[-1]]
    assert "a bird" in follow(GUIDES[1], folder, norms_alone)
    analyses = folder / "results" / "starter" / "analyses"
    coverage = pd.read_parquet(analyses / "norms-coverage.parquet").set_index("embedding")
    assert coverage["missing"].to_dict() == {"mine": "jar", "starter-glove": ""}
    assert "embeddings" in set(pd.read_parquet(analyses / "norms-comparisons.parquet")["kind"])


def test_own_norms_with_hostile_names(folder):
    norms = pd.read_csv(STARTER / "norms.csv").replace(
        {"a_bird": "=1+1", "jar": "<script>jar", "sofa": "sofa; touch x"}
    )
    norms.to_csv(folder / "my-norms.csv", sep=";", index=False)
    assert "=1+1" in follow(GUIDES[2], folder)
    results = folder / "results" / "lab"
    assert "<script>jar" not in (results / "report.html").read_text() and not (folder / "x").exists()
    exported = set(pd.read_csv(results / "exports" / "norms" / "lab" / "common-nouns.csv")["property"])
    assert "'=1+1" in exported and "=1+1" not in exported


def test_factorial_design_is_read_by_r(folder_with_starter):
    folder = folder_with_starter
    follow(GUIDES[3], folder)
    stimuli = pd.read_csv(folder / "stimuli.csv")
    assert stimuli["condition"].value_counts().tolist() == [16] * 4
    assert pd.read_csv(folder / "all-measures.csv")["word"].equals(stimuli["word"])
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    checks = f"""
        stopifnot(names(stimuli)[1] == "word", nrow(measures) == 64, is.logical(balance$equivalent))
        stopifnot(abs(mean(stimuli$valence) - {stimuli["valence"].mean()}) < 1e-9)
        cell <- split(stimuli$frequency, stimuli$condition)
        row <- subset(balance, measure == "frequency")[1, ]
        tests <- sapply(c(-1, 1), function(side) t.test(cell[[row$first_cell]], cell[[row$second_cell]], paired = TRUE,
            mu = side * row$equivalence_bound, alternative = if (side < 0) "greater" else "less")$p.value)
        stopifnot(abs(max(tests) - row$equivalence_p) < 1e-9, abs(row$standardised_difference) < 0.05)
    """
    (folder / "guide.R").write_text(re.search(r"```r\n(.*?)```", GUIDES[3], re.DOTALL)[1] + checks)
    finished = subprocess.run(["Rscript", "guide.R"], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert "concreteness_level:valence_level" in finished.stdout


def test_priming_study(folder_with_starter):
    folder = folder_with_starter
    follow(GUIDES[4], folder)
    design = pd.read_excel(folder / "measures.xlsx")
    means = design.groupby("condition")[["forward", "first_length", "first_frequency"]].mean()
    assert len(design) == 48 and design["status"].eq("ok").all()
    assert means["forward"]["related"] > 10 * means["forward"]["unrelated"]
    assert means["first_length"].nunique() == 1 and means["first_frequency"].round(6).nunique() == 1
    assert [pd.read_csv(folder / f"pairs-list-{number}.csv")["target"].nunique() for number in (1, 2)] == [24, 24]


def test_false_memory_lists(folder_with_starter):
    folder = folder_with_starter
    follow(GUIDES[5], folder)
    studied = pd.read_csv(folder / "lists-study-1.csv")
    lures = pd.read_csv(folder / "lists-test-1.csv").query("item_type == 'critical_lure'")["word"]
    assert len(studied) == 16 and set(lures) == set(studied["lure"]) and not lures.isin(studied["word"]).any()


def test_citing(folder_with_starter):
    assert "Yarkoni, T." in follow(GUIDES[6], folder_with_starter)
    assert "@article{yarkoni2008," in (folder_with_starter / "references.bib").read_text("utf-8")


def test_every_guide_has_its_test():
    assert len(GUIDES) == 7


def test_the_readmes_first_example_works_on_the_starter(starter_run):
    example = re.search(r"```console\n\$ lexiscope (.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    command, *shown = example.splitlines()
    output = run_command(*shlex.split(command), "--results", starter_run).stdout
    assert shown[0] in output and all(re.split(" {2,}", line)[1] in output for line in shown[4:])
