"""Turn word embeddings into meaning that people can read."""

__version__ = "0.1.0"
