import csv
import html
import io
import json
import re
import shutil
import subprocess

import pandas as pd
import pytest

from lexiscope.core.files import from_builtins
from lexiscope.core.spreadsheet import cell
from lexiscope.core.store import read_frame, write_frame
from lexiscope.report.blocks import Number, p_value
from lexiscope.report.figures import save_figures
from lexiscope.report.page import render_report
from lexiscope.report.scorecard import Scorecard
from lexiscope.runs.folder import ResultsFolder, TaskFiles
from lexiscope.runs.manifest import Manifest
from lexiscope.runs.receipts import JobOutline
from lexiscope.tasks.registry import TASKS

HOSTILE = ["<script>alert(1)</script>", "</script><!--", "=1+1", 'a; "b", c', "$x$_%", r"\input{x}", "-2+3", "@x"]
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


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


@pytest.fixture
def run(starter_run, tmp_path):
    return Run(starter_run, tmp_path / "results")


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a run's report with every section unfolded. An error, a dialog or a request fails the test."""
    tab, problems = browser.new_page(), []
    tab.set_default_timeout(15_000)
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("pageerror", problems.append)
    tab.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: request.url.endswith("/report.html") or problems.append(request.url))

    def open_report(run):
        run.folder.report.write_text(run.page(), encoding="utf-8")
        tab.goto(run.folder.report.as_uri())
        tab.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        return tab

    yield open_report
    tab.close()
    assert not problems


def table_titled(tab, title):
    return tab.locator("figure.table", has=tab.locator("figcaption", has_text=title))


def export(table, kind):
    with table.page.expect_download() as download:
        table.get_by_role("button", name=kind, exact=True).click()
    return download.value.path().read_text(encoding="utf-8")


def norms_headline(run):
    metrics = read_frame(run.folder.metrics)
    return metrics.query("metric == 'precision@10' and split == 'mean' and variant == 'default' and subset == 'all'")


def test_findings_give_the_fused_score_and_warn_of_model_labels(run):
    fused = norms_headline(run).query("model == 'fused'").iloc[0]
    assert f"{fused.value:.3f} ({fused.ci_low:.3f} to {fused.ci_high:.3f})" in run.text("norms-starter-norms")
    assert "not research results" in run.text("findings")


@pytest.mark.parametrize(("p_holm", "sign", "claims"), [(0.01, 1, {"better"}), (0.01, -1, {"worse"}), (0.2, 1, set())])
def test_only_a_corrected_test_makes_a_model_better(run, p_holm, sign, claims):
    run.edit("analyses/*-comparisons.parquet", lambda frame: frame.assign(p_value=0, p_holm=p_holm, difference=sign))
    findings = run.text()
    assert set(re.findall(r"is (better|worse) than", findings)) == claims
    assert ("does worse without" in findings) == (sign < 0)
    assert ("On validation triples, fused does worse" in findings) == (sign < 0)
    assert ("so no difference was detected" in findings) == (not claims)


def scorecard(p_values):
    """Of a, b and c, which score in that order on two sets of norms. On ratings b leads."""
    studies = {("norms", "one"): "abc", ("norms", "two"): "abc", ("ratings", "three"): "bca"}
    rows = [
        {"task": task, "dataset": dataset, "embedding": name, "value": 0.5 - place / 10, "metric": TASKS[task].headline}
        for (task, dataset), order in studies.items()
        for place, name in enumerate(order)
    ]
    metrics = pd.DataFrame(rows).assign(
        model="kernel", variant="default", split="mean", subset="common", ci_low=0.1, ci_high=0.6
    )
    tests = pd.DataFrame(
        [(*pair, p) for pair, p in p_values.items()], columns=["embedding", "other_embedding", "p_holm"]
    )
    tests = tests.assign(task="norms", dataset="one", kind="embeddings", model="kernel", split="mean")
    return Scorecard.of(metrics, tests, metrics.assign(covered=999, total=1000))


