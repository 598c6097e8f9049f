"""Say in one line what is needed, where pip would fail with a compiler's or a resolver's errors."""

import platform
import sys


def _version(text: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in text.split(".")[:2] if part.isdigit())


def problem(python: str, system: str, machine: str, release: str) -> str:
    """`release` is that of macOS, or of Linux's glibc. Empty where all libraries have ready builds."""
    if not (3, 11) <= _version(python) <= (3, 13):
        return f"lexiscope needs Python 3.11 to 3.13, not {python}. Name one, as in: make demo PYTHON=python3.13"
    if system == "Darwin" and (machine != "arm64" or _version(release) < (14,)):
        return "PyTorch needs a Mac with Apple silicon and macOS 14 or later. On this one, use a Linux container."
    if system == "Linux" and _version(release) < (2, 28):
        return "PyTorch needs a Linux with glibc 2.28 or later. On this one, use a container such as Apptainer."
    if system not in ("Darwin", "Linux"):
        return "lexiscope runs on Linux and macOS. On Windows, run it inside WSL 2."
    return ""


if __name__ == "__main__":
    release = platform.mac_ver()[0] or platform.libc_ver()[1]
    sys.exit(problem(platform.python_version(), platform.system(), platform.machine(), release) or None)
