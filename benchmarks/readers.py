"""The three big readers, each beside its baseline."""

import gc
import json
import time
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import stand_ins
from benchmarks.measure import Measurement, Result, measure_call, measure_command, measure_with_result
from lexiscope.sources.readers import conceptnet, vectors, vg_relationships
from lexiscope.sources.schemas import ReadOptions

THREADS = 2
GLOVE_MEMBER = "glove.6B.50d.txt"


def run(folder: Path, scale: float = 1, glove_zip: Path | None = None) -> list[Result]:
    """`folder` keeps the stand-ins. Without `glove_zip`, GloVe 50d is a stand-in too."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        output = Path(scratch, "table.parquet")
        if glove_zip:
            with zipfile.ZipFile(glove_zip) as archive:
                small = "real GloVe 50d", Path(archive.extract(GLOVE_MEMBER, scratch))
        else:
            small = "400,000 x 50 stand-in", stand_ins.text_vectors(folder, scale, dimensions=50)
        return [
            _vectors(*small, output),
            _vectors("400,000 x 300 stand-in", stand_ins.text_vectors(folder, scale), output),
            _conceptnet(stand_ins.conceptnet(folder, scale), output),
            _visual_genome(stand_ins.vg_relationships(folder, scale), output),
        ]


def _vectors(title: str, path: Path, output: Path) -> Result:
    ours = measure_call(vectors.convert, path, output, ReadOptions("embeddings", threads=THREADS))
    baseline = _own_timing(*measure_with_result(_load_with_gensim, path))
    return Result(f"Text vectors to Parquet ({title})", "gensim load_word2vec_format", ours, baseline, 8)


def _conceptnet(path: Path, output: Path) -> Result:
    ours = measure_call(conceptnet.convert, path, output, ReadOptions("knowledge", threads=THREADS))
    baseline = measure_command(["gzip", "-dc", path])
    return Result("ConceptNet to Parquet (stand-in)", "gzip -dc", ours, baseline, 1, max_peak_mb=1024)


def _visual_genome(path: Path, output: Path) -> Result:
    """The baseline is given the unzipped file, while our time includes unzipping."""
    ours = measure_call(vg_relationships.convert, path, output, ReadOptions("knowledge", threads=THREADS))
    with zipfile.ZipFile(path) as archive:
        plain = Path(archive.extract("relationships.json", output.parent))
    baseline = _own_timing(*measure_with_result(_load_json, plain))
    return Result("Visual Genome to Parquet (stand-in)", "json.load, gc off", ours, baseline, 2, max_peak_mb=1024)


def _own_timing(measurement: Measurement, seconds: float) -> Measurement:
    """A baseline times itself, so that importing and freeing memory are not held against it."""
    return replace(measurement, seconds=seconds)


def _load_with_gensim(path: Path) -> float:
    from gensim.models import KeyedVectors

    start = time.perf_counter()
    _kept = KeyedVectors.load_word2vec_format(path, no_header=True)
    return time.perf_counter() - start


def _load_json(path: Path) -> float:
    gc.disable()
    start = time.perf_counter()
    with path.open("rb") as file:
        _kept = json.load(file)
    return time.perf_counter() - start
