"""Tell which columns of a table of ratings are scales, and which hold their spreads and counts."""

import re
from functools import cache
from typing import NamedTuple

from more_itertools import duplicates_everseen, locate, map_reduce, minmax

from lexiscope.errors import unknown_name
from lexiscope.sources.tables.headers import header_key, words_of
from lexiscope.sources.tables.numbers import FEWEST_VALUES, USUAL_CODES, as_number, holds_numbers
from lexiscope.sources.tables.questions import AmbiguityError, config_line
from lexiscope.sources.tables.table import NUMBER, UserTable, listing

MEANS = ("mean", "means", "average", "avg", "m")
SPREADS = ("sd", "std", "stdev", "stddev")
COUNTS = ("n", "rat", "raters", "count", "nobs")
# The keys of whole headers, as Kuperman's and Brysbaert's norms have them.
COUNT_OF_ANSWERS = "occurnum"
COUNT_OF_ASKED = "total"
COUNT_OF_ABSTAINERS = "unknown"
STATISTICS = {*MEANS, *SPREADS, *COUNTS}
# "S.D.", "standard deviation", "St Dev", or the end of "AROSD".
SPELT_OUT_SPREAD = re.compile(r"\bs\.d\b\.?|standard[ _.]?deviation|\bstd?[ _.]+dev\w*|(?<=[a-z]{2})sd$", re.I)
RATER = "participant|subject|subj|rater|respondent|worker|pid|pp[nt]?|vpn?|proband|sujet"
RATER_ID = re.compile(rf"(prolific)?({RATER})(private)?(id|no|nr|number|code|name)?|responseid")
# These match the lower-case words of a header, with spaces between.
NUMBERED_RATER = re.compile(rf"\b(p|s|r|{RATER}) ?\d+\b")
EXPERIMENT_DESIGN = re.compile(r"\b(cond|condition|group|grp|meaning(?= \w)|question|sense|task|version)\b")
RATER_OR_TRIAL = re.compile(
    rf"\b({RATER}|age(?! of)|block|consent|date|duration|education|finished|frame|gender|handedness|id|index|list|"
    r"number|order|progress|rt|seconds|session|sex|started|status|stopped|time|timestamp|trials?)\b(?! rating)"
)
# Facts about the word (NSyll, OLD20, Lg10WF, Freq), numberings, and statistics that are not used.
NEVER_RATED = re.compile(
    rf"\b(({RATER})s?|bigram|block|ci|id|index|iqr|items?|(un)?known|len|length|letters|list|max|mdn|median|min|mode|"
    r"n(syll|phon|morph|let|subj|raters|resp)\w*|no|nr|[op]ld\d\d|order|orth|phonemes|prevalence|rank|row|z?rt|se|"
    r"sem$|subtlex|syllables|total|trials?|unnamed|var|variance|wc|zipf|lo?g\d*(wf|cd|freq\w*)?|"
    r"(?<!subjective )(?<!rated )freq(uency)?(?! rating))\b"
)
SOMETIMES_RATED = re.compile(r"^(subj\w* )?(age|duration|freq|frequency|gender|length|order|time)( m| mean)?$")
USUAL_SCALE = re.compile(r"^((arous|concret|domin|famil|imag|valen)[a-z]*|age of acquisition|aoa|rating|size)$")
SIMILAR_RANGE = 0.4  # the least overlap of a scale under an unknown header with the likeliest scale
SAME_RANGE = 0.75  # the overlap from which a column such as "Order" may be a scale too


class Scale(NamedTuple):
    """A scale's name, and the positions of its ratings, their standard deviations and their numbers of raters.

    `abstainers` is the position of the number of those raters who did not know the word, and so gave no rating.
    """

    name: str
    ratings: int
    spreads: int | None = None
    counts: int | None = None
    abstainers: int | None = None


