"""ConceptNet's assertions: five tab-separated columns, of which edges with two English ends are kept."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.sources.lines import Block, read_blocks
from lexiscope.sources.output import Columns, write_batches
from lexiscope.sources.parallel import ordered_map
from lexiscope.sources.schemas import KNOWLEDGE, ReadOptions
from lexiscope.sources.streams import open_stream

RELATION, START, END, DETAILS = 1, 2, 3, 4
SEPARATORS = np.frombuffer(b"\t\t\t\t\n", np.uint8)
ENGLISH = np.frombuffer(b"/c/en/", np.uint8)
WEIGHT = r"^\s*(?P<weight>-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)\s*[,}]"
REMEDY = "Use ConceptNet's own assertions file, or `format: table` for another layout."


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    with open_stream(path, options.member) as stream:
        write_batches(ordered_map(_parse, read_blocks(stream), options.threads), KNOWLEDGE, path, output)


def _parse(block: Block) -> Columns:
    """Nine lines in ten are dropped, so find the separators and touch nothing else of those lines."""
    text = np.frombuffer(block.text, np.uint8)
    separators = np.flatnonzero(text <= ord("\n"))
    misplaced = text[separators] != np.tile(SEPARATORS, len(separators) // 5 + 1)[: len(separators)]
    if misplaced.any():
        raise block.error(int(misplaced.argmax()) // 5, f"not five tab-separated columns. {REMEDY}")
    offsets = np.concatenate([[0], separators + 1]).astype(np.int32)
    lines = np.arange(len(separators) // 5)
    for column in (START, END):
        prefixes = text.take(offsets[5 * lines + column, None] + np.arange(len(ENGLISH)), mode="clip")
        lines = lines[(prefixes == ENGLISH).all(axis=1)]
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block.text)]
    fields = pa.Array.from_buffers(pa.binary(), len(separators), buffers)

    def texts(column: int, skip: int) -> pa.Array:
        return pc.binary_slice(fields.take(5 * lines + column), skip, -1).cast(pa.string())

    try:
        concepts, values = (_plain_words(texts(column, len(ENGLISH))) for column in (START, END))
        relations = texts(RELATION, len("/r/"))
    except pa.ArrowInvalid:
        line = block.text.decode(errors="replace").partition("\ufffd")[0].count("\n")
        raise block.error(line, f"not UTF-8. {REMEDY}") from None
    weights = _weights(fields.take(5 * lines + DETAILS))
    if weights.null_count:
        line = lines[pc.index(weights.is_null(), True).as_py()]
        raise block.error(int(line), f"the last column has no weight, so the file may be cut short. {REMEDY}")
    return {"concept": concepts, "relation": relations, "value": values, "weight": weights}


def _plain_words(nodes: pa.Array) -> pa.Array:
    return pc.replace_substring(pc.list_element(pc.split_pattern(nodes, "/", max_splits=1), 0), "_", " ")


def _weights(details: pa.Array) -> pa.Array:
    # The weight comes last, so searching from the end spares the regular expression the rest.
    parts = pc.split_pattern(details, '"weight":', max_splits=1, reverse=True)
    tails = parts.values.take(parts.offsets.to_numpy()[1:] - 1)
    return pc.struct_field(pc.extract_regex(tails, WEIGHT), "weight").cast(pa.float64())
