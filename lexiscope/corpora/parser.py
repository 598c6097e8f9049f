"""Parse plain text with spaCy, which is an optional extra."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lexiscope.core.progress import with_progress
from lexiscope.corpora.blocks import Blocks, write_blocks
from lexiscope.corpora.parses import NO_HEAD, Parse, Token, parse_as_line
from lexiscope.errors import LexiscopeError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

LINES_AT_ONCE = 32
PARSING_COMPONENTS = ("transformer", "tok2vec", "parser")


def load_parser(model: str | None) -> "Language":
    """Load a spaCy model, by its name or from its folder, with only the components that parsing needs."""
    alternative = "Or give a corpus that is already parsed, as CoNLL-U."
    if model is None:
        raise LexiscopeError(
            "Dependency contexts need a parser for the run's language. Name one of spaCy's models in the embedding's "
            f"entry, as in `parser: de_core_news_sm`. {alternative}"
        )
    how_to_get_model = f"python -m spacy download {model}"
    if find_spec("spacy") is None:
        raise LexiscopeError(
            "To find dependency contexts in plain text, install spaCy and its model: `python -m pip install spacy`, "
            f"and then `{how_to_get_model}`. {alternative}"
        )
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))  # numpy's own matrix products save a third of the time
    try:
        parser = spacy.load(model)
    except OSError:
        raise LexiscopeError(
            f"spaCy's model {model} is not installed. Run `{how_to_get_model}`, or install spacy-model-{model} from "
            f"conda-forge. {alternative}"
        ) from None
    if "parser" not in parser.pipe_names:
        raise LexiscopeError(f"spaCy's model {model} does not parse. Name another as `parser`. {alternative}")
    parser.select_pipes(enable=PARSING_COMPONENTS)
    return parser


def write_parses(parser: "Language", corpus: Blocks, blocks: range, output: Path) -> None:
    """Parse some blocks of plain text, and write them with a parse on each line."""
    parsed_blocks = (list(map(parse_as_line, parse(parser, corpus.lines(block)))) for block in with_progress(blocks))
    write_blocks(parsed_blocks, output)


def parse(parser: "Language", paragraphs: list[str]) -> Iterator[Parse]:
    """Yield the parse of each sentence."""
    with parser.memory_zone():  # or spaCy would remember every word that it has met
        for paragraph in parser.pipe(paragraphs, batch_size=LINES_AT_ONCE):
            yield from map(_parse_of, paragraph.sents)


def _parse_of(sentence: "Span") -> Parse:
    tokens = []
    for token in sentence:
        is_root = token.head == token
        head = NO_HEAD if is_root else token.head.i - sentence.start
        tokens.append(Token(token.text, head, token.dep_))
    return tokens
