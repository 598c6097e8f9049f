"""The report in Chromium, and its tables in LaTeX."""

import csv
import io
import re
import shlex
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from browsing import assert_fits_a_phone, failing_on_problems, open_on_desktop, resize
from waiting import wait_until

from lexiscope.core.spreadsheet import csv_cell
from lexiscope.core.store import read_frame
from lexiscope.report.search import MOST_ROWS
from lexiscope.tasks.registry import TASKS

HOSTILE = ["<script>alert(1)</script>", "</script><!--", "=1+1", 'a; "b", c', "$x$_%", r"\input{x}", "-2+3", "@x"]


@pytest.fixture
def visit(shared_tab):
    """A function that opens a page with every section unfolded. An error, a dialog or a request fails the test."""

    def open_page(path):
        open_on_desktop(shared_tab, path.as_uri())
        shared_tab.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
        return shared_tab

    with failing_on_problems(shared_tab, may_request=lambda url: url.endswith("/report.html")):
        yield open_page


def table_titled(tab, title):
    return tab.locator("figure.table", has=tab.locator("figcaption", has_text=title))


def export(table, button_name):
    with table.page.expect_download() as download:
        table.get_by_role("button", name=button_name, exact=True).click()
    return download.value.path().read_text(encoding="utf-8-sig")


def export_frame(table):
    return pd.read_csv(io.StringIO(export(table, "CSV")))


def search(tab, text, dataset=""):
    """Type a text, and give the rows that are shown for a data set, as lists of their cells' texts."""
    tab.fill("#query", text)
    rows = tab.locator("#matches details", has=tab.locator("summary", has_text=dataset)).locator("tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.textContent))")


def test_every_chart_can_be_saved_and_has_a_legend(unedited_report, visit, starter_run):
    figures = starter_run / "figures"
    tab = visit(unedited_report.path)
    file_names_by_chart = tab.locator("figure.chart").evaluate_all(
        "charts => charts.map(chart => [...chart.querySelectorAll('a[download]')].map(link => link.download))"
    )
    for file_names in file_names_by_chart:
        assert len(file_names) == 2
        assert all((figures / name).exists() for name in file_names)
    with tab.expect_download() as download:
        tab.get_by_text("Save PDF").first.click()
    assert download.value.path().read_bytes() == (figures / "scorecard.pdf").read_bytes()
    for path in figures.glob("*.svg"):
        assert 'id="legend_1"' in path.read_text()
        assert "Not research results" in path.read_text()
    assert "starter-norms: precision@10" in next(figures.glob("norms-*-precision-10-on-*.svg")).read_text()


def test_the_page_with_all_its_charts_fits_a_phone(starter_run, visit):
    assert_fits_a_phone(visit(starter_run / "report.html"))


@pytest.mark.parametrize("width", [320, 430, 700, 900, 1280])
def test_no_part_of_the_scorecard_is_out_of_view(five_embeddings_report, visit, width):
    tab = visit(five_embeddings_report.path)
    resize(tab, width)
    boxes = tab.locator("#findings .scroll, #findings td")
    assert boxes.evaluate_all("boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length") == 0
    last_score = tab.locator("#findings tbody td").last
    assert "▼" in last_score.inner_text()
    box = last_score.bounding_box()
    assert box["x"] + box["width"] <= width
    own_label = last_score.evaluate("cell => getComputedStyle(cell, '::before').content")
    assert "glove-50d" in own_label or tab.locator("#findings th").last.is_visible()


def test_the_scorecard_exports_what_the_screen_says_with_the_rank_on_top(five_embeddings_report, visit):
    tab = visit(five_embeddings_report.path)
    scorecard = table_titled(tab, "Scorecard")
    scorecard.get_by_role("button", name="data set").click()
    exported = export_frame(scorecard)
    assert [name.split(":")[0] for name in exported["data set"]] == ["overall rank", *sorted(TASKS)]
    ranks, first_contest = exported.iloc[0], exported.iloc[1]
    assert (ranks["mpnet"], ranks["mpnet remark"]) == (4, "mean place 4.00")
    assert first_contest["explosion-300d mark"] == "reliably ahead of every other embedding"
    assert first_contest["mpnet mark"] == "reliably behind the leader"
    assert re.fullmatch(r"covers \d+%", first_contest["mpnet remark"])
    assert set(exported["warning"]) == {"Not research results: the data are model-labelled."}
    latex = export(scorecard, "LaTeX")
    assert "reliably behind the leader" in latex
    assert "Not research results" in latex
    assert set(export_frame(table_titled(tab, "Between embeddings: pearson").first)["p"]) == {"< 0.001"}


