"""What each page asks of a run. These functions run in a worker's process, and return plain values for a template."""
