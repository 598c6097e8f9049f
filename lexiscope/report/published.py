"""The figures of the three works, and how this run's data differ from theirs."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from lexiscope.report.blocks import listing
from lexiscope.report.study import Study, is_users_file, model_labelled_inputs

ASSETS = Path(__file__).parent / "assets"


@cache
def _works() -> dict[str, Any]:
    return yaml.safe_load((ASSETS / "published.yaml").read_text(encoding="utf-8"))


def published(study: Study) -> dict[str, Any]:
    """Empty where no work used this data set, or where the run's figures are not research results."""
    return {} if model_labelled_inputs(study.run) else _works().get(study.entry["format"], {})


def differences(study: Study) -> str:
    if not (work := published(study)):
        return ""
    run = study.run
    sentences = [
        f"The published figures are from {work['source']}.",
        work["differences"],
        f"This run used the vectors {listing(run['embeddings'])}, and knowledge from {listing(run['sources'])}.",
    ]
    supplied = [entry["name"] for entry in run["inputs"] if entry["role"] == "knowledge" and is_users_file(entry, run)]
    if supplied:
        sentences.append(f"Files supplied by the user ({listing(supplied)}) may be extracts of the full sources.")
    if "test" in study.entry["options"]:
        sentences.append("The config also lists its own test items.")
    return " ".join(sentences)
