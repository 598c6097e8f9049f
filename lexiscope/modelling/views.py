"""Views: the several descriptions of an item that a kernel model compares, such as its vector in one embedding."""

import numpy as np

Views = dict[str, np.ndarray]  # by the view's name, a matrix with a row for each item


def embedding_of(view_name: str) -> str:
    """Name the embedding of a view such as `gloss:mpnet`. It is empty for a view that reads none."""
    return view_name.partition(":")[2]
