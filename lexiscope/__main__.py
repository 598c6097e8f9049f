"""Start the `lexiscope` command."""

import atexit
import gc
import os


def main() -> None:
    # Before NumPy loads. A query's products are small, and idle threads spin at several times their cost.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Imports and queries make many small objects but hardly any cycles, so looking for those only costs time.
    gc.disable()
    atexit.register(gc.freeze)
    from lexiscope.cli.main import main as run_command

    run_command()


if __name__ == "__main__":
    main()
