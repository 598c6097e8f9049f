"""Lay config files and mappings, called overlays, over the defaults. Mappings are merged, and lists are replaced."""

import os
from collections.abc import Iterable, Mapping, Sequence

import msgspec
import yaml

from lexiscope.core.yaml_files import DistinctKeyLoader
from lexiscope.errors import LexiscopeError
from lexiscope.locations import WORKFLOW_ROOT, given_or_shipped

Overlay = str | os.PathLike[str] | Mapping[str, object]
DEFAULTS = WORKFLOW_ROOT / "config.yaml"
CONFIGS = WORKFLOW_ROOT / "configs"
PRESETS = (CONFIGS / "starter.yaml", CONFIGS / "quick.yaml")


def merge_with_defaults(overlays: Overlay | Sequence[Overlay]) -> dict[str, object]:
    """Give the config that results from laying one or more overlays, in order, over the defaults.

    If the user's overlays name any data set, just the data sets that they name are run. Those of the defaults, and of
    the presets behind --starter and --quick, are then left out.
    """
    if isinstance(overlays, str | os.PathLike | Mapping):
        overlays = [overlays]
    config = _merged(map(_content_of, [DEFAULTS, *overlays]))
    users_config = _merged(_content_of(overlay) for overlay in overlays if not _is_preset(overlay))
    named_tasks = _tasks_with_datasets(users_config)
    if named_tasks:
        unnamed_tasks = _tasks_with_datasets(config) - named_tasks
        config = _merged([config, {task: {"datasets": []} for task in unnamed_tasks}])
    return msgspec.to_builtins(config, enc_hook=str)  # paths become text


def _content_of(overlay: Overlay) -> Mapping[str, object]:
    return overlay if isinstance(overlay, Mapping) else read_config(os.fspath(overlay))


def _is_preset(overlay: Overlay) -> bool:
    return not isinstance(overlay, Mapping) and given_or_shipped(os.fspath(overlay)).resolve() in PRESETS


def _tasks_with_datasets(config: Mapping[str, object]) -> set[str]:
    return {task for task, section in config.items() if isinstance(section, Mapping) and section.get("datasets")}


def _merged(layers: Iterable[Mapping[str, object]]) -> dict[str, object]:
    """Merge nested mappings. A later layer's value wins."""
    merged: dict[str, object] = {}
    for layer in layers:
        for key, value in layer.items():
            earlier_value = merged.get(key)
            if isinstance(earlier_value, Mapping) and isinstance(value, Mapping):
                value = _merged([earlier_value, value])
            merged[key] = value
    return merged


def read_config(path: str) -> Mapping[str, object]:
    """Read one config file: the user's or, by a name such as configs/variants.yaml, one that ships."""
    try:
        config = yaml.load(given_or_shipped(path).read_bytes(), DistinctKeyLoader) or {}
    except (OSError, yaml.YAMLError) as error:
        raise LexiscopeError(f"Cannot read the config file {path}: {error}") from None
    if not isinstance(config, dict):
        raise LexiscopeError(f"The config file {path} must hold keys and their values, as config.yaml does.")
    return config
