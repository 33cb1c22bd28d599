"""Users' regular expressions, run where one that never ends can be stopped.

Python cannot interrupt a match from within on every system, so they run in a second process.
"""

import faulthandler
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from topicgrid.errors import StudyError

T = TypeVar("T")
_BATCH_CHARACTERS = 50_000
# For a batch. A usual pattern takes a thousandth of this.
_SECONDS, _SECONDS_A_CHARACTER = 3, 2e-5


def delete_matches(pattern: str, texts: Sequence[str], key: str) -> list[str]:
    """Form feeds stay, since they count the pages. `key` is the setting, for the message."""
    return _apply(_without, re.compile(pattern, re.MULTILINE), texts, key)


def have_matches(pattern: str, texts: Sequence[str], key: str) -> list[bool]:
    """For each text, whether the pattern occurs in it."""
    return _apply(_occurs, re.compile(pattern), texts, key)


def _without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: "\f" * match[0].count("\f"), text)


def _occurs(pattern: re.Pattern[str], text: str) -> bool:
    return pattern.search(text) is not None


def _apply(
    function: Callable[[re.Pattern[str], str], T],
    pattern: re.Pattern[str],
    texts: Sequence[str],
    key: str,
) -> list[T]:
    from loky import BrokenProcessPool, get_reusable_executor

    worker = get_reusable_executor(1, timeout=2, env={"PYTHONSAFEPATH": "1"})
    results: list[T] = []
    for batch, size in _batches(texts):
        start, seconds = time.monotonic(), _SECONDS + _SECONDS_A_CHARACTER * size
        try:
            results += worker.submit(_in_time, partial(function, pattern), batch, seconds).result()
        except BrokenProcessPool:
            if time.monotonic() - start < seconds:  # Something else ended it.
                raise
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


def _in_time(function: Callable[[str], T], texts: Sequence[str], seconds: float) -> list[T]:
    """The process ends itself, so that it cannot outlive a job that was killed."""
    with open(os.devnull, "w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            return list(map(function, texts))
        finally:
            faulthandler.cancel_dump_traceback_later()
