"""Documents laid out for the E-step's kernels, and their posteriors under a Gaussian prior."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from topicgrid.kernels.simd import WIDTH, aligned_zeros, padded
from topicgrid.kernels.threads import split_evenly
from topicgrid.models.stm.laplace import e_step
from topicgrid.models.stm.layout import Documents, Model, make_scratch
from topicgrid.models.stm.rough import rough_step

FULL_SOLVE = 500  # steps; nearly all documents need under fifty
MIN_BETA = 1e-25  # keeps single precision clear of zeros
_NO_USAGE = aligned_zeros(0, WIDTH)


def to_theta(eta: np.ndarray) -> np.ndarray:
    """softmax(η, 0) along the last axis."""
    theta = np.concatenate([eta, np.zeros((*eta.shape[:-1], 1))], axis=-1)
    theta -= theta.max(axis=-1, keepdims=True)
    np.exp(theta, out=theta)
    theta /= theta.sum(axis=-1, keepdims=True)
    return theta


def pack_beta(beta: np.ndarray) -> np.ndarray:
    """β (K, V) as the kernels read it. A word that no topic uses then favours none."""
    k, n_tokens = beta.shape
    packed = aligned_zeros(n_tokens, padded(k))
    packed[:, :k] = np.maximum(beta.T, MIN_BETA)
    return packed


def pack_precision(sigma: np.ndarray) -> np.ndarray:
    """Σ⁻¹ as the kernels read it."""
    k = len(sigma) + 1
    differences = np.eye(k - 1, k)
    differences[:, -1] = -1
    packed = aligned_zeros(padded(k), k)
    packed[:k] = differences.T @ np.linalg.solve(sigma, differences)
    return packed


class Block:
    """A run of documents with their μ and η. One thread works on a block at a time."""

    def __init__(self, counts: sparse.csr_array, rows: slice, k: int) -> None:
        self.rows, self.k, self.n = rows, k, rows.stop - rows.start
        part, size = counts[rows], padded(self.n)
        sizes = np.diff(part.indptr)
        starts = np.zeros(size + 1, np.int64)
        starts[1 : self.n + 1] = (sizes + 3) // 4 * 4
        starts = np.cumsum(starts)
        places = np.arange(part.nnz) + np.repeat(starts[: self.n] - part.indptr[:-1], sizes)
        words, values = np.zeros(starts[-1], np.uint32), aligned_zeros(starts[-1] + WIDTH)
        words[places], values[places] = part.indices, part.data
        lengths, present = aligned_zeros(size), aligned_zeros(size)
        lengths[: self.n], present[: self.n] = part @ np.ones(part.shape[1]), 1
        mu, eta = aligned_zeros(k, size), aligned_zeros(k, size)
        self.documents = Documents(starts, words, values, lengths, present, mu, eta)
        self.mu, self.eta = mu[:-1, : self.n].T, eta[:-1, : self.n].T  # views, (n, K − 1)
        self.scratch = make_scratch(k, int(np.diff(starts[::WIDTH]).max()))
        self.batches = (0, size // WIDTH)

    def restart(self, mu: np.ndarray) -> None:
        """Set the prior mean, and start with all topics equal, so that none is shut out."""
        self.mu[:], self.eta[:] = mu, 0

    def improve(self, model: Model, max_steps: int, usage: np.ndarray = _NO_USAGE) -> float:
        """Move η towards the modes, without ν. Returns the sum of −f."""
        return e_step(self.documents, model, self.scratch, self.batches, max_steps, False, usage)

    def step(self, model: Model, usage: np.ndarray) -> None:
        """A rough and cheap `improve`."""
        rough_step(self.documents, model, self.scratch, usage)

    def approximate(
        self, model: Model, max_steps: int, usage: np.ndarray = _NO_USAGE
    ) -> tuple[float, np.ndarray]:
        """As `improve`, but returns the sums of −f − ½ ln |H| and of ν."""
        self.scratch.minus_nu.fill(0)
        bound = e_step(self.documents, model, self.scratch, self.batches, max_steps, True, usage)
        lower = -(self.scratch.minus_nu[: self.k - 1, : self.k - 1] @ np.ones(WIDTH))
        return bound, np.where(np.tri(len(lower), dtype=bool), lower, lower.T)


def runs(n: int, length: int) -> Iterator[slice]:
    """Consecutive slices that cover n rows."""
    return (slice(start, min(start + length, n)) for start in range(0, n, length))


def split_documents(counts: sparse.csr_array, k: int) -> list[slice]:
    """The blocks of a fit. Each sums into its own (V, K) array, so each must be worth one."""
    work = counts.indptr + np.arange(counts.shape[0] + 1) * (k // 2)
    if work[-1] < 50_000:  # a pass takes about as long as waking a thread
        return [slice(0, counts.shape[0])]
    worth = int(work[-1]) // (32 * counts.shape[1])
    return split_evenly(work, min(2 ** max(worth.bit_length() - 1, 1), 32))
