"""One question's design, ready for the fractional logit of any topic's shares."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from topicgrid.errors import StudyError
from topicgrid.topics.effects.degrees import (
    Degrees,
    WorkingModel,
    degrees_of_freedom,
    within_correlation,
)
from topicgrid.topics.effects.logit import LinkFunction, choose_link, fit_logit
from topicgrid.topics.effects.question import Question
from topicgrid.topics.effects.sandwich import ClusterCells, Uncertainty, sandwich

# A share's standard deviation grows as this power of μ (1 − μ): between the binomial's ½ and the 1
# of noise in the log odds.
SPREAD_POWER = 0.75


class TopicFit(NamedTuple):
    shares: np.ndarray  # (D,), 0 where a document has no weight
    link: LinkFunction
    coefficients: np.ndarray
    uncertainty: Uncertainty
    correlation: float  # within clusters
    has_log_odds: np.ndarray  # (P,), False where a coefficient rests on shares of about 0 or 1


class Regression:
    """Topics share the design but no arithmetic, so none can change another's last digit."""

    def __init__(self, question: Question, has_shares: np.ndarray, unseen: float = 0) -> None:
        """`unseen` is a sum of squared residuals that each coefficient may have, unobserved."""
        self.weights = question.weights * has_shares
        if not self.weights.any():
            raise StudyError(f"effects.{question.name}: no document has both shares and a weight.")
        self.cells = ClusterCells(question.clusters, question.patterns, self.weights)
        rows = question.design.matrix[self.cells.documents]
        self.basis = Basis(rows, self.cells.weights)
        self.rows = rows @ self.basis.forward
        # The coefficients need only the distinct design rows, which are often few.
        _, first, self._pattern = np.unique(
            question.patterns[self.cells.documents], return_index=True, return_inverse=True
        )
        self._distinct = self.rows[first]
        self._distinct_weights = np.bincount(self._pattern, self.cells.weights)
        self._unseen = np.zeros((self.rows.shape[1],) * 2)
        if unseen:  # It is spread over the documents by their leverage.
            spread = (self.rows**2).sum(axis=1) * self.cells.squared_weights**2 / self.cells.weights
            self._unseen = unseen * (self.rows.T * spread) @ self.rows

    def uncertainty(self, curvature: np.ndarray, residuals: np.ndarray) -> Uncertainty:
        """Of the coefficients, from these values for the cells."""
        found = sandwich(self.cells, self.rows, curvature, residuals)
        further = found.whiten.T @ self._unseen @ found.whiten
        return found._replace(covariance=found.covariance + further)

    def coefficients(self, shares: np.ndarray, link: LinkFunction, free: np.ndarray) -> np.ndarray:
        """Of the fit that has only the orthonormal directions `free` (P, F)."""
        totals = np.bincount(self._pattern, self.cells.sums @ shares)
        return fit_logit(self._distinct @ free, self._distinct_weights, totals, link)

    def fit(self, shares: np.ndarray) -> TopicFit:
        """For one topic's shares (D,)."""
        if not self.weights.all():
            shares = np.where(self.weights > 0, shares, 0)
        cells, link = self.cells, choose_link(shares, self.weights)
        coefficients = self.coefficients(shares, link, np.eye(self.rows.shape[1]))
        eta = self._distinct @ coefficients
        mean, slope = (part[self._pattern] for part in link.mean_and_slope(eta))
        residuals = cells.sums @ shares - cells.weights * mean
        uncertainty = self.uncertainty(cells.weights * slope, residuals)

        is_outside = np.abs(eta) > link.edge
        outside = self._distinct[is_outside] * np.sqrt(self._distinct_weights[is_outside, None])
        held, directions = np.linalg.eigh(outside.T @ outside)
        loads = np.linalg.norm(self.basis.forward @ directions[:, held > 1 - 1e-9], axis=1)
        has_log_odds = loads <= 1e-6 * np.linalg.norm(self.basis.forward, axis=1)
        correlation = within_correlation(cells, shares, mean)
        return TopicFit(shares, link, coefficients, uncertainty, correlation, has_log_odds)

    def degrees(self, fit: TopicFit, gradients: np.ndarray) -> np.ndarray:
        """(Q,). Shares vary more where they are larger, so a difference may rest on one side."""
        slope = fit.link.mean_and_slope(self._distinct @ fit.coefficients)[1][self._pattern]
        white = self.rows @ fit.uncertainty.whiten
        model = WorkingModel(self.cells, white, self.cells.weights * slope, slope**SPREAD_POWER)
        return degrees_of_freedom(model, fit.uncertainty.seen(gradients)).at(fit.correlation)

    def degrees_of_means(self, combinations: np.ndarray) -> Degrees:
        """For mean shares with these design rows (Q, P), which need no pass for each topic."""
        model = WorkingModel(self.cells, self.rows, self.cells.weights, np.ones(len(self.rows)))
        return degrees_of_freedom(model, self._linear.seen(combinations @ self.basis.forward))

    @cached_property
    def _linear(self) -> Uncertainty:
        return sandwich(self.cells, self.rows, self.cells.weights, np.zeros(len(self.rows)))


class Basis:
    """Coordinates in which design rows are orthonormal, since years and dates are badly scaled.

    Rows that were left out can take a level with them, and with it a dimension.
    """

    def __init__(self, rows: np.ndarray, weights: np.ndarray) -> None:
        centre = np.average(rows, axis=0, weights=weights)
        centre[0] = 0
        centred = (rows - centre) * np.sqrt(weights)[:, None]
        gram = centred.T @ centred
        is_constant = np.ptp(rows, axis=0) == 0
        scale = np.where(is_constant, np.sqrt(weights.sum()), np.sqrt(np.diag(gram)))
        self._standardise = np.diag(1 / scale)
        self._standardise[0] -= centre / scale
        sizes, directions = np.linalg.eigh(gram / scale / scale[:, None])
        is_kept = sizes > 1e-12
        self.forward = self._standardise @ directions[:, is_kept] / np.sqrt(sizes[is_kept])
        self._lost = directions[:, ~is_kept]

    def determines(self, combinations: np.ndarray) -> np.ndarray:
        """Which combinations (Q, P) of the coefficients the rows can estimate."""
        standard = combinations @ self._standardise
        lost = np.linalg.norm(standard @ self._lost, axis=1)
        return lost <= 0.01 * np.linalg.norm(standard, axis=1)
