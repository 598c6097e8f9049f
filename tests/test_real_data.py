"""Known values on the real data sets."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from lexiscope.core.items import texts_of
from lexiscope.core.store import read_table
from lexiscope.evidence.edges import index_edges
from lexiscope.evidence.source import INHERITED, Source
from lexiscope.language.english import English
from lexiscope.locations import LABELS
from lexiscope.modelling.guard import independent_of
from lexiscope.modelling.resources import Resources
from lexiscope.sources.readers import evocation, mcrae, semeval, usf, vectors, vg_attributes, vg_relationships
from lexiscope.sources.schemas import ReadOptions
from lexiscope.tasks.association.data import Links
from lexiscope.tasks.association.models.bilinear import Bilinear
from lexiscope.tasks.attributes.model import supports_for
from lexiscope.tasks.attributes.scoring import category_rows
from lexiscope.tasks.norms.config import LEFT_OUT_OF_MCRAE
from lexiscope.tasks.registry import TASKS
from lexiscope.vectors.embedders import StaticEmbedder
from lexiscope.vectors.synset_words import open_synset_words, write_synset_words
from lexiscope.vectors.tables import StoredTable


@pytest.fixture(scope="module")
def english(real_wordnet):
    return English(real_wordnet)


@pytest.fixture(scope="module")
def table(real_data, built_once):
    def convert(reader, path, role, **options):
        def build(folder):
            reader.convert(real_data / path, folder / "table", ReadOptions(role, **options))

        return built_once(f"{reader.__name__}-{role}", build) / "table"

    return convert


@pytest.fixture(scope="module")
def load(table, english):
    return lambda reader, path, task, **options: TASKS[task].load(
        read_table(table(reader, path, task)), options, english
    )


@pytest.fixture(scope="module")
def pairs(load):
    return load(evocation, "association/evocation", "association")


@pytest.fixture(scope="module")
def glove(table, english, built_once):
    path = table(vectors, "vectors/glove.6B.extract.zip", "embeddings", member="glove.6B.50d.txt")

    def build(folder):
        write_synset_words(StoredTable(path).words.to_pylist(), english.wordnet, folder / "words")

    return StaticEmbedder(
        StoredTable(path), english, lambda: open_synset_words(built_once("synset-words", build) / "words")
    )


def test_evocation_has_the_published_values(pairs):
    forward, backward = pairs.strengths[pairs.two_way().T]
    assert len(forward) == 7164 and len(pairs.splits()[0].test) == 23933
    assert stats.spearmanr(forward, backward)[0] == pytest.approx(0.3849, abs=5e-5)
    assert stats.pearsonr(forward, backward)[0] == pytest.approx(0.5590, abs=5e-5)
    by_pair = dict(
        zip(
            zip(texts_of(pairs.items)[pairs.cues], texts_of(pairs.items)[pairs.targets], strict=True),
            pairs.strengths,
            strict=True,
        )
    )
    assert by_pair["social.a.02", "urban.a.01"] == pytest.approx(3.584300, abs=1e-6)
    assert by_pair["trust.v.01", "responsible.a.01"] == pytest.approx(7.070467, abs=1e-6)


def test_lemma_all_avg_matches_the_original_project(real_data, glove, english):
    lines = (real_data / "expected" / "glove.6B.50d--lemma_all_avg.synset.vec.txt").read_text().splitlines()[1:]
    names, expected = [line.split()[0] for line in lines], [list(map(float, line.split()[1:])) for line in lines]
    assert len(names) == 1000
    np.testing.assert_allclose(glove.embed(list(map(english.item, names))), expected, atol=1e-4)


def test_bilinear_reproduces_the_original_model(pairs, glove, english):
    _, training, test = pairs.splits()[0]
    resources, gold = Resources(english, {"glove": glove}), pairs.strengths[test]
    model = Bilinear().fit(pairs.subset(training), resources)
    scores = model.predict(Links(pairs.items, pairs.cues[test], pairs.targets[test]), resources)
    assert np.mean((gold - pairs.strengths[training].mean()) ** 2) == pytest.approx(0.5394, abs=1e-4)
    assert np.mean((scores - gold) ** 2) <= 0.49 and stats.pearsonr(scores, gold)[0] >= 0.35 and model.w >= 0


def test_mcrae_is_split_as_in_the_paper(load):
    norms = load(mcrae, "norms/McRae-BRM-2005.zip", "norms", exclude=LEFT_OUT_OF_MCRAE)
    splits = norms.splits(10)
    assert norms.frequencies.shape == (541, 2526) and norms.categories["a_bird"] == "taxonomic"
    assert {(len(training), len(test)) for _, training, test in splits} == {(400, 138)}
    assert len({tuple(test) for _, _, test in splits}) == 10


def test_semeval_is_fitted_on_validation_and_has_its_categories(load):
    data = load(semeval, "attributes", "attributes", skip_train=True)
    assert (len(data.labels), data.is_test.sum()) == (2722 + 2340, 2340)
    for _, training, predicted in data.splits()[:-1]:
        assert not {data.triples[row].attribute for row in training} & {
            data.triples[row].attribute for row in predicted
        }
    categories = category_rows(data, LABELS / "semeval-categories.csv")
    assert len(categories["sensory"]) + len(categories["logical"]) == 230
    assert not category_rows(replace(data, triples=data.triples[::-1]), LABELS / "semeval-categories.csv")


def test_renamed_usf_is_evidence_for_evocation_but_not_for_usf(table, load, english, pairs, tmp_path):
    index_edges(table(usf, "association/usf", "knowledge"), english, tmp_path / "i", "commonsense")
    resources = Resources(english, sources={"other": Source("other", tmp_path / "i")})
    assert independent_of(pairs, resources).sources
    assert not independent_of(load(usf, "association/usf", "association"), resources).sources


def test_cited_images_show_the_fact_and_parts_pass_on_their_attributes(real_data, table, english, tmp_path):
    seen = table(vg_attributes, "format-samples/vg-attributes.json", "knowledge")
    scenes = table(vg_relationships, "format-samples/vg-relationships.json", "knowledge")
    index_edges(seen, english, tmp_path / "seen", "visual")
    index_edges(scenes, english, tmp_path / "scenes", "scene", [seen])
    images = json.loads((real_data / "format-samples" / "vg-attributes.json").read_text())
    sightings = [
        (image["image_id"], thing["names"][0].strip().lower(), attribute.strip().lower())
        for image in images
        for thing in image["attributes"]
        for attribute in thing.get("attributes", [])
    ]
    cited = [
        s.fact
        for _, name, value in sightings
        for s in supports_for(english.item(name), english.item(value), Source("seen", tmp_path / "seen"), english)
    ]
    assert len(cited) > 30
    assert all((image, fact.subject, fact.value) in sightings for fact in cited for image in fact.images)
    (inherited,) = [
        s.fact
        for s in supports_for(
            english.item("girl"), english.item("long"), Source("scenes", tmp_path / "scenes"), english
        )
    ]
    assert (inherited.relation, inherited.phrase, inherited.images) == (INHERITED, "hair", [3])


@pytest.mark.parametrize(
    ("name", "lemma", "gloss"),
    [
        ("Bat_(animal)", "bat", "mammal"),
        ("bat (baseball)", "bat", "club"),
        ("geese", "goose", "birds"),
        ("Ice-Creams", "ice cream", "frozen dessert"),
        ("glasses", "glasses", "lenses"),
        ("shoes", "shoe", "footwear"),
        ("flat.s.12", "flat", "horizontally level"),
        ("banana", "banana", "yellow fruit"),
    ],
)
def test_words_find_their_sense(english, name, lemma, gloss):
    concept = english.item(name)
    assert concept.lemma == lemma and gloss in concept.sense.gloss
