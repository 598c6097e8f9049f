"""Designs on the starter: their words, their files, and what they say when they cannot be filled."""

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from project import ROOT
from querying import copy_as_human_data, run_command

import lexiscope
from lexiscope import LexiscopeError
from lexiscope.language.english import English
from lexiscope.language.offence import may_be_read_as_sexual
from lexiscope.queries.design.measures import dominant_pos
from lexiscope.queries.design.spec import EXPECTED, DesignSpec, read_spec
from lexiscope.queries.design.word_families import WordFamilies

RATED = pd.read_csv(ROOT / "resources" / "starter" / "ratings.csv").set_index("word")
LINKS = pd.read_csv(ROOT / "resources" / "starter" / "association.csv").set_index(["cue", "target"])["strength"]
SIZES = {"size": {"small": "< 3", "large": "> 4.5"}}
SMALL_DESIGN = {"per_cell": 12, "factors": SIZES, "match": ["length", "frequency"]}


@pytest.fixture(scope="module")
def results(starter_run, tmp_path_factory):
    """The starter, passed off as human data."""
    return lexiscope.load(copy_as_human_data(starter_run, tmp_path_factory.mktemp("design") / "run"))


def design_command(results, spec, folder, *options):
    (folder / "spec.yaml").write_text(yaml.safe_dump(spec, sort_keys=False))
    return run_command("design", folder / "spec.yaml", "--results", results.run.folder.root, *options)


def cohens_d(first, second):
    return (first.mean() - second.mean()) / np.sqrt((first.var() + second.var()) / 2)


def test_a_crossed_design_keeps_its_conditions_tolerances_and_balance(results):
    factors = {
        "concreteness": {"abstract": "< 4.5", "concrete": "> 5.5"},
        "frequency": {"rare": [3, 4.3], "common": "> 4.5"},
    }
    match = {"length": 0, "valence": 1, "old20": None}
    design = results.design({"per_cell": 20, "pos": "n", "where": "syllables < 4", "factors": factors, "match": match})
    stimuli = design.stimuli
    cells = dict(list(stimuli.groupby("condition")))
    assert pd.crosstab(stimuli["set"], stimuli["condition"]).eq(1).all(axis=None) and len(stimuli) == 80
    assert stimuli["word"].is_unique and stimuli["sense"].str.contains(".n.", regex=False).all()
    assert cells["abstract_rare"].eval("concreteness < 4.5 and 3 <= frequency <= 4.3 and syllables < 4").all()
    assert cells["concrete_common"].eval("concreteness > 5.5 and frequency > 4.5").all()
    spreads = stimuli.groupby("set")[["length", "valence"]].agg(np.ptp).max()
    assert spreads["length"] == 0 and spreads["valence"] <= 1 + 1e-6

    balance = design.balance.set_index(["measure", "first_cell", "second_cell"])
    for (measure, first, second), row in balance.iterrows():
        difference = cohens_d(cells[first][measure], cells[second][measure])
        assert row["standardised_difference"] == pytest.approx(difference)
        assert row["role"] != "matched" or abs(difference) <= 0.05
    assert balance["role"].value_counts().to_dict() == {"matched": 18, "factor": 8, "not matched": 6, "same level": 4}

    looked_up = results.ratings(stimuli["word"], wide=True)
    for column in ("length", "frequency", "old20", "valence", "concreteness"):
        assert stimuli[column].tolist() == pytest.approx(looked_up[column].tolist(), abs=1e-4)
    assert stimuli["valence_source"].tolist() == looked_up["valence_source"].tolist()


def test_peoples_values_come_first_and_can_be_insisted_on(results):
    stimuli = results.design(SMALL_DESIGN).stimuli
    assert stimuli["size"].tolist() == pytest.approx(RATED["size"][stimuli["word"]].tolist())
    large = SMALL_DESIGN | {"per_cell": 80}
    design = results.design(large)
    n_predicted = design.stimuli["size_source"].eq("predicted").sum()
    assert f"{n_predicted} of the 160 words have a predicted value" in design.notes[0]
    assert f"for {n_predicted} words" in design.methods
    with pytest.raises(LexiscopeError, match="human_only: false"):
        results.design(large | {"human_only": True})


