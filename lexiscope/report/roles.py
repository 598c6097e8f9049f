"""The chapter on labelling the roles in definitions."""

import pandas as pd

from lexiscope.report.blocks import Chapter, Section, cross_table, score
from lexiscope.report.charts import Dot, DotChart
from lexiscope.report.study import records

LEAD = (
    "Syntactic rules and a recurrent tagger split a gloss into roles, such as supertype and purpose. Supertypes are "
    "checked against WordNet's own hypernyms, on held-out noun glosses. Token scores are against 200 model-labelled "
    "glosses, so they measure agreement with a model, not with people."
)


def roles_chapter(metrics: pd.DataFrame) -> Chapter:
    by_role = sorted(records(metrics, metric="token-f1"), key=lambda row: -row.n)
    dots = [Dot(row.subset, row.model, score(row), "ink" if row.model == "rules" else "series-0") for row in by_role]
    overall = cross_table("Role labelling", ["model", "embedding"], records(metrics, subset="all"))
    table = cross_table("Token F1 by role", ["subset"], by_role, lambda row: row.model)
    sections = [
        Section("Rules and tagger", "", [overall], is_open=True),
        Section("By role", "", [DotChart("Token F1, the commonest role first", dots), table]),
    ]
    return Chapter("roles", "Definition roles", "", LEAD, sections)
