"""Records as tables for people."""

import re
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple, TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lexiscope.cli.output import Records, printable

Record = dict[str, Any]


class Layout(NamedTuple):
    columns: tuple[str, ...]
    heading: Callable[[Record], list[str]] = lambda record: []  # records with one heading share a table


def _named(word: str, sense: str | None) -> str:
    return f"{word} ({sense})" if sense and sense != word else word


def _word_heading(record: Record) -> list[str]:
    lines = [_named(record["word"], record["sense"]) + (f": {record['gloss']}" if record["gloss"] else "")]
    if record["in_training"]:
        lines.append(f"In the training data as {record['concept']}.")
    elif record["nearest"]:
        warning = " That is far from all training concepts: do not trust this prediction." * record["far"]
        lines.append(f"Nearest training concept: {record['nearest']}, at distance {record['distance']:.2f}.{warning}")
    return lines


def _evoke_heading(record: Record) -> list[str]:
    return [
        f"{_named(record['cue'], record['sense'])} {'evokes' if record['direction'] == 'forward' else 'is evoked by'}"
    ]


def _explain_heading(record: Record) -> list[str]:
    pivot, comparison = (_named(record[key], record[f"{key}_sense"]) for key in ("pivot", "comparison"))
    sentences = re.split(r"(?<=\.) (?=For |Predicted |Similarity )", record["explanation"])
    lines = [f"Does {record['attribute']} tell {pivot} from {comparison}?", *sentences]
    return lines + ([] if record["human"] is None else [f"People said {'yes' if record['human'] else 'no'}."])


def _contrast_heading(record: Record) -> list[str]:
    first, second = (_named(record[key], record[f"{key}_sense"]) for key in ("first", "second"))
    has, lacks = (first, second) if record["side"] == record["first"] else (second, first)
    return ["Both" if record["side"] == "both" else f"{has}, unlike {lacks}"]


LAYOUTS = {
    "properties": Layout(("rank", "property", "score", "human", "supported_by"), _word_heading),
    "neighbors": Layout(("rank", "neighbor", "similarity"), _word_heading),
    "evoke": Layout(("rank", "target", "lemmas", "score", "human"), _evoke_heading),
    "explain": Layout((), _explain_heading),
    "contrast": Layout(("attribute", "score", "because"), _contrast_heading),
    "similarity": Layout(("source", "similarity", "shared"), lambda r: [f"{r['first']} and {r['second']}"]),
    "sources": Layout(("name", "roles", "megabytes", "licence", "state")),
    "addresses": Layout(("name", "address", "outcome")),
}


def _cell(value: Any) -> Text:
    if isinstance(value, float):
        return Text(f"{value:.0f}" if value.is_integer() else f"{value:.3f}", justify="right")
    return Text(printable(", ".join(value) if isinstance(value, list) else "" if value is None else str(value)))


def show(query: str, records: Records, file: TextIO) -> None:
    console = Console(file=file, width=None if file.isatty() else 110)
    layout = LAYOUTS.get(query) or Layout(tuple(records[0]))
    for (note, heading), group in groupby(records, lambda r: (r.get("note"), r.get("note") or layout.heading(r))):
        if note:
            console.print(Text(printable(note), "yellow"), end="\n\n")
            continue
        for number, line in enumerate(heading or ()):
            console.print(Text(printable(line), "" if number else "bold"))
        rows = list(group)
        columns = [name for name in layout.columns if any(row[name] is not None for row in rows)]
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in columns:
            table.add_column(_cell(name.replace("_", " ") if query != "matrix" else name), overflow="fold")
        for row in rows:
            table.add_row(*(_cell(row[name]) for name in columns))
        if columns:
            console.print(table)
        console.print()
    if records and "model" in records[0]:
        origin = ", ".join(f"{key} {records[0][key]}" for key in ("run", "dataset", "model", "embedding"))
        console.print(Text(printable(origin), "dim"))
