"""The commands that a model of discriminative attributes answers."""

from typing import Annotated

from typer import Option, Typer

from lexiscope.cli import options
from lexiscope.cli.answers import query_input, write_answer
from lexiscope.cli.tables import Layout, only_columns, with_sense
from lexiscope.queries.attributes.contrast import BOTH, ContrastRow, ask_contrast
from lexiscope.queries.attributes.explain import ExplainRow, ask_explain
from lexiscope.queries.model_choice import ModelChoice
from lexiscope.queries.ranking import DEFAULT_TOP
from lexiscope.queries.rows import Record
from lexiscope.queries.run import Run

app = Typer()


@app.command()
def explain(
    words: Annotated[list[str] | None, options.word_arguments("PIVOT COMPARISON ATTRIBUTE")] = None,
    verbose: Annotated[bool, Option("--verbose", help="Show every contribution to the score.")] = False,
    predicted: options.Predicted = False,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    dataset: options.Dataset = None,
    model: options.Model = None,
    embedding: options.Embedding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """Does the attribute tell the pivot from the comparison, and why?"""
    given = query_input(words, file, columns, encoding)
    run = Run(results)
    rows = ask_explain(run, given, ModelChoice(dataset, model, embedding), predicted=predicted)
    layout = Layout(only_columns(), _question_and_answer, details=_contributions if verbose else None)
    write_answer(rows, layout, format, output, run=run)


@app.command()
def contrast(
    words: options.WordPair = None,
    top: options.Top = DEFAULT_TOP,
    offensive: options.Offensive = False,
    predicted: options.Predicted = False,
    file: options.File = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
    results: options.ResultsPlace = None,
    dataset: options.Dataset = None,
    model: options.Model = None,
    embedding: options.Embedding = None,
    format: options.OutputFormat = None,
    output: options.Output = None,
) -> None:
    """What does each word have that the other lacks, and what do they share?"""
    given = query_input(words, file, columns, encoding)
    choice = ModelChoice(dataset, model, embedding)
    run = Run(results)
    rows = ask_contrast(run, given, choice, top=top, offensive=offensive, predicted=predicted)
    write_answer(
        rows, Layout(only_columns("property", "source", "explanation"), _side_heading), format, output, run=run
    )


def _question_and_answer(row: ExplainRow) -> list[str]:
    pivot = with_sense(row.pivot, row.pivot_sense)
    comparison = with_sense(row.comparison, row.comparison_sense)
    lines = [f"Does {row.attribute} tell {pivot} from {comparison}?", row.explanation or ""]
    if row.human is not None and row.source != "human":  # or else the explanation says so
        lines.append(f"People said {'yes' if row.human else 'no'}.")
    return lines


def _contributions(row: ExplainRow) -> list[Record]:
    return [
        {
            "contribution": evidence.get("contribution"),
            "kind": evidence.get("kind"),
            "word": evidence["word"],
            "source": " ".join(filter(None, [evidence["source"], evidence.get("sense"), evidence.get("role")])),
            "text": evidence["text"],
            "images": [str(image) for image in evidence.get("images", ())] or None,
        }
        for evidence in row.evidence or ()
    ]


def _side_heading(row: ContrastRow) -> list[str]:
    if row.side == BOTH:
        return ["Both"]
    first = with_sense(row.first, row.first_sense)
    second = with_sense(row.second, row.second_sense)
    return [f"{first}, unlike {second}" if row.side == row.first else f"{second}, unlike {first}"]
