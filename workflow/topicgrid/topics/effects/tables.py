"""Estimates as tidy tables, whichever method gave them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit


class EffectTables(NamedTuple):
    """Each has `effect`, `topic`, `estimate`, `std_error`, `low` and `high`."""

    effects: pd.DataFrame  # mean shares, by the varied covariates
    contrasts: pd.DataFrame  # their differences: `covariate`, `level`, `reference`, `p_value`
    coefficients: pd.DataFrame  # `term`, `p_value`


class Estimates(NamedTuple):
    """Q quantities for T topics."""

    labels: pd.DataFrame  # Q rows
    values: np.ndarray  # (T, Q)
    std_errors: np.ndarray  # (T, Q)
    df: np.ndarray | float  # (Q,)

    def table(self, effect: str, topics: Sequence[Any], tested: bool = True) -> pd.DataFrame:
        """With 95% intervals, and if `tested` the p-value against 0."""
        n = len(self.labels)
        table = self.labels.iloc[np.tile(np.arange(n), len(topics))].reset_index(drop=True)
        table.insert(0, "topic", pd.Index(topics).repeat(n))
        table.insert(0, "effect", effect)
        margin = stdtrit(self.df, 0.975) * self.std_errors
        table["estimate"], table["std_error"] = self.values.ravel(), self.std_errors.ravel()
        table["low"], table["high"] = (self.values - margin).ravel(), (self.values + margin).ravel()
        if tested:
            table["p_value"] = 2 * stdtr(self.df, -np.abs(self.values / self.std_errors)).ravel()
        return table
