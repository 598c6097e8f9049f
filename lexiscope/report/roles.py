"""The chapter on labelling the roles in definitions."""

import pandas as pd

from lexiscope.core.metrics import ALL_ITEMS
from lexiscope.core.scores import Score
from lexiscope.report.blocks import Chapter, Section, score_table, table_by_part
from lexiscope.report.cells import score_cell
from lexiscope.report.charts import BLUE, INK, Dot, DotChart
from lexiscope.report.study import select_records

LEAD = (
    "Syntactic rules and a recurrent tagger split a gloss into roles, such as supertype and purpose. Supertypes are "
    "checked against WordNet's own hypernyms, on held-out noun glosses. Token scores are against 200 model-labelled "
    "glosses, so they measure agreement with a model, not with people."
)


def roles_chapter(metrics: pd.DataFrame) -> Chapter:
    """Compare the rules with the tagger, given their rows of metrics.parquet."""
    overall = score_table("Role labelling", select_records(Score, metrics, subset=ALL_ITEMS))
    sections = [Section("Rules and tagger", [overall], is_open=True), _by_role(metrics)]
    return Chapter(anchor="roles", title="Definition roles", lead=LEAD, sections=sections)


def _by_role(metrics: pd.DataFrame) -> Section:
    """Show the token F1 of each role. A score's subset is its role, and its n is how common that role is."""
    scores = sorted(select_records(Score, metrics, metric="token-f1"), key=lambda score: -score.n)
    dots = []
    for score in scores:
        colour = INK if score.model == "rules" else BLUE
        dots.append(Dot(f"{score.subset}, {score.model}", score_cell(score), colour))
    chart = DotChart("Token F1, the commonest role first", "token F1", dots)
    table = table_by_part("Token F1 by role", scores, "role", column_of=lambda score: score.model)
    return Section("By role", [chart, table])
