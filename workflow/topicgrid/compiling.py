"""Decorators that compile a function with numba."""

from collections.abc import Callable
from typing import Any

import numba

from topicgrid.kernels.cache import cache_on_disk


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` that releases the GIL and is cached."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(nogil=True, **options)(function)
        cache_on_disk(dispatcher)
        return dispatcher

    return decorate


kernel = compiled()
inlined: Any = numba.njit(inline="always")
