"""A long text in pieces that an encoder reads whole."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import ceil

# Best first: a paragraph's or sentence's end, then a word's.
_BREAKS = re.compile(r"\n\s*|[.!?…]['\"”’)]?\s+|[。！？]"), re.compile(r"\s+")
_FILL = 0.85  # of the limit, which leaves room to end at a sentence


def cut_passages(
    texts: Sequence[str], count: Callable[[Sequence[str]], list[int]], limit: int
) -> Iterator[tuple[int, str, int]]:
    """Each passage in order: its text's number, itself, and its tokens. Nothing is left out."""
    for number, (text, n) in enumerate(zip(texts, count(texts))):
        if n <= limit or len(text) < 2:
            yield number, text, n
            continue
        n_parts = min(ceil(n / (_FILL * limit)), len(text))
        inner = (_break_near(text, len(text) * i // n_parts, n_parts) for i in range(1, n_parts))
        parts = [text[a:b] for a, b in pairwise(sorted({0, *inner, len(text)}))]
        yield from ((number, part, size) for _, part, size in cut_passages(parts, count, limit))


def _break_near(text: str, place: int, n_parts: int) -> int:
    reach = len(text) // (8 * n_parts)
    for pattern in _BREAKS:
        if ends := [found.end() for found in pattern.finditer(text, place - reach, place + reach)]:
            return min(ends, key=lambda end: abs(end - place))
    return place
