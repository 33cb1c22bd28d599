"""Spreading work that threads cannot share, because it is plain Python."""

from collections.abc import Callable, Sequence
from typing import Any


def process_map(function: Callable[[Any], Any], items: Sequence[Any], processes: int) -> list[Any]:
    """`map`, in order. Unlike the standard library's, loky's processes do not run the calling
    script again."""
    if min(processes, len(items)) < 2:
        return list(map(function, items))
    from loky import ProcessPoolExecutor

    # Workers end by themselves if the job is killed, and import none of a study's own files.
    pool = ProcessPoolExecutor(min(processes, len(items)), timeout=5, env={"PYTHONSAFEPATH": "1"})
    try:
        return list(pool.map(function, items, chunksize=1 + len(items) // (8 * processes)))
    finally:
        pool.shutdown(kill_workers=True)  # After an error, the rest is not waited for.
