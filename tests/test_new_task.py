"""A task is added to a copy of the repository, and run by the real command."""

import json
import shutil
import sys

import pandas as pd
from in_process import Study
from project import ROOT, copy_from_checkout

SMALL = "ant bee fly spider mouse frog sparrow butterfly pea grape cherry spoon pencil key cup apple"
LARGE = "whale elephant horse cow bear truck bus ship airplane train house church bridge tower castle boat"
FOLDERS = ["configs", "envs", "lexiscope", "profiles", "rules", "workflow_scripts"]
FILES = ["Snakefile", "config.yaml"]


def copy_with_toy_task(root):
    for name in FOLDERS:
        copy_from_checkout(name, root)
    for name in FILES:
        shutil.copy(ROOT / name, root)
    (root / "resources").symlink_to(ROOT / "resources")
    package = root / "lexiscope"
    shutil.copytree(
        ROOT / "tests" / "toy_task", package / "tasks" / "size", ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "tasks" / "size" / "commands.py").rename(package / "cli" / "commands" / "size.py")
    with (package / "tasks" / "registry.py").open("a") as registry:
        registry.write('from lexiscope.tasks.size.task import SizeTask; TASKS["size"] = SizeTask()\n')


def test_a_task_is_one_folder_and_one_line(tmp_path):
    copy_with_toy_task(tmp_path)
    rows = [(word, 1) for word in SMALL.split()] + [(word, 9) for word in LARGE.split()]
    pd.DataFrame(rows, columns=["Word", "Size"]).to_csv(tmp_path / "sizes.csv", index=False)
    study = Study(tmp_path, knowledge=[], size={"datasets": [{"name": "sizes", "path": "sizes.csv"}]})
    study.output_of(study.command())

    errors = pd.read_csv(study.results / "metrics.csv").query("task == 'size'").set_index("variant")["value"]
    assert errors["default"] < 3 < errors["shuffled"]
    page = (study.results / "report.html").read_text()
    assert "Size of things" in page
    assert f"reaches a mean error of {errors['default']:.3f}" in page

    query = [sys.executable, "-m", "lexiscope", "size", "beetle", "tractor", "--format", "json"]
    beetle, tractor = json.loads(study.output_of(query))
    assert beetle["size"] < tractor["size"]
    assert (tractor["model"], tractor["dataset"]) == ("line", "sizes")

    evaluation = "lexiscope.evaluate({'g': 'starter-glove'}, 'size', ['configs/starter.yaml', 'starter.yaml'])"
    printed = study.output_of([sys.executable, "-c", f"import lexiscope; print({evaluation}.headline['value'][0])"])
    assert round(float(printed.split()[-1]), 6) == round(errors["default"], 6)
