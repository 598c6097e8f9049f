"""Rebuild the starter's WordNet and GloVe excerpts around the words of its tables."""

import argparse
import csv
import gzip
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

STARTER = Path(__file__).resolve().parent.parent / "resources" / "starter"
GLOVE_MEMBER = "glove.6B.50d.txt"
VOCABULARY_SIZE = 7000
# Concepts keep every sense. Other words keep this many in each part of speech.
SENSES_KEPT = {"noun": 2, "verb": 1, "adj": 2, "adv": 1}
CONCEPT_COLUMNS = {"concept", "pivot", "comparison"}
OTHER_COLUMNS = {"property", "cue", "target", "attribute", "value"}
POINTER_POS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
SENSE_KEY_POS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# Inflected ending and base ending, as in WordNet's morphy.
ENDINGS = {
    "noun": [("s", ""), ("es", ""), ("ies", "y")],
    "verb": [("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")],
    "adj": [("er", ""), ("er", "e"), ("est", ""), ("est", "e")],
    "adv": [],
}
Address = tuple[str, str]  # part of speech, and a byte offset or a lemma


def tokens(text: str) -> list[str]:
    return re.findall(r"[a-z]+|[0-9]+", text.lower())


def read_member(archive: zipfile.ZipFile, name: str) -> list[str]:
    member = min(m for m in archive.namelist() if Path(m).name == name)
    return archive.read(member).decode().splitlines(keepends=True)


def is_licence(line: str) -> bool:
    return line.startswith(" ")


def first_field(line: str) -> str:
    return line.partition(" ")[0]


class WordNet:
    """WordNet's files as raw lines, with just enough parsing to choose among them."""

    def __init__(self, path: Path) -> None:
        names = ["LICENSE", "lexnames", "index.sense"]
        names += [name for pos in ENDINGS for name in (f"index.{pos}", f"data.{pos}", f"{pos}.exc")]
        with zipfile.ZipFile(path) as archive:
            self.files = {name: read_member(archive, name) for name in names}
        self.index = self._keyed("index")
        self.data = self._keyed("data")
        self.exceptions = {
            (pos, first_field(line)): line.split()[1:] for pos in ENDINGS for line in self.files[f"{pos}.exc"]
        }

    def _keyed(self, kind: str) -> dict[Address, str]:
        return {
            (pos, first_field(line)): line
            for pos in ENDINGS
            for line in self.files[f"{kind}.{pos}"]
            if not is_licence(line)
        }

    def bases(self, word: str) -> set[Address]:
        """The index entries of which the word is a form."""
        found = set()
        for pos, endings in ENDINGS.items():
            regular = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
            found |= {(pos, form) for form in [word, *self.exceptions.get((pos, word), regular)]}
        return {entry for entry in found if entry in self.index}

    def senses(self, entry: Address) -> list[Address]:
        fields = self.index[entry].split()
        return [(entry[0], offset) for offset in fields[-int(fields[2]) :]]

    def lemmas(self, synset: Address) -> list[str]:
        fields = self.data[synset].split()
        written = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
        return [re.sub(r"\((a|p|ip)\)$", "", lemma).lower() for lemma in written]

    def above(self, synset: Address) -> list[Address]:
        """Its hypernyms and, for an adjective, the quantity that it is a degree of."""
        pointers = re.findall(r" (?:@i?|=) (\d{8}) ([nv]) ", self.data[synset].partition("|")[0])
        return [(POINTER_POS[pos], offset) for offset, pos in pointers]

    def definition(self, synset: Address) -> str:
        return self.data[synset].partition("|")[2].partition('"')[0]


def table_words(folder: Path, columns: set[str]) -> set[str]:
    words: set[str] = set()
    for path in folder.glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as table:
            for row in csv.DictReader(table):
                for column in columns & row.keys():
                    words.update(tokens(row[column]))
                    # The compound baseball_bat is what tells which sense bat_(baseball) has.
                    words.update(f"{cue}_{word}" for word, cue in re.findall(r"(\w+)_\((\w+)\)", row[column]))
    return words


