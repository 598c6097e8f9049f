"""Config files and mappings laid over the defaults, as Snakemake does it for the workflow."""

import os
from collections.abc import Mapping, Sequence

import msgspec
import yaml

from lexiscope.errors import LexiscopeError
from lexiscope.locations import WORKFLOW_ROOT, shipped

Overlay = str | os.PathLike[str] | Mapping[str, object]


def merged(config: Overlay | Sequence[Overlay]) -> dict[str, object]:
    overlays = [config] if isinstance(config, str | os.PathLike | Mapping) else config
    keys: dict[str, object] = {}
    for overlay in (WORKFLOW_ROOT / "config.yaml", *overlays):
        keys = _overlaid(keys, overlay if isinstance(overlay, Mapping) else _read_config(os.fspath(overlay)))
    return msgspec.to_builtins(keys, enc_hook=str)  # paths become text


def _read_config(path: str) -> Mapping[str, object]:
    try:
        keys = yaml.safe_load(shipped(path).read_bytes()) or {}
    except (OSError, yaml.YAMLError) as error:
        raise LexiscopeError(f"Cannot read the config file {path}: {error}") from None
    if not isinstance(keys, dict):
        raise LexiscopeError(f"The config file {path} must hold keys and their values, as config.yaml does.")
    return keys


def _overlaid(base: Mapping[str, object], overlay: Mapping[str, object]) -> dict[str, object]:
    """Mappings are merged, and lists replaced."""
    keys = dict(base)
    for key, value in overlay.items():
        below = keys.get(key)
        keys[key] = _overlaid(below, value) if isinstance(below, Mapping) and isinstance(value, Mapping) else value
    return keys
