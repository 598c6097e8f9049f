"""Items as the fused model sees them: vectors, evidence and a few numbers, none of which uses a label."""

import numpy as np

from lexiscope.evidence.sparse import Views, source_matrices, term_matrix
from lexiscope.language.english import PHYSICAL, Concept, Lexicon
from lexiscope.language.wordnet import PARTS_OF_SPEECH
from lexiscope.language.words import normalize
from lexiscope.modelling.resources import Context, Names
from lexiscope.vectors.embedders import unit_rows


def _sense_count(lexicon: Lexicon, word: str, concept: Concept) -> int:
    """How often a word was tagged in the concept's sense."""
    entries = lexicon.wordnet.entries(word.replace(" ", "_")).values()
    return sum(
        n
        for entry in entries
        for name, n in zip(entry.synsets, entry.counts, strict=True)
        if name == concept.sense_name
    )


def _head(lexicon: Lexicon, concept: Concept) -> Concept:
    """A synset under its most usual word: depository_financial_institution.n.01 is "bank"."""
    if not (concept.is_synset and concept.sense):
        return concept
    words = map(normalize, concept.sense.lemmas)
    word = max(words, key=lambda word: np.log1p(_sense_count(lexicon, word, concept)) + lexicon.zipf(word) / 2)
    return concept._replace(word=word, lemma=word)


def _numbers(lexicon: Lexicon, head: Concept) -> list[float]:
    entries = lexicon.wordnet.entries(head.lemma.replace(" ", "_")).values()
    in_sense, in_all = _sense_count(lexicon, head.lemma, head), sum(sum(entry.counts) for entry in entries)
    sense = head.sense
    return [
        lexicon.zipf(head.lemma),
        np.log1p(sum(len(entry.synsets) for entry in entries)),
        np.log1p(in_sense),
        (in_sense + 0.5) / (in_all + 1),
        np.log1p(len(head.word)),
        head.word != head.lemma,
        bool(sense and sense.category in PHYSICAL),
        *(bool(sense and sense.pos == pos) for pos in PARTS_OF_SPEECH[:3]),
    ]


def _own_terms(lexicon: Lexicon, head: Concept) -> dict[str, float]:
    synonyms = head.sense.lemmas if head.sense and head.is_synset else []
    terms = {lexicon.lemmatizer.term(word.lower()): 0.4 for word in synonyms if word.isalpha()}
    own = lexicon.lemmatizer.terms_of_word(head.word)
    return terms | dict.fromkeys(own, 1 / len(own))


def _opposites(lexicon: Lexicon, head: Concept) -> dict[str, float]:
    links = zip(head.sense.link_relations, head.sense.link_targets, strict=True) if head.sense else ()
    return {name.rsplit(".", 2)[0]: 1.0 for relation, name in links if relation == "Antonym"}


def describe(items: Names, context: Context) -> Views:
    lexicon, concepts = context.lexicon, context.concepts(items)
    heads = [_head(lexicon, concept) for concept in concepts]
    views: Views = {
        "numbers": np.array([_numbers(lexicon, head) for head in heads], np.float32),
        "own": term_matrix(_own_terms(lexicon, head) for head in heads),
        "opposites": term_matrix(_opposites(lexicon, head) for head in heads),
        "category": term_matrix({head.sense.category: 1.0} if head.sense else {} for head in heads),
    }
    for name, embedding in context.embeddings.items():
        views[f"word:{name}"] = unit_rows(embedding.concepts(concepts))
        views[f"head:{name}"] = unit_rows(embedding.words([head.word for head in heads]))
        views[f"gloss:{name}"] = unit_rows(embedding.glosses(concepts))
    for name, source in context.sources.items():
        views[f"terms:{name}"], views[f"strengths:{name}"] = source_matrices(source, heads)
    return views
