"""Wait for what another process or thread does. No test may count on how long that takes."""

import time

PATIENCE_SECONDS = 300  # only there to end a test that would hang


def wait_until(has_happened):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not has_happened():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
