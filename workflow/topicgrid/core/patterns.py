"""Users' regular expressions, by the `regex` package, which can stop one that never ends."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import regex

from topicgrid.errors import StudyError

# A usual pattern takes a thousandth of this.
_SECONDS, _SECONDS_A_CHARACTER = 3, 2e-5


def delete_matches(pattern: str, texts: Sequence[str], key: str) -> list[str]:
    """Form feeds stay, since they count the pages. `key` is the setting, for the message."""
    delete = partial(regex.compile(pattern, regex.MULTILINE).sub, lambda m: "\f" * m[0].count("\f"))
    return _apply(delete, pattern, texts, key)


def have_matches(pattern: str, texts: Sequence[str], key: str) -> list[bool]:
    """For each text, whether the pattern occurs in it."""
    return list(map(bool, _apply(regex.compile(pattern).search, pattern, texts, key)))


def _apply(function: Callable[..., Any], pattern: str, texts: Sequence[str], key: str) -> list[Any]:
    results, spare = [], float(_SECONDS)
    for text in texts:
        start, allowed = time.process_time(), spare + _SECONDS_A_CHARACTER * (len(text) + 1)
        try:
            results.append(function(text, timeout=allowed))
        except TimeoutError:
            raise StudyError(
                f"{key}: `{pattern}` was stopped after {_SECONDS} seconds more than its texts "
                "should take. A repeat inside a repeat, such as (\\w+\\s?)+, can take years. Write "
                "one repeat with a limit, such as [\\w ]{1,40}."
            ) from None
        spare = min(max(allowed - (time.process_time() - start), 0), _SECONDS)
    return results
