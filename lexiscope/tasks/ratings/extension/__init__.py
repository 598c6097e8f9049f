"""Extend a scale from a few rated words to any others, with the help of the scales that a run already predicts."""
