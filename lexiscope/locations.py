"""Where the workflow's own files are, in a checkout and in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# The wheel maps the top-level workflow files into the package.
WORKFLOW_ROOT = PACKAGE / "workflow" if (PACKAGE / "workflow" / "Snakefile").exists() else PACKAGE.parent