def choose_synsets(wordnet: WordNet, concepts: set[str], words: set[str]) -> set[Address]:
    pending = [
        synset
        for word in words
        for entry in wordnet.bases(word)
        for synset in wordnet.senses(entry)[: None if word in concepts else SENSES_KEPT[entry[0]]]
    ]
    kept: set[Address] = set()
    while pending:
        synset = pending.pop()
        if synset not in kept:
            kept.add(synset)
            pending += wordnet.above(synset)
    return kept


def excerpt_files(wordnet: WordNet, synsets: set[Address]) -> Iterator[tuple[str, Iterable[str]]]:
    entries = {(synset[0], lemma) for synset in synsets for lemma in wordnet.lemmas(synset)}
    for name in ("LICENSE", "lexnames"):
        yield name, wordnet.files[name]
    for pos in ENDINGS:
        for name, kept in ((f"index.{pos}", entries), (f"data.{pos}", synsets)):
            yield name, [x for x in wordnet.files[name] if is_licence(x) or (pos, first_field(x)) in kept]
        exceptions = wordnet.files[f"{pos}.exc"]
        yield f"{pos}.exc", [x for x in exceptions if any((pos, base) in entries for base in x.split()[1:])]
    senses = wordnet.files["index.sense"]
    yield "index.sense", [x for x in senses if (SENSE_KEY_POS[x.split("%")[1][0]], x.split()[1]) in synsets]


def write_wordnet(wordnet: WordNet, synsets: set[Address], path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, lines in excerpt_files(wordnet, synsets):
            member = zipfile.ZipInfo(f"wordnet/{name}")  # dated 1980, so that a rebuild gives the same bytes
            member.create_system = 3
            member.external_attr = 0o644 << 16
            archive.writestr(member, "".join(lines), zipfile.ZIP_DEFLATED, compresslevel=9)


def choose_vocabulary(wordnet: WordNet, synsets: set[Address], words: set[str], available: list[str]) -> set[str]:
    """The table words and their forms, filled up with the commonest words of the kept synsets."""
    entries = {entry for word in words for entry in wordnet.bases(word)}
    kept = {word for word in available if word in words or wordnet.bases(word) & entries}
    counts = Counter(
        word for synset in synsets for word in tokens(" ".join([wordnet.definition(synset), *wordnet.lemmas(synset)]))
    )
    # The sort is stable, so ties keep GloVe's order of frequency.
    others = sorted((w for w in available if w in counts and w not in kept), key=lambda w: -counts[w])
    return kept | set(others[: max(0, VOCABULARY_SIZE - len(kept))])


def glove_lines(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive, archive.open(GLOVE_MEMBER) as vectors:
        for line in vectors:
            yield line.partition(b" ")[0].decode(), line


def write_glove(source: Path, vocabulary: set[str], path: Path) -> None:
    with path.open("wb") as raw, gzip.GzipFile(filename="", fileobj=raw, mode="wb", mtime=0) as packed:
        packed.writelines(line for word, line in glove_lines(source) if word in vocabulary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wordnet", type=Path, help="WordNet 3.0 as a zip in NLTK's layout")
    parser.add_argument("glove", type=Path, help=f"a zip that holds {GLOVE_MEMBER}")
    parser.add_argument("--output", type=Path, default=STARTER, help="where to write the two excerpts")
    arguments = parser.parse_args()

    concepts = table_words(STARTER, CONCEPT_COLUMNS)
    words = concepts | table_words(STARTER, OTHER_COLUMNS)
    wordnet = WordNet(arguments.wordnet)
    synsets = choose_synsets(wordnet, concepts, words)
    available = [word for word, _ in glove_lines(arguments.glove)]
    vocabulary = choose_vocabulary(wordnet, synsets, words, available)

    arguments.output.mkdir(parents=True, exist_ok=True)
    write_wordnet(wordnet, synsets, arguments.output / "wordnet.zip")
    write_glove(arguments.glove, vocabulary, arguments.output / "glove.50d.txt.gz")
    print(f"Kept {len(synsets):,} synsets and {len(vocabulary):,} vectors.")
    if missing := sorted(word for word in words - vocabulary if "_" not in word):
        print(f"Table words that GloVe lacks: {', '.join(missing)}")


if __name__ == "__main__":
    main()
