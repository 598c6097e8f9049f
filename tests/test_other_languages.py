"""A run in another language gets nothing English, and an English run refuses another language's words."""

import numpy as np
import pandas as pd
import pytest
import yaml
from in_process import OwnConfigStudy
from project import config_with

import lexiscope
from lexiscope.api.materials import Materials
from lexiscope.core.items import WordUse
from lexiscope.language.detection import refuse_unless_english
from lexiscope.language.plain import PlainLanguage

GERMAN = """Gift Essen Hund Katze Pferd Tisch Stuhl Apfel Birne Messer Gabel Löffel Vogel Fisch Baum Blume Haus Wagen
Brot Käse""".split()  # noqa: SIM905


@pytest.fixture
def german_config(tmp_path):
    """Config keys for norms in which every other word is big, and vectors that show which. Bär has only a vector."""
    rows = []
    for number, word in enumerate(GERMAN):
        rows.append((word, "ist_klein" if number % 2 else "ist_groß"))
        rows.append((word, f"ist_art{number % 7}"))
    pd.DataFrame(rows, columns=["concept", "property"]).to_csv(tmp_path / "de.csv", index=False)

    random = np.random.default_rng(0)
    lines = []
    for number, word in enumerate([*GERMAN, "Bär"]):
        vector = [number % 2, 1 - number % 2, *random.normal(0, 0.1, 3)]
        lines.append(f"{word} {' '.join(map(str, vector))}\n")
    (tmp_path / "de.txt").write_text("".join(lines))

    datasets = [{"name": "de", "path": str(tmp_path / "de.csv")}]
    return {
        "embeddings": [{"name": "de", "path": str(tmp_path / "de.txt")}],
        "norms": {"datasets": datasets, "models": ["kernel", "fused"], "splits": 1},
    }


def test_an_english_run_refuses_a_german_data_set(german_config):
    materials = Materials(config_with("configs/starter.yaml", german_config))
    with pytest.raises(lexiscope.LexiscopeError, match="Set `language: de`"):
        materials.dataset_table("norms", "de")


def test_another_language_gets_nothing_english(german_config, tmp_path, capsys):
    (tmp_path / "de.yaml").write_text(yaml.safe_dump(german_config))
    # The default config's English sources and data sets are left out by name, and nothing is downloaded.
    OwnConfigStudy(tmp_path, "de.yaml").run("--config", "language=de")
    assert "conceptnet" in capsys.readouterr().err

    results = lexiscope.load(tmp_path / "results" / "de")
    frame = results.properties("Gift", "Essen", "Bär", "Bar", top=1, predicted=True)
    assert frame["property"][:3].tolist() == ["ist_groß", "ist_klein", "ist_groß"]
    assert frame["status"][3] == "unknown"
    assert frame["gloss"].isna().all()
    assert not (results.run.folder.root / "evidence").exists()

    spec = {"per_cell": 5, "factors": {"frequency": {"rare": "< 4", "common": "> 5"}}, "match": {"length": 0}}
    design = results.design(spec | {"where": "old20 > 1.5"})
    assert design.stimuli.groupby("set")["length"].nunique().tolist() == [1] * 5 and "WordNet" not in design.methods
    with pytest.raises(lexiscope.LexiscopeError, match="Syllables come from an English dictionary"):
        results.design(spec | {"match": ["syllables"]})


@pytest.mark.parametrize(
    "words",
    ["aardvark abalone zither kumquat cummerbund", "w1 w2 blick florp dax wug", "café jalapeño piano table dog"],
)
def test_rare_and_made_up_words_pass_for_english(words):
    refuse_unless_english("list", words.split())
    with pytest.raises(lexiscope.LexiscopeError, match="language: es"):
        refuse_unless_english("list", [*words.split()[:1], "perro", "niño", "cuchara", "mesa", "árbol", "ventana"])


@pytest.mark.parametrize(
    ("word", "sentence", "span"),
    [
        ("银行", "他去银行了", (2, 4)),
        ("银行", "银行旁边的*银行*很大", (5, 7)),
        ("银行", "他去银行了" * 500, None),
        ("sol", "Vimos un girasol.", None),
        ("sol", "Sale el Sol.", (8, 11)),
    ],
)
def test_a_word_is_found_inside_another_only_in_scripts_without_spaces(word, sentence, span):
    (located,) = PlainLanguage("und").disambiguate([WordUse(word, sentence)])
    assert located.item.span == span
