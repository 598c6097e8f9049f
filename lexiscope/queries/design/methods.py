"""The draft of a design's Methods paragraph."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from more_itertools import flatten, map_reduce

from lexiscope.queries.citing.bibliography import Bibliography, Methods, join_citations
from lexiscope.queries.design.balance import CellComparison
from lexiscope.queries.design.candidates import Candidate
from lexiscope.queries.design.cells import DesignLayout, Level
from lexiscope.queries.design.measures import FormMeasure, Measure, OwnColumn, Rating, Value, WordClass
from lexiscope.queries.design.paradigm import DesignRow, Paradigm, Sets
from lexiscope.queries.design.property_measure import Property
from lexiscope.queries.design.spec import DesignSpec
from lexiscope.queries.design.word_pool import WordPool
from lexiscope.queries.verification.verifier import Verifier
from lexiscope.tasks.norms.model import NormsModel
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.version import __version__


def draft_methods(
    paradigm: Paradigm, layout: DesignLayout, sets: Sets, balance: Sequence[CellComparison], rows: Sequence[DesignRow]
) -> Methods:
    """Describe a design as it turned out, and cite just what its words and values came from."""
    cited = Bibliography(paradigm.pool.run)
    sentences = [
        *_choice(cited, paradigm.spec, paradigm.pool, layout, len(sets)),
        *_matching(cited, paradigm.spec, layout, balance),
        *_sources(cited, list(flatten(sets))),
        *paradigm.sentences(cited, sets, rows),
    ]
    return cited.methods(" ".join(sentences))


def _choice(cited: Bibliography, spec: DesignSpec, pool: WordPool, layout: DesignLayout, n_sets: int) -> Iterator[str]:
    origin = f" from a pool of {len(pool):,}" if pool.questions else ""
    tool = f"lexiscope {__version__} ({cited.work('lexiscope')}; seed {spec.seed})"
    words = next((allowed.measure.name for allowed in layout.shared if isinstance(allowed.measure, WordClass)), "words")
    chose = f"We chose {n_sets * len(layout.cells):,} {words}{origin} with {tool}"
    factors = [f"{factor} ({'; '.join(map(_level_text, levels))})" for factor, levels in layout.levels.items()]
    if len(factors) > 1:
        shape = " × ".join(str(len(levels)) for levels in layout.levels.values())
        yield f"{chose}, {n_sets} for each cell of a {shape} design that crossed {listed(factors)}."
    else:
        yield f"{chose}, {n_sets} for each level of {factors[0]}." if factors else f"{chose}."
    if conditions := [str(allowed) for allowed in layout.shared if not isinstance(allowed.measure, WordClass)]:
        yield f"All were required to meet this: {' and '.join(conditions)}."
    if dictionary := cited.dictionary():
        yield f"Senses and parts of speech were WordNet's ({dictionary})."
    known_by = f"frequency ({cited.work('wordfreq')})"
    if pool.prevalence and pool.prevalence.human_scales:
        known_by = f"prevalence ({cited.source('ratings', pool.prevalence.dataset)}) or else by {known_by}"
    yield f"No two were forms of one word, and well-known words were preferred, by {known_by}."


def _level_text(level: Level) -> str:
    return f"{level.name}: {' and '.join(map(str, level.ranges))}"


def _matching(
    cited: Bibliography, spec: DesignSpec, layout: DesignLayout, balance: Sequence[CellComparison]
) -> Iterator[str]:
    matched = [comparison for comparison in balance if comparison.role == "matched"]
    if not matched:
        return
    names = [measure.name for measure in layout.tolerances]
    yield f"Words were matched in sets, with one from each cell, on {listed(names)}."
    limits = [f"{most:g} in {measure.name}" for measure, most in layout.tolerances.items() if most < float("inf")]
    if limits:
        yield f"The words of a set differed by at most {listed(limits)}."
    largest = max(comparison.size() for comparison in matched)
    n_equivalent = sum(comparison.equivalent for comparison in matched)
    yield (
        f"The largest standardised difference between two cells on these measures was d = {largest:.2f}, and "
        f"{n_equivalent} of the {len(matched)} comparisons showed equivalence within ±{spec.equivalence:g} standard "
        f"deviations (two one-sided paired t tests, α = .05; {cited.work('equivalence-tests')})."
    )


def _sources(cited: Bibliography, chosen: Sequence[Candidate]) -> Iterator[str]:
    """Say where the chosen words' values on each measure come from."""
    pairs = flatten(candidate.values.items() for candidate in chosen)
    values_by_measure: dict[Measure, list[Value]] = map_reduce(pairs, lambda pair: pair[0], lambda pair: pair[1])
    for measure, values in values_by_measure.items():
        counts = Counter((value.source, str(value.dataset)) for value in values).most_common()
        match measure:
            case FormMeasure(word_measure=word_measure) if word_measure.works:
                citations = join_citations(map(cited.work, word_measure.works))
                yield f"By {measure.name} we mean the {word_measure.description} ({citations})."
            case OwnColumn():
                yield f"Values of {measure.name} were taken from our own data."
            case Rating():
                origins = {_rating_origin(cited, measure, *origin): count for origin, count in counts}
                yield f"Values of {measure.name} were {_with_counts(origins)}.{_unit_sentence(cited, measure, values)}"
            case Property():
                origins = {_property_origin(cited, measure, *origin): count for origin, count in counts}
                yield f"The property '{measure.name}' was {_with_counts(origins)}."


def _rating_origin(cited: Bibliography, rating: Rating, source: str | None, dataset: str) -> str:
    if source == "human":
        return f"people's ratings ({cited.source('ratings', dataset)})"
    return (
        f"a model's predictions ({cited.model(rating.pool.run.final_model('ratings', RatingsModel, dataset).record)})"
    )


def _unit_sentence(cited: Bibliography, rating: Rating, values: Sequence[Value]) -> str:
    """Say how ratings from several data sets were brought together."""
    scale = rating.scale
    converted = {rated.dataset.name for rated, convert in scale.human_scales.items() if not convert.keeps_values}
    datasets = {value.dataset for value in values}
    if not converted.isdisjoint(datasets):
        return f" These were put in one unit ({cited.source('ratings', scale.dataset)}) by equipercentile linking."
    return " These have the same range, and were pooled as they are." if len(datasets) > 1 else ""


def _property_origin(cited: Bibliography, measure: Property, source: str | None, dataset: str) -> str:
    run = measure.pool.run
    if dataset not in run.dataset_names("norms"):
        if source == "human" and dataset in run.dataset_names("verification"):
            return f"settled by people's judgements ({cited.source('verification', dataset)})"
        return f"judged by a model ({cited.model(Verifier.of(run).final.record)})"
    if source == "human":
        return f"settled by people's listings ({cited.source('norms', dataset)})"
    return f"judged by a model ({cited.model(run.final_model('norms', NormsModel, dataset).record)})"


def _with_counts(origins: Mapping[str, int]) -> str:
    """List where values come from and, if that is more than one place, for how many words."""
    if len(origins) == 1:
        return listed(origins)
    return listed(f"{origin} for {count:,} {'word' if count == 1 else 'words'}" for origin, count in origins.items())


def listed(texts: Iterable[str]) -> str:
    """Join some texts as in "a, b and c"."""
    *others, last = texts
    return f"{', '.join(others)} and {last}" if others else last