def test_every_missing_word_is_listed_and_no_table_hides_rows(results, visit):
    missing = ["bat (animal, flying)", *(f"word{number}" for number in range(500))]
    counts = {"covered": 2_000_000 - len(missing), "total": 2_000_000}
    results.edit("analyses/norms-coverage.parquet", lambda rows: rows.assign(missing=", ".join(missing), **counts))
    tab = visit(results.render().path)
    table = table_titled(tab, "Items with a vector").first
    exported = export_frame(table)
    assert exported["missing items"].tolist() == missing
    assert set(exported["embedding"]) == {"starter-glove"}
    assert "0.999" in table.inner_text()
    assert "word8 and 491 more" in export(table, "LaTeX")
    assert tab.locator(".scroll").evaluate_all(
        "frames => frames.every(frame => frame.scrollHeight <= frame.clientHeight)"
    )


def test_folded_sections_are_printed_and_folded_again(unedited_report, visit):
    tab = visit(unedited_report.path)
    count_folded = "document.querySelectorAll('section > details:not([open])').length"
    tab.reload()
    folded_count = tab.evaluate(count_folded)
    tab.evaluate(f"addEventListener('beforeprint', () => window.foldedInPrint = {count_folded})")
    tab.pdf(page_ranges="1")
    assert tab.evaluate("foldedInPrint") == 0 < folded_count
    wait_until(lambda: tab.evaluate(count_folded) == folded_count)


