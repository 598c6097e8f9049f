"""Visual Genome's files, each one JSON array of images, parsed a few hundred images at a time."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import json

from lexiscope.errors import LexiscopeError
from lexiscope.sources.limits import MAX_IMAGE_BYTES
from lexiscope.sources.output import Columns, write_batches
from lexiscope.sources.parallel import ordered_map
from lexiscope.sources.schemas import KNOWLEDGE, ReadOptions
from lexiscope.sources.streams import Stream, open_stream

NAMED = {"name": pa.string(), "names": pa.list_(pa.string())}
# Arrow takes JSON documents of up to a million bytes, and pays for each call: so several small ones a call.
DOCUMENT_BYTES = 2**18
DOCUMENTS_PER_PIECE = 8
LARGEST_FOR_ARROW = 900_000
IMAGE_KEY = b'"image_id":'
STRING_OR_BRACE = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[{}]')
REMEDY = "Check `format`, and copy or download the file again."

# From an array of items and the image id of each: concepts, relations, values and image ids.
Sightings = Callable[[pa.Array, pa.Array], tuple[pa.Array, pa.Array, pa.Array, pa.Array]]


def convert_images(
    path: Path, output: Path, options: ReadOptions, key: str, item: pa.DataType, sightings: Sightings
) -> None:
    """Write the sightings in each image's list `key`."""
    schema = pa.schema({"images": pa.list_(pa.struct({"image_id": pa.int64(), key: pa.list_(item)}))})
    parsing = json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")

    def table_of(documents: list[bytes]) -> pa.Table:
        if max(map(len, documents)) > LARGEST_FOR_ARROW:
            return pa.Table.from_pylist(list(map(msgspec.json.decode, documents)), schema)
        text = b"\n".join(documents)
        return json.read_json(
            pa.BufferReader(text), json.ReadOptions(use_threads=False, block_size=len(text) + 1), parsing
        )

    def parse(piece: tuple[int, list[bytes]]) -> Columns:
        offset, documents = piece
        try:
            images = table_of(documents)["images"].combine_chunks().flatten()
            items = pc.struct_field(images, key)
            image_ids = pc.struct_field(images, "image_id").take(pc.list_parent_indices(items))
            return _clean(*sightings(items.flatten(), image_ids))
        except (pa.ArrowInvalid, pa.ArrowTypeError, msgspec.DecodeError) as error:
            raise LexiscopeError(
                f"{path}, after byte {offset:,}: cut short or not Visual Genome's JSON ({error}). {REMEDY}"
            ) from error

    with open_stream(path, options.member, f"{key}.json") as stream:
        write_batches(ordered_map(parse, _pieces(stream), options.threads), KNOWLEDGE, path, output)


def name_of(objects: pa.Array) -> pa.Array:
    """An object's `name`, or else the first of its `names`."""
    names = pc.struct_field(objects, "names")
    first = pc.if_else(pc.greater(pc.list_value_length(names), 0), names.offsets[:-1], None)
    return pc.coalesce(pc.struct_field(objects, "name"), names.values.take(first))


def _clean(concepts: pa.Array, relations: pa.Array, values: pa.Array, images: pa.Array) -> Columns:
    words = [_plain(column) for column in (concepts, relations, values)]
    table = pa.table([*words, pa.repeat(1.0, len(images)), images], names=KNOWLEDGE.names).drop_null()
    return dict(zip(table.column_names, table.columns, strict=True))


def _plain(texts: pa.Array) -> pa.Array:
    encoded = texts.dictionary_encode()
    words = pc.binary_join(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(encoded.dictionary)), " ")
    return pc.if_else(pc.equal(words, ""), None, pc.utf8_lower(words)).take(encoded.indices)


def _pieces(stream: Stream) -> Iterator[tuple[int, list[bytes]]]:
    documents = _documents(stream)
    while group := list(islice(documents, DOCUMENTS_PER_PIECE)):
        yield group[0][0], [text for _, text in group]


def _documents(stream: Stream) -> Iterator[tuple[int, bytes]]:
    """Cut the array between images, into JSON documents, each with its offset in the file."""
    text = stream.read(DOCUMENT_BYTES).removeprefix(BOM_UTF8).lstrip()
    if not text.startswith(b"["):
        raise LexiscopeError(f"{stream.name}, line 1: not a JSON array of images. {REMEDY}")
    text, offset = text[1:], 0
    while chunk := stream.read(DOCUMENT_BYTES):
        if end := _last_boundary(text):
            yield offset, b"".join((b'{"images":[', memoryview(text)[:end], b"]}"))
            text, offset = text[end:].lstrip().removeprefix(b","), offset + end
        elif len(text) > 2 * MAX_IMAGE_BYTES + DOCUMENT_BYTES:  # a document can hold two
            raise LexiscopeError(
                f"{stream.name}, after byte {offset:,}: an image has no id, or is over the limit of "
                f"{MAX_IMAGE_BYTES // 2**20} MB of JSON. Check `format`, or remove that image."
            )
        text += chunk
    yield offset, b'{"images":[' + text + b"}"


def _last_boundary(text: bytes) -> int:
    """Where the image with the last id but one ends (the last may be incomplete), or 0."""
    start = text.rfind(IMAGE_KEY, 0, max(text.rfind(IMAGE_KEY), 0))
    if start < 0:
        return 0
    depth = 1
    for token in STRING_OR_BRACE.finditer(text, start):
        depth += (token[0] == b"{") - (token[0] == b"}")
        if not depth:
            return token.end()
    return 0
