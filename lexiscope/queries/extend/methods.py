"""Draft the paragraph of a Methods section that describes an extension."""

from collections.abc import Sequence

from lexiscope.queries.extend.accuracy import ScaleAccuracy
from lexiscope.queries.extend.profiler import embeddings_read
from lexiscope.queries.run import Run
from lexiscope.version import __version__


def extension_methods(run: Run, accuracies: Sequence[ScaleAccuracy]) -> str:
    """Say how the scales were predicted, from what, and how well."""
    inputs = [f"vectors of the words from {_and(embeddings_read(run))}", "the words' frequency and length"]
    if run.language.code == "en":
        inputs.append("their definitions and classes in WordNet")
    if datasets := run.dataset_names("ratings"):
        inputs.append(f"their predicted values on the scales of {_and(datasets)}, each made without the word's ratings")
    if predictors := list(accuracies[0].predictor_r):
        inputs.append(f"our own values of {_and(predictors)}")
    results = [f"r = {accuracy.r:.2f} for {accuracy.scale} ({accuracy.n:,} words)" for accuracy in accuracies]
    return (
        f"Ratings of the unrated words were estimated from those of the rated words with lexiscope {__version__}, by "
        f"Gaussian process regression averaged over its settings. Its inputs were {'; '.join(inputs)}. "
        "In a cross-validation that held out all senses and forms of a word together, the estimates correlated with "
        f"the ratings at {_and(results)}. The same held-out errors set the 90% prediction intervals."
    )


def suggestion_methods(run: Run, count: int) -> str:
    """Say how the words to be rated were chosen."""
    return (
        f"The {count:,} words to be rated were chosen with lexiscope {__version__}, one by one, as those that most "
        "reduced the summed variance of a Gaussian process's predictions for the list. Its kernel compared the words "
        f"by their vectors from {_and(embeddings_read(run))}, among other descriptions."
    )


def _and(parts: Sequence[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
