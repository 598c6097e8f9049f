"""With the embedding and the knowledge source of `--quick`, plain sentences and cues get their plain readings."""

from unittest import mock

import pandas as pd
import pytest
from project import ROOT, config_with

from lexiscope.api.materials import Materials
from lexiscope.core.items import WordUse
from lexiscope.language.english import English
from lexiscope.modelling.resources import Resources
from lexiscope.queries.association.sense_fit import SenseFit
from lexiscope.queries.vocabulary import Vocabulary
from lexiscope.sources.downloads.hub import cached_model

PLAIN_SENTENCES = [
    ("organ", "She played the organ in church.", "wind instrument"),
    ("spring", "The spring in the mattress broke.", "elastic device"),
    ("pen", "The pigs are in the pen.", "livestock"),
    ("bat", "He swung the bat.", "club"),
    ("bat", "A bat flew out of the cave.", "mammal"),
    ("match", "He struck a match.", "lighter"),
    ("palm", "He climbed the palm to get a coconut.", "plant"),
]


@pytest.fixture(scope="module")
def quick(real_data, real_wordnet):
    knowledge = [{"name": "usf", "format": "usf", "path": real_data / "association" / "usf"}]
    materials = Materials(config_with("configs/starter.yaml", {"embeddings": ["minilm"], "knowledge": knowledge}))
    minilm = materials.config.embeddings["minilm"]
    if not cached_model(minilm.record.model.model, minilm.record.model.revision):
        pytest.skip("needs MiniLM in the Hugging Face cache, where `lexiscope run --quick` puts it")
    embeddings = {"minilm": materials.embedder(minilm)}
    return Resources.of(English(real_wordnet), embeddings, {"usf": materials.index_path("usf")}).for_queries()


@pytest.mark.parametrize(("word", "sentence", "gloss"), PLAIN_SENTENCES)
def test_a_plain_sentence_that_was_not_fitted_on_gets_its_plain_reading(quick, word, sentence, gloss):
    fitted_on = pd.read_csv(ROOT / "resources" / "labels" / "plain-sentences.tsv", sep="\t")["sentence"]
    assert sentence not in set(fitted_on)
    (reading,) = quick.language.disambiguate([WordUse(word, sentence)])
    assert gloss in reading.item.sense.gloss


def test_only_a_close_choice_between_unrelated_senses_names_the_other(quick):
    close, clear = quick.language.disambiguate(
        [WordUse("bat", "He swung the bat."), WordUse("bat", "A bat flew out of the cave.")]
    )
    assert "may instead mean bat.n.02 ((baseball) a turn" in close.note
    assert clear.note is None


@pytest.mark.parametrize("text", ["cloud (computing)", "stream (video)", "python (programming)"])
def test_a_cue_for_a_meaning_that_wordnet_lacks_fits_no_sense(quick, text):
    (reading,) = quick.language.disambiguate([WordUse(text)])
    assert reading.item.sense is None and "fits none" in reading.note
    assert reading.item.word not in quick.language.paraphrases(reading.item)


@pytest.mark.parametrize(
    ("text", "gloss"), [("mug (cup)", "handle"), ("crane (construction)", "lifts"), ("organ (liver)", "animal")]
)
def test_a_cue_that_no_gloss_has_may_still_fit(quick, text, gloss):
    assert gloss in quick.language.item(text).sense.gloss


@pytest.mark.parametrize(("text", "sense"), [("palm (hand)", "palm.n.01"), ("set (group)", "set.n.01")])
def test_a_cue_from_the_ordinary_senses_gloss_chooses_it(quick, text, sense):
    assert quick.language.item(text).sense_name == sense


@pytest.mark.parametrize(
    ("use", "fitting", "other"),
    [
        (WordUse("pitcher (jug)"), "water", "baseball"),
        (WordUse("bark (dog)"), "dog", "tree"),
        (WordUse("match", "He struck a match."), "fire", "tennis"),
    ],
)
def test_an_associate_of_another_sense_is_left_out(quick, use, fitting, other):
    language = quick.language
    (reading,) = language.disambiguate([use])
    assert SenseFit(quick).fits(reading.item, [language.item(fitting), language.item(other)]).tolist() == [True, False]


def test_an_encoder_knows_the_words_in_real_use_and_no_misspelling(quick):
    in_use = ["smartphone", "hoodie", "burnout", "selfie", "his", "Selfie stick"]
    misspelt = ["recieve", "teh", "definately", "blicket"]
    assert list(Vocabulary(quick, []).unknown([*in_use, *misspelt])) == misspelt
    assert "selfie" in Vocabulary(Resources(quick.language), []).unknown(["selfie"])


def test_uses_are_compared_as_they_are_alone_but_encoded_together(quick):
    """Harpsichord and flamingo have one sense each, so nothing of theirs is encoded when it is chosen."""
    language = quick.language
    sentences = {
        "harpsichord": ("She tuned the harpsichord.", "A harpsichord stood there."),
        "bat": ("He swung the bat.", "A bat flew out of the cave."),
        "spring": ("The spring broke.", None),
        "flamingo": ("A flamingo waded by.", "The flamingo is pink."),
    }
    pairs = [language.weigh_senses([WordUse(word, text) for text in texts]) for word, texts in sentences.items()]
    encoder = quick.embeddings["minilm"]
    with mock.patch.object(encoder, "embed_in_context", wraps=encoder.embed_in_context) as embed:
        together = language.usages.similarities(pairs)
    assert embed.call_count <= 2
    assert together == pytest.approx([language.usages.similarities([pair])[0] for pair in pairs], abs=1e-4)
    assert together[1] < min(together[0], together[3])
