"""The evidence index of the full-size stand-ins, beside that of a tenth of them."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import stand_ins
from benchmarks.measure import Measurement, Result, measure_call
from lexiscope.evidence.edges import index_edges
from lexiscope.language.english import English
from lexiscope.language.wordnet import WordNet, WordNetFiles
from lexiscope.runs.folder import ResultsFolder
from lexiscope.sources.readers import conceptnet, vg_attributes, vg_relationships
from lexiscope.sources.schemas import ReadOptions


def run(folder: Path, scale: float, results: ResultsFolder) -> list[Result]:
    full, tenth = (_measure(folder, size, results) for size in (scale, scale / 10))
    return [Result("Evidence index (stand-ins)", "a tenth of the size", full, tenth, 1 / 12, max_peak_mb=2048)]


def _measure(folder: Path, scale: float, results: ResultsFolder) -> Measurement:
    readers = {
        "commonsense": (conceptnet, stand_ins.conceptnet),
        "visual": (vg_attributes, stand_ins.vg_attributes),
        "scene": (vg_relationships, stand_ins.vg_relationships),
    }
    with TemporaryDirectory(dir=folder) as scratch:
        for kind, (reader, make) in readers.items():
            measure_call(reader.convert, make(folder, scale), Path(scratch, kind), ReadOptions("knowledge", threads=2))
        # A process for each source, as in the workflow.
        jobs = [measure_call(_index, Path(scratch), kind, results.wordnet) for kind in readers]
    seconds, cpu_seconds = sum(job.seconds for job in jobs), sum(job.cpu_seconds for job in jobs)
    return Measurement(seconds, cpu_seconds, max(job.peak_mb for job in jobs))


def _index(tables: Path, kind: str, wordnet: WordNetFiles) -> None:
    sightings = [tables / "visual"] if kind == "scene" else []
    index_edges(tables / kind, English(WordNet(wordnet)), tables / f"{kind}-index", kind, sightings)