def test_the_scorecard_ranks_by_task_and_marks_only_reliable_differences():
    clear, close = scorecard({"ba": 0.01, "ac": 0.01}), scorecard({"ab": 0.2, "ac": 0.01})
    assert clear.mean_places == {"b": 1.5, "a": 2, "c": 2.5} and clear.headline.startswith("b ranks first overall")
    assert [own.score.mark for own in clear.contests[0].entries] == ["▲", "▼", "▼"]
    assert [own.score.mark for own in close.contests[0].entries] == ["", "", "▼"]
    assert next(clear.sentences())[1].startswith(
        "a is reliably best on one; a leads on two, with no difference detected"
    )
    assert "covers 99%" in clear.text() and len(clear.chart.figure().axes) == 3


def test_a_run_ends_with_its_scorecard(small_project):
    small_project.configure(norms={"models": ["kernel"]})
    assert "starter-glove is the only embedding" in small_project.run()
    assert (small_project.results / "figures" / "scorecard.pdf").exists()


def test_every_chart_can_be_saved_and_has_a_legend(run, visit, starter_run):
    tab = visit(run)
    for chart in tab.locator("figure.chart").all():
        for link in chart.locator("a[download]").all():
            assert (starter_run / "figures" / link.get_attribute("download")).exists()
        assert chart.locator("a[download]").count() == 2
    with tab.expect_download() as download:
        tab.get_by_text("Save PDF").first.click()
    assert download.value.path().read_bytes() == (starter_run / "figures" / "scorecard.pdf").read_bytes()
    assert all('id="legend_1"' in path.read_text() for path in (starter_run / "figures").glob("*.svg"))


def test_stale_figures_go_and_the_users_stay(tmp_path):
    save_figures({"old.svg": b"", "kept.svg": b"1"}, tmp_path)
    (tmp_path / "mine.svg").touch()
    save_figures({"kept.svg": b"2"}, tmp_path)
    assert {path.name: path.read_bytes() for path in tmp_path.glob("*.svg")} == {"kept.svg": b"2", "mine.svg": b""}


def test_words_are_explained_where_they_first_appear(run):
    assert "kernel A model that predicts" in run.text("findings")
    for meaning in ("edam The model of", "adviser One task's", "macro-F1 The mean", "fused The model that uses all"):
        assert meaning in run.text("glossary")
    assert "Big Data and Cognitive Computing" in run.text("sources")


def test_numbers_are_written_as_they_are():
    assert [str(own) for own in (p_value(0.0), p_value(0.0123), Number(-0.0001), Number(-0.0001, style="+.3f"))] == [
        "< 0.001",
        "0.012",
        "0.000",
        "0.000",
    ]


def test_every_missing_word_is_listed_and_no_table_hides_rows(run, visit):
    missing = ", ".join(f"word{number}" for number in range(500))
    run.edit("analyses/norms-coverage.parquet", lambda frame: frame.assign(missing=missing))
    tab = visit(run)
    exported = export(table_titled(tab, "Items with a vector").first, "CSV")
    assert pd.read_csv(io.StringIO(exported))["missing items"].item() == missing
    assert tab.evaluate("[...document.querySelectorAll('.scroll')].every(own => own.scrollHeight <= own.clientHeight)")