def test_the_seed_settles_the_words(results):
    first, again, other = (results.design(SMALL_DESIGN | {"seed": seed}).files() for seed in (0, 0, 1))
    assert first == again and first["stimuli.csv"] != other["stimuli.csv"]


def test_a_short_cell_is_named_and_each_remedy_fills_it(results):
    spec = SMALL_DESIGN | {"human_only": True, "factors": {"size": {"small": "< 3", "huge": "> 6.7"}}}
    with pytest.raises(LexiscopeError) as error:
        results.design(spec)
    message = str(error.value)
    n_huge = int(re.search(r"The cell huge has (\d+) of the 12 words", message)[1])
    assert "cell small" not in message and 2 <= n_huge <= (RATED["size"] > 6.7).sum()
    wider = re.search(r"- (size >= [\d.]+) in place of size > 6.7", message)[1]
    assert len(results.design(spec | {"factors": {"size": {"small": "< 3", "huge": wider}}}).stimuli) == 24
    assert len(results.design(spec | {"per_cell": n_huge}).stimuli) == 2 * n_huge


def test_a_tolerance_that_cannot_be_kept_gets_one_that_can(results):
    spec = SMALL_DESIGN | {"per_cell": 20, "human_only": True, "match": {"frequency": 0}}
    with pytest.raises(LexiscopeError, match=r"Only \d+ of the 20 sets") as error:
        results.design(spec)
    tolerance = float(re.search(r"a tolerance of ([\d.]+) for frequency", str(error.value))[1])
    assert len(results.design(spec | {"match": {"frequency": tolerance}}).stimuli) == 40


def test_cells_that_cannot_be_alike_come_with_a_warning(results):
    design = results.design({"per_cell": 10, "factors": {"length": {"short": 3, "long": "> 8"}}, "match": "phonemes"})
    difference = abs(design.balance["standardised_difference"][0])
    assert difference > 1 and not design.balance["equivalent"][0]
    assert f"differ by {difference:.3f}" in design.notes[-1] and f"d = {difference:.2f}" in design.methods


def test_levels_may_be_properties_and_parts_of_speech(results):
    norms = pd.read_csv(ROOT / "resources" / "starter" / "norms.csv")
    birds = set(norms.query("property == 'a_bird'")["concept"])
    stimuli = results.design({"per_cell": 5, "factors": {"kind": {"bird": "a bird", "other": "not a bird"}}}).stimuli
    assert stimuli["word"].isin(birds).tolist() == [True, False] * 5
    assert stimuli["kind_source"].tolist() == ["human", "predicted"] * 5
    stimuli = results.design({"per_cell": 5, "factors": {"pos": {"noun": "n", "verb": "verb"}}}).stimuli
    assert stimuli["sense"].str.split(".").str[1].tolist() == ["n", "v"] * 5


def test_a_pool_brings_its_own_columns_and_loses_its_excluded_words(results, tmp_path):
    rows = [
        "cat;Pet;510,5;=1+1",
        "dog;pet;520;b",
        "dogs;pet;520;c",
        "canary;pet;NA;d",
        "blorp;pet;511;e",
        "goldfish;pet;600;f",
    ]
    rows += ["lion;wild;511;g", "tiger;wild;521;h", "wolves;wild;510,5;i", "bear;wild;700;j"]
    (tmp_path / "pool.csv").write_text("\n".join(["Word;Kind;Mean RT;my code", *rows]))
    factors = {"kind": {"no": "pet", "yes": "wild"}}
    spec = {"per_cell": 2, "words": "pool.csv", "exclude": ["wolf"], "factors": factors, "match": {"mean rt": 5}}
    done = design_command(results, spec, tmp_path, "--output", tmp_path / "out.csv")
    stimuli = pd.read_csv(tmp_path / "out.csv").sort_values("my_code")
    assert stimuli["word"].str.removesuffix("s").tolist() == ["cat", "dog", "lion", "tiger"]
    assert stimuli["condition"].tolist() == ["no", "no", "yes", "yes"] and stimuli["my_code"].iloc[0] == "'=1+1"
    assert all(map(str.isidentifier, stimuli.columns)) and "left out: blorp" in done.stderr


