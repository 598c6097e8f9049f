"""The parts of scripts/fit_sense_weights.py."""
