"""Known values on the real data sets."""

import json
from dataclasses import replace

import numpy as np
import pytest
from lexiscope.pipeline.modelling import independent_of
from lexiscope.tasks.attributes.answer import supports_for
from scipy import stats

from lexiscope.evidence.edges import index_edges
from lexiscope.evidence.source import INHERITED, Source
from lexiscope.language.english import Lexicon
from lexiscope.modelling.resources import Context
from lexiscope.pipeline.inputs import LEFT_OUT_OF_MCRAE
from lexiscope.pipeline.preparation import LABELS
from lexiscope.sources.readers import evocation, mcrae, semeval, usf, vectors, vg_attributes, vg_relationships
from lexiscope.sources.schemas import ReadOptions
from lexiscope.tasks.association import data as association_data
from lexiscope.tasks.association import trial as association
from lexiscope.tasks.association.models import bilinear
from lexiscope.tasks.attributes import data as attributes_data
from lexiscope.tasks.attributes.scoring import category_rows
from lexiscope.tasks.norms import data as norms_data
from lexiscope.tasks.registry import BILINEAR
from lexiscope.vectors.embedders import Embedding, VectorTable
from lexiscope.vectors.synset_words import write_synset_words


@pytest.fixture(scope="module")
def lexicon(real_wordnet):
    return Lexicon(real_wordnet)


@pytest.fixture(scope="module")
def table(real_data, built_once):
    def convert(reader, path, role, **options):
        def build(folder):
            reader.convert(real_data / path, folder / "table", ReadOptions(role, **options))

        return built_once(f"{reader.__name__}-{role}", build) / "table"

    return convert


@pytest.fixture(scope="module")
def pairs(table):
    return association_data.load(table(evocation, "association/evocation", "association"))


@pytest.fixture(scope="module")
def glove(table, lexicon, built_once):
    path = table(vectors, "vectors/glove.6B.extract.zip", "embeddings", member="glove.6B.50d.txt")

    def build(folder):
        write_synset_words(VectorTable(path).words.to_pylist(), lexicon.wordnet, folder / "words")

    return Embedding([path], built_once("synset-words", build) / "words", lexicon)


def test_evocation_has_the_published_values(pairs):
    forward, backward = pairs.strengths[pairs.two_way().T]
    assert len(forward) == 7164 and len(pairs.splits()["pairs"][1]) == 23933
    assert stats.spearmanr(forward, backward)[0] == pytest.approx(0.3849, abs=5e-5)
    assert stats.pearsonr(forward, backward)[0] == pytest.approx(0.5590, abs=5e-5)
    by_pair = dict(
        zip(zip(pairs.items[pairs.cues], pairs.items[pairs.targets], strict=True), pairs.strengths, strict=True)
    )
    assert by_pair["social.a.02", "urban.a.01"] == pytest.approx(3.584300, abs=1e-6)
    assert by_pair["trust.v.01", "responsible.a.01"] == pytest.approx(7.070467, abs=1e-6)


def test_lemma_all_avg_matches_the_original_project(real_data, glove):
    lines = (real_data / "expected" / "glove.6B.50d--lemma_all_avg.synset.vec.txt").read_text().splitlines()[1:]
    names, expected = [line.split()[0] for line in lines], [list(map(float, line.split()[1:])) for line in lines]
    assert len(names) == 1000
    np.testing.assert_allclose(glove.synsets(names), expected, atol=1e-4)


def test_bilinear_reproduces_the_original_model(pairs, glove, lexicon):
    training, test = pairs.splits()["pairs"]
    context, gold = Context(lexicon, {"glove": glove}), pairs.strengths[test]
    model = association.fit(bilinear, BILINEAR, pairs.subset(training), context)
    scores = bilinear.predict(model, pairs.items, pairs.cues[test], pairs.targets[test], context)
    assert np.mean((gold - pairs.strengths[training].mean()) ** 2) == pytest.approx(0.5394, abs=1e-4)
    assert np.mean((scores - gold) ** 2) <= 0.49 and stats.pearsonr(scores, gold)[0] >= 0.35 and model["w"] >= 0


def test_mcrae_is_split_as_in_the_paper(table):
    norms = norms_data.load(table(mcrae, "norms/McRae-BRM-2005.zip", "norms"), LEFT_OUT_OF_MCRAE)
    splits = norms.splits(10).values()
    assert norms.frequencies.shape == (541, 2526) and norms.categories["a_bird"] == "taxonomic"
    assert {(len(training), len(test)) for training, test in splits} == {(400, 138)}
    assert len({tuple(test) for _, test in splits}) == 10


def test_semeval_is_fitted_on_validation_and_has_its_categories(table):
    data = attributes_data.load(table(semeval, "attributes", "attributes"), skip_train=True)
    assert (len(data.labels), data.is_test.sum()) == (2722 + 2340, 2340)
    for _, training, predicted in data.folds()[:-1]:
        assert not {data.triples[row].attribute for row in training} & {
            data.triples[row].attribute for row in predicted
        }
    categories = category_rows(data, LABELS / "semeval-categories.csv")
    assert len(categories["sensory"]) + len(categories["logical"]) == 230
    assert not category_rows(replace(data, triples=data.triples[::-1]), LABELS / "semeval-categories.csv")


def test_renamed_usf_is_evidence_for_evocation_but_not_for_usf(table, lexicon, pairs, tmp_path):
    index_edges(table(usf, "association/usf", "knowledge"), lexicon.lemmatizer, tmp_path / "i", "other", "commonsense")
    context = Context(lexicon, sources={"other": Source(tmp_path / "i")})
    assert independent_of(pairs, context).sources
    assert not independent_of(association_data.load(table(usf, "association/usf", "association")), context).sources


def test_cited_images_show_the_fact_and_parts_pass_on_their_attributes(real_data, table, lexicon, tmp_path):
    seen = table(vg_attributes, "format-samples/vg-attributes.json", "knowledge")
    scenes = table(vg_relationships, "format-samples/vg-relationships.json", "knowledge")
    index_edges(seen, lexicon.lemmatizer, tmp_path / "seen", "seen", "visual")
    index_edges(scenes, lexicon.lemmatizer, tmp_path / "scenes", "scenes", "scene", [seen])
    images = json.loads((real_data / "format-samples" / "vg-attributes.json").read_text())
    sightings = [
        (image["image_id"], thing["names"][0].strip().lower(), attribute.strip().lower())
        for image in images
        for thing in image["attributes"]
        for attribute in thing.get("attributes", [])
    ]
    cited = [
        s.fact for _, name, value in sightings for s in supports_for(name, value, Source(tmp_path / "seen"), lexicon)
    ]
    assert len(cited) > 30
    assert all((image, fact.subject, fact.value) in sightings for fact in cited for image in fact.images)
    (inherited,) = [s.fact for s in supports_for("girl", "long", Source(tmp_path / "scenes"), lexicon)]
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
def test_words_find_their_sense(lexicon, name, lemma, gloss):
    concept = lexicon.concept(name)
    assert concept.lemma == lemma and gloss in concept.sense.gloss
