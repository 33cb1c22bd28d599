"""The fractional logit (Papke and Wooldridge 1996), for shares that may stray outside [0, 1]."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

_MIN_FLOOR = 1e-6
_MAX_STEPS = 100


class LinkFunction(NamedTuple):
    """The logistic curve, continued along its tangents within `floor` of 0 and 1.

    Under the plain curve, a group whose mean share is 0 or less would send its coefficient to
    minus infinity, and its standard error to 0.
    """

    floor: float

    @property
    def edge(self) -> float:
        """The |η| at which the tangents begin."""
        return float(-logit(self.floor))

    def mean_and_slope(self, eta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """μ(η) and its derivative."""
        inside = np.clip(eta, -self.edge, self.edge)
        mean = expit(inside)
        slope = mean * (1 - mean)
        return mean + slope * (eta - inside), slope


def choose_link(shares: np.ndarray, weights: np.ndarray) -> LinkFunction:
    """The floor is the shares' mean overshoot, which measures their noise near 0 and 1."""
    mean = np.average(shares, weights=weights)
    overshoot = np.average(np.abs(shares - np.clip(shares, 0, 1)), weights=weights)
    return LinkFunction(
        float(max(min(overshoot, mean / 2, (1 - mean) / 2), overshoot / 10, _MIN_FLOOR))
    )


def fit_logit(
    rows: np.ndarray, weights: np.ndarray, totals: np.ndarray, link: LinkFunction
) -> np.ndarray:
    """Coefficients (P,) by Newton's method, for the weighted sums of shares `totals` (N,).

    `rows` (N, P) are orthonormal under `weights` (N,), and span the constant.
    """
    overall = np.clip(totals.sum() / weights.sum(), link.floor, 1 - link.floor)
    coefficients = logit(overall) * (weights @ rows)
    eta = rows @ coefficients
    mean, slope = link.mean_and_slope(eta)
    for _ in range(_MAX_STEPS):
        score = (totals - weights * mean) @ rows
        scaled = rows * np.sqrt(weights * slope)[:, None]
        step = np.linalg.solve(scaled.T @ scaled, score)
        gain = score @ step
        if gain < 1e-13:
            return coefficients + step
        move, size = rows @ step, 1.0
        # The objective is concave, so a step has overshot if the slope along it has turned.
        while True:
            mean, slope = link.mean_and_slope(eta + size * move)
            if (totals - weights * mean) @ move > -0.3 * gain or size < 1e-12:
                break
            size /= 2
        coefficients, eta = coefficients + size * step, eta + size * move
    return coefficients
