"""A copy of the repository to edit and run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent
PARTS = [
    "Snakefile",
    "config.yaml",
    "configs",
    "envs",
    "lexiscope",
    "profiles",
    "resources",
    "rules",
    "workflow_scripts",
]


class Project:
    def __init__(self, root):
        self.root = root
        self.results = root / "results" / "starter"

    @classmethod
    def fresh(cls, root):
        for part in PARTS:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, root / part, ignore=shutil.ignore_patterns("downloads"))
            else:
                shutil.copy2(ROOT / part, root)
        return cls(root)

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Project(root)

    def configure(self, **changes):
        path = self.root / "configs" / "starter.yaml"
        config = yaml.safe_load(path.read_text())
        for key, value in changes.items():
            config[key] = config.get(key, {}) | value if isinstance(value, dict) else value
        path.write_text(yaml.safe_dump(config))

    def edit(self, name, old, new):
        path = self.root / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def command(self, *arguments):
        return [sys.executable, "-m", "snakemake", *arguments, "--cores", "2", "--configfile", "configs/starter.yaml"]

    def run(self, *arguments, succeeds=True, prefix=(), **options):
        done = subprocess.run(
            [*prefix, *self.command(*arguments)],
            cwd=self.root,
            env=os.environ | {"HF_HUB_DISABLE_PROGRESS_BARS": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )
        assert (done.returncode == 0) == succeeds, done.stdout[-5000:]
        return done.stdout

    def pending(self, *targets):
        """The jobs that a run would start, each named as its log is."""
        return set(re.findall(r"log: \S*?logs/(.+)\.log", self.run(*targets, "--dry-run")))
