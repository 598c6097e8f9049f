"""Visual Genome's relationships.json: one row for each subject, predicate and object."""

from pathlib import Path

import pyarrow as pa

from lexiscope.sources.schemas import ReadOptions
from lexiscope.sources.visual_genome import NAMED, convert_images, name_of

RELATIONSHIP = pa.struct({"subject": pa.struct(NAMED), "predicate": pa.string(), "object": pa.struct(NAMED)})


def convert(path: Path, output: Path, options: ReadOptions) -> None:
    convert_images(path, output, options, "relationships", RELATIONSHIP, _sightings)


def _sightings(relationships: pa.Array, images: pa.Array) -> tuple[pa.Array, pa.Array, pa.Array, pa.Array]:
    subjects, predicates, objects = relationships.flatten()
    return name_of(subjects), predicates, name_of(objects), images
