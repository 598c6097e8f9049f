"""The chapter on property norms. "The paper" is Li and Summers-Stay (2019)."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from lexiscope.core.metrics import System
from lexiscope.core.trials import OVER_SEEDS_VARIANT
from lexiscope.report import common_sections
from lexiscope.report.blocks import Section, Table, score_table, table_by_part
from lexiscope.report.cells import Cell, MarkedWord, Number, count_cell, number_cell
from lexiscope.report.charts import AgreementChart
from lexiscope.report.published import differences_from_published, published_work
from lexiscope.report.search_items import SearchItems
from lexiscope.report.study import Study
from lexiscope.report.wording import system_name

TOP_TEN_METRICS = ("precision@10", "recall@10")
PAPERS_EXAMPLE_MODELS = ("mlp", "plsr-50", "knn-10")
EXAMPLE_CONCEPT_COUNT = 8
Z_95 = 1.96  # 95% of a normal distribution lies within so many standard deviations of its mean
SEARCHED_PROPERTIES_PER_CONCEPT = 10


class ExampleRow(NamedTuple):
    """A row of the `examples` analysis: one system's prediction for one test concept."""

    embedding: str
    model: str
    concept: str
    human: list[str]  # the properties that people listed most
    predicted: list[str]  # the system's best properties
    is_listed: list[bool]  # for each predicted property, whether the norms have it
    neighbors: list[str]  # the concepts whose norms are nearest to the prediction

    @property
    def system(self) -> System:
        return System(self.embedding, self.model)


class CalibrationRow(NamedTuple):
    """A row of the `calibration` analysis: a bin of predictions with similar probabilities."""

    model: str
    predicted: float  # their mean probability
    observed: float  # the share of them that the norms list
    n: int

    @property
    def observed_with_interval(self) -> Number:
        return wilson_interval(self.observed, self.n)


def sections(study: Study) -> list[Section]:
    """Give the sections on one set of norms."""
    examples = _sample_examples(study)
    ablation_remark = "They run on at most three splits, and the test is over those splits' concepts."
    ceiling_note = "A model can rank only properties that some training concept has. A perfect one would score this."
    return [
        common_sections.overview(study),
        _method_by_embedding(study),
        common_sections.ablations(study, ablation_remark),
        common_sections.all_scores(study, [*TOP_TEN_METRICS, "r-precision"]),
        _top_properties(study, examples),
        _nearest_norms(examples),
        _retrieval(study),
        _by_type_of_property(study),
        _calibration(study),
        common_sections.controls(study, ceiling_note),
    ]


def _method_by_embedding(study: Study) -> Section:
    tables = []
    for metric in TOP_TEN_METRICS:
        tables += [_method_by_embedding_table(study, metric), _papers_table(study, metric)]
    return Section(
        "Method by embedding (the paper's Tables 4 and 5)",
        tables,
        lead=differences_from_published(study),
        is_open=published_work(study) is not None,
    )


def _method_by_embedding_table(study: Study, metric: str) -> Table:
    title = f"{metric} by method and embedding"
    scores = study.scores(split="mean", metric=metric, embedding=list(study.run.embeddings))
    if means_over_seeds := study.scores(split="mean", metric=metric, variant=OVER_SEEDS_VARIANT):
        title += ", mean over the seeds"
        scores = means_over_seeds
    return score_table(title, study.best_model_first(scores), ["model"], column_of=lambda score: score.embedding)


def _papers_table(study: Study, metric: str) -> Table | None:
    """Give the paper's own table of a metric, whichever of its models this run has."""
    work = published_work(study)
    if work is None:
        return None
    printed = work.tables[metric]
    rows = [[model, *(number_cell(figure, ".4f") for figure in figures)] for model, figures in printed.rows.items()]
    return Table(f"{metric} in {work.source}", ["model", *printed.columns], rows)


def _example_systems(study: Study) -> list[System]:
    """List the featured system, and each of the paper's three example models on its best embedding."""
    systems = [study.featured_system] if study.featured_system else []
    for model in PAPERS_EXAMPLE_MODELS:
        best = next((system for system in study.ranked_systems if system.model == model), None)
        if best and best not in systems:
            systems.append(best)
    return systems


