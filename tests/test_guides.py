"""The guides' own files and commands, run as written."""

import gzip
import re
import shlex
import subprocess
import sys

import pandas as pd
from project import QUICK, ROOT

GUIDES = (ROOT / "docs" / "guides.md").read_text().split("\n## ")[1:]
STARTER = ROOT / "resources" / "starter"


def follow(guide, project):
    for name, content in re.findall(r"`(\S+)`:\n\n```\w+\n(.*?)```", guide, re.DOTALL):
        (project.root / name).write_text(content)
    output = ""
    commands = []
    for language, code in re.findall(r"```(sh|python)\n(.*?)```", guide, re.DOTALL):
        commands += [["-m", *shlex.split(line)] for line in code.splitlines()] if language == "sh" else [["-c", code]]
    for command in commands:
        done = subprocess.run(
            [sys.executable, *command],
            cwd=project.root,
            env=project.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr[-3000:]
        output += done.stdout
    return output


def test_stimulus_words(project):
    follow(GUIDES[0], project)
    tables = [pd.read_csv(project.root / f"{name}.csv") for name in ("properties", "associations", "matrix")]
    assert list(map(len, tables)) == [30, 60, 3] and all(table["status"].eq("ok").all() for table in tables)
    assert tables[2]["a_bird"].idxmax() == 0 and tables[2]["list"].tolist() == [1, 1, 2]
    assert len(pd.read_excel(project.root / "ratings.xlsx")) == 9


def test_own_embedding(project):
    lines = gzip.decompress((STARTER / "glove.50d.txt.gz").read_bytes()).splitlines()
    (project.root / "vectors.txt").write_bytes(b"\n".join(line for line in lines if not line.startswith(b"jar ")))
    project.configure(**{**QUICK, "norms": {"models": ["kernel", "fused"]}}, fused={"ablations": False})
    assert "a bird" in follow(GUIDES[1], project)
    coverage = pd.read_parquet(project.results / "analyses" / "norms-coverage.parquet").set_index("embedding")
    assert coverage["missing"].to_dict() == {"mine": "jar", "starter-glove": ""}
    assert "embeddings" in set(pd.read_parquet(project.results / "analyses" / "norms-comparisons.parquet")["kind"])


def test_own_norms_with_hostile_names(project):
    norms = pd.read_csv(STARTER / "norms.csv").replace(
        {"a_bird": "=1+1", "jar": "<script>jar", "sofa": "sofa; touch x"}
    )
    norms.to_csv(project.root / "my-norms.csv", sep=";", index=False)
    assert "=1+1" in follow(GUIDES[2], project)
    results = project.root / "results" / "lab"
    assert "<script>jar" not in (results / "report.html").read_text() and not (project.root / "x").exists()
    exported = set(pd.read_csv(results / "exports" / "norms" / "lab" / "common-nouns.csv")["property"])
    assert "'=1+1" in exported and "=1+1" not in exported


def test_priming_study(project):
    follow(GUIDES[3], project)
    design = pd.read_excel(project.root / "design.xlsx")
    means = design.groupby("condition")[["forward", "first_length", "first_frequency"]].mean()
    assert len(design) >= 30 and design["status"].eq("ok").all()
    assert means["forward"]["related"] > 10 * means["forward"]["unrelated"]
    assert means["first_length"].nunique() == 1 and means["first_frequency"].round(6).nunique() == 1


def test_the_readmes_first_example_works_on_the_starter(built_project):
    command, *shown = re.search(r"```console\n\$ lexiscope (.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[
        1
    ].splitlines()
    output = built_project.lexiscope(*shlex.split(command))
    assert shown[0] in output and all(re.split(" {2,}", line)[1] in output for line in shown[4:])
