"""The evidence that a cue, such as the "baseball" of bat (baseball), gives for a sense, and how much each kind counts.

docs/senses.md says where the two sets of weights come from. scripts/fit_sense_weights.py fits new ones.
"""

from typing import NamedTuple


class CueFeatures(NamedTuple):
    """What a cue says for one sense. The weights of these features have the same fields."""

    compound: float  # the cue and the word make a compound that is this sense, or a kind of it
    synonym: float  # the cue is a lemma of the sense
    hypernym: float  # the cue names what the sense is a kind of; the nearer, the higher
    gloss_overlap: float  # the share of the cue's terms that the sense's gloss and lemmas have
    related_overlap: float  # the same for its examples, and the glosses and lemmas of related synsets
    relatedness: float  # the cue's standardised cosine with the gloss; NaN if no embedding has the cue
    prior: float  # the sense's log-odds without the cue

    def dictionary_total(self) -> float:
        """Add up the features that come from WordNet itself, and not from an embedding."""
        return self.compound + self.synonym + self.hypernym + self.gloss_overlap + self.related_overlap


# The columns of two features in an array of them.
RELATEDNESS = CueFeatures._fields.index("relatedness")
PRIOR = CueFeatures._fields.index("prior")

EMBEDDING_WEIGHTS = CueFeatures(
    compound=4.0,
    synonym=0.3,
    hypernym=1.7,
    gloss_overlap=0.8,
    related_overlap=2.1,
    relatedness=2.1,
    prior=0.65,
)
DICTIONARY_WEIGHTS = CueFeatures(  # for a cue that no embedding has
    compound=4.0,
    synonym=1.0,
    hypernym=3.8,
    gloss_overlap=4.0,
    related_overlap=3.8,
    relatedness=0.0,
    prior=0.4,
)
# What a sense must score under each set of weights, apart from its prior, for the cue to fit it at all.
EMBEDDING_THRESHOLD = 3.5
DICTIONARY_THRESHOLD = 0.1
LEAST_SHARE_BEYOND_WORD = 0.4  # of a cue's relatedness to a gloss, where only the embeddings tie the two
