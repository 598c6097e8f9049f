"""Index what is said of single senses: definitions by role, and WordNet's own links."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa

from lexiscope.core.items import PARTS_OF_SPEECH, Synset
from lexiscope.core.store import read_table
from lexiscope.evidence.index import FACTS, database, write_index
from lexiscope.evidence.roles.segments import Labeller, Segment
from lexiscope.language.english import English
from lexiscope.language.wordnet import WordNet
from lexiscope.language.words import bare_word, normalize

Statement = tuple[str, str, str, str | None, str | None, str | None]  # term, relation, value, phrase, parent, its sense
Senses = dict[str, list[tuple[str, str]]]  # each word's senses in order, with their parts of speech
POS_CODES = {"verb": "v", "adj": "a", "adjective": "a", "adv": "r", "adverb": "r"}


def index_glosses(english: English, labeller: Labeller, output: Path) -> None:
    wordnet = english.wordnet
    synsets = list(wordnet.all_synsets())

    def statements(synset: Synset, segments: list[Segment]) -> list[Statement]:
        def supertype_sense(supertype: str) -> str | None:
            """The gloss names the word; the taxonomy, where it can, tells which sense is meant."""
            entries = english.lemmatizer.forms(supertype, synset.pos)
            senses = [name for entry in entries if normalize(entry.word) == supertype for name in entry.synsets]
            ancestors = wordnet.ancestors(synset.name)
            return min(senses, key=lambda name: ancestors.get(name, 99), default=None)

        return _gloss_statements(synset.gloss, segments, english, supertype_sense)

    labelled = labeller.label([(synset.gloss, synset.pos) for synset in synsets])
    by_sense = {s.name: statements(s, segments) for s, segments in zip(synsets, labelled, strict=True)}
    _write(_senses_by_word(wordnet), by_sense, output, "definition")


def index_definitions(table: Path, english: English, labeller: Labeller, output: Path) -> None:
    columns = read_table(table, ["concept", "relation", "value"]).to_pydict()
    words = list(map(bare_word, columns["concept"]))
    listed = set(words)
    # A plural stands for its singular, unless that has an entry of its own.
    words = [word if (singular := english.headword(word)) in listed else singular for word in words]
    rows = zip(words, columns["relation"], columns["value"], strict=True)
    glosses = [(word, POS_CODES.get(pos.lower(), "n"), gloss) for word, pos, gloss in dict.fromkeys(rows)]
    glosses.sort(key=lambda row: PARTS_OF_SPEECH.index(row[1]))
    senses: Senses = defaultdict(list)
    by_sense = {}
    for (word, pos, gloss), segments in zip(glosses, labeller.label([(g, pos) for _, pos, g in glosses]), strict=True):
        sense = f"{word}#{len(senses[word]) + 1}"
        senses[word].append((sense, pos))
        first_sense = (lambda supertype: f"{supertype}#1") if pos == "n" else (lambda _: None)
        by_sense[sense] = _gloss_statements(gloss, segments, english, first_sense)
    _write(senses, by_sense, output, "definition")


def index_links(english: English, output: Path) -> None:
    wordnet = english.wordnet

    def statements(synset: Synset) -> Iterator[Statement]:
        links = [("IsA", name) for name in synset.hypernyms]
        for relation, name in [*links, *zip(synset.link_relations, synset.link_targets, strict=True)]:
            for lemma in map(normalize, wordnet[name].lemmas[:3] if relation != "Antonym" else []):
                parent = name if relation == "IsA" else None
                # The head alone: a sea horse is not evidence for the sea.
                for term in english.terms(lemma)[-1:]:
                    yield term, relation, lemma, None, parent and lemma, parent

    by_sense = {synset.name: list(statements(synset)) for synset in wordnet.all_synsets()}
    _write(_senses_by_word(wordnet), by_sense, output, "taxonomy")


def _gloss_statements(
    gloss: str, segments: list[Segment], english: English, supertype_sense: Callable[[str], str | None]
) -> list[Statement]:
    asserted = english.terms(gloss)
    statements: dict[tuple[str, str], Statement] = {}
    for role, phrase in segments:
        parent = english.headword(normalize(phrase)) if role == "supertype" else None
        parent_sense = supertype_sense(parent) if parent else None
        for term in english.terms(phrase):
            if term in asserted:
                statements.setdefault((term, role), (term, role, gloss, phrase, parent_sense and parent, parent_sense))
    return list(statements.values())


def _senses_by_word(wordnet: WordNet) -> Senses:
    senses: Senses = defaultdict(list)
    for entry in sorted(wordnet.all_entries(), key=lambda entry: PARTS_OF_SPEECH.index(entry.pos)):
        senses[normalize(entry.word)] += [(name, entry.pos) for name in entry.synsets]
    return senses


def _write(senses: Senses, by_sense: dict[str, list[Statement]], output: Path, kind: str) -> None:
    rows: Iterable[tuple[object, ...]] = (
        (word, term, word, relation, value, phrase, 1.0, False, True, sense, pos, rank, parent, parent_sense, None)
        for word, names in senses.items()
        for rank, (sense, pos) in enumerate(names)
        for term, relation, value, phrase, parent, parent_sense in by_sense[sense]
    )
    batches = []
    while chunk := list(islice(rows, 100_000)):
        batches.append(pa.record_batch(list(zip(*chunk, strict=True)), schema=FACTS))
    with database(output) as connection:
        connection.register("facts", pa.Table.from_batches(batches, FACTS))
        write_index(connection, output, kind)
