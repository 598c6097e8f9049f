"""Draft the paragraph of a Methods section that describes an extension, and list its references."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from lexiscope.queries.citing.bibliography import Bibliography, Methods, join_citations
from lexiscope.queries.citing.references import OWN_KEY
from lexiscope.queries.extend.accuracy import ScaleAccuracy
from lexiscope.queries.extend.inputs import property_lender, scale_lenders, signal_resources
from lexiscope.queries.run import Run
from lexiscope.version import __version__

COLUMN_OF_EXTENSIONS = "cv_r"  # which no other answer has


class _Result(NamedTuple):
    """What the paragraph reports of one scale."""

    scale: str
    r: float
    n: int


def extension_methods(run: Run, accuracies: Sequence[ScaleAccuracy]) -> Methods:
    """Say how the scales were predicted, from what, and how well."""
    results = [_Result(accuracy.scale, accuracy.r, accuracy.n) for accuracy in accuracies]
    return _methods(run, results, predictors=", ".join(accuracies[0].predictor_r))


def methods_of_saved(run: Run, records: Iterable[Mapping[str, object]]) -> Methods:
    """Give what `extension_methods` does, from the rows of a saved answer, whose cells may be text."""
    predicted = [record for record in records if record.get(COLUMN_OF_EXTENSIONS) not in (None, "")]
    predictors = max((str(record["predictors"] or "") for record in predicted), default="")
    results = {
        _Result(str(record["scale"]), float(str(record["cv_r"])), int(float(str(record["cv_n"])))): None
        for record in predicted
        if (record["predictors"] or "") == predictors
    }
    return _methods(run, list(results), predictors) if results else Bibliography(run).methods()


def suggestion_methods(run: Run, count: int) -> Methods:
    """Say how the words to be rated were chosen."""
    cited = Bibliography(run)
    return cited.methods(
        f"The {count:,} words to be rated were chosen with lexiscope {__version__} ({cited.work(OWN_KEY)}), one by "
        "one, as those that most reduced the summed variance of the predictions of a Gaussian process "
        f"({cited.work('gaussian-processes')}) for the list. {_descriptions(run, cited)}"
    )


def _methods(run: Run, results: Sequence[_Result], predictors: str) -> Methods:
    cited = Bibliography(run)
    further_inputs = f" The regression also read our values of {predictors}." if predictors else ""
    correlations = _and([f"r = {result.r:.2f} for {result.scale} ({result.n:,} words)" for result in results])
    return cited.methods(
        f"Ratings of the unrated words were estimated from those of the rated words with lexiscope {__version__} "
        f"({cited.work(OWN_KEY)}), by Gaussian process regression ({cited.work('gaussian-processes')}) averaged over "
        f"its settings. {_descriptions(run, cited)}{further_inputs} In a cross-validation that held out all senses and "
        f"forms of a word together, the estimates correlated with the ratings at {correlations}. The same held-out "
        "errors set the 90% prediction intervals."
    )


def _descriptions(run: Run, cited: Bibliography) -> str:
    """Write the sentence that says what the words were compared by."""
    resources = signal_resources(run)
    embeddings = join_citations(cited.source("embeddings", name) for name in resources.embeddings)
    parts = [f"their embeddings ({embeddings})", f"their length and frequency ({cited.work('wordfreq', 'frequency')})"]
    if dictionary := cited.dictionary():
        parts.append(f"their definitions and classes in WordNet ({dictionary})")
    if associations := join_citations(cited.source("knowledge", name) for name in resources.sources):
        parts.append(f"their free associations ({associations})")
    tasks = {lender.record.task for lender in (*scale_lenders(run), property_lender(run)) if lender}
    norms = join_citations(cited.source(data.role, data.name) for data in run.manifest.datasets if data.role in tasks)
    if norms:
        parts.append(f"their values in other norms ({norms}), each predicted without the word's own data")
    return f"Words were compared by {_and(parts)}."


def _and(parts: Sequence[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
