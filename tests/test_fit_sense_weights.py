"""The script that fits the weights of word-sense disambiguation."""

import numpy as np
import pytest
from project import ROOT
from scipy.optimize import check_grad

from lexiscope import LexiscopeError
from lexiscope.core.items import WordUse
from lexiscope.language.context_weights import ContextFeatures
from lexiscope.language.cue_weights import CueFeatures
from lexiscope.language.english import English
from scripts import fit_sense_weights as script
from scripts.sense_weights import conditional_logit, tagged_tables

STARTER = ["--config", str(ROOT / "configs" / "starter.yaml")]


def simulated_choices(weights, scales, count):
    """Words with two to six senses, whose right one is drawn from a conditional logit with the given weights."""
    random = np.random.default_rng(0)
    choices = []
    for _ in range(count):
        features = random.normal(size=(random.integers(2, 7), len(weights))) * scales
        utilities = features @ weights + random.gumbel(size=len(features))
        choices.append(conditional_logit.SenseChoice(features, is_right=utilities == utilities.max()))
    return choices


def write_table(path, *rows):
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return path


def printed_weights(capsys):
    """Run what the script printed as Python, as if it had been pasted into the code."""
    weights = {}
    exec(capsys.readouterr().out, {"ContextFeatures": ContextFeatures, "CueFeatures": CueFeatures}, weights)
    return weights


def test_the_true_weights_are_recovered_whatever_the_features_scales():
    true_weights = np.array([12.0, -0.3, 0.0])
    scales = np.array([0.1, 4.0, 1.0])
    fitted = conditional_logit.fit_weights(simulated_choices(true_weights, scales, 500), defaults=np.zeros(3))
    np.testing.assert_allclose(fitted * scales, true_weights * scales, atol=0.2)


def test_a_feature_that_never_tells_senses_apart_keeps_its_default():
    choices = simulated_choices(np.array([1.0, 1.0]), scales=np.array([1.0, 0.0]), count=50)
    fitted = conditional_logit.fit_weights(choices, defaults=np.array([7.0, -2.0]))
    assert fitted[0] != 7 and fitted[1] == -2


def test_the_gradient_is_that_of_the_loss_when_several_senses_are_right():
    choices = simulated_choices(np.ones(3), np.ones(3), 10)
    for choice in choices:
        choice.is_right[0] = True
    choices = conditional_logit.StackedChoices.of(choices)

    def loss(weights):
        return conditional_logit.loss_and_gradient(weights, choices)[0]

    def gradient(weights):
        return conditional_logit.loss_and_gradient(weights, choices)[1]

    assert check_grad(loss, gradient, np.array([0.5, -1.0, 2.0])) < 1e-4


def test_only_training_and_validation_rows_are_read(tmp_path):
    rows = [(split, split, "bat.n.01") for split in ("train", "validation", "test", "TEST", "")]
    table = write_table(tmp_path / "tagged.tsv", ("split", "word", "senses"), *rows)
    assert tagged_tables.read_table(table, sample_size=None)["word"].tolist() == ["train", "validation"]


def test_sentence_weights_are_printed_as_the_code_holds_them(tmp_path, capsys):
    rows = [
        ("bat", "The bat is a nocturnal mammal with wings.", "bat.n.01"),
        ("bat", "He hit the ball with a wooden club, his bat.", "bat.n.05"),
    ]
    table = write_table(tmp_path / "tagged.tsv", ("word", "sentence", "senses"), *rows * 3)
    script.main([str(table), *STARTER])
    assert printed_weights(capsys)["STATIC_SHORT_SENTENCES"].context_relatedness > 0


def test_cue_weights_are_fitted_with_and_without_the_embeddings(tmp_path, capsys):
    rows = [("bat (mammal)", "bat.n.01"), ("bat (club)", "bat.n.05")]
    table = write_table(tmp_path / "cued.tsv", ("word", "senses"), *rows * 3)
    script.main([str(table), *STARTER])
    weights = printed_weights(capsys)
    assert weights["EMBEDDING_WEIGHTS"].relatedness > 0
    assert weights["DICTIONARY_WEIGHTS"].relatedness == 0 and weights["DICTIONARY_WEIGHTS"].hypernym > 0


def test_semcors_offsets_become_the_names_of_synsets(tmp_path, real_data, real_wordnet):
    path = write_table(
        tmp_path / "semcor.tsv",
        ("doc", "word", "sense_key", "synset", "status", "proper"),
        ("a", "said", "say%2:32:00::", "01009240-v", "ok", 0),
        ("a", "year", "year%1:28:02::;year%1:28:01::", "15204297-n;15203791-n", "ok", 0),
        ("a", "Smith", "person%1:03:00::", "00007846-n", "ok", 1),
        ("a", "is", "be%2:42:99::", "", "not_in_wn30", 0),
    )
    table = tagged_tables.read_table(path, sample_size=None)
    names = tagged_tables.semcor_sense_names(table, real_data / "knowledge" / "wordnet.zip", real_wordnet)
    assert names == ["state.v.01", "year.n.02 year.n.01"]


def test_a_documents_own_tags_do_not_count_for_its_senses(real_wordnet):
    senses = English(real_wordnet).inventory.candidates("spring")
    season, coil = (next(sense for sense in senses if sense.synset.name == f"spring.n.0{number}") for number in (1, 2))
    word = tagged_tables.TaggedUse(WordUse("spring"), ["spring.n.01"], count_in_document=season.tag_count)
    assert season.tag_count > 0 and script.without_own_counts(season, word).tag_count == 0
    assert script.without_own_counts(coil, word) == coil


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "Cannot read"),
        ([("word", "meaning")], "columns word and senses"),
        ([("word", "start", "senses"), ("bat", "four", "bat.n.01")], "line 2: start is 'four'"),
        ([("doc", "word", "sense_key", "synset", "status", "proper")], "--wordnet"),
        ([("split", "word", "sentence", "senses"), ("test", "bat", "A bat.", "bat.n.01")], "Only 0 words"),
    ],
)
def test_a_table_that_cannot_be_fitted_on_says_why(tmp_path, rows, message):
    table = write_table(tmp_path / "tagged.tsv", *rows)
    with pytest.raises(LexiscopeError, match=message):
        script.main([str(table), *STARTER])
