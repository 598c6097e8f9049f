"""A fitted model as an npz file: its arrays, and its other fields as JSON. Nothing here is a pickle."""

import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
import numpy as np
from scipy.sparse import csr_array

from lexiscope.core.files import reading
from lexiscope.modelling.model import Model
from lexiscope.modelling.resources import Fitted, Resources

Kind = TypeVar("Kind", bound=Model)
LARGE_MATRIX = 200_000  # numbers


@dataclass(frozen=True)
class Header:
    """Which class reads the file, and what the model consulted."""

    kind: str
    revision: int
    embeddings: list[str]
    sources: list[str]
    advisers: list[str]

    def narrow(self, offered: Resources) -> Resources:
        return Resources(
            offered.language,
            {name: offered.embeddings[name] for name in self.embeddings},
            {name: offered.sources[name] for name in self.sources},
            {name: offered.advisers[name] for name in self.advisers},
        )


def write_arrays(arrays: Mapping[str, np.ndarray], path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            member = zipfile.ZipInfo(f"{name}.npy")
            # Text and zeros shrink well. Inflating the rest would slow every query.
            if array.dtype == np.uint8 or np.count_nonzero(array) < array.size / 2:
                member.compress_type = zipfile.ZIP_DEFLATED
            with archive.open(member, "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    with reading(path), np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)


def save_model(fitted: Fitted[Model], path: Path) -> None:
    arrays: dict[str, np.ndarray] = {}

    def set_aside(value: object) -> object:
        if isinstance(value, csr_array):
            return [value.data, value.indices, value.indptr, value.shape]
        if isinstance(value, np.generic):
            return value.item()
        name = f"array{len(arrays)}"
        arrays[name] = _halved(np.asarray(value)) if fitted.model.has_coarse_tables else np.asarray(value)
        return name

    model, resources = fitted.model, fitted.resources
    consulted = list(resources.embeddings), list(resources.sources), list(resources.advisers)
    parts = {"header": Header(type(model).__name__, model.revision, *consulted), "fields": model}
    texts = {
        name: np.frombuffer(msgspec.json.encode(part, enc_hook=set_aside), np.uint8) for name, part in parts.items()
    }
    write_arrays(texts | arrays, path)


def _halved(array: np.ndarray) -> np.ndarray:
    is_large = array.ndim == 2 and array.dtype == np.float32 and array.size >= LARGE_MATRIX
    return array.astype(np.float16) if is_large and not (np.abs(array) > 1000).any() else array


def read_header(path: Path) -> Header | None:
    """None for a model of results format 1, which has none."""
    with reading(path), np.load(path, allow_pickle=False) as arrays:
        return msgspec.json.decode(arrays["header"].tobytes(), type=Header) if "header" in arrays else None


def read_model(path: Path, kind: type[Kind]) -> Kind:
    arrays = read_arrays(path)

    def put_back(wanted: type, stored: object) -> np.ndarray | csr_array:
        if isinstance(stored, list):
            *names, shape = stored
            return csr_array(tuple(arrays[name] for name in names), shape=tuple(shape))
        array = arrays[str(stored)]
        return array.astype(np.float32) if array.dtype == np.float16 else array

    with reading(path):
        return msgspec.json.decode(arrays["fields"].tobytes(), type=kind, dec_hook=put_back)
