"""The starter's results, to read as they are or to edit before the report is rendered."""

import html
import json
import re
import shutil
from itertools import combinations
from unittest import mock

import pandas as pd
import pytest

from lexiscope.core.files import from_builtins
from lexiscope.core.store import read_frame, write_frame
from lexiscope.report.charts import Drawing
from lexiscope.report.page import render_report
from lexiscope.runs.folder import ResultsFolder, TaskFiles
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.receipts import JobOutline
from lexiscope.tasks.registry import TASKS

STARTER_EMBEDDING = "starter-glove"


class RenderedReport:
    """A report, with its page saved to a file."""

    def __init__(self, report, path):
        path.write_text(report.page, encoding="utf-8")
        self.path = path
        self.terminal_summary = report.terminal_summary
        self._markup = re.sub(r"<(script|style).*?</\1>", "", report.page, flags=re.DOTALL)

    def text(self, anchor=None):
        """Give the words of the whole page, or of the part with this HTML id."""
        markup = self._markup
        if anchor:
            markup = re.search(rf'<(\w+) id="{anchor}">.*?</\1>', markup, re.DOTALL)[0]
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


class StarterCopy:
    """A copy of what the report reads of the starter's results."""

    def __init__(self, source, root):
        unread = shutil.ignore_patterns("*.npz", "trials", "evidence", "logs", "lexicon", "figures", "report.html")
        shutil.copytree(source, root, ignore=unread)
        self.folder = ResultsFolder(root)
        self.manifest = json.loads(self.folder.manifest.read_text())

    def edit(self, pattern, change):
        """Apply a function to the frame of each Parquet file that matches a pattern."""
        paths = list(self.folder.root.glob(pattern))
        assert paths
        for path in paths:
            write_frame(change(read_frame(path)), path)

    def add_metrics(self, like_task, **columns):
        """Add rows without intervals. Columns that are not given are those of a default score of `like_task`."""
        metrics = read_frame(self.folder.metrics)
        template = metrics[(metrics["task"] == like_task) & (metrics["variant"] == "default")].iloc[0].to_dict()
        added = pd.DataFrame(template | {"ci_low": float("nan"), "ci_high": float("nan")} | columns)
        write_frame(pd.concat([metrics, added]), self.folder.metrics)

    def use_published_formats(self):
        """Pass the data sets off as the human ones that the three works used."""
        formats = {"norms": "mcrae", "association": "evocation", "attributes": "semeval"}
        for record in self.manifest["inputs"]:
            record.update(format=formats.get(record["role"], record["format"]), model_labelled=False)

    def use_embeddings(self, names):
        """Put several embeddings in the place of the starter's. Each is reliably behind those before it."""

        def copies(rows):
            is_shared = ~(rows.filter(like="embedding") == STARTER_EMBEDDING).any(axis="columns")
            renamed = [rows[~is_shared].replace(STARTER_EMBEDDING, name) for name in names]
            for place, copy in enumerate(renamed):
                if "value" in copy:
                    copy[copy.columns.intersection(["value", "ci_low", "ci_high"])] -= place / 100
            return pd.concat([rows[is_shared], *renamed])

        def with_tests_between_embeddings(tests):
            controls = tests[(tests["variant"] == "shuffled") & (tests["embedding"] == names[0])]
            like_controls = controls.assign(kind="embeddings", variant="default", p_value=0.0, p_holm=0.0)
            pairs = [
                like_controls.assign(embedding=first, other_embedding=second)
                for first, second in combinations(names, 2)
            ]
            return pd.concat([tests, *pairs])

        for pattern in ("metrics.parquet", "analyses/*-comparisons.parquet", "analyses/*-coverage.parquet"):
            self.edit(pattern, copies)
        self.edit("analyses/*-comparisons.parquet", with_tests_between_embeddings)
        self.manifest["embeddings"] = {name: [] for name in names}

    def norms_scores(self, metric="precision@10"):
        """Give each norms model's overall score."""
        metrics = read_frame(self.folder.metrics)
        return metrics[metrics["metric"] == metric].query(
            "split == 'mean' and variant == 'default' and subset == 'all'"
        )

    def render(self, drawn_charts=None):
        """Render the report. Drawing is slow, so a chart's files are empty unless its title matches `drawn_charts`."""
        draw = Drawing.files

        def draw_if_wanted(chart, formats, heading):
            if drawn_charts and re.match(drawn_charts, chart.title):
                return draw(chart, formats, heading)
            return dict.fromkeys(formats, b"")

        manifest = from_builtins(self.manifest, Manifest)
        files = {task: self._files_of(task) for task in TASKS}
        jobs = [JobOutline("read_wordnet", "", "", [], self.folder.receipts / "read_wordnet.json", [])]
        with mock.patch.object(Drawing, "files", draw_if_wanted):
            report = render_report("run", manifest, read_frame(self.folder.metrics), files, jobs)
        return RenderedReport(report, self.folder.report)

    def _files_of(self, task):
        dataset = f"starter-{task}"
        analyses = {table: self.folder.analysis(task, table) for table in TASKS[task].table_names}
        return TaskFiles(self.folder.predictions(task), analyses, {dataset: self.folder.table(task, dataset)})


@pytest.fixture
def results(starter_run, tmp_path):
    """A copy that the test may edit."""
    return StarterCopy(starter_run, tmp_path / "results")


@pytest.fixture(scope="session")
def unedited_results(starter_run, tmp_path_factory):
    return StarterCopy(starter_run, tmp_path_factory.mktemp("report") / "results")


@pytest.fixture(scope="session")
def unedited_report(unedited_results):
    """The starter's report, rendered once. Only the scorecard is drawn: the starter's own run drew all the charts."""
    return unedited_results.render(drawn_charts="Scorecard")


@pytest.fixture(scope="session")
def five_embeddings_report(starter_run, tmp_path_factory):
    """The report on the starter's tables, enlarged to as many embeddings as the full run has."""
    results = StarterCopy(starter_run, tmp_path_factory.mktemp("enlarged") / "results")
    results.use_embeddings(["explosion-300d", "numberbatch", "glove-300d", "mpnet", "glove-50d"])
    return results.render()
