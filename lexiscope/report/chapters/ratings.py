"""The chapter on ratings: how well models predict the values that people give words on scales such as valence."""

import pandas as pd

from lexiscope.core.trials import DEFAULT_VARIANT
from lexiscope.report import common_sections
from lexiscope.report.blocks import Block, Section, Table, score_table, table_by_part
from lexiscope.report.cells import score_cell
from lexiscope.report.charts import Dot, DotChart
from lexiscope.report.search_items import SearchItems
from lexiscope.report.study import Study
from lexiscope.report.wording import system_name

MOST_SCALES_UNFOLDED = 12


def sections(study: Study) -> list[Section]:
    """Give the sections on one set of ratings."""
    ablation_remark = "On over 3,000 words, ablations and the shuffled control use one fold."
    ceiling_note = "Each rating is a mean of a few people's, so no model can be expected to correlate above this."
    return [
        common_sections.overview(study),
        _by_scale(study),
        common_sections.ablations(study, ablation_remark),
        common_sections.all_scores(study),
        _senses_of_one_word(study),
        common_sections.controls(study, ceiling_note),
    ]


def _by_scale(study: Study) -> Section:
    system = study.featured_system
    if system is None:
        return Section("By scale", [])
    name = system_name(system)
    scores = study.scores_by_part("scale", **system._asdict())
    ceilings = [score._replace(metric="ceiling") for score in study.scores_by_part("scale", variant="ceiling")]
    correlations = sorted((score for score in scores if score.metric == "pearson"), key=lambda score: -score.value)
    dots = [Dot(score.subset, score_cell(score)) for score in correlations]
    blocks: list[Block] = [
        DotChart(f"Each scale, by {name}", "Pearson r", dots),
        table_by_part(f"{name} by scale", [*scores, *ceilings], "scale"),
        *_embeddings_by_scale(study),
    ]
    lead = "Scales differ in how far people agree on them, and so in how well any model can do."
    return Section("By scale", blocks, lead=lead, is_open=len(dots) <= MOST_SCALES_UNFOLDED)


def _embeddings_by_scale(study: Study) -> list[Table]:
    """Compare the embeddings on each scale, in a table for each model that takes one embedding."""
    scores = study.scores_by_part(
        "scale", variant=DEFAULT_VARIANT, metric="pearson", embedding=list(study.run.embeddings)
    )
    tables = []
    for model in dict.fromkeys(score.model for score in study.best_model_first(scores)):
        of_model = [score for score in scores if score.model == model]
        title = f"Pearson r of {model}, by scale and embedding"
        tables.append(table_by_part(title, of_model, "scale", column_of=lambda score: score.embedding))
    return tables


def _senses_of_one_word(study: Study) -> Section:
    table = score_table("Within a word", study.best_model_first(study.scores(subset="within-word")))
    lead = (
        "For words that were rated in several senses, such as mole (skin) and mole (animal): whether a model knows how "
        "the senses differ, once the word's own mean is taken away."
    )
    return Section("Senses of one word", [table], lead=lead)


def search_items(study: Study, predictions: pd.DataFrame) -> SearchItems:
    """Offer each word's ratings, beginning with the scales on which it stands highest."""
    ranges = predictions.groupby("scale")["gold"].agg(["min", "max"])
    scale_labels = {scale: f"{scale} ({low:.1f} to {high:.1f})" for scale, low, high in ranges.itertuples()}
    is_rated_again = predictions.duplicated(["word", "scale"], keep=False)
    rows = pd.DataFrame(
        {
            "word": predictions["word"],
            "rated in": predictions["sentence"].fillna(predictions["sense"].where(is_rated_again)),
            "scale": predictions["scale"].map(scale_labels),
            study.label_origin: predictions["gold"],
            "predicted": predictions["score"],
            "percentile": predictions.groupby("scale")["gold"].rank(pct=True),
        }
    )
    rows = rows.sort_values(["word", "rated in", "percentile"], ascending=[True, True, False])
    return SearchItems(
        rows=rows.drop(columns="percentile"),
        name_columns=["word"],
        commands={1: "ratings"},
        decimals={study.label_origin: 2, "predicted": 2},
        note="The scales on which a word stands highest come first. Brackets hold the range of a scale's ratings.",
    )
