"""Which of many tests to believe."""

import numpy as np
from numpy.typing import ArrayLike


def are_discoveries(p_values: ArrayLike, rate: float = 0.05) -> np.ndarray:
    """A mask of those that pass Benjamini and Hochberg's (1995) test at a false discovery rate.

    A missing p-value is no test: it does not pass, and does not count against the others.
    """
    p_values = np.asarray(p_values, float)
    ordered = np.sort(p_values[~np.isnan(p_values)])
    passing = ordered[ordered <= rate * np.arange(1, len(ordered) + 1) / len(ordered)]
    return p_values <= passing.max(initial=-1)
