"""Threads that cannot change a result.

Work is cut into blocks that depend on the data alone, kernels release the GIL, and results come
back in the blocks' order. BLAS runs on one thread, since its sums depend on how many it has.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from topicgrid.errors import StudyError

# Applies a function to each block and lists the results in order.
BlockMap = Callable[[Callable[[Any], Any], Iterable[Any]], list[Any]]


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def block_map(threads: int) -> Iterator[BlockMap]:
    """A `map` over `threads` threads, for the length of a `with` statement."""
    if threads < 1:
        raise StudyError(f"threads is {threads}, but must be 1 or more.")
    with _libraries().limit(limits=1, user_api="blas"), ExitStack() as stack:
        helpers = [stack.enter_context(ThreadPoolExecutor(1)) for _ in range(threads - 1)]
        yield partial(_share_out, helpers)


def _share_out(
    helpers: list[ThreadPoolExecutor], function: Callable[[Any], Any], blocks: Iterable[Any]
) -> list[Any]:
    """Each thread, the caller too, starts on the same blocks every time, since their arrays are
    still in its processor's cache. Then it takes what the others have not reached."""
    blocks = list(blocks)
    n = min(len(helpers) + 1, len(blocks))
    if n < 2:
        return [function(block) for block in blocks]
    results: list[Any] = [None] * len(blocks)
    shares = [deque(range(first, len(blocks), n)) for first in range(n)]

    def work(own: int) -> None:
        for take in shares[own].popleft, *(share.pop for share in shares):
            for i in _until_empty(take):
                results[i] = function(blocks[i])

    running = [helper.submit(work, own) for own, helper in zip(range(1, n), helpers)]
    try:
        work(0)
    finally:
        for share in shares:  # After an error or Ctrl-C, nothing more is begun.
            share.clear()
    for future in running:
        future.result()
    return results


def _until_empty(take: Callable[[], int]) -> Iterator[int]:
    with suppress(IndexError):
        while True:
            yield take()


def split_evenly(cumulative_work: np.ndarray, n_blocks: int) -> list[slice]:
    """At most `n_blocks` runs of rows with about equal work, given as a CSR `indptr` gives it."""
    targets = np.linspace(0, cumulative_work[-1], n_blocks + 1)[1:-1]
    edges = {0, *np.searchsorted(cumulative_work, targets).tolist(), len(cumulative_work) - 1}
    return [slice(start, stop) for start, stop in pairwise(sorted(edges))]
