"""When a fit stops."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from topicgrid.errors import StudyError

# Called with each iteration's number, from 1, and objective.
Progress = Callable[[int, float], object]


class Run(NamedTuple):
    iterations: int
    converged: bool
    trace: np.ndarray


def check_stopping(max_iter: int, tol: float) -> None:
    if max_iter < 1 or not tol >= 0:
        raise StudyError(
            f"max_iter is {max_iter} and tol is {tol}, but they must be at least 1 and 0."
        )


def iterate(
    objectives: Iterator[float],
    max_iter: int,
    tol: float,
    progress: Progress | None,
    window: int = 10,
    warm_up: int = 0,
    least_size: float = 1,
) -> Run:
    """Draw objectives until those of `window` iterations differ by less than `tol` of their size.

    The first `warm_up` are not judged. An objective near 0 counts as `least_size`, since
    rounding alone would change it by more.
    """
    check_stopping(max_iter, tol)
    trace: list[float] = []
    converged = False
    while len(trace) < max_iter and not converged:
        trace.append(float(next(objectives)))
        if progress:
            progress(len(trace), trace[-1])
        if len(trace) > warm_up + window:
            recent = trace[-window - 1 :]
            converged = max(recent) - min(recent) < tol * max(abs(trace[-1]), least_size)
    return Run(len(trace), converged, np.array(trace))
