"""Index what is said of single senses: the words of definitions with their roles, and WordNet's own links.

A term is a content word in its dictionary form. A role is the part that a phrase plays in a definition, such as
supertype or purpose.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf
from pathlib import Path
from typing import NamedTuple

from lexiscope.core.items import PARTS_OF_SPEECH, Synset
from lexiscope.core.store import read_table
from lexiscope.evidence.roles.segments import SUPERTYPE, Labeller, Segment
from lexiscope.evidence.sense_index import DictionaryEntry, Statement, write_sense_index
from lexiscope.language.english import English
from lexiscope.language.lemmas import NEGATED_PHRASE
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import bare_word, normalize

DICTIONARY_POS_CODES = {"verb": "v", "adj": "a", "adjective": "a", "adv": "r", "adverb": "r"}  # any other is a noun
LEMMAS_PER_LINK = 3
IS_A = "IsA"  # the relation of a link to a hypernym


class HeadTerm(NamedTuple):
    """The term that stands for a lemma, as horse does for sea horse."""

    lemma: str
    term: str


class Definition(NamedTuple):
    """One sense in a dictionary."""

    word: str
    pos: str
    gloss: str


def index_glosses(english: English, labeller: Labeller, output: Path) -> None:
    """Index WordNet's definitions, each term with the role that `labeller` gives it."""
    wordnet = english.wordnet

    @cache
    def senses_named(supertype: str, pos: str) -> list[str]:
        entries = english.lemmatizer.lemma_entries(supertype, pos)
        return [name for entry in entries if normalize(entry.word) == supertype for name in entry.synsets]

    def sense_of_supertype(synset: Synset, supertype: str) -> str | None:
        return _nearest_ancestor(senses_named(supertype, synset.pos), synset, wordnet)

    reader = _GlossReader(english)
    synsets = list(wordnet.all_synsets())
    labelled_glosses = labeller.label([(synset.gloss, synset.pos) for synset in synsets])
    statements = {
        synset.name: reader.statements(synset.gloss, segments, partial(sense_of_supertype, synset))
        for synset, segments in zip(synsets, labelled_glosses, strict=True)
    }
    write_sense_index(_wordnet_entries(wordnet), statements, output, "definition")


def _nearest_ancestor(senses: Sequence[str], synset: Synset, wordnet: WordNet) -> str | None:
    """Choose the one of some senses that is nearest above the synset, or else the first."""
    if len(senses) <= 1:
        return next(iter(senses), None)
    for sense in senses:
        if sense in synset.hypernyms:  # as it usually is
            return sense
    distances = wordnet.ancestors(synset.name)
    return min(senses, key=lambda sense: distances.get(sense, inf))


def index_definitions(table: Path, english: English, labeller: Labeller, output: Path) -> None:
    """Index another dictionary's definitions. Its senses are named WORD#1, WORD#2 and so on, with the nouns first."""
    definitions = sorted(
        _read_definitions(table, english), key=lambda definition: PARTS_OF_SPEECH.index(definition.pos)
    )
    labelled_glosses = labeller.label([(definition.gloss, definition.pos) for definition in definitions])
    sense_counts: Counter[str] = Counter()
    entries = []
    reader = _GlossReader(english)
    statements = {}
    for (word, pos, gloss), segments in zip(definitions, labelled_glosses, strict=True):
        sense_counts[word] += 1
        sense = f"{word}#{sense_counts[word]}"
        entries.append(DictionaryEntry(word, pos, [sense]))
        statements[sense] = reader.statements(gloss, segments, partial(_first_noun_sense, pos=pos))
    write_sense_index(entries, statements, output, "definition")


def _first_noun_sense(supertype: str, pos: str) -> str | None:
    """Take a noun's supertype in its first sense. For another part of speech, that sense would likely be a noun."""
    return f"{supertype}#1" if pos == "n" else None


def _read_definitions(table: Path, english: English) -> list[Definition]:
    """Read a knowledge table's distinct rows. A plural stands for its singular, unless that has an entry itself."""
    columns = read_table(table, ["concept", "relation", "value"]).to_pydict()
    listed_words = list(map(bare_word, columns["concept"]))
    listed = set(listed_words)
    singulars = map(english.headword, listed_words)
    words = [word if singular in listed else singular for word, singular in zip(listed_words, singulars, strict=True)]
    rows = dict.fromkeys(zip(words, columns["relation"], columns["value"], strict=True))
    return [Definition(word, DICTIONARY_POS_CODES.get(pos.lower(), "n"), gloss) for word, pos, gloss in rows]


class _GlossReader:
    """Turns labelled glosses into statements. Many glosses share a phrase, so each one's terms are found once."""

    def __init__(self, english: English) -> None:
        self._english = english
        self._terms = cache(english.terms)

    def statements(
        self, gloss: str, segments: list[Segment], sense_of_supertype: Callable[[str], str | None]
    ) -> list[Statement]:
        """Make a statement of each term of a gloss in each of its roles, except for terms that the gloss denies."""
        statements: dict[tuple[str, str], Statement] = {}
        for role, phrase in segments:
            supertype = self._english.headword(normalize(phrase)) if role == SUPERTYPE else None
            supertype_sense = sense_of_supertype(supertype) if supertype else None
            parent = supertype if supertype_sense else None
            for term in self._terms(phrase):
                statements.setdefault((term, role), Statement(term, role, gloss, phrase, parent, supertype_sense))
        if not NEGATED_PHRASE.search(normalize(gloss)):
            return list(statements.values())
        # A negation may reach over several phrases.
        asserted_terms = self._english.terms(gloss)
        return [statement for statement in statements.values() if statement.term in asserted_terms]


def index_links(english: English, output: Path) -> None:
    """Index WordNet's hypernyms, parts and other links, except for antonyms."""

    @cache
    def statements_of_link(relation: str, target: str) -> list[Statement]:
        if relation == IS_A:
            return [Statement(term, IS_A, lemma, parent=lemma, parent_sense=target) for lemma, term in heads(target)]
        return [Statement(term, relation, lemma) for lemma, term in heads(target)]

    @cache
    def heads(name: str) -> list[HeadTerm]:
        return _head_terms(english.wordnet[name], english)

    statements = {
        synset.name: [statement for link in _links(synset) for statement in statements_of_link(*link)]
        for synset in english.wordnet.all_synsets()
    }
    write_sense_index(_wordnet_entries(english.wordnet), statements, output, "taxonomy")


def _head_terms(synset: Synset, english: English) -> list[HeadTerm]:
    """Pair each of a synset's first few lemmas with its last term, since a sea horse is no evidence for the sea."""
    lemmas = map(normalize, synset.lemmas[:LEMMAS_PER_LINK])
    return [HeadTerm(lemma, terms[-1]) for lemma in lemmas if (terms := english.terms(lemma))]


def _links(synset: Synset) -> list[tuple[str, str]]:
    """List the relation and the target of each of a synset's links, except for antonyms."""
    others = zip(synset.link_relations, synset.link_targets, strict=True)
    return [(IS_A, hypernym) for hypernym in synset.hypernyms] + [link for link in others if link[0] != "Antonym"]


def _wordnet_entries(wordnet: WordNet) -> list[DictionaryEntry]:
    """List WordNet's entries by part of speech, nouns first."""
    by_part_of_speech = sorted(wordnet.all_entries(), key=lambda entry: PARTS_OF_SPEECH.index(entry.pos))
    return [DictionaryEntry(normalize(entry.word), entry.pos, entry.synsets) for entry in by_part_of_speech]
