"""The query `design`: stimuli for the cells of an experiment, matched in sets."""
