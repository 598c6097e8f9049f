"""Generated files with the sizes, shapes and compressibility of the real sources. They are not real data.

Each function takes a folder, where the file is kept for the next run, and a scale, where 1 is full size.
"""

import gzip
import json
import random
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
from wordfreq import top_n_list

CONCEPTNET_LINES, CONCEPTNET_ENGLISH = 34_074_917, 3_423_004
IMAGES, RELATIONSHIPS_PER_IMAGE, OBJECTS_PER_IMAGE = 108_077, 21, 35
VOCABULARY = 400_000
# Roughly ConceptNet's shares, in per cent.
RELATIONS = {
    **{"Antonym": 1, "AtLocation": 1, "CapableOf": 1, "DerivedFrom": 6, "EtymologicallyRelatedTo": 2},
    **{"FormOf": 12, "HasA": 1, "HasContext": 4, "HasProperty": 1, "IsA": 5, "PartOf": 1},
    **{"RelatedTo": 44, "Synonym": 20, "UsedFor": 1},
}
LANGUAGES = ("de", "es", "fi", "fr", "it", "ja", "la", "pt", "ru")
PREDICATES = ("ON", "on", "has", "IN", "OF", "wearing", "with", "behind", "holding", "near", "on top of")


@cache
def _words() -> list[str]:
    """Real English words, commonest first, so that the evidence index has real work to do."""
    return [word for word in top_n_list("en", 300_000) if word.isascii() and word.isalpha()]


def _zipf_words(rng: random.Random, vocabulary: int, offset: int) -> Callable[[], str]:
    words = _words()[100 : 100 + vocabulary]
    weights = list(accumulate(1 / (rank + offset) for rank in range(len(words))))

    def draws() -> Iterator[str]:
        while True:
            yield from rng.choices(words, cum_weights=weights, k=10_000)

    return draws().__next__


@contextmanager
def renamed_when_done(path: Path) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial")
    yield partial
    partial.replace(path)


def text_vectors(folder: Path, scale: float = 1, dimensions: int = 300) -> Path:
    """400,000 words in GloVe's layout."""
    path = folder / f"vectors-{dimensions}d-{scale:g}.txt"
    if not path.exists():
        rng = np.random.default_rng(0)
        numbers = np.array([f"{number:.5g}" for number in rng.normal(0, 0.4, 200_000)], dtype=object)
        with renamed_when_done(path) as partial, partial.open("w") as file:
            for row in range(int(VOCABULARY * scale)):
                file.write(f"word{row} {' '.join(numbers[rng.integers(len(numbers), size=dimensions)])}\n")
    return path


def conceptnet(folder: Path, scale: float = 1) -> Path:
    """34 million assertions in 10 GB, a tenth of them English at both ends, in runs like the sorted file."""
    path = folder / f"conceptnet-{scale:g}.csv.gz"
    if not path.exists():
        rng = random.Random(0)
        draw = _zipf_words(rng, 300_000, 300)
        with renamed_when_done(path) as partial, gzip.open(partial, "wt", compresslevel=6) as file:
            for relation, share in RELATIONS.items():
                lines = int(CONCEPTNET_LINES * scale * share / 100)
                english = lines * CONCEPTNET_ENGLISH // CONCEPTNET_LINES
                # Half of the foreign words point at an English one.
                runs = [("en", english), *((code, (lines - english) // len(LANGUAGES)) for code in LANGUAGES)]
                for language, count in sorted(runs):
                    starts = sorted(draw() for _ in range(count // 2))
                    file.write("".join(_assertions(relation, language, start, draw(), rng) for start in starts))
    return path


def _assertions(relation: str, language: str, start_word: str, end_word: str, rng: random.Random) -> str:
    start = f"/c/{language}/{start_word}{rng.choice(('', '/n', '/v', '/n/wikt/en_1'))}"
    other = f"/c/en/{end_word}_{start_word}" if language == "en" else f"/c/{language}/{end_word}"
    details = (
        '{"dataset": "/d/wiktionary/en", "license": "cc:by-sa/4.0", "sources": [{"contributor": '
        '"/s/resource/wiktionary/en", "process": "/s/process/wikiparsec/2"}], '
        f'"weight": {rng.choice((1.0, 1.0, 1.0, 2.0))}}}'
    )
    return "".join(
        f"/a/[/r/{relation}/,{start}/,{end}/]\t/r/{relation}\t{start}\t{end}\t{details}\n"
        for end in (f"/c/en/{end_word}", other)
    )


def vg_relationships(folder: Path, scale: float = 1) -> Path:
    """108,077 images with 2.3 million relationships in 743 MB, zipped."""
    rng = random.Random(0)
    draw = _zipf_words(rng, 30_000, 2)

    def relationships(image: int) -> list[dict[str, object]]:
        objects = [_object(rng, image, draw()) for _ in range(RELATIONSHIPS_PER_IMAGE)]
        return [
            {
                "predicate": rng.choice(PREDICATES),
                "object": rng.choice(objects),
                "relationship_id": image * RELATIONSHIPS_PER_IMAGE + number,
                "synsets": ["along.r.01"],
                "subject": rng.choice(objects),
            }
            for number in range(RELATIONSHIPS_PER_IMAGE)
        ]

    return _images(folder, scale, "relationships", relationships)


def vg_attributes(folder: Path, scale: float = 1) -> Path:
    """108,077 images with 3.8 million objects and 2.8 million attributes, zipped."""
    rng = random.Random(1)
    draw = _zipf_words(rng, 30_000, 2)

    def objects(image: int) -> list[dict[str, object]]:
        found = [_object(rng, image, draw()) for _ in range(OBJECTS_PER_IMAGE)]
        for described in found[::2]:
            described["attributes"] = [draw() for _ in range(rng.randint(1, 2))]
        return found

    return _images(folder, scale, "attributes", objects)


def _object(rng: random.Random, image: int, name: str) -> dict[str, object]:
    named = {"name": name} if rng.random() < 0.7 else {"names": [name], "merged_object_ids": [image]}
    box = {side: rng.randrange(500) for side in "hwyx"}
    return {
        **named,
        "synsets": [f"{name}.n.01"],
        "object_id": 1_000_000 + 40 * image + rng.randrange(40),
        **box,
    }


def _images(folder: Path, scale: float, key: str, items: Callable[[int], list[dict[str, object]]]) -> Path:
    path = folder / f"vg-{key}-{scale:g}.json.zip"
    if not path.exists():
        with (
            renamed_when_done(path) as partial,
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive,
            archive.open(f"{key}.json", "w") as file,
        ):
            for image in range(int(IMAGES * scale)):
                record = json.dumps({key: items(image), "image_id": image + 1})
                file.write(f"{', ' if image else '['}{record}".encode())
            file.write(b"]")
    return path