def test_latex_tables_fit_the_page_and_only_long_ones_are_cut(five_embeddings_report, visit, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on PATH")
    tab = visit(five_embeddings_report.path)
    exports = tab.locator("figure.table").evaluate_all(
        """figures => figures.map(figure => (
            {name: figure.dataset.name, rows: figure.querySelectorAll("tr").length, latex: exportedTable(figure, "tex")}
        ))"""
    )
    assert len({table["name"] for table in exports}) == len(exports) > 20
    cut_tables = [table for table in exports if table["latex"].count(r"\caption") > 1]
    assert [table["name"] for table in cut_tables if table["rows"] <= 12] == []
    paired_tests = next(table["latex"] for table in cut_tables if "between-models" in table["name"])
    headers = re.findall(r"raggedright first & \\raggedright second & .* difference & .* n ", paired_tests)
    assert len(headers) == paired_tests.count(r"\caption")

    body = "\\clearpage\n".join(table["latex"] for table in exports)
    (tmp_path / "t.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    pdflatex = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True, errors="replace"
    )
    assert pdflatex.returncode == 0
    assert not re.findall(r"Overfull.*|Float too large.*", pdflatex.stdout)


def test_each_part_of_a_wide_latex_table_names_its_rows(results, visit):
    results.use_embeddings([f"embedding{number}" for number in range(10)])
    tab = visit(results.render().path)
    parts = export(table_titled(tab, "Scorecard"), "LaTeX").split(r"\end{table}")[:-1]
    assert len(parts) > 1
    assert all("ratings: starter-ratings & " in part and "Pearson r, kernel & " in part for part in parts)


def test_a_lone_model_without_intervals_or_analyses(results, visit):
    results.manifest["scored"] = ["norms", "attributes"]
    results.manifest["models"] = []
    no_interval = {"ci_low": float("nan"), "ci_high": float("nan")}
    results.edit("metrics.parquet", lambda metrics: metrics.query("model == 'knn-5'").assign(**no_interval))
    results.edit("analyses/*.parquet", lambda analysis: analysis[:0])
    tab = visit(results.render(drawn_charts=".*").path)
    text = tab.inner_text("main")
    assert f"knn-5 on starter-glove reaches a precision@10 of {results.norms_scores().value.item():.3f} on" in text
    assert not re.search(r"\bnan\b|Ablations|Calibration|Paired tests|Forward against", text)
    assert tab.locator("figure.chart:not(#workflow *)").count() == 0  # each would have one bar
    search(tab, read_frame(results.folder.predictions("norms"))["concept"].iloc[0])
    assert "by knn-5 on starter-glove" in tab.inner_text("#matches")


def test_search_shows_each_task_s_held_out_predictions(unedited_results, unedited_report, visit):
    folder = unedited_results.folder
    tab = visit(unedited_report.path)

    def fused_predictions(task):
        return read_frame(folder.predictions(task)).query("model == 'fused'")

    best = fused_predictions("norms").iloc[0]
    rows = search(tab, best.concept.upper(), "starter-norms")
    assert rows[0][:3] == [best.concept, best.property, f"{best.score:.3f}"]

    ratings = fused_predictions("ratings")
    rating = ratings.iloc[-1]
    on_scale = ratings.query("scale == @rating.scale")["gold"]
    scale = f"{rating.scale} ({on_scale.min():.1f} to {on_scale.max():.1f})"
    rows = search(tab, rating.word, "starter-ratings")
    assert [rating.word, scale, f"{rating.gold:.2f}", f"{rating.score:.2f}"] in rows

    pair = fused_predictions("association").iloc[-1]
    rows = search(tab, f"{pair.cue}, {pair.target}", "starter-association")
    assert [pair.cue, pair.target, pair.split, f"{pair.gold:.3f}", f"{pair.score:.3f}"] in rows
    assert "shares of people" in tab.inner_text("#matches")

    judged = fused_predictions("verification").query("split == 'concepts' and property == 'can fly'").iloc[0]
    rows = search(tab, f"{judged.concept} can fly", "starter-verification")
    assert rows == [[judged.concept, "can fly", f"{judged.gold:.2f}", f"{judged.score:.2f}"]]
    assert re.search(rf"lexiscope verify --results .* {judged.concept} 'can fly'", tab.inner_text(".commands"))

    triple = fused_predictions("attributes").iloc[-1]
    words = [triple["pivot"], triple.comparison, triple.attribute]
    answers = ["yes" if answer else "no" for answer in (triple.gold, triple.predicted)]
    assert search(tab, " ".join(words), "starter-attributes") == [[*words, triple.split, *answers]]


def test_search_finds_the_word_itself_or_says_that_the_page_lacks_it(results, visit):
    words = ["upset (sad)", "win", "Bat_(animal)", "trust"]

    def on_many_scales(predictions):
        cells = pd.MultiIndex.from_product(
            [words, [f"scale {number}" for number in range(65)]], names=["word", "scale"]
        )
        return (
            predictions.query("model == 'fused'")[:1].drop(columns=["word", "scale"]).merge(cells.to_frame(), "cross")
        )

    results.edit("predictions/ratings.parquet", on_many_scales)
    results.edit(
        "predictions/association.parquet",
        lambda pairs: pairs.query("model == 'fused'").sample(MOST_ROWS + 1, replace=True, random_state=0),
    )
    tab = visit(results.render().path)
    for absent in ("sad", "wines", "rust"):
        assert search(tab, absent, "starter-ratings") == []
        statement = tab.inner_text(".absent")
        assert re.match(rf"“{absent}” is not among the held-out items of [^.]*starter-ratings", statement)
        assert statement.count("starter-association") == 1
        assert "starter-association are too many for this page, and are in predictions/association.parquet" in statement
    for text in ("bat", "bat (animal)"):
        assert {row[0] for row in search(tab, text, "starter-ratings")} == {"Bat_(animal)"}
    assert len(search(tab, "trust", "starter-ratings")) == 10
    tab.get_by_role("button", name="Show all 65 rows").click()
    assert tab.locator("#matches td", has_text="scale ").count() == 65


def test_search_leads_to_a_scale(unedited_results, unedited_report, visit):
    scale = read_frame(unedited_results.folder.predictions("ratings"))["scale"].iloc[-1]
    tab = visit(unedited_report.path)
    tab.evaluate("document.querySelectorAll('details').forEach(details => details.open = false)")
    search(tab, scale.upper())
    tab.get_by_role("link", name="Ratings starter-ratings: By scale").click()
    assert tab.locator(".found").is_visible()
    assert tab.inner_text(".found").startswith(scale)
    assert tab.locator("table:has(.found) th").first.inner_text() == "scale"


def test_the_commands_that_search_offers_work_as_printed(starter_run, visit, tmp_path):
    folder = tmp_path / "Jo's résumé #1"
    folder.symlink_to(starter_run)
    tab = visit(folder / "report.html")

    def commands_for(text):
        search(tab, text)
        serve, *commands = map(shlex.split, tab.locator("#matches code").all_inner_texts())
        assert serve == ["lexiscope", "serve", "--results", str(folder)]
        return commands

    assert commands_for("-it's; x")[0] == ["lexiscope", "properties", "--results", str(folder), "--", "-it's; x"]
    commands = [*commands_for("zebra"), *commands_for("zebra, horse"), *commands_for("zebra horse stripes")]
    assert {"properties", "ratings", "evoke", "contrast", "explain", "verify"} <= {command[1] for command in commands}
    for command in commands:
        answer = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True, check=True)
        assert "zebra" in answer.stdout


