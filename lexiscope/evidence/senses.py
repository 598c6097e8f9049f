"""Index what is said of single senses: the words of definitions with their roles, and WordNet's own links.

A term is a content word in its dictionary form. A role is the part that a phrase plays in a definition, such as
supertype or purpose.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from lexiscope.core.items import PARTS_OF_SPEECH, Synset
from lexiscope.core.store import read_table
from lexiscope.evidence.index import FACTS, database, write_index
from lexiscope.evidence.roles.segments import Labeller, Segment
from lexiscope.language.english import English
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import bare_word, normalize

DICTIONARY_POS_CODES = {"verb": "v", "adj": "a", "adjective": "a", "adv": "r", "adverb": "r"}  # any other is a noun
LEMMAS_PER_LINK = 3
NOT_AN_ANCESTOR = 99  # further than any ancestor is


class Statement(NamedTuple):
    """What is said of one sense. The fields are those of the same names in FACTS."""

    term: str
    relation: str
    value: str
    phrase: str | None = None
    parent: str | None = None
    parent_sense: str | None = None


class NamedSense(NamedTuple):
    """A sense of a word, with its part of speech."""

    name: str
    pos: str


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

    synsets = list(wordnet.all_synsets())
    labelled_glosses = labeller.label([(synset.gloss, synset.pos) for synset in synsets])
    statements = {
        synset.name: _gloss_statements(synset.gloss, segments, english, partial(sense_of_supertype, synset))
        for synset, segments in zip(synsets, labelled_glosses, strict=True)
    }
    _write(_senses_by_word(wordnet), statements, output, "definition")


def _nearest_ancestor(senses: Sequence[str], synset: Synset, wordnet: WordNet) -> str | None:
    """Choose the one of some senses that is nearest above the synset, or else the first."""
    # Distances are taken from the hypernyms, since many synsets share those, and their ancestors are remembered.
    distances_from_hypernyms = [wordnet.ancestors(hypernym) | {hypernym: 0} for hypernym in synset.hypernyms]

    def distance_to(sense: str) -> int:
        known = [distances[sense] for distances in distances_from_hypernyms if sense in distances]
        return min(known, default=NOT_AN_ANCESTOR)

    return min(senses, key=distance_to, default=None)


def index_definitions(table: Path, english: English, labeller: Labeller, output: Path) -> None:
    """Index another dictionary's definitions. Its senses are named WORD#1, WORD#2 and so on, with the nouns first."""
    definitions = sorted(
        _read_definitions(table, english), key=lambda definition: PARTS_OF_SPEECH.index(definition.pos)
    )
    labelled_glosses = labeller.label([(definition.gloss, definition.pos) for definition in definitions])
    senses_by_word: dict[str, list[NamedSense]] = defaultdict(list)
    statements = {}
    for (word, pos, gloss), segments in zip(definitions, labelled_glosses, strict=True):
        sense = f"{word}#{len(senses_by_word[word]) + 1}"
        senses_by_word[word].append(NamedSense(sense, pos))
        statements[sense] = _gloss_statements(gloss, segments, english, partial(_first_noun_sense, pos=pos))
    _write(senses_by_word, statements, output, "definition")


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


def _gloss_statements(
    gloss: str, segments: list[Segment], english: English, sense_of_supertype: Callable[[str], str | None]
) -> list[Statement]:
    """Make a statement of each term of a gloss in each of its roles, except for terms that the gloss denies."""
    asserted_terms = english.terms(gloss)
    statements: dict[tuple[str, str], Statement] = {}
    for role, phrase in segments:
        supertype = english.headword(normalize(phrase)) if role == "supertype" else None
        supertype_sense = sense_of_supertype(supertype) if supertype else None
        parent = supertype if supertype_sense else None
        for term in english.terms(phrase):
            if term in asserted_terms:
                statements.setdefault((term, role), Statement(term, role, gloss, phrase, parent, supertype_sense))
    return list(statements.values())


def index_links(english: English, output: Path) -> None:
    """Index WordNet's hypernyms, parts and other links, except for antonyms."""
    synsets = list(english.wordnet.all_synsets())
    head_terms = {synset.name: _head_terms(synset, english) for synset in synsets}
    statements = {synset.name: list(_link_statements(synset, head_terms)) for synset in synsets}
    _write(_senses_by_word(english.wordnet), statements, output, "taxonomy")


def _head_terms(synset: Synset, english: English) -> list[HeadTerm]:
    """Pair each of a synset's first few lemmas with its last term, since a sea horse is no evidence for the sea."""
    lemmas = map(normalize, synset.lemmas[:LEMMAS_PER_LINK])
    return [HeadTerm(lemma, terms[-1]) for lemma in lemmas if (terms := english.terms(lemma))]


def _link_statements(synset: Synset, head_terms: Mapping[str, list[HeadTerm]]) -> Iterator[Statement]:
    """Make a statement of each head term of every synset that this one links to. `head_terms` are by synset."""
    for hypernym in synset.hypernyms:
        for lemma, head in head_terms[hypernym]:
            yield Statement(head, "IsA", lemma, parent=lemma, parent_sense=hypernym)
    for relation, target in zip(synset.link_relations, synset.link_targets, strict=True):
        if relation != "Antonym":
            yield from (Statement(head, relation, lemma) for lemma, head in head_terms[target])


def _senses_by_word(wordnet: WordNet) -> dict[str, list[NamedSense]]:
    """List each word's senses by part of speech, nouns first, and within that in WordNet's order."""
    senses: dict[str, list[NamedSense]] = defaultdict(list)
    for entry in sorted(wordnet.all_entries(), key=lambda entry: PARTS_OF_SPEECH.index(entry.pos)):
        senses[normalize(entry.word)] += [NamedSense(name, entry.pos) for name in entry.synsets]
    return senses


def _write(
    senses_by_word: Mapping[str, list[NamedSense]], statements: Mapping[str, list[Statement]], output: Path, kind: str
) -> None:
    """Write the index, in which every word has the statements of each of its senses."""
    sense_rows = [
        (word, sense.name, sense.pos, rank)
        for word, senses in senses_by_word.items()
        for rank, sense in enumerate(senses)
    ]
    statement_rows = [(sense, *statement) for sense, of_sense in statements.items() for statement in of_sense]
    with database(output) as connection:
        connection.register("senses", _arrow_table(sense_rows, ["concept", "sense", "pos", "sense_rank"]))
        connection.register("statements", _arrow_table(statement_rows, ["sense", *Statement._fields]))
        connection.execute(
            """
            CREATE VIEW facts AS
            SELECT *, concept AS subject, 1 AS weight, false AS backward, true AS whole, NULL::BIGINT[] AS images
            FROM senses JOIN statements USING (sense)
            """
        )
        write_index(connection, output, kind)


def _arrow_table(rows: Sequence[tuple[object, ...]], columns: Sequence[str]) -> pa.Table:
    """Make a table of rows that have these columns of FACTS."""
    schema = pa.schema(map(FACTS.field, columns))
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(schema)))
