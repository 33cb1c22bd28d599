"""Fitting any family, once or from several starts."""

from typing import Any, NamedTuple

import numpy as np

from topicgrid.models.family import Family, Start
from topicgrid.models.fit import Fit
from topicgrid.models.inputs import Inputs
from topicgrid.models.stopping import Progress
from topicgrid.vocabulary.placement import Placement


class Starts(NamedTuple):
    """The best fit and its start's number; the β of the others; and how each start ended."""

    best: Fit
    start: int
    others: dict[int, np.ndarray]
    outcomes: list[dict[str, Any]]


def fit_start(
    model: Family,
    inputs: Inputs,
    k: int,
    start: int = 1,
    threads: int = 1,
    progress: Progress | None = None,
) -> Fit:
    """The start of this number, with its seed."""
    fit = model.fit(inputs, k, Start(start, model.seed + start - 1, threads, progress))
    fit.check(model.family, inputs.counts.shape[0], inputs.counts.shape[1], k)
    return fit


def fit_starts(
    model: Family, inputs: Inputs, k: int, threads: int = 1, progress: Progress | None = None
) -> Starts:
    """Keep the start with the best objective. Only one other θ is held at a time."""
    betas, outcomes = {}, []
    best, number = fit_start(model, inputs, k, 1, threads, progress), 1
    for start in range(1, model.starts + 1):
        fit = fit_start(model, inputs, k, start, threads, progress) if start > 1 else best
        betas[start] = fit.beta
        outcomes.append({"start": start, "objective": fit.objective, "converged": fit.converged})
        if (fit.objective - best.objective) * (-1 if fit.minimises else 1) > 0:
            best, number = fit, start
    del betas[number]
    return Starts(best, number, betas, outcomes)


def theta_of_all(fit: Fit, inputs: Inputs, placement: Placement, threads: int = 1) -> np.ndarray:
    """The θ of a fit to the training side of `inputs`, with the test side's and the copies'."""
    if not len(placement.test.ids):
        return placement.with_copies(fit.theta)
    test = fit.infer_from(inputs.select(placement.test.of_counts), threads)
    return placement.with_copies(np.vstack([fit.theta, test]))
