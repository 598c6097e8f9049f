"""Every task holds words out by family, and keeps apart the words that a data set keeps apart."""

from itertools import permutations

import numpy as np
import pyarrow as pa
import pytest

from lexiscope.core.holdout import in_random_families
from lexiscope.core.items import texts_of
from lexiscope.core.trials import Trial
from lexiscope.errors import LexiscopeError
from lexiscope.language.english import English
from lexiscope.language.plain import PlainLanguage
from lexiscope.modelling.resources import Resources
from lexiscope.sources.schemas import ASSOCIATION, ATTRIBUTES, NORMS, RATINGS
from lexiscope.tasks.registry import TASKS
from lexiscope.tasks.scoring import score_trials
from lexiscope.vectors.embedders import TextEmbedder

TASK_NAMES = ["norms", "ratings", "association", "attributes"]
SINGULARS = ["bat", "dog", "cat", "car", "cup", "pen", "hat", "cow", "owl", "bee"]
ENGLISH_WORDS = [form for word in SINGULARS for form in (word, f"{word}s", f"{word}_(animal)")]
GERMAN_WORDS = ["Arm", "arm", *(f"wort{number}" for number in range(30))]


def table_of(task, words):
    """Make a task's table about some words, in which each word has different labels."""
    number_of = {word: float(number) for number, word in enumerate(words, start=1)}
    if task == "norms":
        rows = [{"concept": word, "property": f"p{number_of[word] % 3}", "frequency": 1.0} for word in words]
        return pa.Table.from_pylist(rows, NORMS)
    if task == "ratings":
        rows = [{"word": word, "scale": "valence", "rating": number_of[word]} for word in words]
        return pa.Table.from_pylist(rows, RATINGS)
    if task == "association":
        rows = [{"cue": cue, "target": target, "strength": number_of[cue]} for cue, target in permutations(words, 2)]
        return pa.Table.from_pylist(rows, ASSOCIATION)
    rows = [
        {"pivot": pivot, "comparison": comparison, "attribute": attribute, "label": number_of[pivot] % 2 == 0}
        for pivot, comparison, attribute in zip(words, np.roll(words, 4), np.roll(words, 8), strict=True)
    ]
    return pa.Table.from_pylist(rows, ATTRIBUTES)


def words_in(data, rows):
    return set(texts_of(data.subset(rows).items))


def split_by_word(task, data):
    """Give the split that holds words out, which is each task's last."""
    return TASKS[task].trial_splits(data, "default", 3)[-1]


def random_vectors(texts):
    return np.array([np.random.default_rng(list(text.encode())).normal(size=5) for text in texts])


@pytest.fixture(scope="module")
def english(real_wordnet):
    return English(real_wordnet)


def test_whole_families_are_held_out():
    families = [str(number // 2) for number in range(40)] + list("abcdefghij")
    for seed in range(20):
        is_held_out = in_random_families(families, 15, seed)
        assert is_held_out.sum() == 15
        assert (is_held_out[:40:2] == is_held_out[1:40:2]).all()


@pytest.mark.parametrize("task", ["norms", "ratings", "association"])
def test_a_random_split_trains_on_no_plural_or_other_sense_of_a_test_word(english, task):
    data = TASKS[task].load(table_of(task, ENGLISH_WORDS), {}, english)
    for split in TASKS[task].trial_splits(data, "default", 3):
        if split.name == "pairs":  # this one tests on new pairs of known words
            continue
        training_stems = {word[:3] for word in words_in(data, split.training)}
        test_stems = {word[:3] for word in words_in(data, split.test)}
        assert test_stems and training_stems.isdisjoint(test_stems)


@pytest.mark.parametrize("listed", ["dog", "Dogs", "dog (toy)"])
@pytest.mark.parametrize("task", TASK_NAMES)
def test_a_listed_test_word_stands_for_its_family(english, task, listed):
    family = {"dog", "dogs", "dog_(animal)"}
    data = TASKS[task].load(table_of(task, ENGLISH_WORDS), {"test": [listed]}, english)
    split = split_by_word(task, data)
    assert words_in(data, split.training).isdisjoint(family)
    assert words_in(data, split.test) >= family
    assert all(words_in(data, np.array([row])) & family for row in split.test)


@pytest.mark.parametrize("task", TASK_NAMES)
def test_a_listed_test_word_must_be_in_the_data(task):
    with pytest.raises(LexiscopeError, match=r"not in the data set: Bein\. Correct `test`"):
        TASKS[task].load(table_of(task, GERMAN_WORDS), {"test": ["arm", "Bein"]}, PlainLanguage("de"))


@pytest.mark.parametrize("task", TASK_NAMES)
def test_words_that_differ_in_case_are_two_items_of_one_family(task):
    data = TASKS[task].load(table_of(task, GERMAN_WORDS), {"test": ["arm"]}, PlainLanguage("de"))
    split = split_by_word(task, data)
    assert sorted(texts_of(data.items)) == sorted(GERMAN_WORDS)
    assert words_in(data, split.test) >= {"Arm", "arm"}
    assert words_in(data, split.training).isdisjoint({"Arm", "arm"})


@pytest.mark.parametrize("task", ["norms", "ratings"])
def test_random_splits_lose_neither_of_two_words_that_differ_in_case(english, task):
    words = ["aids", "AIDS", *ENGLISH_WORDS]
    data = TASKS[task].load(table_of(task, words), {}, english)
    for split in data.splits(10):
        training_words = words_in(data, split.training)
        assert training_words | words_in(data, split.test) == set(words)
        assert ("aids" in training_words) == ("AIDS" in training_words)


@pytest.mark.parametrize(("excluded", "kept"), [("Arm", {"arm"}), ("arm", {"Arm"}), ("ARM", set())])
def test_an_excluded_concept_is_the_one_that_is_spelt_so(excluded, kept):
    norms = TASKS["norms"].load(table_of("norms", GERMAN_WORDS), {"exclude": [excluded]}, PlainLanguage("de"))
    assert words_in(norms, norms.rows_for_splits()) & {"Arm", "arm"} == kept


def test_an_excluded_concept_must_be_in_the_norms():
    norms = TASKS["norms"].load(table_of("norms", GERMAN_WORDS), {"exclude": ["arn"]}, PlainLanguage("de"))
    with pytest.raises(LexiscopeError, match=r"unknown concept in `exclude` 'arn'\. Did you mean 'arm'"):
        norms.splits(1)


@pytest.mark.parametrize("model", ["kernel", "fused"])
def test_words_that_differ_in_case_are_each_scored_against_their_rating(model):
    task = TASKS["ratings"]
    german = PlainLanguage("de")
    resources = Resources(german, {"random": TextEmbedder(random_vectors)})
    ratings = task.load(table_of("ratings", GERMAN_WORDS), {}, german)
    predictions = task.predict_test(task.models[model], ratings, resources, "default", 2)

    trials = [Trial("ratings", "german", model, "random")]
    tables = score_trials(
        task, {"ratings": {"german": ratings}}, trials, lambda trial: predictions, resources, 2, [], {}
    )
    published = tables["predictions"].set_index("word").loc[["Arm", "arm"]]
    assert published["gold"].tolist() == [1, 2]
    assert published["split"].nunique() == 1
    assert set(tables["metrics"].query("subset == 'all'")["n"]) == {len(GERMAN_WORDS)}
