"""Start one job: set its threads, keep a log, and show the cause of a failure."""

import atexit
import gc
import importlib.util
import json
import os
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TextIO


class Tee:
    def __init__(self, terminal: TextIO, log: BinaryIO) -> None:
        self._terminal, self._log = terminal, log

    def write(self, text: str) -> int:
        with suppress(OSError):  # a full disk must not hide the message about it
            self._log.write(text.encode(errors="replace"))
        return self._terminal.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self._terminal, name)


def import_package(folder: Path) -> None:
    """The very package that planned the job, also in a conda environment where it is not installed."""
    spec = importlib.util.spec_from_file_location("lexiscope", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules["lexiscope"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


def main() -> int:
    # The call comes on standard input, since that of a large run is longer than an argument may be.
    call = json.load(sys.stdin)
    del sys.path[0]  # the scripts' names must not hide libraries
    gc.set_threshold(500_000, 100, 100)  # jobs make millions of small rows and hardly any cycles
    atexit.register(gc.freeze)  # a last search for them would only delay the exit
    threads = str(call["threads"])
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = threads
    import_package(Path(call["package"]))
    from lexiscope.core.files import from_builtins
    from lexiscope.errors import LexiscopeError
    from lexiscope.pipeline.call import Call, run

    with Path(call["log"]).open("wb", buffering=0) as log:
        sys.stdout = sys.stderr = Tee(sys.stderr, log)
        try:
            run(from_builtins(call, Call))
            return 0
        except LexiscopeError as error:
            print(f"Error: {error}", file=sys.stderr)
        except OSError as error:
            outputs = ", ".join(call["outputs"].values())
            print(
                f"Error: {error}, while making {outputs}. Mend that and run the same command again.",
                file=sys.stderr,
            )
        except Exception as error:
            traceback.print_exc()
            print(f"Error: {call['script']} failed with {error!r}. This is a bug in lexiscope.", file=sys.stderr)
        finally:
            sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    return 1


if __name__ == "__main__":
    sys.exit(main())
