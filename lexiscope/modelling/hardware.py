"""Where torch computes, and in which precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_precision(place: torch.device) -> torch.autocast:
    """bfloat16 where it is native: emulated, it is slower than float32."""
    if place.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = place.type == "cpu" and (
            torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
        )
    return torch.autocast(place.type, torch.bfloat16, enabled=is_native)


@contextmanager
def training() -> Iterator[None]:
    """One seeded thread, since sums depend on the number of threads. The caller's settings come back afterwards."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Adam's moments of unused weights decay into denormals, which are slow
    try:
        with torch.random.fork_rng(devices=range(torch.cuda.device_count())), torch.enable_grad():
            torch.manual_seed(0)
            yield
    finally:
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
