"""Write docs/api.md from the docstrings of the public API, which are in Google's style."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path

import lexiscope
from lexiscope.api.design import Design
from lexiscope.api.evaluation import Evaluation
from lexiscope.api.extension import Extension
from lexiscope.api.results import Results
from lexiscope.queries.extend.accuracy import ScaleAccuracy

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
INTRODUCTION = """\
# The Python API

<!-- Made from the docstrings by scripts/document_api.py. Edit those, and run it again. -->

[`lexiscope.load`](#lexiscopeload) opens a run for [queries](queries.md), and
[`lexiscope.evaluate`](#lexiscopeevaluate) [scores your embeddings](evaluate.md). The [glossary](glossary.md) explains
the terms."""
TABLE_HEADERS = {"Args": "Argument", "Attributes": "Attribute", "Raises": "Raises"}
SECTION_TITLE = re.compile(r"^(Args|Attributes|Returns|Raises|Example):\n", re.MULTILINE)
ENTRY_NAME = re.compile(r"^(\S+): ", re.MULTILINE)
MODULE_PREFIX = re.compile(r"\b(?:[a-z_]+\.)+")
PROMPT = re.compile(r"^(>>>|\.\.\.) ", re.MULTILINE)
WIDTH = 120


def current_page() -> str:
    """Make the page from today's docstrings."""
    blocks = [
        INTRODUCTION,
        *_function_blocks("## lexiscope.load", lexiscope.load),
        *_class_blocks(Results),
        *_class_blocks(Design),
        *_class_blocks(Extension),
        *_class_blocks(ScaleAccuracy),
        *_function_blocks("## lexiscope.evaluate", lexiscope.evaluate),
        *_class_blocks(Evaluation),
    ]
    return "\n\n".join(blocks) + "\n"


def _class_blocks(cls: type) -> Iterator[str]:
    """Describe a class, and its public methods and properties in the order of the source."""
    yield f"## {cls.__name__}"
    yield from _docstring_blocks(cls)
    for name, member in vars(cls).items():
        if name.startswith("_"):
            continue
        heading = f"### {cls.__name__}.{name}"
        if isinstance(member, property):
            yield heading
            yield from _docstring_blocks(member)
        else:
            yield from _function_blocks(heading, member)


def _function_blocks(heading: str, function: Callable[..., object]) -> Iterator[str]:
    yield heading
    yield _code(_signature(function))
    yield from _docstring_blocks(function)


def _signature(function: Callable[..., object]) -> str:
    """Write a signature without `self`, and with the short names of its types."""
    signature = inspect.signature(function)
    parameters = [parameter for parameter in signature.parameters.values() if parameter.name != "self"]
    text = MODULE_PREFIX.sub("", str(signature.replace(parameters=parameters))).replace("'", "")
    # Lines break only between parameters, so their other spaces are hidden from the wrapping.
    unbroken = re.sub(r"(?<!,) | (?![\w*]+[:,])", "\0", function.__name__ + text)
    return textwrap.fill(unbroken, WIDTH, subsequent_indent="    ", break_on_hyphens=False).replace("\0", " ")


def _docstring_blocks(documented: object) -> Iterator[str]:
    """Turn a docstring's sections into Markdown."""
    description, *titles_and_bodies = SECTION_TITLE.split(inspect.getdoc(documented) or "")
    yield description.strip()
    for title, indented_body in zip(titles_and_bodies[::2], titles_and_bodies[1::2], strict=True):
        body = textwrap.dedent(indented_body).strip()
        if title in TABLE_HEADERS:
            yield _table(TABLE_HEADERS[title], body)
        elif title == "Example":
            yield _code(PROMPT.sub("", body))
        else:
            yield f"**{title}:** {body}"


def _table(header: str, entries: str) -> str:
    """Make a row of each `name: meaning`, whose further lines are indented."""
    _, *names_and_meanings = ENTRY_NAME.split(entries)
    lines = [f"| {header} | Meaning |", "|---|---|"]
    for name, meaning in zip(names_and_meanings[::2], names_and_meanings[1::2], strict=True):
        lines.append(f"| `{name}` | {' '.join(meaning.split())} |")
    return "\n".join(lines)


def _code(text: str) -> str:
    return f"```python\n{text}\n```"


if __name__ == "__main__":
    PAGE.write_text(current_page(), "utf-8")
