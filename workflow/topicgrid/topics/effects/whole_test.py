"""One test of whether a covariate matters at all: over a whole curve, or all its levels.

A Wald test inverts an estimated covariance, and rejects far too often where clusters are few. This
one compares the sum of the squared differences with the sum of their variances, on Box's (1954)
degrees of freedom. It is a score test, made at the fit without the covariate, so that a level with
a share of 0 is no special case.
"""

import numpy as np
from scipy.linalg import null_space, orth
from scipy.special import fdtrc

from topicgrid.topics.effects.degrees import (
    WorkingModel,
    joint_degrees,
    within_correlation,
    working_variance,
)
from topicgrid.topics.effects.regression import Regression, TopicFit

_NOTHING = 1e-9


def whole_p_value(regression: Regression, fit: TopicFit, differences: np.ndarray) -> float:
    """That all these combinations (Q, P) of the regression's coefficients are 0."""
    cells, rows = regression.cells, regression.rows
    if not len(tested := _testable(fit, differences)):
        return np.nan
    free = null_space(tested)
    eta = rows @ (free @ regression.coefficients(fit.shares, fit.link, free))
    mean, slope = fit.link.mean_and_slope(eta)
    curvature, residuals = cells.weights * slope, cells.sums @ fit.shares - cells.weights * mean
    step = np.linalg.solve((rows.T * curvature) @ rows, residuals @ rows)
    change = slope * (rows @ step)
    uncertainty = regression.uncertainty(curvature, residuals - cells.weights * change)

    model = WorkingModel(cells, rows @ uncertainty.whiten, curvature, np.sqrt(slope))
    correlation = within_correlation(cells, fit.shares, mean + change)
    directions = orth(uncertainty.seen(tested).T).T
    # Scaled so that each would be known equally well, if the working model held.
    sizes, axes = np.linalg.eigh(working_variance(model, directions, min(correlation, 0.99)))
    directions = (axes / np.sqrt(sizes)).T @ directions
    estimates = directions @ np.linalg.solve(uncertainty.whiten, step)
    variance = directions @ uncertainty.covariance @ directions.T
    if variance.trace() * sizes.min() < _NOTHING**2:
        return np.nan
    df, unevenness = joint_degrees(model, directions, correlation)
    evenness = (variance**2).sum() / variance.trace() ** 2 - unevenness
    n_dimensions = 1 / max(evenness, 1 / len(directions))
    return float(fdtrc(n_dimensions, df, estimates @ estimates / variance.trace()))


def _testable(fit: TopicFit, differences: np.ndarray) -> np.ndarray:
    """A basis of the combinations that do not rest on a single cluster, such as a stray level."""
    basis = orth((differences @ fit.uncertainty.whiten).T, 1e-7)
    unseen = fit.uncertainty.unseen @ basis
    loads, axes = np.linalg.eigh(unseen.T @ unseen)
    return np.linalg.solve(fit.uncertainty.whiten.T, basis @ axes[:, loads < 0.2]).T
