"""Train a recurrent tagger of definition roles on the rules' labels or on a user's, and label glosses with it.

A part of speech (`pos`) is one of WordNet's codes: n, v, a or r, for noun, verb, adjective or adverb.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from lexiscope.core.hardware import repeatable_training
from lexiscope.errors import LexiscopeError
from lexiscope.evidence.roles.features import EmbedWords, GlossFeatures, TokenizedGloss
from lexiscope.evidence.roles.iob import LabelledGloss
from lexiscope.evidence.roles.lexicon import Lexicon
from lexiscope.evidence.roles.network import TaggerNetwork, batches_of_equal_length
from lexiscope.evidence.roles.rules import RuleLabeller
from lexiscope.evidence.roles.scoring import is_held_out
from lexiscope.evidence.roles.segments import (
    POS_WITH_SUPERTYPES,
    SUPERTYPE,
    TAGS,
    Segment,
    role_of,
    to_segments,
    tokenize,
)
from lexiscope.language.wordnet import WordNet

SAMPLE_SEED = 0
SAMPLE_SIZE = 24_000  # glosses for the rules to label, when the user gives none
MAX_FREQUENT_WORDS = 800
FREQUENT_WORDS_ARRAY = "words"  # the one stored array that is not among the network's weights
LABELLING_BATCH_SIZE = 256
SUPERTYPE_TAG_IDS = [tag_id for tag_id, tag in enumerate(TAGS) if role_of(tag) == SUPERTYPE]


def train_tagger(
    wordnet: WordNet, embed_words: EmbedWords, examples: Sequence[LabelledGloss] | None
) -> dict[str, np.ndarray]:
    """Train a tagger. The same arguments give the same arrays.

    Args:
        wordnet: Describes the words of the glosses.
        embed_words: Gives their pretrained vectors.
        examples: The glosses to learn from, or None to learn from the rules' labels for a sample of WordNet.

    Returns:
        The arrays from which `TaggerLabeller` restores the tagger, by name.
    """
    lexicon = Lexicon(wordnet)
    if examples is None:
        rules = RuleLabeller(wordnet)
        glosses = _tokenize_glosses(sample_training_glosses(wordnet))
        tags_by_gloss = [rules.tag(gloss.tokens, gloss.defined_pos) for gloss in glosses]
    else:
        glosses = [TokenizedGloss(example.tokens, _guess_defined_pos(example, lexicon)) for example in examples]
        tags_by_gloss = [example.tags for example in examples]
    if not any(tags_by_gloss):
        raise LexiscopeError("The role tagger has no glosses to learn from. Set `roles.training` to an IOB file.")

    frequent_words = _frequent_words(glosses)
    features = GlossFeatures(glosses, lexicon, embed_words, frequent_words)
    with repeatable_training():
        network = TaggerNetwork(features.dimensions, len(frequent_words))
        network.fit(features, tags_by_gloss)
    return {FREQUENT_WORDS_ARRAY: np.array(frequent_words, dtype=str), **network.weights()}


def sample_training_glosses(wordnet: WordNet) -> list[tuple[str, str]]:
    """Draw a seeded sample of the glosses that are not held out for scoring, each with its synset's part of speech."""
    synsets = list(wordnet.all_synsets())
    # Two synsets can share a gloss, so a held-out gloss is excluded by its text.
    held_out = {synset.gloss for synset in synsets if is_held_out(synset.name)}
    glosses = [(synset.gloss, synset.pos) for synset in synsets if synset.gloss not in held_out]
    return random.Random(SAMPLE_SEED).sample(glosses, min(SAMPLE_SIZE, len(glosses)))


def _tokenize_glosses(glosses: Sequence[tuple[str, str]]) -> list[TokenizedGloss]:
    return [TokenizedGloss(tokenize(gloss), defined_pos) for gloss, defined_pos in glosses]


