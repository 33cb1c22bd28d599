"""Errors from leaving out one cluster at a time, by one Newton step from the full fit."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

_BLOCK = 2_000_000  # numbers
_LOST = 1e-7
# The most of an estimate's variance that may rest on what single clusters alone determine.
_MAX_UNSEEN = 0.2


class ClusterCells:
    """Documents merged where they share a cluster and a design row, which changes no result.

    Cells are ordered so that clusters with equally many lie together and can be solved at once.
    """

    def __init__(self, clusters: np.ndarray, patterns: np.ndarray, weights: np.ndarray) -> None:
        kept = np.flatnonzero(weights)
        n_patterns = patterns.max() + 1
        keys, first, cell = np.unique(
            clusters[kept] * n_patterns + patterns[kept], return_index=True, return_inverse=True
        )
        sizes = np.bincount(keys // n_patterns)[keys // n_patterns]
        order = np.argsort(sizes, kind="stable")
        self.documents = kept[first[order]]  # one of each cell
        self.sums = sparse.csr_array(
            (weights[kept], (np.argsort(order)[cell], kept)), shape=(len(keys), len(weights))
        )
        self.weights = self.sums.sum(axis=1)
        self._sizes, self._n_cells = np.unique(sizes, return_counts=True)
        self.n_clusters = int((self._n_cells // self._sizes).sum())

    def blocks(self, width: int) -> Iterator[tuple[slice, int]]:
        """Runs of whole clusters, and the cells in each cluster, for `width` numbers a cell."""
        for size, n, end in zip(self._sizes, self._n_cells, np.cumsum(self._n_cells)):
            step = size * max(_BLOCK // (size * width), 1)
            for start in range(end - n, end, step):
                yield slice(start, min(start + step, end)), size


class Uncertainty(NamedTuple):
    """Of P coefficients, in coordinates where their information matrix is the identity."""

    whiten: np.ndarray  # (P, P), into those coordinates
    covariance: np.ndarray  # (P, P)
    unseen: np.ndarray  # (U, P), directions that one cluster alone determines

    def std_errors(self, gradients: np.ndarray) -> np.ndarray:
        """For quantities with these gradients (Q, P). NaN where the clusters cannot tell."""
        white = gradients @ self.whiten
        variance = np.maximum(((white @ self.covariance) * white).sum(axis=1), 0)
        lengths = np.maximum((white**2).sum(axis=1), 1e-300)
        unseen = ((white @ self.unseen.T) ** 2).sum(axis=1) / lengths
        return np.sqrt(variance / np.where(unseen > _MAX_UNSEEN, np.nan, 1 - unseen))


def jackknife(
    cells: ClusterCells, rows: np.ndarray, curvature: np.ndarray, residuals: np.ndarray
) -> Uncertainty:
    """Cluster g moves the coefficients by (H − H_g)⁻¹ s_g.

    Over the cells' `rows` x, H sums `curvature` x xᵀ and the score s sums `residuals` x.
    """
    p, root = rows.shape[1], np.sqrt(curvature)
    scaled = rows * root[:, None]
    whiten = np.linalg.inv(np.linalg.cholesky(scaled.T @ scaled)).T
    standardised = residuals / root
    covariance, unseen = np.zeros((p, p)), []
    for block, size in cells.blocks(p):
        z = (scaled[block] @ whiten).reshape(-1, size, p)
        r = standardised[block].reshape(-1, size, 1)
        # Leverages sum to P, so only a few clusters can hold a direction on their own.
        is_heavy = np.einsum("gip,gip->g", z, z) > 0.9
        if is_heavy.any():
            heavy = z[is_heavy]
            left, values, right = np.linalg.svd(heavy, full_matrices=False)
            rest = 1 - values**2
            unseen.append(right[rest < _LOST])
            gain = values / np.where(rest < _LOST, np.inf, rest)
            moves = np.einsum(
                "gij,gi,gj,gjp->gp", left, r[is_heavy, :, 0], gain, right, optimize=True
            )
            covariance += moves.T @ moves
            z, r = z[~is_heavy], r[~is_heavy]
        moves = _moves(z, r)
        covariance += moves.T @ moves
    n = cells.n_clusters
    return Uncertainty(whiten, covariance * (n - 1) / n, np.vstack([np.empty((0, p)), *unseen]))


def _moves(z: np.ndarray, r: np.ndarray) -> np.ndarray:
    """(I − ZᵀZ)⁻¹ Zᵀr = Zᵀ (I − ZZᵀ)⁻¹ r for each cluster, by the smaller system."""
    _, size, p = z.shape
    if size == 1:
        return z[:, 0] * (r[:, 0] / (1 - np.einsum("gip,gip->gi", z, z)))
    if size < p:
        return (z.mT @ np.linalg.solve(np.eye(size) - z @ z.mT, r))[:, :, 0]
    return np.linalg.solve(np.eye(p) - z.mT @ z, z.mT @ r)[:, :, 0]


def degrees_of_freedom(
    cells: ClusterCells, rows: np.ndarray, combinations: np.ndarray
) -> np.ndarray:
    """One less than the effective number of clusters (Carter, Schnepel and Steigerwald 2017).

    That is G − 1 where G clusters bear equally on a quantity, and 1 for a level that two hold.
    `rows` (cells, P) are orthonormal under the cells' weights, and `combinations` are (Q, P).
    """
    squared_weights = cells.sums.power(2).sum(axis=1)
    total, squares = np.zeros((2, len(combinations)))
    for block, size in cells.blocks(len(combinations)):
        parts = (rows[block] @ combinations.T) ** 2 * squared_weights[block, None]
        parts = parts.reshape(-1, size, len(combinations)).sum(axis=1)
        total += parts.sum(axis=0)
        squares += np.einsum("gq,gq->q", parts, parts)
    return np.maximum(total**2 / np.maximum(squares, 1e-300) - 1, 1)
