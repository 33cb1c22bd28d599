"""The default method: a fractional logit for each topic, with errors that allow for clusters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.errors import StudyError
from topicgrid.kernels.threads import BlockMap, block_map
from topicgrid.topics.effects.comparisons import Comparison
from topicgrid.topics.effects.question import Question
from topicgrid.topics.effects.regression import Regression, TopicFit
from topicgrid.topics.effects.tables import SCALE_ERROR, EffectTables, Estimates
from topicgrid.topics.effects.trends import summarise_profiles
from topicgrid.topics.effects.whole_test import whole_p_value

# A standard error this small comes from shares that never vary, and measures nothing.
_NO_ERROR = 1e-10


def estimate_effect(
    question: Question,
    shares: np.ndarray,
    topics: Sequence[Any] | None = None,
    threads: int = 1,
    scale_error: float = SCALE_ERROR,
) -> EffectTables:
    """Regress each column of `shares` (D, T), which `topics` labels, by default from 1.

    A row of NaN is a document that the model lacks. It is left out of the regression. For shares
    that no model estimated, set `scale_error` to 0.
    """
    with block_map(threads) as each:
        return Answers(question, shares, topics, each, scale_error).tables()


def estimate_contrasts(
    question: Question, shares: np.ndarray, topics: Sequence[Any] | None = None, threads: int = 1
) -> pd.DataFrame:
    """The `contrasts` of `estimate_effect`, without the work of the other tables."""
    with block_map(threads) as each:
        return Answers(question, shares, topics, each).contrasts()


def estimate_trends(
    question: Question, shares: np.ndarray, topics: Sequence[Any] | None = None, threads: int = 1
) -> pd.DataFrame:
    """For each topic and varied covariate, one test of the whole curve or of all the levels."""
    with block_map(threads) as each:
        return summarise_profiles(Answers(question, shares, topics, each).profiles())


class _Predicted(NamedTuple):
    values: np.ndarray  # (T, Q), NaN where the documents do not determine them
    gradients: list[np.ndarray]  # (Q, P) for each topic
    combinations: np.ndarray  # (Q, P), the quantities as a linear model would have them


class Answers:
    """Every topic's regression for one question, and the tables that follow from them."""

    def __init__(
        self,
        question: Question,
        shares: np.ndarray,
        topics: Sequence[Any] | None,
        each: BlockMap,
        scale_error: float = SCALE_ERROR,
        unseen: float = 0,
    ) -> None:
        shares = np.asarray(shares, float)
        self.question, self.each, self.scale_error = question, each, scale_error
        self.topics = list(range(1, shares.shape[-1] + 1) if topics is None else topics)
        if shares.shape != (len(question.weights), len(self.topics)) or not self.topics:
            raise StudyError(
                f"effects.{question.name}: the shares have shape {shares.shape}, for "
                f"{len(question.weights):,} documents and {len(self.topics)} topics. Give a row "
                "for each document and a column for each topic."
            )
        self.regression = Regression(question, np.isfinite(shares).all(axis=1), unseen)
        self.basis = self.regression.basis
        self.fits: list[TopicFit] = each(self.regression.fit, shares.T)

    def tables(self) -> EffectTables:
        return EffectTables(self.effects(), self.contrasts(), self.coefficients())

    def effects(self) -> pd.DataFrame:
        found = self._predict(self.question.curves)
        degrees = self.regression.degrees_of_means(found.combinations)
        df = [degrees.at(fit.correlation) for fit in self.fits]
        estimates = self._estimates(self.question.curves.labels, found, df)
        means = [[np.average(fit.shares, weights=self.regression.weights)] for fit in self.fits]
        estimates = estimates._replace(scale_error=self.scale_error, centres=np.array(means))
        table = estimates.table(self.question.name, self.topics, tested=False)
        return table.assign(low=table["low"].clip(0, 1), high=table["high"].clip(0, 1))

    def contrasts(self) -> pd.DataFrame:
        parts = (self._estimates(c.labels, self._predict(c)) for c in self.question.contrasts)
        labels, values, errors, df, *_ = zip(*parts)
        joined = Estimates(
            pd.concat(labels), np.hstack(values), np.hstack(errors), np.hstack(df), self.scale_error
        )
        table = joined.table(self.question.name, self.topics)
        limit = np.where(table["covariate"].isin(self.question.vary), 1, 2)  # 2 for interactions
        return table.assign(low=table["low"].clip(-limit), high=table["high"].clip(upper=limit))

    def coefficients(self) -> pd.DataFrame:
        terms, forward = pd.DataFrame({"term": self.question.design.names}), self.basis.forward
        values = np.array([forward @ fit.coefficients for fit in self.fits])
        values[:, ~self.basis.determines(np.eye(len(terms)))] = np.nan
        found = _Predicted(values, [forward] * len(self.fits), np.eye(len(terms)))
        estimates = self._estimates(terms, found)
        estimates.std_errors[~np.array([fit.has_log_odds for fit in self.fits])] = np.nan
        return estimates.table(self.question.name, self.topics)

    def profiles(self) -> pd.DataFrame:
        """The `estimate` at each `level` of each varied `covariate`, and its test's `p_value`."""
        return pd.concat(map(self._profile, self.question.profiles), ignore_index=True)

    def _profile(self, comparison: Comparison) -> pd.DataFrame:
        found = self._predict(comparison)
        is_known = self.basis.determines(found.combinations)
        rows = found.combinations[is_known] @ self.basis.forward
        differences = rows - rows[:1]

        def test(fit: TopicFit) -> float:
            return whole_p_value(self.regression, fit, differences)

        if len(rows) < 2:
            p_values: Any = np.full(len(self.fits), np.nan)
        elif np.linalg.matrix_rank(differences, rtol=1e-7) > 1:
            p_values = self.each(test, self.fits)
        else:  # Two levels or a straight line, whose contrast is the whole test.
            ends = np.zeros((1, len(is_known)))
            ends[0, np.flatnonzero(is_known)[[0, -1]]] = -1, 1
            values, gradients = np.nan_to_num(found.values) @ ends.T, ends @ found.gradients
            step = _Predicted(values, list(gradients), ends @ found.combinations)
            contrast = self._estimates(comparison.labels.head(1), step)
            p_values = contrast.table("", self.topics)["p_value"]
        errors = np.array([f.uncertainty.std_errors(g) for f, g in zip(self.fits, found.gradients)])
        table = Estimates(comparison.labels, found.values, errors, np.inf).table(
            self.question.name, self.topics, tested=False
        )
        p_values = np.repeat(np.asarray(p_values), len(is_known))
        return table.drop(columns=["low", "high"]).assign(p_value=p_values)

    def _predict(self, comparison: Comparison) -> _Predicted:
        def predict(fit: TopicFit) -> tuple[np.ndarray, np.ndarray]:
            mean, slope = fit.link.mean_and_slope(rows @ (self.basis.forward @ fit.coefficients))
            gradients = ((slope * comparison.weights)[:, None] @ rows)[:, 0] @ self.basis.forward
            return np.clip(mean @ comparison.weights, 0, 1), gradients

        blocks, mean_rows = [], []
        for rows in comparison.rows(self.question.design):
            blocks.append(self.each(predict, self.fits))
            mean_rows.append(comparison.weights @ rows)
        values, gradients = zip(
            *((comparison.combine @ np.concatenate(p) for p in zip(*own)) for own in zip(*blocks))
        )
        combinations = comparison.combine @ np.vstack(mean_rows)
        known = np.where(self.basis.determines(combinations), values, np.nan)
        return _Predicted(known, list(gradients), combinations)

    def _estimates(self, labels: pd.DataFrame, found: _Predicted, df: Any = None) -> Estimates:
        pairs = list(zip(self.fits, found.gradients))
        errors = np.array([fit.uncertainty.std_errors(gradients) for fit, gradients in pairs])
        errors = np.where(np.isfinite(found.values) & (errors > _NO_ERROR), errors, np.nan)
        df = df or self.each(lambda pair: self.regression.degrees(*pair), pairs)
        return Estimates(labels, found.values, errors, np.array(df))