def _frequent_words(glosses: Sequence[TokenizedGloss]) -> list[str]:
    """List the commonest words that occur more than once, in lower case and commonest first."""
    counts = Counter(token.lower() for gloss in glosses for token in gloss.tokens)
    return [word for word, count in counts.most_common(MAX_FREQUENT_WORDS) if count > 1]


def _guess_defined_pos(example: LabelledGloss, lexicon: Lexicon) -> str:
    """Guess the part of speech of the word that a labelled gloss defines, since an IOB file need not give it.

    A gloss with no supertype defines an adjective. One that opens with its supertype defines a verb, if that word is
    usually a verb ("move quickly") or has an object ("water a plant"). Any other defines a noun.
    """
    roles = [role_of(tag) for tag in example.tags]
    if SUPERTYPE not in roles:
        return "a"
    supertype = roles.index(SUPERTYPE)
    classes = [word.usual_class for word in lexicon.describe(example.tokens)]
    opens_gloss = all(word_class in ("to", "adverb") for word_class in classes[:supertype])
    is_usually_verb = classes[supertype] in ("verb", "auxiliary")
    has_object = supertype + 1 < len(classes) and classes[supertype + 1] == "determiner"
    return "v" if opens_gloss and (is_usually_verb or has_object) else "n"


class TaggerLabeller:
    """A labeller that applies a trained tagger.

    Args:
        wordnet: Describes the words of the glosses.
        embed_words: Gives their vectors, from the embedding that the tagger was trained with.
        arrays: What `train_tagger` returned.
    """

    def __init__(self, wordnet: WordNet, embed_words: EmbedWords, arrays: Mapping[str, np.ndarray]) -> None:
        self._lexicon = Lexicon(wordnet)
        self._embed_words = embed_words
        weights = dict(arrays)
        self._frequent_words = weights.pop(FREQUENT_WORDS_ARRAY).tolist()
        self._network = TaggerNetwork.from_weights(weights)

    def label(self, glosses: Sequence[tuple[str, str]]) -> list[list[Segment]]:
        """Cut each gloss, given with the part of speech of the word that it defines, into segments."""
        tokenized = _tokenize_glosses(glosses)
        segments_by_gloss: list[list[Segment]] = [[] for _ in glosses]
        batches = batches_of_equal_length([gloss.tokens for gloss in tokenized], LABELLING_BATCH_SIZE)
        if not batches:
            return segments_by_gloss
        features = GlossFeatures(tokenized, self._lexicon, self._embed_words, self._frequent_words)
        self._check_dimensions(features.dimensions)
        with repeatable_training():  # for its single thread, which keeps the scores repeatable
            for batch in batches:
                batch_logits = self._network.predict_logits(features.inputs(batch))
                for index, logits in zip(batch, batch_logits, strict=True):
                    gloss, defined_pos = glosses[index]
                    segments_by_gloss[index] = to_segments(gloss, tokenize(gloss), _best_tags(logits, defined_pos))
        return segments_by_gloss

    def _check_dimensions(self, dimensions: int) -> None:
        """Refuse vectors of another length than those that the tagger was trained on."""
        if dimensions != self._network.dimensions:
            raise LexiscopeError(
                f"The role tagger was trained on vectors of {self._network.dimensions} dimensions, and these have "
                f"{dimensions}. Train it again with this embedding."
            )


def _best_tags(logits: np.ndarray, defined_pos: str) -> list[str]:
    """Choose each token's highest-scoring tag, allowing a supertype only in the gloss of a noun or a verb.

    Args:
        logits: One gloss's scores, with shape (tokens, tags). Those of forbidden tags are overwritten.
        defined_pos: The part of speech of the word that the gloss defines.
    """
    if defined_pos not in POS_WITH_SUPERTYPES:
        logits[:, SUPERTYPE_TAG_IDS] = -np.inf
    return [TAGS[tag_id] for tag_id in logits.argmax(axis=1)]
