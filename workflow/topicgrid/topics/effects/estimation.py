"""The default method: a fractional logit for each topic, with a jackknife over clusters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.errors import StudyError
from topicgrid.kernels.threads import BlockMap, block_map
from topicgrid.topics.effects.comparisons import Comparison
from topicgrid.topics.effects.jackknife import (
    ClusterCells,
    Uncertainty,
    degrees_of_freedom,
    jackknife,
)
from topicgrid.topics.effects.logit import LinkFunction, choose_link, fit_logit
from topicgrid.topics.effects.question import Question
from topicgrid.topics.effects.tables import EffectTables, Estimates

# A standard error this small comes from shares that never vary, and measures nothing.
_NO_ERROR = 1e-10


def estimate_effect(
    question: Question, shares: np.ndarray, topics: Sequence[Any] | None = None, threads: int = 1
) -> EffectTables:
    """Regress each column of `shares` (D, T), which `topics` labels, by default from 1.

    A row of NaN is a document that the model lacks. It is left out of the regression.
    """
    with block_map(threads) as each:
        fits = _Regressions(question, shares, topics, each)
        return EffectTables(fits.effects(), fits.contrasts(), fits.coefficients())


def estimate_contrasts(
    question: Question, shares: np.ndarray, topics: Sequence[Any] | None = None, threads: int = 1
) -> pd.DataFrame:
    """The `contrasts` of `estimate_effect`, without the work of the other tables."""
    with block_map(threads) as each:
        return _Regressions(question, shares, topics, each).contrasts()


class _TopicFit(NamedTuple):
    link: LinkFunction
    coefficients: np.ndarray
    uncertainty: Uncertainty
    has_log_odds: np.ndarray  # (P,), False where a coefficient rests on shares of about 0 or 1


class _Regressions:
    """Topics share the design but no arithmetic, so none can change another's last digit."""

    def __init__(
        self, question: Question, shares: np.ndarray, topics: Sequence[Any] | None, each: BlockMap
    ) -> None:
        shares = np.asarray(shares)
        self.question, self.each = question, each
        self.topics = list(range(1, shares.shape[-1] + 1) if topics is None else topics)
        if shares.shape != (len(question.weights), len(self.topics)) or not self.topics:
            raise StudyError(
                f"effects.{question.name}: the shares have shape {shares.shape}, for "
                f"{len(question.weights):,} documents and {len(self.topics)} topics. Give a row "
                "for each document and a column for each topic."
            )
        self.weights = question.weights * np.isfinite(shares).all(axis=1)
        if not self.weights.any():
            raise StudyError(f"effects.{question.name}: no document has both shares and a weight.")
        self.cells = ClusterCells(question.clusters, question.patterns, self.weights)
        rows = question.design.matrix[self.cells.documents]
        self.basis = _Basis(rows, self.cells.weights)
        self.rows = rows @ self.basis.forward
        # The coefficients need only the distinct design rows, which are often few.
        _, first, self.pattern = np.unique(
            question.patterns[self.cells.documents], return_index=True, return_inverse=True
        )
        self.distinct = self.rows[first]
        self.fits: list[_TopicFit] = each(self._fit, shares.T)

    def _fit(self, shares: np.ndarray) -> _TopicFit:
        shares = np.where(self.weights > 0, shares, 0).astype(float, copy=False)
        link = choose_link(shares, self.weights)
        weights, totals = self.cells.weights, self.cells.sums @ shares
        merged = np.bincount(self.pattern, weights), np.bincount(self.pattern, totals)
        coefficients = fit_logit(self.distinct, *merged, link)
        eta = self.distinct @ coefficients
        mean, slope = (part[self.pattern] for part in link.mean_and_slope(eta))
        uncertainty = jackknife(self.cells, self.rows, weights * slope, totals - weights * mean)

        is_outside = np.abs(eta) > link.edge
        outside = self.distinct[is_outside] * np.sqrt(merged[0][is_outside, None])
        held, directions = np.linalg.eigh(outside.T @ outside)
        loads = np.linalg.norm(self.basis.forward @ directions[:, held > 1 - 1e-9], axis=1)
        has_log_odds = loads <= 1e-6 * np.linalg.norm(self.basis.forward, axis=1)
        return _TopicFit(link, coefficients, uncertainty, has_log_odds)

    def effects(self) -> pd.DataFrame:
        estimates = self._compare(self.question.curves)
        table = estimates.table(self.question.name, self.topics, tested=False)
        return table.assign(low=table["low"].clip(0, 1), high=table["high"].clip(0, 1))

    def contrasts(self) -> pd.DataFrame:
        labels, values, errors, df = zip(*map(self._compare, self.question.contrasts))
        joined = Estimates(pd.concat(labels), np.hstack(values), np.hstack(errors), np.hstack(df))
        table = joined.table(self.question.name, self.topics)
        limit = np.where(table["covariate"].isin(self.question.vary), 1, 2)  # 2 for interactions
        return table.assign(low=table["low"].clip(-limit), high=table["high"].clip(upper=limit))

    def coefficients(self) -> pd.DataFrame:
        terms = pd.DataFrame({"term": self.question.design.names})
        forward = self.basis.forward
        values = [forward @ fit.coefficients for fit in self.fits]
        errors = [
            np.where(fit.has_log_odds, fit.uncertainty.std_errors(forward), np.nan)
            for fit in self.fits
        ]
        estimates = self._estimates(terms, values, errors, np.eye(len(terms)))
        return estimates.table(self.question.name, self.topics)

    def _compare(self, comparison: Comparison) -> Estimates:
        def predict(fit: _TopicFit) -> tuple[np.ndarray, np.ndarray]:
            mean, slope = fit.link.mean_and_slope(rows @ (self.basis.forward @ fit.coefficients))
            gradients = ((slope * comparison.weights)[:, None] @ rows)[:, 0] @ self.basis.forward
            return np.clip(mean @ comparison.weights, 0, 1), gradients

        blocks, mean_rows = [], []
        for rows in comparison.rows(self.question.design):
            blocks.append(self.each(predict, self.fits))
            mean_rows.append(comparison.weights @ rows)
        values, errors = [], []
        for fit, parts in zip(self.fits, zip(*blocks)):
            means, gradients = (comparison.combine @ np.concatenate(p) for p in zip(*parts))
            values.append(means)
            errors.append(fit.uncertainty.std_errors(gradients))
        combinations = comparison.combine @ np.vstack(mean_rows)
        return self._estimates(comparison.labels, values, errors, combinations)

    def _estimates(
        self, labels: pd.DataFrame, values: list, errors: list, combinations: np.ndarray
    ) -> Estimates:
        """`combinations` (Q, P) are the quantities as a linear model would have them."""
        is_known = self.basis.determines(combinations)
        return Estimates(
            labels,
            np.where(is_known, values, np.nan),
            np.where(is_known & (np.array(errors) > _NO_ERROR), errors, np.nan),
            degrees_of_freedom(self.cells, self.rows, combinations @ self.basis.forward),
        )


class _Basis:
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
