"""What the report's page says."""

import re

import pandas as pd
import pytest

from lexiscope.report.cells import Number, p_value_cell
from lexiscope.report.charts import AgreementChart
from lexiscope.report.figures import FileNames


def test_findings_give_the_fused_score_and_warn_of_model_labels(unedited_results, unedited_report):
    fused = unedited_results.norms_scores().query("model == 'fused'").iloc[0]
    chapter = unedited_report.text("norms-starter-norms")
    assert f"{fused.value:.3f} ({fused.ci_low:.3f} to {fused.ci_high:.3f})" in chapter
    assert "not research results" in unedited_report.text("findings")


@pytest.mark.parametrize(("p_holm", "sign", "claims"), [(0.01, 1, {"better"}), (0.01, -1, {"worse"}), (0.2, 1, set())])
def test_only_a_corrected_test_makes_a_model_better(results, p_holm, sign, claims):
    results.edit(
        "analyses/*-comparisons.parquet", lambda tests: tests.assign(p_value=0, p_holm=p_holm, difference=sign)
    )
    text = results.render().text()
    assert set(re.findall(r"is (better|worse) than", text)) == claims
    assert ("does worse without" in text) == (sign < 0)
    assert ("On validation triples, fused does worse" in text) == (sign < 0)
    assert ("so no difference was detected" in text) == (not claims)


def test_a_difference_whose_interval_excludes_zero_is_refused_with_the_reason(results):
    unreliable = {"difference": 0.148, "ci_low": 0.081, "ci_high": 0.214, "p_value": 0.022, "p_holm": 0.11}
    results.edit("analyses/norms-comparisons.parquet", lambda tests: tests.assign(**unreliable))
    chapter = results.render().text("norms-starter-norms")
    reason = "+0.148 (+0.081 to +0.214), but its corrected p is 0.110, so no difference was detected: that takes a p"
    assert f" by {reason}" in chapter
    assert f"removing one input is {reason}" in chapter


def test_the_baselines_are_explained_only_where_they_are_shown(unedited_report):
    assert "frequency The name of a baseline" in unedited_report.text("norms-starter-norms")
    assert "mean The name of a baseline" in unedited_report.text("association-starter-association")
    assert "mean The name of a baseline" not in unedited_report.text("norms-starter-norms")


def test_a_paper_s_figures_are_given_for_models_that_the_run_lacks(results):
    results.use_published_formats()
    for pattern in ("metrics.parquet", "analyses/attributes-errors.parquet"):
        results.edit(pattern, lambda rows: rows[rows["model"].isin(["kernel", "cosine", "fused"])])
    text = results.render().text()
    assert "mlp 0.4246 0.4210 0.4115 0.4159" in text
    assert "paper: edam none false negative 0.47" in text


@pytest.mark.parametrize(("share", "promises_interval"), [(Number(0.5), False), (Number(0.5, 0.4, 0.6), True)])
def test_a_legend_names_only_the_intervals_that_are_drawn(share, promises_interval):
    dot_entry, _diagonal = AgreementChart("Calibration", "x", "y", bins=[(0.5, share)]).legend_entries()
    assert ("interval" in dot_entry.get_label()) == promises_interval


def test_no_two_exports_share_a_name():
    names = FileNames()
    titles = ["Scores", "scores!", "Scores 2", "Scores"]
    assert len({names.new(place, title) for place in ("norms-一", "norms-二") for title in titles}) == 8


def test_words_are_explained_where_they_first_appear(unedited_report):
    assert "kernel A model that predicts" in unedited_report.text("findings")
    glossary = unedited_report.text("glossary")
    for meaning in ("edam The model of", "adviser One task's", "macro-F1 The mean", "fused The model that uses all"):
        assert meaning in glossary
    assert "Big Data and Cognitive Computing" in unedited_report.text("sources")


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (p_value_cell(0.0), "< 0.001"),
        (p_value_cell(0.0123), "0.012"),
        (Number(-0.0001), "0.000"),
        (Number(-0.0001, format_spec="+.3f"), "0.000"),
    ],
)
def test_numbers_are_written_as_they_are(number, text):
    assert str(number) == text


def test_published_figures_appear_only_beside_human_data(results):
    figures = ["0.4246", "0.3240", "0.3849", "Lai et al.", "paper 0.23 0.07 0.08 0.06 0.11"]
    results.use_published_formats()
    results.manifest["config"]["knowledge"][0]["path"] = "/private/facts.csv"
    inputs = results.manifest["inputs"]
    next(record for record in inputs if record["name"] == "starter-commonsense")["is_own_file"] = True
    text = results.render().text()
    assert [figure for figure in figures if figure not in text] == []
    assert "(starter-commonsense) may be extracts" in text
    assert "not research results" not in text
    assert "/private" not in text

    inputs[-1]["model_labelled"] = True
    text = results.render().text()
    assert [figure for figure in figures if figure in text] == []


def test_analyses_that_the_starter_lacks_get_their_sections(results):
    results.use_published_formats()
    results.manifest["scored"].append("roles")
    results.add_metrics("norms", subset=["type:taxonomic"], value=0.111)
    results.add_metrics("association", variant=["raw-ratings", "frozen-in"], value=[0.222, 0.333])
    results.add_metrics("norms", task="roles", subset=["purpose"], metric="token-f1", value=0.444)
    for name in ("categories", "overlaps"):
        results.edit(
            f"analyses/attributes-{name}.parquet", lambda rows: pd.concat([rows, rows.assign(category="relative")])
        )
    # The starter's run draws neither the roles' chart nor a chart with a published score.
    text = results.render(drawn_charts="Token F1|macro-F1 on test").text()
    for expected in ("taxonomic 0.111", "fused all 0.222", "frozen-in fused pairs 0.333", "purpose 0.444"):
        assert expected in text
    for expected in ("paper: edam none 0.50", "relative paper 0.20 0.10", "categories are model-labelled"):
        assert expected in text


def test_a_refused_source_is_named_under_its_data_set(results):
    models = results.manifest["models"]
    fused = next(model for model in models if model["task"] == "association" and model["model"] == "fused")
    fused["sources"].remove("starter-visual")
    refusals = re.findall(r"Refused as evidence, for restating (.*?)\.", results.render().text())
    assert refusals == ["starter-association: starter-visual"]


def test_the_jobs_listed_are_those_that_ran(starter_run):
    page = (starter_run / "report.html").read_text()
    job_count = len(list((starter_run / "logs").rglob("*.log")))
    assert f"This config makes {job_count} jobs" in page
    assert f"The {job_count - 3} timed jobs" in page
    assert "index_edges feeds fit_final_model" in page
    assert "train_tagger" not in page
    assert str(starter_run.parent.parent) not in page


def test_a_damaged_receipt_only_leaves_out_its_timing(results, unedited_report):
    assert "The 1 timed jobs" in unedited_report.text()
    (results.folder.receipts / "read_wordnet.json").write_text("")
    assert "Timings" not in results.render().text()
