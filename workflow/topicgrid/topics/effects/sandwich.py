"""Cluster-robust errors with Bell and McCaffrey's (2002) correction, known as CR2."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

_BLOCK = 2_000_000  # numbers
_LOST = 1e-7
# Under this leverage, (1 − h)^−½ is 1 + h / 2 to four digits.
_LIGHT = 0.01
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
        self.squared_sums = self.sums.power(2)
        self.squared_weights = self.squared_sums.sum(axis=1)
        self._sizes, self._n_cells = np.unique(sizes, return_counts=True)
        # Where each cluster's cells begin.
        self.starts = np.flatnonzero(np.diff((keys // n_patterns)[order], prepend=-1))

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

    def seen(self, gradients: np.ndarray) -> np.ndarray:
        """Gradients (Q, P) in those coordinates, without their unseen parts."""
        white = gradients @ self.whiten
        return white - white @ self.unseen.T @ self.unseen

    def std_errors(self, gradients: np.ndarray) -> np.ndarray:
        """For quantities with these gradients (Q, P). NaN where the clusters cannot tell."""
        white = gradients @ self.whiten
        variance = np.maximum(((white @ self.covariance) * white).sum(axis=1), 0)
        lengths = np.maximum((white**2).sum(axis=1), 1e-300)
        unseen = ((white @ self.unseen.T) ** 2).sum(axis=1) / lengths
        return np.sqrt(variance / np.where(unseen > _MAX_UNSEEN, np.nan, 1 - unseen))


def whitening(rows: np.ndarray, curvature: np.ndarray) -> np.ndarray:
    """(P, P), into coordinates where Σ `curvature` x xᵀ over the `rows` x is the identity."""
    return np.linalg.inv(np.linalg.cholesky((rows.T * curvature) @ rows)).T


def sandwich(
    cells: ClusterCells, rows: np.ndarray, curvature: np.ndarray, residuals: np.ndarray
) -> Uncertainty:
    """A fit leans towards each cluster by its leverage H, so its score counts (I − H)^−½ times.

    Over the cells' `rows` x, H sums `curvature` x xᵀ and the score sums `residuals` x.
    """
    p, root, whiten = rows.shape[1], np.sqrt(curvature), whitening(rows, curvature)
    standardised = residuals / root
    covariance, unseen = np.zeros((p, p)), [np.empty((0, p))]
    for block, size in cells.blocks(p):
        z = (rows[block] @ whiten * root[block, None]).reshape(-1, size, p)
        scores = np.einsum("gip,gi->gp", z, standardised[block].reshape(-1, size))
        moves = scores + np.einsum("gip,gi->gp", z, np.einsum("gip,gp->gi", z, scores)) / 2
        # Leverages sum to P, so few clusters are heavy.
        if (is_heavy := np.einsum("gip,gip->g", z, z) > _LIGHT).any():
            _, values, right = np.linalg.svd(z[is_heavy], full_matrices=False)
            rest = 1 - values**2
            unseen.append(right[rest < _LOST])
            gain = np.where(rest < _LOST, np.inf, rest) ** -0.5
            along = np.einsum("gjp,gp->gj", right, scores[is_heavy])
            moves[is_heavy] = np.einsum("gjp,gj->gp", right, gain * along)
        covariance += moves.T @ moves
    return Uncertainty(whiten, covariance, np.vstack(unseen))
