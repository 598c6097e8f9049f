"""The chapter on labelling the roles in definitions."""

import pandas as pd

from lexiscope.core.scores import Score
from lexiscope.report.blocks import Chapter, Section, score, score_table
from lexiscope.report.charts import COLOURS, INK, Dot, DotChart
from lexiscope.report.study import (
    rows_of,
)

LEAD = (
    "Syntactic rules and a recurrent tagger split a gloss into roles, such as supertype and purpose. Supertypes are "
    "checked against WordNet's own hypernyms, on held-out noun glosses. Token scores are against 200 model-labelled "
    "glosses, so they measure agreement with a model, not with people."
)


def roles_chapter(metrics: pd.DataFrame) -> Chapter:
    by_role = sorted(rows_of(Score, metrics, metric="token-f1"), key=lambda row: -row.n)
    dots = [
        Dot(f"{row.subset}, {row.model}", score(row), INK if row.model == "rules" else COLOURS[0]) for row in by_role
    ]
    overall = score_table("Role labelling", ["model", "embedding"], rows_of(Score, metrics, subset="all"))
    table = score_table("Token F1 by role", ["subset"], by_role, lambda row: row.model)
    sections = [
        Section("Rules and tagger", "", [overall], is_open=True),
        Section("By role", "", [DotChart("Token F1, the commonest role first", "token F1", dots), table]),
    ]
    return Chapter("roles", "Definition roles", "", LEAD, sections)
