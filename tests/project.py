"""The repository's root, and configs laid over its defaults."""

import shutil
from pathlib import Path

from lexiscope.pipeline.config import Config
from lexiscope.pipeline.overlays import merge_with_defaults
from lexiscope.pipeline.schema import validate

ROOT = Path(__file__).parent.parent


def copy_from_checkout(folder_name, target_root):
    """Copy a folder, without the temporary files in which other processes are compiling its modules."""
    shutil.copytree(ROOT / folder_name, target_root / folder_name, ignore=shutil.ignore_patterns("*.pyc.*"))


def config_with(*overlays):
    return Config(validate(merge_with_defaults(overlays)))
