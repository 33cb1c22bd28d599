"""Degrees of freedom: how many clusters a quantity really rests on.

They follow Bell and McCaffrey (2002), under a working model in which a cluster's documents are
correlated (Imbens and Kolesár 2016). If cluster g adds v to a quantity's variance and has the
leverage h on it, they are (Σ v)² / Σ v² / (1 − h) (Lipsitz, Ibrahim and Parzen 1999). That is n − 1
for the mean of n equal clusters, and Welch's figure for the difference of two such means.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from topicgrid.topics.effects.sandwich import ClusterCells

_MOST_LEVERAGE = 0.999
_NEGLIGIBLE_LEVERAGE = 0.01


class WorkingModel(NamedTuple):
    """A regression on the cells, in coordinates where its information matrix is the identity."""

    cells: ClusterCells
    white: np.ndarray  # (cells, P), the design rows
    curvature: np.ndarray  # (cells,)
    spread: np.ndarray  # (cells,), how widely a document's share varies, up to a constant


class Degrees(NamedTuple):
    """Of Q quantities, for any correlation. Index 0 is for independent documents, 1 for equal."""

    sums: np.ndarray  # (2, Q), Σ v
    products: np.ndarray  # (2, 2, Q), Σ v v / (1 − h)

    def at(self, correlation: float) -> np.ndarray:
        """(Q,) for this correlation within clusters."""
        mix = np.array([1 - correlation, correlation])
        squares = np.einsum("a,abq,b->q", mix, self.products, mix)
        return np.maximum((mix @ self.sums) ** 2 / np.maximum(squares, 1e-300), 1)


def within_correlation(cells: ClusterCells, shares: np.ndarray, means: np.ndarray) -> float:
    """That of the residuals of two documents in one cluster. `means` are the cells'."""
    residuals = cells.sums @ shares - cells.weights * means
    squares = (cells.squared_sums @ shares**2 - 2 * means * (cells.squared_sums @ shares)).sum()
    squares += cells.squared_weights @ means**2
    total = cells.squared_weights.sum()
    pairs = (np.add.reduceat(cells.weights, cells.starts) ** 2).sum() - total
    if pairs <= 1e-9 * total or squares <= 0:
        return 0.0
    products = (np.add.reduceat(residuals, cells.starts) ** 2).sum() - squares
    return float(np.clip(products / pairs / (squares / total), 0, 1))


def degrees_of_freedom(model: WorkingModel, directions: np.ndarray) -> Degrees:
    """For quantities with these white gradients (Q, P)."""
    n = len(directions)
    sums, products = np.zeros((2, n)), np.zeros((2, 2, n))
    for apart, together, pulled, own in _influences(model, directions):
        parts = np.array([np.einsum("giq,giq->gq", apart, apart), together**2])
        sums += parts.sum(axis=1)
        products += np.einsum("agq,bgq->abq", parts / _rest(pulled, own), parts)
    return Degrees(sums, products)


def working_variance(model: WorkingModel, directions: np.ndarray, correlation: float) -> np.ndarray:
    """(Q, Q), up to a constant."""
    cells, influence = model.cells, model.white @ directions.T * model.spread[:, None]
    together = np.add.reduceat(influence * cells.weights[:, None], cells.starts)
    apart = (influence.T * cells.squared_weights) @ influence
    return (1 - correlation) * apart + correlation * together.T @ together


def joint_degrees(
    model: WorkingModel, directions: np.ndarray, correlation: float
) -> tuple[float, float]:
    """Those of the summed variance of Q quantities, and how much less even than they are the
    Q variances are expected to come out, as a gain in tr(V²) / tr(V)²."""
    total = squares = squared_traces = 0.0
    for apart, together, pulled, own in _influences(model, directions):
        parts = [(1 - correlation) ** 0.5 * apart, correlation**0.5 * together[:, None]]
        factor = np.concatenate(parts, axis=1)
        gram = factor @ factor.mT if factor.shape[1] < factor.shape[2] else factor.mT @ factor
        traces, rest = np.einsum("gii->g", gram), _rest(pulled.sum(axis=1), own.sum(axis=1))
        total += traces.sum()
        squares += (np.einsum("gij,gij->g", gram, gram) / rest).sum()
        squared_traces += (traces**2 / rest).sum()
    return max(total**2 / squares, 1), (squares + squared_traces) / total**2


def _influences(model: WorkingModel, directions: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """For runs of G clusters: the root of what each cell adds to the variance (G, cells, Q), and of
    what the cluster adds if its documents are equal (G, Q); then cᵀH²c and cᵀHc (G, Q)."""
    cells, (n, p) = model.cells, directions.shape
    for block, size in cells.blocks(max(n, p)):
        white = model.white[block].reshape(-1, size, p)
        influence = (model.white[block] @ directions.T).reshape(-1, size, n)
        curvature, spread, weights, squared = (
            values[block].reshape(-1, size, 1)
            for values in (model.curvature, model.spread, cells.weights, cells.squared_weights)
        )
        own = (curvature * influence**2).sum(axis=1)
        leverages = np.einsum("gip,gip,gi->g", white, white, curvature[:, :, 0])
        pulled = own * (leverages / min(size, p))[:, None]
        if size > 1 and (heavy := leverages > _NEGLIGIBLE_LEVERAGE).any():
            pulled[heavy] = ((white[heavy].mT @ (curvature * influence)[heavy]) ** 2).sum(axis=1)
        influence *= spread
        yield influence * np.sqrt(squared), (influence * weights).sum(axis=1), pulled, own


def _rest(pulled: np.ndarray, own: np.ndarray) -> np.ndarray:
    """1 − h."""
    return 1 - np.minimum(pulled / np.maximum(own, 1e-300), _MOST_LEVERAGE)