def _sample_examples(study: Study) -> dict[str, list[ExampleRow]]:
    """Take a few test concepts at even steps, each with the predictions of the example systems."""
    examples_by_concept = defaultdict(list)
    for system in _example_systems(study):
        for example in study.analysis("examples", ExampleRow, embedding=system.embedding, model=system.model):
            examples_by_concept[example.concept].append(example)
    concepts = list(examples_by_concept)
    stride = max(len(concepts) // EXAMPLE_CONCEPT_COUNT, 1)
    return {concept: examples_by_concept[concept] for concept in concepts[::stride][:EXAMPLE_CONCEPT_COUNT]}


def _top_properties(study: Study, examples_by_concept: dict[str, list[ExampleRow]]) -> Section:
    rows: list[list[Cell]] = []
    for concept, examples in examples_by_concept.items():
        rows.append([concept, study.label_origin, [MarkedWord(name) for name in examples[0].human]])
        for example in examples:
            predicted = [
                MarkedWord(name, "" if is_listed else "miss")
                for name, is_listed in zip(example.predicted, example.is_listed, strict=True)
            ]
            rows.append([concept, system_name(example.system), predicted])
    note = "A star marks a property that the norms do not list for the concept, which may still be true of it."
    table = Table("Top five properties", ["concept", "from", "properties"], rows, note=note)
    lead = f"Test concepts of the first split, taken at even steps through the alphabet. {note}"
    return Section("Top properties (the paper's Table 6)", [table], lead=lead)


def _nearest_norms(examples_by_concept: dict[str, list[ExampleRow]]) -> Section:
    rows: list[list[Cell]] = []
    for concept, examples in examples_by_concept.items():
        for example in examples:
            nearest = [MarkedWord(name, "match" if name == concept else "") for name in example.neighbors]
            rows.append([concept, system_name(example.system), nearest])
    table = Table("Five nearest concepts", ["concept", "model", "nearest first"], rows)
    lead = "The test concepts whose norms are nearest to a concept's prediction. Ideally its own come first."
    return Section("Nearest norms (the paper's Table 7)", [table], lead=lead)


def _retrieval(study: Study) -> Section:
    scores = [score for score in study.scores(split="mean") if score.metric.startswith("retrieval@")]
    lead = "How often a concept's own norms are among the k nearest to its prediction, over all test concepts."
    return Section("Retrieval", [score_table("Retrieval rate", study.best_model_first(scores))], lead=lead)


def _by_type_of_property(study: Study) -> Section:
    scores = []
    for system in _example_systems(study):
        scores += study.scores_by_part("type", **system._asdict())
    tables = [
        table_by_part(
            f"{metric} by type of property",
            [score for score in scores if score.metric == metric],
            "type",
            column_of=lambda score: system_name(score.system),
        )
        for metric in TOP_TEN_METRICS
    ]
    lead = (
        "Precision is over the top-ten predictions of a type, and recall over the listed properties of that type. "
        "The types are the data set's own; metrics.csv has them for every model."
    )
    return Section("Accuracy by type of property", tables, lead=lead)


def _calibration(study: Study) -> Section:
    """Compare predicted probabilities with how often they come true, in a reliability diagram for each model."""
    bins = study.analysis("calibration", CalibrationRow)
    charts = []
    for model in dict.fromkeys(row.model for row in bins):
        points = [(row.predicted, row.observed_with_interval) for row in bins if row.model == model]
        title = f"Calibration of {model}"
        charts.append(AgreementChart(title, "predicted probability", "share that the norms list", bins=points))
    rows = [[row.model, number_cell(row.predicted), row.observed_with_interval, count_cell(row.n)] for row in bins]
    table = Table("Calibration", ["model", "predicted", "observed", "n"], rows)
    lead = (
        "On the diagonal, a probability means what it says. The intervals treat predictions as independent, "
        "though the splits overlap, so they are too narrow if anything."
    )
    return Section("Calibration", [*charts, table], lead=lead)


def wilson_interval(proportion: float, sample_size: int) -> Number:
    """Give a proportion with its 95% score interval (Wilson 1927)."""
    z_squared_over_n = Z_95**2 / sample_size
    centre = proportion + z_squared_over_n / 2
    margin = (z_squared_over_n * proportion * (1 - proportion) + z_squared_over_n**2 / 4) ** 0.5
    denominator = 1 + z_squared_over_n
    return Number(proportion, low=max(centre - margin, 0) / denominator, high=(centre + margin) / denominator)


def search_items(study: Study, predictions: pd.DataFrame) -> SearchItems:
    """Offer each tested concept's properties, and its best predictions in the first split that tests it."""
    top = predictions[predictions["rank"] <= SEARCHED_PROPERTIES_PER_CONCEPT]
    first_split = top.groupby("concept")["split"].transform("first")
    predicted = top.loc[top["split"] == first_split, ["concept", "property", "score"]]
    norms = study.read_dataset()
    of_tested_concepts = norms[norms["concept"].isin(predicted["concept"].unique())]
    listed = of_tested_concepts.groupby(["concept", "property"], as_index=False)["frequency"].sum()
    rows = predicted.merge(listed, how="outer")
    rows = rows.sort_values(["concept", "score", "frequency"], ascending=[True, False, False])
    are_counts = (listed["frequency"] % 1 == 0).all()
    return SearchItems(
        rows=rows.rename(columns={"score": "predicted", "frequency": study.label_origin}),
        name_columns=["concept"],
        commands={1: "properties"},
        decimals={"predicted": 3, study.label_origin: 0 if are_counts else 3},
        note="The ten best predictions come first, and then the other properties in the norms, with their frequencies.",
    )