def header_says(header: str, *patterns: re.Pattern[str]) -> bool:
    return any(pattern.search(" ".join(words_of(header))) for pattern in patterns)


def rater_position(headers: list[str]) -> int | None:
    return next((position for position, header in enumerate(headers) if RATER_ID.fullmatch(header_key(header))), None)


def describes_raters(table: UserTable, position: int) -> bool:
    """Tell whether a column has one value for each rater, although they have several rows each."""
    raters = table.typed(table.positions["participant"]) if "participant" in table else []
    return len(set(zip(raters, table.typed(position), strict=False))) == len(set(raters)) < len(raters) / 2


def find_scales(table: UserTable) -> list[Scale]:
    """Give the scales that the options name, or else those that the table leaves no doubt about."""
    chosen = table.options.chosen_scales()
    return [scale_at(table, name, _position_of(table, header)) for name, header in chosen] or _evident_scales(table)


def scale_at(table: UserTable, name: str, position: int) -> Scale:
    """Find a scale's spreads and counts by name, or else right after it. One column of counts may serve all scales."""
    stems = list(map(_stem, table.headers))

    def named(markers: tuple[str, ...], stem: list[str]) -> int | None:
        return next((column for column, header in enumerate(table.headers) if _without(markers, header) == stem), None)

    def after(column: int | None, markers: tuple[str, ...]) -> int | None:
        if column is None or column + 1 == len(stems):
            return None
        stem = _without(markers, table.headers[column + 1])
        return None if stem is None or (stem and stem in stems) else column + 1

    def headed(key: str) -> int | None:
        return next(locate(table.headers, lambda header: header_key(header) == key), None)

    stem = stems[position] or ["rating"]
    spreads = named(SPREADS, stem) or after(position, SPREADS)
    counts = named(COUNTS, stem) or after(spreads, COUNTS) or named(COUNTS, []) or headed(COUNT_OF_ANSWERS)
    if counts is None and (asked := headed(COUNT_OF_ASKED)):
        return Scale(name, position, spreads, asked, abstainers=headed(COUNT_OF_ABSTAINERS))
    return Scale(name, position, spreads, counts)


@cache
def _without(markers: tuple[str, ...], header: str) -> list[str] | None:
    """Give a header's words without the first marker that it has, or None if it has none."""
    words = words_of(SPELT_OUT_SPREAD.sub(" sd ", header))
    marker = next((marker for marker in markers if marker in words), None)
    return [word for word in words if word != marker] if marker else None


@cache
def _stem(header: str) -> list[str]:
    """Give a header's words, without "mean" or the like."""
    stem = _without(MEANS, header)
    return words_of(header) if stem is None else stem


def _position_of(table: UserTable, wanted: str) -> int:
    """Find a header of `scales`, which may be given without its "mean"."""
    positions = list(locate(table.headers, lambda header: header_key(header) == header_key(wanted)))
    positions = positions or list(locate(table.headers, lambda header: _stem(header) == words_of(wanted)))
    if len(positions) > 1:
        raise table.error(None, f"{len(positions)} columns are headed '{wanted}'. Give each a header of its own.")
    if not positions:
        raise table.error(None, unknown_name("header in `scales`", wanted, filter(None, table.headers)))
    return positions[0]


def possible_scales(table: UserTable, exempt: re.Pattern[str] = NUMBERED_RATER) -> list[Scale]:
    """List the columns of numbers, apart from statistics and, unless `exempt`, facts about word, rater or trial."""
    unrated = [NEVER_RATED, EXPERIMENT_DESIGN, *([RATER_OR_TRIAL] if "participant" in table else [])]
    scales = []
    for position in table.unused():
        header = table.headers[position]
        is_unrated = header_says(header, *unrated) and not header_says(header, exempt)
        is_statistic = _without((*SPREADS, *COUNTS), header) is not None
        if not (is_unrated or is_statistic or describes_raters(table, position)) and holds_numbers(table, position):
            scales.append(scale_at(table, " ".join(_stem(header)) or "rating", position))
    return scales


