"""A word, its cue or its sentence chooses the sense that the user means."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import config_with

from lexiscope.api.embeddings import embedder_for
from lexiscope.api.materials import Materials
from lexiscope.core.items import Occurrence, WordUse
from lexiscope.evidence.source import Source
from lexiscope.language.cues import LONGEST_SHORTLIST
from lexiscope.language.english import English
from lexiscope.language.plain import PlainLanguage
from lexiscope.modelling.resources import Resources
from lexiscope.queries.norms.concepts import picks_an_alternative
from lexiscope.vectors.tokens import encode_in_context


@pytest.fixture(scope="module")
def english(real_data, real_wordnet):
    """All of WordNet with GloVe 50d, and no encoder."""
    glove = {"name": "glove", "path": real_data / "vectors" / "glove.6B.extract.zip", "member": "glove.6B.50d.txt"}
    materials = Materials(config_with("configs/starter.yaml", {"embeddings": [glove]}))
    materials.language = English(real_wordnet)  # which is already converted
    return materials.language.with_embeddings({"glove": materials.embedder(materials.config.embeddings["glove"])})


@pytest.mark.parametrize(
    ("text", "gloss"),
    [
        ("book", "written work"),
        ("table", "furniture"),
        ("brave", "courage"),
        ("bank", "financial"),
        ("kick (verb)", "foot"),
        ("kick (n.)", "blow with the foot"),
        ("pipe (plumbing)", "carry water"),
        ("tank (container)", "gases or liquids"),
        ("plug (electric)", "two or three pins"),
        ("mouse (pc)", "cursor"),
        ("crane (machine)", "lifts"),
        ("spring (coil)", "elastic"),
        ("nail (finger)", "horny plate"),
        ("board (black)", "chalk"),
        ("mole (skin)", "spot on the skin"),
        ("card (greeting)", "send messages"),
        ("mole (the one on your skin)", "spot on the skin"),
        ("Jalapeño", "pepper"),
        ("café", "restaurant"),
        ("men’s room", "toilet"),
    ],
)
def test_a_word_or_its_cue_finds_the_sense(english, text, gloss):
    assert gloss in english.item(text).sense.gloss


def test_wordnet_alone_reads_cues_and_says_when_one_fits_no_sense(real_wordnet, english):
    alone = English(real_wordnet)
    assert "club" in alone.item("bat (ball)").sense.gloss
    for language in (alone, english):
        (reading,) = language.disambiguate([WordUse("jar (theology)")])
        assert reading.item.sense is None and "fits none" in reading.note


@pytest.mark.parametrize(
    ("use", "gloss"),
    [
        (WordUse("bank", "They fished from the muddy bank of the river."), "sloping land"),
        (WordUse("bank", "She keeps her savings in the bank."), "financial"),
        (WordUse("fly", "The birds flew south."), "through the air"),
        (WordUse("flew", "The birds flew south."), "through the air"),
        (WordUse("leaves", "The leaves of the plant turned brown."), "photosynthesis"),
    ],
)
def test_static_vectors_read_a_sentence(english, use, gloss):
    (reading,) = english.disambiguate([use])
    assert gloss in reading.item.sense.gloss
    assert sum(probability for _, probability in reading.senses) == pytest.approx(1)


def test_a_phrasal_verb_is_found_apart_from_its_particle(english):
    (reading,) = english.disambiguate([WordUse("give up", "He gave it up.", "v")])
    assert reading.item.sense.pos == "v" and reading.item.span == (3, 7)
    assert sum(probability for _, probability in reading.senses) == pytest.approx(1)


def test_a_cue_that_makes_a_new_compound_can_have_a_sentence_too(english):
    (reading,) = english.disambiguate([WordUse("board (black)", "She wrote on the board with chalk.")])
    assert reading.item.sense.name == "blackboard.n.01"


def test_facts_without_senses_count_by_their_fit(english, tmp_path):
    table = tmp_path / "facts.csv"
    table.write_text("concept,relation,value\nbat,HasA,wings\nbat,UsedFor,hitting a ball\n")
    knowledge = [{"name": "facts", "path": table, "kind": "commonsense"}]
    materials = Materials(config_with("configs/starter.yaml", {"knowledge": knowledge}))
    facts = Source("facts", materials.index_path("facts"), english.fact_probabilities)

    def strengths(text):
        return facts.vector(english.item(text))

    assert strengths("bat (animal)").keys() & {"wing", "ball"} == {"wing"}
    assert strengths("bat (baseball)").keys() & {"wing", "ball"} == {"ball"}
    wooden = strengths("bat (club)")
    assert "wing" not in wooden and wooden["ball"] > 0
    assert facts.stating(english.item("bat"), ["wing"])
    assert not facts.stating(english.item("bat (baseball)"), ["wing"])


def test_a_cue_may_pick_among_the_things_of_one_sense(english):
    computer, musical, bat = map(english.item, ("keyboard (computer)", "keyboard (musical)", "bat (mammal)"))
    assert computer.sense == musical.sense
    assert picks_an_alternative(computer) and not picks_an_alternative(bat)


def test_a_list_of_things_is_read_as_things(english):
    words = ["fly", "hammer", "zebra", "cup", "sofa", "apple", "knife", "truck"]
    assert english.item("fly").sense.pos == "v" and "insect" in english.items(words)[0].sense.gloss


@given(st.text(max_size=30), st.text(max_size=60))
def test_any_text_can_be_read(resources, word, sentence):
    for language in (resources.language, PlainLanguage("es")):
        for use in (WordUse(word, f"{sentence} {word}"), WordUse(f"bat ({word})", sentence or None)):
            (reading,) = language.disambiguate([use])
            assert reading.is_in_sentence or reading.note


def test_an_encoder_reads_the_word_where_it_stands(hub_models, starter):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(hub_models / "mirror" / "tiny"))
    encoder = embedder_for("tiny", model, starter)
    (bat_tokens, _, bat_sentence), (ball_tokens, _, ball_sentence) = encoder.embed_in_context(
        [Occurrence("bat and ball", (0, 3)), Occurrence("bat and ball", (8, 12))]
    )
    assert bat_tokens @ ball_tokens < 0.99 < bat_sentence @ ball_sentence
    mixed = [Occurrence("a cat", (2, 5)), Occurrence("the dog", (4, 7)), Occurrence("a cat", (0, 1))]
    one_by_one = [encode_in_context(model, [occurrence])[0] for occurrence in mixed]
    np.testing.assert_allclose(encode_in_context(model, mixed), one_by_one, atol=0.02)

    language = starter.language.with_embeddings({"tiny": encoder})
    (reading,) = language.disambiguate([WordUse("bat", "x " * 900 + "the bat flew")])
    _, highest_probability = reading.senses[0]
    assert len(reading.senses) > 3 and highest_probability < 1


def test_a_word_gets_the_same_item_whether_or_not_all_its_senses_are_weighed(english):
    texts = ["Bats", "saw", "glasses", "ice-cream", "gave up", "zzxq", "bat (baseball)", "bat.n.05", "leaves (verb)"]
    uses = [*map(WordUse, texts), WordUse("saw", pos="v"), WordUse("bank", "They fished from the bank.")]
    for chosen, weighed in zip(english.disambiguate(uses), english.weigh_senses(uses), strict=True):
        assert chosen.item == weighed.item


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("bat (baseball)", "bat (cricket)", True),
        ("chicken (bird)", "chicken (meat)", True),
        ("bark (dog)", "bark.v.04", True),
        ("bat (baseball)", "bat", False),
        ("tank (army)", "tank (container)", False),
        ("organ.n.02", "organ.n.05", False),
        ("jar (theology)", "jar", False),
        ("sofa", "couch", False),
    ],
)
def test_shades_of_one_meaning_are_told_from_homonyms(english, first, second, expected):
    items = [english.item(first), english.item(second)]
    assert english.are_related(*items) == english.are_related(*reversed(items)) == expected


@pytest.mark.parametrize(
    ("definition", "category", "ancestor"),
    [
        ("a mobile phone that runs programs", "noun.artifact", "telephone.n.01"),
        ("a kind of small bird, found in Peru", "noun.animal", "bird.n.01"),
        ("someone who films games", "noun.person", "person.n.01"),
        ("to eat in a hurry", "verb.consumption", "eat.v.01"),
    ],
)
def test_a_definition_makes_a_sense_of_its_genus(english, definition, category, ancestor):
    (reading,) = english.disambiguate([WordUse("blicket", definition=definition)])
    item = english.as_word(reading.item)
    assert item.gloss_text == f"blicket: {definition}"
    assert item.sense.category == category and ancestor in english.ancestors(item.sense)


@pytest.mark.parametrize("text", ["wired (electric)", "spirit (drink)", "fall (drop)", "set (solidify)"])
def test_the_stored_texts_serve_whichever_sense_embeddings_choose(real_wordnet, english, text):
    alone = English(real_wordnet)
    stored = alone.texts_to_encode_for(alone.item(text))
    item = english.item(text)
    assert {item.gloss_text, f"{item.word} ({item.hint})"} <= stored
    assert item.is_ordinary or set(english.paraphrases(item)) <= stored
    assert sum(": " in text for text in stored) <= 2 * LONGEST_SHORTLIST + 1


@pytest.mark.parametrize(
    ("word", "sentence", "pos"),
    [
        ("duck", "They duck.", "v"),
        ("watch", "She wants to watch them.", "v"),
        ("minute", "The differences were minute.", "a"),
        ("sink", "It is in the sink.", "n"),
        ("seal", "Seals were basking.", "n"),
    ],
)
def test_word_order_alone_tells_the_part_of_speech(real_wordnet, word, sentence, pos):
    (reading,) = English(real_wordnet).disambiguate([WordUse(word, sentence)])
    assert reading.item.sense.pos == pos


def test_a_knowledge_source_helps_queries_to_read_a_sentence_and_not_jobs(real_wordnet, tmp_path):
    table = tmp_path / "facts.csv"
    table.write_text("concept,relation,value\nzorb,IsA,livestock\nzorb,AtLocation,enclosure\ncup,UsedFor,drinking\n")
    knowledge = [{"name": "facts", "path": table, "kind": "commonsense"}]
    materials = Materials(config_with("configs/starter.yaml", {"knowledge": knowledge}))
    resources = Resources.of(English(real_wordnet), {}, {"facts": materials.index_path("facts")})
    uses = [WordUse("pen", "The zorb is in the pen.")]
    assert "writing" in resources.language.disambiguate(uses)[0].item.sense.gloss
    assert "livestock" in resources.for_queries().language.disambiguate(uses)[0].item.sense.gloss


def test_hyponyms_are_the_inverse_of_hypernyms(starter_wordnet):
    synsets = list(starter_wordnet.all_synsets())
    links = [(hypernym, synset.name) for synset in synsets for hypernym in synset.hypernyms]
    inverted = [(name, hyponym) for name in {link[0] for link in links} for hyponym in starter_wordnet.hyponyms(name)]
    assert links and sorted(inverted) == sorted(links)
