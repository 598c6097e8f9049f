"""Turn word embeddings into meaning that people can read."""
