"""Fitting outside a workflow job, on one thread as a job does: sums depend on the number of threads."""

from contextlib import AbstractContextManager
from importlib import import_module

from threadpoolctl import threadpool_limits


def one_thread() -> AbstractContextManager[object]:
    import_module("scipy.linalg")  # it brings a BLAS of its own, which must be loaded to be limited
    return threadpool_limits(1, "blas")
