"""Words get the endings and articles of English."""

import pytest

from lexiscope.language.inflection import indefinite_article, plural, third_person


@pytest.mark.parametrize(
    ("word", "as_verb", "as_noun"),
    [
        ("fly", "flies", "flies"),
        ("play", "plays", "plays"),
        ("box", "boxes", "boxes"),
        ("solo", "soloes", "solos"),
        ("can", "can", "cans"),
        ("fish", "fishes", "fish"),
    ],
)
def test_verbs_and_nouns_get_their_own_endings(word, as_verb, as_noun):
    assert (third_person(word), plural(word)) == (as_verb, as_noun)


@pytest.mark.parametrize(
    "phrase", ["an owl", "a hut", "an hour", "a utility", "a unit", "an unimportant thing", "an umbrella", "a European"]
)
def test_the_article_goes_by_the_sound(phrase):
    article, _, following = phrase.partition(" ")
    assert indefinite_article(following) == article
