"""Turn word embeddings into meaning that people can read.

Every job and command imports this package, so its two functions import what they need only when they are called.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexiscope.errors import LexiscopeError
from lexiscope.version import __version__

if TYPE_CHECKING:
    from lexiscope.api.embeddings import Embedding
    from lexiscope.api.evaluate_arguments import Models
    from lexiscope.api.evaluation import Evaluation
    from lexiscope.api.results import Results
    from lexiscope.pipeline.overlays import Overlay

__all__ = ["LexiscopeError", "__version__", "evaluate", "load"]


def load(results: str | Path | None = None) -> "Results":
    """Open a run that has built its answers, to ask it about words.

    Args:
        results: A results folder, or a folder of them, of which the newest such run is opened. By default,
            `results` in the working folder.

    Returns:
        The run, with a method for each query.

    Raises:
        LexiscopeError: If there is no such run there.

    Example:
        >>> import lexiscope
        >>> results = lexiscope.load("results/starter")
        >>> results.properties("flamingo", top=3)
    """
    from lexiscope.api.results import Results

    return Results(Path(results or "results").expanduser().absolute())


def evaluate(
    embeddings: "Mapping[str, Embedding]",
    tasks: str | Sequence[str] | None = None,
    config: "Overlay | Sequence[Overlay] | None" = None,
    models: "Models | None" = None,
) -> "Evaluation":
    """Score embeddings by how well models on them predict human data that they were not trained on.

    The scores are those that the workflow would give. Data is downloaded and prepared at the first call, and then kept
    in the cache. No results folder is written.

    Args:
        embeddings: The embeddings to compare, each under a name of your choice. Each is gensim's `KeyedVectors` or a
            trained gensim model, a mapping from word to vector, a function from a list of texts to a matrix of shape
            (texts, dimensions), a `SentenceTransformer`, the path of a vector file or of a model's folder, or a name
            from the config, the catalogue or the Hugging Face hub. One that is to be learnt from text is a mapping with
            the keys of a config's entry, such as `{"corpus": "text.txt", "window": 1, "seed": [1, 2, 3]}`.
        tasks: One or more of "norms", "ratings", "association", "verification" and "attributes". By default, all that
            the config has data for.
        config: The data sets and settings, with the workflow's keys: the path of a YAML file, a mapping, or a list of
            them, of which the later ones win. By default, the config of `lexiscope run --quick`.
        models: One or more names of the tasks' models, or a mapping from a name of your choice to such a name or to a
            scikit-learn regressor, of which copies are fitted. A task that can run none of them runs its quick model,
            as it does by default: `cosine` for association and attributes, and `kernel` for the others.

    Returns:
        The scores, paired tests, coverage and predictions. Printing it shows each task's main measure.

    Raises:
        LexiscopeError: If an argument or a file cannot be used. The message says how to mend it.

    Example:
        >>> import lexiscope
        >>> from gensim.models import KeyedVectors
        >>> vectors = KeyedVectors.load_word2vec_format("vectors.txt")
        >>> result = lexiscope.evaluate({"mine": vectors, "glove": "glove-50d"}, tasks=["norms", "ratings"])
        >>> result.headline
        >>> result.comparisons.query("kind == 'embeddings'")
    """
    from lexiscope.api.evaluate import evaluate

    return evaluate(embeddings, tasks, config, models)
