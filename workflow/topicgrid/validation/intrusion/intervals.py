"""95% intervals for the mean of answers that share items and raters."""

import numpy as np
from scipy.special import ndtri, stdtrit

_Z = float(ndtri(0.975))


def mean_interval(values: np.ndarray, items: np.ndarray, raters: np.ndarray) -> tuple[float, float]:
    """A t interval, if the values vary. All are (N,); `items` and `raters` are codes from 0."""
    if not np.ptp(values) > 0:
        return np.nan, np.nan
    variance, freedom = _variance_of_mean(values, items, raters)
    margin = stdtrit(freedom, 0.975) * np.sqrt(variance)
    return values.mean() - margin, values.mean() + margin


def share_interval(right: np.ndarray, items: np.ndarray, raters: np.ndarray) -> tuple[float, float]:
    """Wilson's interval at the effective number of answers, after Korn and Graubard (1998)."""
    share, n = right.mean(), float(len(right))
    n_items, n_raters = items.max() + 1, raters.max() + 1
    if min(n_items, n_raters) > 1:
        variance, freedom = _variance_of_mean(right, items, raters)
        if variance < 1e-12:  # Answers that do not vary cannot show that they are independent.
            n = max(n_items, n_raters)
        else:
            effective = min(share * (1 - share) / variance, n) * (_Z / stdtrit(freedom, 0.975)) ** 2
            # However alike they are, answers are worth as much as their items or their raters.
            n = max(effective, min(n_items, n_raters))
    centre = (share + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    margin = _Z * np.sqrt(share * (1 - share) / n + (_Z / (2 * n)) ** 2) / (1 + _Z**2 / n)
    return float(np.clip(centre - margin, 0, share)), float(np.clip(centre + margin, share, 1))


def _variance_of_mean(
    values: np.ndarray, items: np.ndarray, raters: np.ndarray
) -> tuple[float, float]:
    """Clustered by item and by rater, with Satterthwaite's degrees of freedom."""
    n, n_items, n_raters = len(values), items.max() + 1, raters.max() + 1
    if min(n_items, n_raters) == 1:
        return values.var(ddof=1) / n, n - 1
    residuals = values - values.mean()
    by_item, by_rater = (
        (np.bincount(codes, residuals) ** 2).sum() / n**2 * size / (size - 1)
        for codes, size in ((items, n_items), (raters, n_raters))
    )
    # Both hold the noise of single answers, which must count once.
    within = values - (np.bincount(items, values) / np.bincount(items))[items]
    noise = (within**2).sum() / (n - n_items) / n if n > n_items else by_item
    if by_rater <= noise:
        return by_item, n_items - 1
    variance = by_item + by_rater - noise
    freedom = variance**2 / (by_item**2 / (n_items - 1) + by_rater**2 / (n_raters - 1))
    return variance, max(freedom, 1)
