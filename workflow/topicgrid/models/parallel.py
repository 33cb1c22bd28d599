"""Threads that cannot change a result.

Work is cut into blocks that depend on the data alone, kernels release the GIL, and results come
back in the blocks' order. BLAS runs on one thread, since its sums depend on how many it has.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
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
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(threads) as pool:

        def each(function: Callable[[Any], Any], blocks: Iterable[Any]) -> list[Any]:
            blocks = list(blocks)
            apply: Any = pool.map if min(threads, len(blocks)) > 1 else map
            return list(apply(function, blocks))

        yield each


def split_evenly(cumulative_work: np.ndarray, n_blocks: int) -> list[slice]:
    """At most `n_blocks` runs of rows with about equal work, given as a CSR `indptr` gives it."""
    targets = np.linspace(0, cumulative_work[-1], n_blocks + 1)[1:-1]
    edges = {0, *np.searchsorted(cumulative_work, targets).tolist(), len(cumulative_work) - 1}
    return [slice(start, stop) for start, stop in pairwise(sorted(edges))]
