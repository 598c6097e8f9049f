"""What code a hash covers: on hand-made modules, and on what real jobs execute."""

import cProfile
import inspect
import shutil
from pathlib import Path

import pytest
from in_process import Study, append_to, name_of

from lexiscope.cache.code import SOURCES, SourceTree, code_hash
from lexiscope.cache.entries import Cache
from lexiscope.locations import PACKAGE, SCRIPTS
from lexiscope.pipeline.preparation import encoders
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.encoder import encode
from lexiscope.vectors.tokens import encode_in_context

MODEL = '''
"""A model."""
from typing import TYPE_CHECKING
import lexiscope.plain
from lexiscope import errors
from lexiscope.shapes import square
from lexiscope.tasks.registry import TASKS
from .sibling import LEAST
if TYPE_CHECKING:
    from lexiscope.typed import Hint
else:
    from lexiscope.untyped import Hint

class Model:
    """Fits."""
    def fit(self, count: int):
        """Fit it."""
        try:
            return count * 3  # a remark
        except TypeError:
            from ..late import helper
'''
MODULES = {
    "__init__.py": "from lexiscope import report",
    "fits/__init__.py": "",
    "fits/model.py": MODEL,
    "fits/sibling.py": "from lexiscope.distant import *",
    "fits/unused.py": "",
    "fits/weights.tsv": "1",
    "fits/assets/words.txt": "jar",
    "distant.py": "from lexiscope.fits import model",
    "shapes/__init__.py": "",
    "shapes/square.py": "",
    "tasks/__init__.py": "",
    "tasks/registry.py": "from lexiscope import report",
    **dict.fromkeys(["plain.py", "late.py", "typed.py", "untyped.py", "errors.py", "report.py"], ""),
}


@pytest.fixture
def package(tmp_path):
    for name, source in MODULES.items():
        path = tmp_path / "lexiscope" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source)
    return tmp_path / "lexiscope"


def model_hash(package):
    return SourceTree(package).hash_of(["lexiscope.fits.model"])


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        *((file, True) for file in ("fits/model.py", "fits/__init__.py", "fits/sibling.py", "distant.py", "late.py")),
        *((file, True) for file in ("plain.py", "untyped.py", "shapes/square.py", "shapes/__init__.py")),
        *((file, True) for file in ("fits/weights.tsv", "fits/assets/words.txt")),
        *((file, False) for file in ("fits/unused.py", "typed.py", "fits/model.py~", "fits/.model.swp")),
        *((file, False) for file in ("errors.py", "tasks/registry.py", "__init__.py", "report.py")),
    ],
)
def test_imports_of_every_form_are_followed_but_listings_are_not(package, file, counts):
    before = model_hash(package)
    append_to(package / file)
    assert (model_hash(package) != before) == counts


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        *((old, "Other words", False) for old in ("A model.", "Fits.", "Fit it.", "a remark")),
        ("(self, count: int)", "(\n        self,\n        count: int,\n    )", False),
        ("* 3", "* 4", True),
        ("TypeError", "KeyError", True),
        ("count: int", "count: float", True),  # types decide how settings and stored models are read
    ],
)
def test_comments_docstrings_and_layout_are_not_signed(package, old, new, counts):
    before = model_hash(package)
    (package / "fits" / "model.py").write_text(MODEL.replace(old, new))
    assert (model_hash(package) != before) == counts


def test_the_place_of_the_package_is_not_signed(package, tmp_path):
    assert model_hash(shutil.copytree(package, tmp_path / "another place" / "lexiscope")) == model_hash(package)


def test_a_part_may_be_named_in_several_ways():
    task = TASKS["norms"]
    module = type(task).__module__
    parts = [module, type(task), task.load, task.model_class]
    assert len({frozenset(SOURCES.files_behind([part])) for part in parts}) == 1
    assert code_hash([task.load]) != code_hash([task.score])


def test_encodings_outlive_edits_to_unrelated_code():
    packages = {file.relative_to(PACKAGE).parts[0] for file in SOURCES.files_behind([encode, encode_in_context])}
    assert packages <= {"vectors", "core", "cache"}


def test_the_everyday_encodings_are_kept_apart_by_precision(tmp_path, monkeypatch):
    monkeypatch.setattr(encoders, "examine_model", lambda cache, name: name)
    monkeypatch.setattr(encoders, "write_encodings", lambda texts, encoder, cache, table, ahead: table.touch())
    (tmp_path / "model").mkdir()
    (tmp_path / "texts.json").write_text("[]")
    step = encoders.EncoderTables(tmp_path / "model", None, tmp_path / "texts.json")

    def table_in(precision):
        monkeypatch.setattr(encoders, "precision", lambda: precision)
        return step.make(Cache(tmp_path / "cache"))

    assert table_in("float32") == table_in("float32") != table_in("bfloat16")


# The modules that a job may execute unsigned, each with the reason why that is safe.
UNSIGNED_AND_HARMLESS = {
    "core/progress.py": "reports progress, and passes the elements of a loop through",
    "errors.py": "checks a name, only to refuse it",
    "core/locks.py": "waits",
    "cache/entries.py": "keeps files as they are, and checks that by their hashes",
    "cache/code.py": "makes the hashes themselves",
    "cache/syntax.py": "the same",
}


def files_executed(profile):
    """Give the files of the package and the scripts in which a profile saw a call."""
    files = {Path(entry.code.co_filename) for entry in profile.getstats() if not isinstance(entry.code, str)}
    return {file for file in files if file.is_relative_to(PACKAGE) or file.is_relative_to(SCRIPTS)}


def test_all_that_a_job_executes_is_signed(tmp_path):
    """Traces every job behind the trials of a plain model and the fused model of each task, and their final models."""
    models = {task: {"models": [TASKS[task].quick_model, "fused"]} for task in TASKS}
    study = Study(tmp_path, **models, fused={"ablations": False})
    study.configure(norms={"splits": 1}, ratings={"folds": 2})
    traced = set()
    targets = []
    for name, task in TASKS.items():
        dataset = "all" if task.pools_datasets else f"starter-{name}"
        for model in (f"{task.quick_model}/starter-glove", "fused/all"):
            targets.append(f"results/starter/trials/{name}/{dataset}/{model}/default.parquet")
            targets.append(f"results/starter/models/{name}/{dataset}/{model}.npz")
    with study.planned(*targets) as run:
        for job in run.jobs():
            profile = cProfile.Profile(subcalls=False, builtins=False)
            run.execute(job, within=profile)
            executed = files_executed(profile)
            unsigned = executed - SOURCES.files_behind(job.signed_code)
            names = {file.relative_to(PACKAGE).as_posix() for file in unsigned}
            if job.spec.script == "read_dataset":  # it asks tasks and models for their sizes, only to refuse
                names = {name for name in names if not name.startswith(("tasks/", "modelling/"))}
            assert names <= UNSIGNED_AND_HARMLESS.keys(), name_of(job)
            traced |= executed
    for task in TASKS.values():
        assert Path(inspect.getfile(type(task.models["fused"]))) in traced
