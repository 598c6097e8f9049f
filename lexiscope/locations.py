"""Where the workflow's own files are, in a checkout and in an installed package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# The wheel maps the top-level workflow files into the package.
WORKFLOW_ROOT = PACKAGE / "workflow" if (PACKAGE / "workflow" / "Snakefile").exists() else PACKAGE.parent
RESOURCES = WORKFLOW_ROOT / "resources"
LABELS = RESOURCES / "labels"
ORDINARY_SENSES = LABELS / "ordinary-senses.tsv"
SCRIPTS = WORKFLOW_ROOT / "workflow_scripts"


def shipped(path: str | Path) -> Path:
    """`configs/variants.yaml` and `profiles/slurm` are found from any folder."""
    own = Path(path).expanduser()
    return WORKFLOW_ROOT / own if not own.exists() and (WORKFLOW_ROOT / own).exists() else own
