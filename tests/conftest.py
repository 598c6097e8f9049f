import os
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from project import ROOT, Project

from lexiscope.language.wordnet import WordNet
from lexiscope.sources import wordnet as wordnet_reader

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("LEXISCOPE_TEST_DATA")
    if not folder:
        pytest.skip("set LEXISCOPE_TEST_DATA to a folder of real data (see docs/architecture.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Build a folder once for all test processes."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, build):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                (base / name).mkdir()
                build(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return folder


def wordnet_from(source, name, built_once):
    def tables(folder):
        return folder / "synsets.parquet", folder / "words.parquet"

    return WordNet(*tables(built_once(name, lambda folder: wordnet_reader.convert(source, *tables(folder)))))


@pytest.fixture(scope="session")
def real_wordnet(real_data, built_once):
    return wordnet_from(real_data / "knowledge" / "wordnet.zip", "wordnet", built_once)


@pytest.fixture(scope="session")
def starter_wordnet(built_once):
    return wordnet_from(ROOT / "resources" / "starter" / "wordnet.zip", "starter-wordnet", built_once)


@pytest.fixture(scope="session")
def built_project(built_once):
    """A copy of the repository in which the starter has run. Tests must not change it."""
    return Project(built_once("built project", lambda folder: Project.fresh(folder).run()))


@pytest.fixture(scope="session")
def starter_run(built_project):
    return built_project.results


@pytest.fixture
def project(built_project, tmp_path):
    return built_project.copy(tmp_path / "my project")