def test_every_latex_table_has_a_caption_and_fits_a4(run, visit, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on PATH")
    tables = visit(run).evaluate("[...document.querySelectorAll('table')].map(own => toLatex(own, 'A title'))")
    assert len(tables) > 20 and all(own.count(r"\caption") == own.count(r"\begin{tabular}") > 0 for own in tables)
    body = "\\clearpage\n".join(tables)
    (tmp_path / "t.tex").write_text(rf"\documentclass[a4paper]{{article}}\begin{{document}}{body}\end{{document}}")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert not done.returncode and not re.findall(r"Overfull.*|Float too large.*", done.stdout)


def test_published_figures_appear_only_beside_human_data(run):
    figures = ["0.4246", "0.3240", "0.3849", "Lai et al.", "paper 0.23 0.07 0.08 0.06 0.11"]
    run.use_published_formats()
    run.run["config"]["knowledge"][0]["path"] = "/private/facts.csv"
    next(entry for entry in run.run["inputs"] if entry["name"] == "starter-commonsense")["is_own_file"] = True
    text = run.text()
    assert [figure for figure in figures if figure not in text] == []
    assert "(starter-commonsense) may be extracts" in text
    assert "not research results" not in text
    assert "/private" not in text

    run.run["inputs"][-1]["model_labelled"] = True
    text = run.text()
    assert [figure for figure in figures if figure in text] == []


def test_analyses_that_the_starter_lacks_get_their_sections(run):
    run.use_published_formats()
    run.run["scored"].append("roles")
    run.add_metrics("norms", subset=["type:taxonomic"], value=0.111)
    run.add_metrics("association", variant=["raw-ratings", "frozen-in"], value=[0.222, 0.333])
    run.add_metrics("norms", subset=["purpose"], metric="token-f1", value=0.444)
    run.edit("metrics.parquet", lambda frame: frame.assign(task=frame["task"].mask(frame["value"] == 0.444, "roles")))
    for name in ("categories", "overlaps"):
        run.edit(f"analyses/attributes-{name}.parquet", lambda own: pd.concat([own, own.assign(category="relative")]))
    text = run.text()
    for expected in ("taxonomic 0.111", "fused all 0.222", "frozen-in fused pairs 0.333", "purpose 0.444"):
        assert expected in text
    for expected in ("paper: edam none 0.50", "relative paper 0.20 0.10", "categories are model-labelled"):
        assert expected in text


def test_a_refused_source_is_named_under_its_data_set(run):
    fused = next(own for own in run.run["models"] if (own["task"], own["model"]) == ("association", "fused"))
    fused["sources"].remove("starter-visual")
    assert re.findall(r"Refused as evidence, for restating (.*?)\.", run.text()) == [
        "starter-association: starter-visual"
    ]


def test_the_jobs_listed_are_those_that_ran(starter_run):
    page = (starter_run / "report.html").read_text()
    logs = list((starter_run / "logs").rglob("*.log"))
    assert f"This config makes {len(logs)} jobs" in page and f"The {len(logs) - 2} timed jobs" in page
    assert "index_edges feeds fit_final_model" in page and "train_tagger" not in page
    assert str(starter_run.parent.parent) not in page


def test_a_damaged_receipt_only_leaves_out_its_timing(run):
    assert "The 1 timed jobs" in run.text()
    (run.folder.receipts / "read_wordnet.json").write_text("")
    assert "Timings" not in run.text()


def test_a_lone_model_without_intervals_or_analyses(run, visit):
    run.run["scored"] = ["norms", "attributes"]
    run.run["models"] = []
    lone = "model == 'knn-5'"
    run.edit("metrics.parquet", lambda frame: frame.query(lone).assign(ci_low=float("nan"), ci_high=float("nan")))
    run.edit("analyses/*.parquet", lambda frame: frame[:0])
    tab = visit(run)
    text = tab.inner_text("main")
    assert f"knn-5 on starter-glove reaches a precision@10 of {norms_headline(run).value.item():.3f} on" in text
    assert not re.search(r"\bnan\b|Ablations|Calibration|Paired tests|Forward against", text)
    tab.fill("#query", "zebra")
    assert "by knn-5 on starter-glove" in tab.inner_text("#matches")


def test_search_shows_each_task_s_predictions(run, visit):
    tab = visit(run)
    norms, pairs, triples = (
        read_frame(run.folder.predictions(task)).query("model == 'fused'")
        for task in ("norms", "association", "attributes")
    )
    concept, pair, triple = norms.iloc[0], pairs.iloc[-1], triples.iloc[-1]
    listed = read_frame(run.folder.table("norms", "starter-norms")).query("concept == @concept.concept")

    tab.fill("#query", concept.concept.upper())
    card = tab.locator(".card").first
    assert card.locator("h4").inner_text() == concept.concept
    predicted, human = card.locator(".lines").all_inner_texts()
    assert predicted.split("\n")[2].rstrip("*") == concept.property
    assert set(listed["property"]) <= set(human.split("\n"))
    tab.fill("#query", pair.cue)
    table = read_frame(run.folder.table("association", "starter-association")).query("cue == @pair.cue")
    cue_card = tab.locator(".card", has_text="strongest").first.locator(".lines span")
    assert cue_card.first.inner_text() == table.sort_values("strength")["target"].iloc[-1]
    assert "shares of people" in tab.inner_text("#matches")
    tab.fill("#query", f"{triple['pivot']}, {triple.comparison}, {triple.attribute}")
    assert tab.locator(".card p").first.text_content() == triple.explanation
    tab.fill("#query", "ebra")
    assert "“ebra” is not in starter-norms" in tab.inner_text("#matches") and not tab.locator(".card").count()
    tab.fill("#query", "it's; rm x")
    assert tab.locator("code").first.inner_text() == "lexiscope properties 'it'\\''s; rm x'"
    tab.fill("#query", "Zebras")
    assert tab.locator(".card h4").first.inner_text() == "zebra"


def test_tables_sort_and_export_as_sorted_and_fit_a_phone(run, visit):
    tab = visit(run)
    table = table_titled(tab, "Scores on held-out concepts")
    expected = norms_headline(run).sort_values("value")
    for order in (-1, 1):
        table.get_by_role("button", name="precision@10").click()
        exported = pd.read_csv(io.StringIO(export(table, "CSV")))
        assert exported["precision@10"].tolist() == pytest.approx(expected["value"].tolist()[::order], abs=1e-6)
    assert exported["precision@10 ci_low"][0] == pytest.approx(expected["ci_low"].iloc[0], abs=1e-6)
    table.get_by_role("button", name="model").click()
    assert table.locator("td:first-child").all_inner_texts()[:5] == ["frequency", "fused", "kernel", "knn-5", "knn-10"]
    best = expected.iloc[-1]
    assert f"{best.value:.3f}\\par ({best.ci_low:.3f} to {best.ci_high:.3f}) &" in export(table, "LaTeX")
    variants = table_titled(tab, "Between variants: precision@10")
    assert pd.read_csv(io.StringIO(export(variants, "CSV")))["difference"].min() < 0  # a number, not guarded text

    tab.set_viewport_size({"width": 360, "height": 740})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360


def test_users_text_stays_text(run, visit):
    concepts = read_frame(run.folder.analysis("norms", "examples"))["concept"].unique()[: len(HOSTILE)]
    names = dict(zip(concepts, HOSTILE, strict=True))
    run.edit("analyses/norms-examples.parquet", lambda frame: frame[frame["concept"].isin(names)])
    for pattern in ("analyses/norms-examples.parquet", "predictions/norms.parquet", "tables/norms/*"):
        run.edit(pattern, lambda frame: frame.assign(concept=frame["concept"].replace(names)))
    run.edit("predictions/attributes.parquet", lambda frame: frame.assign(pivot="=1+1", explanation=HOSTILE[0]))
    run.run["inputs"][0]["citation"] = "<img src=x>"
    tab = visit(run)

    assert tab.locator("main script, main img:not([src^='data:image/'])").count() == 0
    for name in HOSTILE:
        tab.fill("#query", name)
        assert tab.locator(".card h4").first.text_content() == name
    tab.fill("#query", "=1+1")
    assert tab.locator(".card p").last.text_content() == HOSTILE[0]
    table = table_titled(tab, "Top five properties")
    _, *rows = csv.reader(io.StringIO(export(table, "CSV")))
    assert {row[0] for row in rows} == set(map(cell, HOSTILE))
    latex = export(table, "LaTeX").replace(r"\allowbreak{}", "")
    for escaped in (r"\textless{}script\textgreater{}", r"\$x\$\_\% &", r"\textbackslash{}input\{x\} &"):
        assert escaped in latex
