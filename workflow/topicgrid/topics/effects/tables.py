"""Estimates as tidy tables, whichever method gave them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

# The standard error of the scale on which a model measures differences in shares. More documents
# do not remove it. It is what the calibration on the generators `separate` and `learnt` left.
SCALE_ERROR = 0.08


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
    df: np.ndarray | float  # (T, Q)
    scale_error: float = 0  # of their distance from `centres`
    centres: np.ndarray | float = 0  # (T, 1)

    def table(self, effect: str, topics: Sequence[Any], tested: bool = True) -> pd.DataFrame:
        """With 95% intervals, and if `tested` the p-value against 0."""
        n = len(self.labels)
        table = self.labels.iloc[np.tile(np.arange(n), len(topics))].reset_index(drop=True)
        table.insert(0, "topic", pd.Index(topics).repeat(n))
        table.insert(0, "effect", effect)
        # Every true value from which the estimate is not too far, given both errors at that value
        # (Fieller 1954). At 0 the scale does not matter, so the interval agrees with the p-value.
        loose, distance = (1.96 * self.scale_error) ** 2, self.values - self.centres
        sampling = stdtrit(self.df, 0.975) * self.std_errors
        middle = self.centres + distance / (1 - loose)
        margin = np.sqrt(loose * distance**2 + (1 - loose) * sampling**2) / (1 - loose)
        table["estimate"], table["std_error"] = self.values.ravel(), self.std_errors.ravel()
        table["low"], table["high"] = (middle - margin).ravel(), (middle + margin).ravel()
        if tested:
            table["p_value"] = 2 * stdtr(self.df, -np.abs(self.values / self.std_errors)).ravel()
        return table