def _evident_scales(table: UserTable) -> list[Scale]:
    """Take every possible scale, but ask if others are likelier, or if they may be raters."""
    scales = possible_scales(table)
    if not scales:
        raise table.error(None, "no column looks like a scale of ratings. Name the headers, as `scales: [HEADER]`.")
    if all(NUMBERED_RATER.search(scale.name) for scale in scales):
        return [Scale(NUMBERED_RATER.sub("", scale.name).strip() or "rating", scale.ratings) for scale in scales]
    scales = [scale for scale in scales if not NUMBERED_RATER.search(scale.name)]  # their mean is given too
    if repeated := list(duplicates_everseen(scale.name for scale in scales)):
        raise table.error(None, f"two columns could be the scale '{repeated[0]}'. Give each a header of its own.")
    header_of = {scale.name: table.headers[scale.ratings] for scale in scales}
    every_column = config_line("scales", header_of)
    likely = {scale.name: table.headers[scale.ratings] for scale in _likeliest_scales(table, scales)}
    if likely != header_of:
        doubted = listing(sorted(set(likely.values()) ^ set(header_of.values())))
        cause = f"the columns {doubted} may or may not be ratings. The less likely reading is `{every_column}`."
        raise AmbiguityError(f"{table.place()}: {cause}", scales=likely)
    series = map_reduce(header_of, lambda name: re.sub(r"\d+", "", name).strip() or "rating", header_of.get)
    if len(series) < len(scales) and table.header_line:
        cause = "the numbered columns may be raters, to be averaged, or scales."
        raise AmbiguityError(f"{table.place()}: {cause} If they are scales, set `{every_column}`.", scales=dict(series))
    if len(table.unused()) > max(sum(header_says(name, USUAL_SCALE) for name in likely), 1):
        table.notes.append(f"these columns are taken for the scales. To change them, edit and set `{every_column}`")
    return scales


def _likeliest_scales(table: UserTable, scales: list[Scale]) -> list[Scale]:
    """Prefer the scales that are marked as ratings, and else those whose numbers are like the surest scale's."""
    likely = [scale for scale in scales if _is_marked_as_rated(scale, table.headers[scale.ratings])]
    if len(table.rows) < FEWEST_VALUES:
        return likely or scales
    usual = [scale for scale in scales if header_says(scale.name, USUAL_SCALE)]
    surest = max(likely or [*usual, *scales], key=lambda scale: _has_fractions(table, scale))
    likely = likely or [scale for scale in scales if scale in usual or _overlap(table, scale, surest) >= SIMILAR_RANGE]
    left_out = [scale for scale in possible_scales(table, SOMETIMES_RATED) if SOMETIMES_RATED.search(scale.name)]
    return likely + [scale for scale in left_out if _overlap(table, scale, surest) >= SAME_RANGE]


def _is_marked_as_rated(scale: Scale, header: str) -> bool:
    is_mean_with_spread = _without(MEANS, header) is not None and scale.spreads is not None
    return is_mean_with_spread or not _stem(header) or "response" in words_of(header)


def _has_fractions(table: UserTable, scale: Scale) -> bool:
    return any(as_number(cell) % 1 > 0 for cell in table.typed(scale.ratings))


def _overlap(table: UserTable, first: Scale, second: Scale) -> float:
    """Give the share of their joint range that two columns have in common, or 0 if just one has whole numbers."""
    if _has_fractions(table, first) != _has_fractions(table, second):
        return 0
    columns = [set(map(as_number, filter(NUMBER.fullmatch, table.typed(scale.ratings)))) for scale in (first, second)]
    lows, highs = zip(*(minmax(values - USUAL_CODES, default=(0, 1)) for values in columns), strict=True)
    return 1 if max(highs) == min(lows) else (min(highs) - max(lows)) / (max(highs) - min(lows))
