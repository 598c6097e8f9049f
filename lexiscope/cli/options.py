"""The arguments and options that several commands have."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option
from typer.models import ArgumentInfo

from lexiscope.cli.output import Format


def word_arguments(names: str) -> ArgumentInfo:
    """Declare a query's words, with their names for the usage line.

    They are one list, so that a file can take their place and a wrong number of them gets the query's message.
    """
    return Argument(metavar=names, help="Such as jar, 'ice cream', 'bat_(animal)' or bat.n.01.", show_default=False)


Words = Annotated[list[str] | None, word_arguments("WORD...")]
WordPair = Annotated[list[str] | None, word_arguments("FIRST SECOND")]
Sentence = Annotated[str | None, Option("--in", metavar="SENTENCE", help="The sentence that the word stands in.")]
Pos = Annotated[str | None, Option(help="The word's part of speech: n, v, a or r.")]
Definition = Annotated[str | None, Option(help="Your definition, for a word or a sense that WordNet lacks.")]
Top = Annotated[int, Option(min=1, help="How many to list.")]
Offensive = Annotated[bool, Option("--offensive", help="List vulgar and offensive words too.")]
Predicted = Annotated[bool, Option("--predicted", help="Go by the model alone, and not by what people said.")]

File = Annotated[Path | None, Option(help="A table (CSV, TSV, xlsx or plain list) of the words to ask about.")]
Columns = Annotated[
    list[str] | None,
    Option(metavar="NAME=HEADER,...", help="Which columns of --file to read, as in first=en_cue,second=en_target."),
]
Encoding = Annotated[str | None, Option(help="The text encoding of --file, such as cp1250.")]

ResultsPlace = Annotated[Path | None, Option(help="A results folder. Default: the newest run in results/.")]
Dataset = Annotated[str | None, Option(help="Answer from this data set, whatever the word.")]
Model = Annotated[str | None, Option(help="Default: fused, or else the run's best.")]
Embedding = Annotated[str | None, Option(help="Default: the best for the model.")]

OutputFormat = Annotated[
    Format | None, Option("--format", case_sensitive=False, help="Default: table, or by --output's suffix.")
]
Output = Annotated[Path | None, Option(help="Write to a new .csv, .xlsx, .json or .parquet file.")]
