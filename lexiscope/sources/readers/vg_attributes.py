"""Visual Genome's attributes.json: one row for each attribute of each object."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from lexiscope.sources.schemas import ReadOptions
from lexiscope.sources.visual_genome import NAMED, convert_images, name_of

OBJECT = pa.struct({**NAMED, "attributes": pa.list_(pa.string())})


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    convert_images(path, output, options, "attributes", OBJECT, _sightings)


def _sightings(objects: pa.Array, images: pa.Array) -> tuple[pa.Array, pa.Array, pa.Array, pa.Array]:
    attributes = pc.struct_field(objects, "attributes")
    owners = pc.list_parent_indices(attributes)
    relations = pa.repeat("attribute", len(owners))
    return name_of(objects).take(owners), relations, attributes.flatten(), images.take(owners)
