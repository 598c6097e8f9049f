"""Run one workflow script: keep a log, show the cause of a failure, and name outputs only once they are whole."""

import gc
import importlib.util
import json
import os
import runpy
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO


class Tee:
    def __init__(self, terminal: TextIO, log: BinaryIO) -> None:
        self._terminal, self._log = terminal, log

    def write(self, text: str) -> int:
        with suppress(OSError):  # a full disk must not hide the message about it
            self._log.write(text.encode(errors="replace"))
        return self._terminal.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._terminal, name)


def import_package(folder: Path) -> None:
    """The very package that planned the job, also in a conda environment where it is not installed."""
    spec = importlib.util.spec_from_file_location("lexiscope", folder / "__init__.py")
    assert spec and spec.loader
    sys.modules["lexiscope"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


def run(call: dict[str, Any], step: dict[str, Any]) -> None:
    from lexiscope.pipeline.job import Job
    from lexiscope.runs.folder import ResultsFolder

    folder = ResultsFolder(Path(call["results"]))
    final = {name: Path(path) for name, path in call["outputs"].items()}
    # A name of its own keeps this job apart from one that outlived a killed run.
    partial = {name: path.with_name(f".{path.name}.{os.getpid()}.partial") for name, path in final.items()}
    for path in final.values():
        for leftover in path.parent.glob(f".{path.name}.*.partial"):
            leftover.unlink(missing_ok=True)
    unfinish_run(folder.manifest, list(final.values()))
    try:
        script = runpy.run_path(str(Path(__file__).with_name(f"{step['script']}.py")))
        script["main"](Job(folder, step["settings"], call["places"], partial, call["threads"]))
        for name, path in final.items():
            partial[name].replace(path)
    finally:
        for path in partial.values():
            path.unlink(missing_ok=True)


def unfinish_run(manifest: Path, outputs: list[Path]) -> None:
    """Queries must not mix a rebuilt file with models fitted on its old content."""
    try:
        needed = {manifest.parent / name for name in json.loads(manifest.read_bytes())["files"]}
    except (FileNotFoundError, ValueError):
        return
    if not needed.isdisjoint(outputs):
        manifest.unlink(missing_ok=True)


def main() -> int:
    # The step comes on standard input, since that of a large run is longer than an argument may be.
    call, step, log_path = json.loads(sys.argv[1]), json.load(sys.stdin), Path(sys.argv[2])
    del sys.path[0]  # the scripts' names must not hide libraries
    gc.set_threshold(500_000, 100, 100)  # jobs make millions of small rows and hardly any cycles
    threads = str(call["threads"])
    for library in ("OMP", "OPENBLAS", "MKL", "RAYON"):
        os.environ[f"{library}_NUM_THREADS"] = threads
    import_package(Path(call["package"]))
    from lexiscope.errors import LexiscopeError

    with log_path.open("wb", buffering=0) as log:
        sys.stdout, sys.stderr = Tee(sys.stdout, log), Tee(sys.stderr, log)
        try:
            run(call, step)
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
            print(f"Error: {step['script']} failed with {error!r}. This is a bug in lexiscope.", file=sys.stderr)
        finally:
            sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    return 1


if __name__ == "__main__":
    sys.exit(main())
