"""Fitting any family from its settings, once or from several starts."""

from collections.abc import Callable
from importlib import import_module
from inspect import signature
from typing import Any, NamedTuple

import numpy as np

from topicgrid.models.fit import Fit
from topicgrid.models.settings import ModelSettings


class Starts(NamedTuple):
    """The best fit and its start's number; the β of the others; and how each start ended."""

    best: Fit
    start: int
    others: dict[int, np.ndarray]
    outcomes: list[dict[str, Any]]


def fit_start(counts: Any, k: int, settings: ModelSettings, start: int = 1, **given: Any) -> Fit:
    """Call `fit_<family>` with those of the settings and of `given` that it takes."""
    module = import_module(f"topicgrid.models.{settings.family}")
    fit: Callable[..., Fit] = getattr(module, f"fit_{settings.family}")
    parameters = signature(fit).parameters
    options = settings.model_dump(exclude={"k"}) | given | {"seed": settings.seed + start - 1}
    if start == 1 and "seed" in parameters and parameters["seed"].default is None:
        del options["seed"]  # The family has a start that needs none.
    taken = {key: value for key, value in options.items() if key in parameters}
    return fit(counts, k, **{key: value for key, value in taken.items() if value is not None})


def fit_starts(counts: Any, k: int, settings: ModelSettings, **given: Any) -> Starts:
    """Keep the start with the best objective. Only one other θ is held at a time."""
    betas, outcomes = {}, []
    best, number = fit_start(counts, k, settings, **given), 1
    for start in range(1, settings.starts + 1):
        fit = fit_start(counts, k, settings, start, **given) if start > 1 else best
        betas[start] = fit.beta
        outcomes.append({"start": start, "objective": fit.objective, "converged": fit.converged})
        if (fit.objective - best.objective) * (-1 if fit.minimises else 1) > 0:
            best, number = fit, start
    del betas[number]
    return Starts(best, number, betas, outcomes)


def infer_theta(fit: Fit, counts: Any, design: np.ndarray | None, threads: int = 1) -> np.ndarray:
    """θ for further documents, with their covariates where the model has any and they are known."""
    known = np.zeros(counts.shape[0], bool)
    theta = np.empty((len(known), len(fit.beta)))
    if design is not None and "design" in signature(fit.infer).parameters:
        known = np.isfinite(design).all(axis=1)
        if known.any():
            theta[known] = fit.infer(counts[known], threads, design=design[known])  # type: ignore[call-arg]
    if not known.all():
        theta[~known] = fit.infer(counts[~known], threads)
    return theta
