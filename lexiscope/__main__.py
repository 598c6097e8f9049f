"""Start the `lexiscope` command."""

import os


def main() -> None:
    # Before NumPy loads. A query's products are small, and idle threads spin at several times their cost.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    from lexiscope.cli.main import main as run_command

    run_command()


if __name__ == "__main__":
    main()
