import os
from pathlib import Path

import pytest
from hypothesis import settings

from lexiscope.lexicon.wordnet import WordNet
from lexiscope.sources import wordnet as wordnet_reader

ROOT = Path(__file__).parent.parent
STARTER = ROOT / "resources" / "starter"

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("LEXISCOPE_TEST_DATA")
    if not folder:
        pytest.skip("set LEXISCOPE_TEST_DATA to a folder of real data (see docs/architecture.md)")
    return Path(folder).resolve()


def build_wordnet(source, folder):
    tables = folder / "synsets.parquet", folder / "words.parquet"
    wordnet_reader.convert(source, *tables)
    return WordNet(*tables)


@pytest.fixture(scope="session")
def real_wordnet(real_data, tmp_path_factory):
    return build_wordnet(real_data / "knowledge" / "wordnet.zip", tmp_path_factory.mktemp("wordnet"))


@pytest.fixture(scope="session")
def starter_wordnet(tmp_path_factory):
    return build_wordnet(STARTER / "wordnet.zip", tmp_path_factory.mktemp("starter-wordnet"))