def test_the_command_writes_the_files_that_python_gives_and_replaces_none(results, tmp_path):
    spec = SMALL_DESIGN | {"factors": {"size": {"<b>small&": "< 3", "large": "> 4.5"}}}
    (tmp_path / "mine-figure.svg").write_text("mine")
    refused = design_command(results, spec, tmp_path, "--output", tmp_path / "mine.csv")
    assert "mine-figure.svg would be replaced" in refused.stderr and not (tmp_path / "mine.csv").exists()
    assert design_command(results, spec, tmp_path, "--output", tmp_path / "stimuli.csv").returncode == 0
    files = results.design(spec).files()
    assert {path.name: path.read_bytes() for path in tmp_path.glob("stimuli*")} == files and len(files) == 5
    figure = ElementTree.fromstring(files["stimuli-figure.svg"])
    assert len(figure.findall(".//{*}circle")) == 24 * 3 and "<b>small&" in figure.itertext()

    design_command(results, spec, tmp_path, "--output", tmp_path / "book.xlsx")
    sheets = pd.read_excel(tmp_path / "book.xlsx", sheet_name=None)
    assert list(sheets) == ["lexiscope", "balance", "methods"]
    assert files["stimuli-methods.txt"].decode().startswith(sheets["methods"]["text"][0])


def test_the_paragraph_cites_each_of_its_references(results):
    design = results.design(SMALL_DESIGN | {"match": ["syllables", "old20"]})
    citations = design.references["citation"].tolist()
    assert {"Yarkoni et al., 2008", "Carnegie Mellon University, n.d.", "Lakens, 2017"} < set(citations)
    assert all(citation in design.methods for citation in citations) and "Pennington" not in design.methods


def test_priming_lists_are_counterbalanced_and_have_no_chance_relation(results):
    design = results.design({"paradigm": "priming", "per_cell": 8, "factors": SIZES, "match": ["strength"]})
    for trials in design.lists.values():
        assert pd.concat([trials["prime"], trials["target"]]).is_unique
        assert trials["condition"].value_counts().tolist() == [4] * 4
    pairs = design.stimuli
    assert pairs.groupby("target")["relatedness"].nunique().eq(2).all()
    assert pairs.groupby("prime")["relatedness"].nunique().eq(2).all()
    for pair in pairs.itertuples():
        measured = results.pairs(pair.prime, pair.target).iloc[0]
        assert pair.cosine == pytest.approx(measured["cosine_starter-glove"], abs=1e-3)
        if pair.relatedness == "related":
            assert pair.related_strength == pytest.approx(LINKS[pair.prime, pair.target])
        else:
            assert max(measured["forward"], measured["backward"]) < LINKS.min()


def test_a_designs_workbook_is_a_file_for_other_queries(results, tmp_path):
    spec = {"paradigm": "priming", "per_cell": 4, "factors": SIZES}
    design_command(results, spec, tmp_path, "--output", tmp_path / "pairs.xlsx")
    assert len(results.pairs(file=tmp_path / "pairs.xlsx")) == 16
    assert results.cite(file=tmp_path / "pairs.xlsx")["methods"][0].startswith("The 8 words were chosen")


def test_targets_of_ones_own_get_primes_that_are_not_among_them(results):
    words = ["dog", "cat", "water", "sleep", "table", "chair", "music", "red", "saxophone"]
    design = results.design({"paradigm": "priming", "words": words})
    assert set(design.stimuli["prime"]).isdisjoint(words) and design.stimuli["target"].nunique() >= 6
    left_out = set(design.notes[-1].partition("left out: ")[2].split(", "))
    assert left_out == set(words) - set(design.stimuli["target"]) and "saxophone" in left_out


def test_false_memory_lists_evoke_their_own_lure_and_no_other(results):
    design = results.design({"paradigm": "drm", "per_cell": 10, "list_length": 4})
    stimuli = design.stimuli
    studied = stimuli.query("role == 'list'")
    assert stimuli["word"].is_unique and len(studied) == 40
    for word, lure, strength in studied[["word", "lure", "backward_strength"]].itertuples(index=False):
        assert LINKS[word].index.intersection(stimuli["lure"]).tolist() == [lure]
        assert strength == pytest.approx(LINKS[word, lure])
    assert studied.groupby("lure")["backward_strength"].is_monotonic_decreasing.all()
    lists = design.lists
    assert set(lists["study-1"]["word"]).isdisjoint(lists["study-2"]["word"])
    for version in (1, 2):
        test = lists[f"test-{version}"]
        assert test["answer"].eq("old").equals(test["word"].isin(lists[f"study-{version}"]["word"]))
        assert test["item_type"].value_counts().tolist() == [15, 15, 5, 5]


