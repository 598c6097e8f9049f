"""Parse blocks side by side, in order, with bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Semaphore
from typing import TypeVar

Item = TypeVar("Item")
Parsed = TypeVar("Parsed")


def ordered_map(parse: Callable[[Item], Parsed], items: Iterable[Item], threads: int) -> Iterator[Parsed]:
    """Like `map`. The caller, which reads and writes, counts as one of `threads` unless it is waiting."""
    if threads <= 1:
        yield from map(parse, items)
        return
    free_threads = Semaphore(threads - 1)

    def work(item: Item) -> Parsed:
        with free_threads:
            return parse(item)

    def wait_for(future: Future[Parsed]) -> Parsed:
        if not future.done():
            free_threads.release()
            future.exception()
            free_threads.acquire()
        return future.result()

    pending: deque[Future[Parsed]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 4 * threads:
                yield wait_for(pending.popleft())
        while pending:
            yield wait_for(pending.popleft())
