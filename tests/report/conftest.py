import html
import json
import re
import shutil

import pandas as pd
import pytest

from lexiscope.core.files import from_builtins
from lexiscope.core.store import read_frame, write_frame
from lexiscope.report.page import render_report
from lexiscope.runs.folder import ResultsFolder, TaskFiles
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.receipts import JobOutline
from lexiscope.tasks.registry import TASKS


class Run:
    """A copy of the starter's results, to edit and render."""

    def __init__(self, source, root):
        shutil.copytree(source, root, ignore=shutil.ignore_patterns("*.npz", "trials", "evidence", "logs"))
        self.folder = ResultsFolder(root)
        self.run = json.loads(self.folder.manifest.read_text())

    def edit(self, pattern, change):
        paths = list(self.folder.root.glob(pattern))
        assert paths
        for path in paths:
            write_frame(change(read_frame(path)), path)

    def add_metrics(self, task, **columns):
        def extended(frame):
            like = frame[(frame["task"] == task) & (frame["variant"] == "default")].iloc[0].to_dict()
            return pd.concat([frame, pd.DataFrame(like | {"ci_low": None, "ci_high": None} | columns)])

        self.edit("metrics.parquet", lambda frame: extended(frame).astype({"ci_low": float, "ci_high": float}))

    def use_published_formats(self):
        formats = {"norms": "mcrae", "association": "evocation", "attributes": "semeval"}
        for entry in self.run["inputs"]:
            entry.update(format=formats.get(entry["role"], entry["format"]), model_labelled=False)

    def page(self):
        folder = self.folder
        files = {
            name: TaskFiles(
                folder.predictions(name),
                {table: folder.analysis(name, table) for table in task.tables},
                {f"starter-{name}": folder.table(name, f"starter-{name}")},
            )
            for name, task in TASKS.items()
        }
        jobs = [JobOutline("read_wordnet", "", "", [], folder.receipts / "read_wordnet.json", [])]
        return render_report("run", from_builtins(self.run, Manifest), read_frame(folder.metrics), files, jobs).page

    def text(self, anchor=None):
        page = re.sub(r"<(script|style).*?</\1>", "", self.page(), flags=re.DOTALL)
        if anchor:
            page = re.search(rf'<(\w+) id="{anchor}">.*?</\1>', page, re.DOTALL)[0]
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())

    def norms_headline(self):
        headline = "metric == 'precision@10' and split == 'mean' and variant == 'default' and subset == 'all'"
        return read_frame(self.folder.metrics).query(headline)


@pytest.fixture
def run(starter_run, tmp_path):
    return Run(starter_run, tmp_path / "results")
