"""Draft a Methods paragraph from a design's saved stimuli, which the user may have edited since.

The file does not say what was asked for, so the paragraph gives what its words turned out to be.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean, variance

from more_itertools import map_reduce

from lexiscope.queries.citing.answer_sources import own_columns
from lexiscope.queries.citing.bibliography import Methods, join_citations
from lexiscope.queries.citing.references import OWN_KEY, load_references
from lexiscope.queries.design.methods import listed
from lexiscope.queries.rows import Record
from lexiscope.queries.word_measures import WORD_MEASURES
from lexiscope.sources.tables.table import NUMBER

LEVEL_SUFFIX = "_level"
SOURCE_SUFFIX = "_source"


def with_paragraph(references: Methods, records: Sequence[Record]) -> Methods:
    """Add the paragraph to the references of a design's rows."""
    # A target of priming has two rows, and a lure has one for each word of its list.
    chosen = [row for row in records if row.get("role", "lure") == "lure"]
    words = list({row.get("target") or row.get("word"): row for row in chosen}.values())
    columns = own_columns(records[0])
    factors = [column for column in columns if column.endswith(LEVEL_SUFFIX)]
    measures = [column for column in columns if column in WORD_MEASURES or column + SOURCE_SUFFIX in columns]
    tool = load_references()[OWN_KEY].in_text
    others = join_citations(row.citation for row in references.references if row.citation != tool)
    sentences = [
        f"The {len(words):,} words were chosen with lexiscope ({tool}).",
        *(_levels_sentence(words, factor) for factor in factors),
        *_balance_sentence(words, factors, [name for name in measures if name + LEVEL_SUFFIX not in factors]),
        *_prediction_sentences(words, [column for column in columns if column.endswith(SOURCE_SUFFIX)]),
        f"Their senses and values came from these sources: {others}.",
    ]
    return references._replace(paragraph=" ".join(sentences))


def _levels_sentence(words: Sequence[Record], level_column: str) -> str:
    factor = level_column.removesuffix(LEVEL_SUFFIX)
    levels = []
    for level, its_words in map_reduce(words, lambda word: word[level_column]).items():
        values = _numbers(its_words, factor)
        span = f", from {min(values):.3g} to {max(values):.3g}" if values else ""
        levels.append(f"{level} ({len(its_words):,} words{span})")
    return f"The levels of {factor} were {listed(levels)}."


def _balance_sentence(words: Sequence[Record], factors: Sequence[str], measures: Sequence[str]) -> Iterator[str]:
    cells = map_reduce(words, lambda word: tuple(word[factor] for factor in factors)).values()
    largest = {}
    for measure in measures:
        samples = [_numbers(cell, measure) for cell in cells]
        if len(samples) > 1 and min(map(len, samples)) > 1:
            largest[measure] = max(_cohens_d(*pair) for pair in combinations(samples, 2))
    if largest:
        differences = listed(f"{difference:.2f} in {measure}" for measure, difference in largest.items())
        yield f"The largest standardised difference between two of the {len(cells)} cells was {differences}."


def _prediction_sentences(words: Sequence[Record], source_columns: Sequence[str]) -> Iterator[str]:
    for column in source_columns:
        if count := sum(word[column] == "predicted" for word in words):
            yield f"The values of {column.removesuffix(SOURCE_SUFFIX)} were predictions for {count:,} of the words."


def _cohens_d(first: Sequence[float], second: Sequence[float]) -> float:
    difference = abs(fmean(first) - fmean(second))
    deviation = ((variance(first) + variance(second)) / 2) ** 0.5
    if deviation == 0:
        return float("inf") if difference else 0.0
    return difference / deviation


def _numbers(words: Sequence[Record], column: str) -> list[float]:
    """Read a column's numbers, which a spreadsheet may have saved with decimal commas. Other cells are left out."""
    texts = (str(word.get(column)).replace(",", ".") for word in words)
    return [float(text) for text in texts if NUMBER.fullmatch(text)]
