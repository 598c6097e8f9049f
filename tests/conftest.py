import gzip
import os
import shutil
import signal
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from in_process import SMALLEST, Study
from project import ROOT, config_with
from waiting import PATIENCE_SECONDS

from lexiscope.api.materials import Materials
from lexiscope.language.wordnet import WordNet, WordNetFiles
from lexiscope.locations import ORDINARY_SENSES
from lexiscope.modelling.resources import Resources
from lexiscope.sources import wordnet as wordnet_reader

QUIET_CHROMIUM = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_configure():
    """Let Ctrl-C reach the processes that tests start. A shell's background job ignores it, and they would too."""
    if "PYTEST_XDIST_WORKER" not in os.environ:  # the workers are such processes
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """Put the tests that wait for the starter's run first, so that one process builds it while the other goes on."""
    items.sort(key=lambda item: "starter_run" not in item.fixturenames)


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


@pytest.fixture(scope="session", autouse=True)
def shared_cache(built_once):
    """No test touches the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXISCOPE_CACHE", str(built_once("cache", lambda folder: None)))
        yield


@pytest.fixture(scope="session")
def starter(shared_cache):
    """The starter's data, with no workflow."""
    return Materials(config_with(ROOT / "configs" / "starter.yaml"))


@pytest.fixture(scope="session")
def resources(starter):
    embeddings = {name: starter.embedder(source) for name, source in starter.config.embeddings.items()}
    return Resources.of(
        starter.language, embeddings, {name: starter.index_path(name) for name in starter.config.plan.source_kinds}
    )


def wordnet_from(source, name, built_once):
    def tables(folder):
        return folder / "synsets.parquet", folder / "words.parquet"

    return WordNet(
        WordNetFiles(
            *tables(built_once(name, lambda folder: wordnet_reader.convert(source, ORDINARY_SENSES, *tables(folder))))
        )
    )


@pytest.fixture(scope="session")
def real_wordnet(real_data, built_once):
    return wordnet_from(real_data / "knowledge" / "wordnet.zip", "wordnet", built_once)


@pytest.fixture(scope="session")
def starter_wordnet(built_once):
    return wordnet_from(ROOT / "resources" / "starter" / "wordnet.zip", "starter-wordnet", built_once)


@pytest.fixture(scope="session")
def starter_run(built_once):
    """The starter's results folder, which tests must not change. LEXISCOPE_TEST_STARTER may name a finished one."""
    if built := os.environ.get("LEXISCOPE_TEST_STARTER"):
        return Path(built).resolve()
    return built_once("starter study", lambda folder: Study(folder).run()) / "results" / "starter"


@pytest.fixture
def small_study(tmp_path):
    """A working folder with a config of one task and its baseline, which has not been run."""
    return Study(tmp_path / "my study", **SMALLEST)


@pytest.fixture(scope="module")
def shared_tab():
    """One tab for all of a module's tests, since starting one takes longer than loading a page in it."""
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    sync_api = pytest.importorskip("playwright.sync_api")
    milliseconds = PATIENCE_SECONDS * 1000
    sync_api.expect.set_options(timeout=milliseconds)
    with sync_api.sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM, timeout=milliseconds).new_page()
        tab.set_default_timeout(milliseconds)
        yield tab


@pytest.fixture(scope="session")
def hub_models(built_once):
    return built_once("hub models", build_models)


def build_models(folder):
    """A static module like the hub's dependency embeddings, and a tiny encoder."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules
    from transformers import BertConfig, BertModel, BertTokenizerFast

    text = gzip.decompress((ROOT / "resources" / "starter" / "glove.50d.txt.gz").read_bytes())
    (folder / "glove.txt").write_bytes(text)
    static = modules.WordEmbeddings.from_text_file(str(folder / "glove.txt"))
    SentenceTransformer(modules=[static, modules.Pooling(50)]).save(str(folder / "static"))
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder / "bert")
    BertTokenizerFast({piece: n for n, piece in enumerate(pieces)}).save_pretrained(folder / "bert")
    SentenceTransformer(str(folder / "bert")).save(str(folder / "mirror" / "tiny"))
