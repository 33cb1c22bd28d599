"""Users' regular expressions, run where one that never ends can be stopped.

Python cannot interrupt a match from within on every system, so they run in a second process.
"""

import pickle
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from subprocess import DEVNULL, PIPE, Popen
from typing import TypeVar

from topicgrid.core import pattern_worker
from topicgrid.errors import StudyError

T = TypeVar("T")
_BATCH_CHARACTERS = 50_000
# For a batch. A usual pattern takes a thousandth of this.
_SECONDS, _SECONDS_A_CHARACTER = 3, 2e-5


def delete_matches(pattern: str, texts: Sequence[str], key: str) -> list[str]:
    """Form feeds stay, since they count the pages. `key` is the setting, for the message."""
    return _apply(pattern_worker.without, re.compile(pattern, re.MULTILINE), texts, key)


def have_matches(pattern: str, texts: Sequence[str], key: str) -> list[bool]:
    """For each text, whether the pattern occurs in it."""
    return _apply(pattern_worker.occurs, re.compile(pattern), texts, key)


def _apply(
    function: Callable[[re.Pattern[str], str], T],
    pattern: re.Pattern[str],
    texts: Sequence[str],
    key: str,
) -> list[T]:
    results: list[T] = []
    command = [sys.executable, "-I", pattern_worker.__file__]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL) as worker:
        assert worker.stdin and worker.stdout
        for batch, size in _batches(texts):
            start, seconds = time.monotonic(), _SECONDS + _SECONDS_A_CHARACTER * size
            pickle.dump((function.__name__, pattern, batch, seconds), worker.stdin)
            worker.stdin.flush()
            try:
                results += pickle.load(worker.stdout)
            except EOFError:
                if time.monotonic() - start < seconds:
                    raise StudyError(f"{key}: matching ran out of memory, or was killed.") from None
                raise StudyError(
                    f"{key}: `{pattern.pattern}` was stopped after {seconds:.0f} seconds on "
                    f"{size:,} characters. A repeat inside a repeat, such as (\\w+\\s?)+, can take "
                    "years. Write one repeat with a limit, such as [\\w ]{1,40}."
                ) from None
    return results


def _batches(texts: Sequence[str]) -> Iterator[tuple[Sequence[str], int]]:
    start = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text) + 1
        if size >= _BATCH_CHARACTERS or end == len(texts):
            yield texts[start:end], size
            start, size = end, 0
