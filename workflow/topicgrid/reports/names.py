"""How reports name things."""

from collections.abc import Iterable, Mapping
from typing import Any


def counted(n: int, noun: str) -> str:
    """`1 topic`, `1,200 topics`."""
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def model_name(model: Mapping[str, Any]) -> str:
    """A fit, from its `vocabulary`, `model` and `k`."""
    return f"{model['model']} with {model['k']} topics on {model['vocabulary']}"


def listed(items: Iterable[object]) -> str:
    """`a, b and c`."""
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def share_of(share: float) -> str:
    """A percentage that is rounded to neither none nor all, unless it is."""
    digits = next((n for n in range(6) if 0 < round(100 * share, n) < 100), 0)
    return f"{share:.{digits}%}"