def test_tables_sort_and_export_as_sorted(unedited_results, unedited_report, visit):
    tab = visit(unedited_report.path)
    table = table_titled(tab, "Scores on held-out concepts")
    ascending = unedited_results.norms_scores().sort_values("value")
    for expected in (ascending[::-1], ascending):
        table.get_by_role("button", name="precision@10").click()
        exported = export_frame(table)
        assert exported["precision@10"].tolist() == pytest.approx(expected["value"].tolist(), abs=1e-6)
    assert exported["precision@10 ci_low"][0] == pytest.approx(ascending["ci_low"].iloc[0], abs=1e-6)
    table.get_by_role("button", name="model").click()
    assert table.locator("td:first-child").all_inner_texts()[:5] == ["frequency", "fused", "kernel", "knn-5", "knn-10"]
    best = ascending.iloc[-1]
    assert f"{best.value:.3f}\\par {{[}}{best.ci_low:.3f}, {best.ci_high:.3f}] &" in export(table, "LaTeX")
    variants = export_frame(table_titled(tab, "Between variants: precision@10"))
    assert variants["difference"].min() < 0  # a number, not guarded text


def test_users_text_stays_text(results, visit):
    concepts = read_frame(results.folder.analysis("norms", "examples"))["concept"].unique()[: len(HOSTILE)]
    new_names = dict(zip(concepts, HOSTILE, strict=True))
    results.edit("analyses/norms-examples.parquet", lambda examples: examples[examples["concept"].isin(new_names)])
    for pattern in ("analyses/norms-examples.parquet", "predictions/norms.parquet", "tables/norms/*"):
        results.edit(pattern, lambda rows: rows.assign(concept=rows["concept"].replace(new_names)))
    results.manifest["inputs"][0]["citation"] = "<img src=x>"
    tab = visit(results.render().path)

    assert tab.locator("main script, main img:not([src^='data:image/'])").count() == 0
    for name in HOSTILE:
        assert search(tab, name, "starter-norms")[0][0] == name
    table = table_titled(tab, "Top five properties")
    _header, *rows = csv.reader(io.StringIO(export(table, "CSV")))
    assert {row[0] for row in rows} == set(map(csv_cell, HOSTILE))
    codes = ["+", "+/-", "=", "+1", "-.5", "-1e-3", "+1+1", "+A1", "=1", " +1"]
    assert tab.evaluate("(codes) => codes.map(csvText)", codes) == list(map(csv_cell, codes))
    latex = export(table, "LaTeX").replace(r"\allowbreak{}", "")
    for escaped in (r"\textless{}script\textgreater{}", r"\$x\$\_\% &", r"\textbackslash{}input\{x\} &"):
        assert escaped in latex


def test_latex_spells_out_unprintable_characters(unedited_report, visit, tmp_path):
    tab = visit(unedited_report.path)
    code_points = [0x00, 0x1B, 0x7F, 0x85, 0x202E, 0xD83D, 0xFFFD, 0xFFFF]
    latex = table_titled(tab, "Top five properties").evaluate(
        """(figure, codePoints) => {
            const texts = codePoints.map(codePoint => `a${String.fromCodePoint(codePoint)}b`);
            texts.forEach((text, row) => figure.querySelector("tbody").rows[row].cells[0].textContent = text);
            figure.dataset.caption = texts.at(-1);
            return exportedTable(figure, "tex");
        }""",
        code_points,
    )
    assert latex.isascii()
    for code_point in code_points:
        assert rf"a\textless{{}}U+{code_point:04X}\textgreater{{}}b" in latex.replace(r"\allowbreak{}", "")
    if shutil.which("pdflatex"):
        (tmp_path / "table.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{latex}\end{{document}}")
        subprocess.run(["pdflatex", "-halt-on-error", "table.tex"], cwd=tmp_path, capture_output=True, check=True)
