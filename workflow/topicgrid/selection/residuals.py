"""Residual dispersion (Taddy 2012). Well above 1, the topics leave structure unexplained."""

from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.core.batches import batches
from topicgrid.models.fit import Fit
from topicgrid.selection.heldout import cell_probabilities

# Two of the sums run over all D × V cells. Past this many, they are estimated from documents
# that are evenly spaced by length.
MAX_CELLS = 20_000_000


def dispersion(counts: Any, theta: np.ndarray, beta: np.ndarray) -> float:
    """Pearson's χ² over its degrees of freedom, or NaN where those are not positive."""
    return _ratio([_sums(counts, theta, beta)], beta.shape)


def fit_dispersion(counts: Any, fit: Fit, groups: np.ndarray | None = None) -> float:
    """The same for a fit, with each of the documents' `groups` under its own topics."""
    whole = sparse.csr_matrix(counts)
    parts = [_sums(whole[rows], fit.theta[rows], own.beta) for rows, own in fit.by_group(groups)]
    return _ratio(parts, fit.beta.shape)


def _ratio(parts: list[tuple[float, float]], shape: tuple[int, ...]) -> float:
    (squares, cells), (k, v) = np.sum(parts, axis=0), shape
    freedom = cells - v - k * (v - 1)
    return float(squares / freedom) if freedom > 0 else np.nan


def _sums(counts: Any, theta: np.ndarray, beta: np.ndarray) -> tuple[float, float]:
    """χ², and the cells that count less the documents' own parameters."""
    counts = sparse.csr_matrix(counts)
    (d, v), k = counts.shape, len(beta)
    lengths = np.asarray(counts.sum(axis=1), float).ravel()
    size = min(d, max(MAX_CELLS // v, 500))
    sample = np.argsort(lengths, kind="stable")[((np.arange(size) + 0.5) * d / size).astype(int)]
    if_all_zero = n_expected = 0.0
    for block in np.array_split(sample, max(1, size // 32)):
        q = np.minimum(theta[block] @ beta, 1 - 1e-12)
        n_expected += np.count_nonzero(q > 0.01 / lengths[block, None])
        if_all_zero += lengths[block] @ (q / (1 - q)).sum(axis=1)
    correction = 0.0
    for rows in batches(counts.indptr):
        part = counts[rows]
        q = np.clip(cell_probabilities(part, theta[rows], beta), 1e-300, 1 - 1e-12)
        expected, x = np.repeat(lengths[rows], np.diff(part.indptr)) * q, part.data
        correction += (x * (x - 2 * expected) / (expected * (1 - q))).sum()
    squares = if_all_zero * lengths.sum() / lengths[sample].sum() + correction
    return squares, n_expected * d / size - d * (k - 1)
