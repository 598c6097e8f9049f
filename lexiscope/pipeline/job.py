"""What a workflow script is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexiscope.runs.folder import ResultsFolder


@dataclass(frozen=True)
class Job:
    folder: ResultsFolder
    settings: dict[str, Any]  # a change in these reruns the job
    places: dict[str, Any]  # where things are, which changes no result
    outputs: dict[str, Path]
    threads: int

    @property
    def output(self) -> Path:
        (path,) = self.outputs.values()
        return path

    def path(self, place: str) -> Path:
        return Path(self.places[place])

    def optional_path(self, place: str) -> Path | None:
        return self.path(place) if self.places[place] else None
