"""The evidence that a sentence gives for a sense, and how much each kind counts.

Running text mostly uses a word's commonest senses. A short sentence such as "A mole dug up the lawn" is written to
bring out one meaning, common or not, so its words count for more. Each has its own weights. They were printed by
scripts/fit_sense_weights.py, with the commands that docs/senses.md gives.
"""

from typing import NamedTuple


class ContextFeatures(NamedTuple):
    """What speaks for one sense of a word in a sentence. The weights of these features have the same fields."""

    # By an encoder
    inner_token_cosine: float = 0.0  # the word in its sentence, with the word in the sense's gloss and examples
    last_token_cosine: float = 0.0  # the same in the encoder's last layer, where the word has taken on its text's topic
    token_gloss_cosine: float = 0.0  # the word in its sentence, with the whole gloss
    sentence_cosine: float = 0.0  # the whole sentence, with the whole gloss
    gloss_centrality: float = 0.0  # the gloss, with the word's other glosses; a bland one is close to any sentence
    # By static vectors
    context_relatedness: float = 0.0  # the sentence's most telling words, with the gloss and examples
    # By shared terms, as in `Overlaps`
    direct_overlap: float = 0.0
    sources_overlap: float = 0.0
    # By the neighbouring words
    is_compound: float = 0.0  # with the word before, the word makes a compound that is this sense or a kind of it
    is_ungrammatical: float = 0.0  # the words before rule out the sense's part of speech
    is_suggested_pos: float = 0.0  # the word stands where a verb or an adjective does, and the sense is one
    handled_thing: float = 0.0  # the sense is a physical thing, and the word is the object of a verb such as swing
    is_uncapitalized_name: float = 0.0  # the sense is a proper name, but the sentence has the word in lower case
    # Whatever the sentence
    log_tag_count: float = 0.0  # of the sense in WordNet's sense-tagged corpus
    is_ordinary: float = 0.0  # it is the sense that the word has on its own
    log_example_count: float = 0.0  # examples bring a sense's vector closer to any sentence, which this offsets
    log_gloss_length: float = 0.0  # and a long gloss takes it further from any


class ContextWeights(NamedTuple):
    """The weights for the two kinds of sentence."""

    running_text: ContextFeatures
    short_sentences: ContextFeatures


ENCODER_RUNNING_TEXT = ContextFeatures(
    inner_token_cosine=8.12,
    last_token_cosine=4.09,
    token_gloss_cosine=10.18,
    sentence_cosine=-3.58,
    gloss_centrality=-3.14,
    direct_overlap=1.02,
    sources_overlap=0.03,
    is_compound=4.00,  # set, not fitted: SemCor tags a compound as one word
    is_ungrammatical=-2.34,
    is_suggested_pos=2.32,
    handled_thing=3.10,
    is_uncapitalized_name=-0.90,
    log_tag_count=0.97,
    is_ordinary=0.41,
    log_example_count=-0.64,
    log_gloss_length=0.01,
)
ENCODER_SHORT_SENTENCES = ContextFeatures(
    inner_token_cosine=7.52,
    last_token_cosine=12.15,
    token_gloss_cosine=-1.59,
    sentence_cosine=16.18,
    gloss_centrality=-4.27,
    direct_overlap=4.61,
    sources_overlap=2.45,
    is_compound=7.87,
    is_ungrammatical=-6.63,
    is_suggested_pos=4.70,
    handled_thing=2.81,
    is_uncapitalized_name=-3.31,
    log_tag_count=0.64,
    is_ordinary=0.80,
    log_example_count=-0.93,
    log_gloss_length=0.97,
)
STATIC_RUNNING_TEXT = ContextFeatures(
    context_relatedness=0.84,
    direct_overlap=1.24,
    sources_overlap=0.13,
    is_compound=4.00,  # set, not fitted: SemCor tags a compound as one word
    is_ungrammatical=-3.24,
    is_suggested_pos=2.56,
    handled_thing=3.36,
    is_uncapitalized_name=-1.57,
    log_tag_count=0.90,
    is_ordinary=0.50,
    log_example_count=0.03,
    log_gloss_length=-0.15,
)
STATIC_SHORT_SENTENCES = ContextFeatures(
    context_relatedness=1.46,
    direct_overlap=6.05,
    sources_overlap=2.61,
    is_compound=6.41,
    is_ungrammatical=-6.09,
    is_suggested_pos=3.87,
    handled_thing=2.08,
    is_uncapitalized_name=-1.91,
    log_tag_count=0.42,
    is_ordinary=1.30,
    log_example_count=-0.31,
    log_gloss_length=0.50,
)
ENCODER_WEIGHTS = ContextWeights(ENCODER_RUNNING_TEXT, ENCODER_SHORT_SENTENCES)
STATIC_WEIGHTS = ContextWeights(STATIC_RUNNING_TEXT, STATIC_SHORT_SENTENCES)