def test_a_word_that_may_as_well_be_a_verb_is_no_clear_noun(real_wordnet):
    english = English(real_wordnet)
    assert [dominant_pos(word, english) for word in ("hammock", "house", "dare", "frisk")] == ["n", "n", "v", None]


def test_a_sexual_word_is_known_by_its_definition(real_wordnet):
    english = English(real_wordnet)
    words = ("striptease", "ejaculation", "erotica", "gender", "love", "wedding")
    sexual = [word for word in words if may_be_read_as_sexual(english.item(word), english.senses(word))]
    assert sexual == ["striptease", "ejaculation", "erotica"]


def test_forms_of_a_word_are_one_family(real_wordnet):
    families_of = WordFamilies(English(real_wordnet)).with_relatives
    kin = ["happier unhappiness", "murderer murderous", "colour colorful", "goose geese", "honest dishonesty"]
    kin += ["swimmer swimming", "anger angry", "deceit deception", "pain painless", "free freedom"]
    strangers = ["car carpet", "ear early", "corn corner", "contract control", "anger rage"]
    assert [pair for pair in kin if frozenset.isdisjoint(*map(families_of, pair.split()))] == []
    assert [pair for pair in strangers if not frozenset.isdisjoint(*map(families_of, pair.split()))] == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("per_cel: 4", "Did you mean 'per_cell'"),
        ("per_cell: many", "`per_cell` must be a whole number from 2 to 500"),
        ("per_cell: 100000", "from 2 to 500"),
        ("match: [length]", "say how many words"),
        ("per_cell: 4\nper_cell: 5", "line 2 repeats the key"),
        ("per_cell: 4\nfactors:\n  size:\n    big: > 4\n", "(?s)line 4.*quotation marks"),
        ("per_cell: 4\nfactors: {size: {big: '> 4'}}", "two levels or more"),
        ("per_cell: 4\nfactors: {size: {big: large, small: '< 2'}}", "Cannot read the condition 'large'"),
        ("per_cell: 4\nfactors: {sise: {big: '> 4', small: '< 2'}}", "Did you mean 'size'"),
        ("per_cell: 4\nfactors: {size: {big: '> 4', small: '< 2'}}\nmatch: [size]", "size is a factor"),
        ("per_cell: 4\nmatch: {length: -1}", "`match` must be"),
        ("per_cell: 4\nwords: absent.csv", "absent.csv"),
        ("per_cell: 4\nwords: []", "`words` is empty"),
        ("- cat", "must hold a design's keys"),
    ],
)
def test_a_faulty_spec_gets_its_remedy(results, tmp_path, text, message):
    (tmp_path / "spec.yaml").write_text(text)
    with pytest.raises(LexiscopeError, match=message):
        results.design(tmp_path / "spec.yaml")


def test_a_spec_may_be_typed_in_several_ways(tmp_path):
    text = "Per cell: 4\nhuman-only: Yes\nmatch: Length, AoA\nwords: [no, null]\nfactors: {Size: {no: [1, 2], yes: 3}}"
    (tmp_path / "spec.yaml").write_text(text, encoding="utf-8-sig")
    factors = {"size": {"no": "1 to 2", "yes": "3"}}
    wanted = DesignSpec(4, factors, {"length": None, "aoa": None}, words=["no", "null"], human_only=True)
    assert read_spec(tmp_path / "spec.yaml") == wanted


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(SCALARS, inner, max_size=3))


@given(st.dictionaries(st.sampled_from(list(EXPECTED)), VALUES, max_size=2))
def test_any_mapping_is_a_spec_or_gets_a_message(keys):
    try:
        assert read_spec({"per_cell": 4} | keys).per_cell >= 2
    except LexiscopeError as error:
        assert str(error).startswith("The design: ")
