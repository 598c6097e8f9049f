"""The local page and its JSON API, which `lexiscope serve` starts.

The modules here turn requests into work, and answers into HTML or JSON. The functions of `work/` ask the run, in the
process of a `Worker`.
"""
