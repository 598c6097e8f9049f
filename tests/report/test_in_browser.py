"""The report in Chromium, and its tables in LaTeX."""

import csv
import io
import re
import shutil
import subprocess

import pandas as pd
import pytest

from lexiscope.core.spreadsheet import cell
from lexiscope.core.store import read_frame

HOSTILE = ["<script>alert(1)</script>", "</script><!--", "=1+1", 'a; "b", c', "$x$_%", r"\input{x}", "-2+3", "@x"]
QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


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


def test_a_lone_model_without_intervals_or_analyses(run, visit):
    run.run["scored"] = ["norms", "attributes"]
    run.run["models"] = []
    lone = "model == 'knn-5'"
    run.edit("metrics.parquet", lambda frame: frame.query(lone).assign(ci_low=float("nan"), ci_high=float("nan")))
    run.edit("analyses/*.parquet", lambda frame: frame[:0])
    tab = visit(run)
    text = tab.inner_text("main")
    assert f"knn-5 on starter-glove reaches a precision@10 of {run.norms_headline().value.item():.3f} on" in text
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
    expected = run.norms_headline().sort_values("value")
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
