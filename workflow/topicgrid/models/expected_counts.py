"""What LDA and NMF share: the expected counts of topics in documents, N_dk, and in tokens, N_wk."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from topicgrid.core.batches import row_batches
from topicgrid.kernels.simd import WIDTH, aligned_zeros, padded
from topicgrid.kernels.threads import BlockMap, split_evenly
from topicgrid.models.checks import token_totals
from topicgrid.models.merging import merge_plan
from topicgrid.models.responsibilities import (
    CountRows,
    PackedTopics,
    Scratch,
    gather_words,
    settle,
    sweep,
)

MAX_BLOCKS = 16
MIN_BLOCK = 25_000  # counts; fewer take about as long as waking a thread
MAX_STEPS = 1000  # for one document under fixed topics
SETTLING_MOMENTUM = np.float32(0.7)


class Sweep(NamedTuple):
    """The log likelihood that a sweep found, and the numerators of Minka's updates after it."""

    likelihood: float
    alpha_tables: np.ndarray  # (K,)
    eta_tables: float


def cut_rows(counts: sparse.csr_array, n_blocks: int) -> list[tuple[slice, CountRows]]:
    """Runs of rows with about equal work, as the kernels take them."""
    starts, tokens = counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False)
    tokens, values = (np.require(array, requirements=["C", "W"]) for array in (tokens, counts.data))
    return [
        (rows, CountRows(starts[rows.start : rows.stop + 1], tokens, values))
        for rows in split_evenly(starts, n_blocks)
    ]


def pack_topics(
    words: np.ndarray, scale: np.ndarray, alpha: Any, eta: float, cvb0: bool
) -> PackedTopics:
    """`scale` (K,) and α padded to the width of `words` (V, P)."""
    k, width = len(scale), words.shape[1]
    scales, alphas = aligned_zeros(2, width)
    scales[:k], alphas[:k] = scale, alpha
    return PackedTopics(words, scales, alphas, np.float32(eta), cvb0, (0,) * (width // WIDTH))


def document_lengths(counts: sparse.csr_array) -> np.ndarray:
    """Each row's sum (D,), in double precision."""
    return np.concatenate([part @ np.ones(part.shape[1]) for part in row_batches(counts)])


class ExpectedCounts:
    """N_dk and N_wk from a seeded start. Each sweep starts beyond where the last one ended."""

    def __init__(self, counts: sparse.csr_array, k: int, seed: int, each: BlockMap) -> None:
        self._each, v = each, counts.shape[1]
        self.lengths, self.frequencies = document_lengths(counts), token_totals(counts)
        self.n_used = np.count_nonzero(self.frequencies)
        # Each block sums into its own (V, P) array, so it must be worth one. A power of two
        # shares out evenly among the usual numbers of threads.
        worth = min(max(counts.nnz // (25 * v), 2), counts.nnz // MIN_BLOCK, MAX_BLOCKS)
        n_blocks = 1 << (max(worth, 1).bit_length() - 1)
        self._blocks = cut_rows(counts, n_blocks)
        self._word_blocks = split_evenly(np.arange(v + 1), n_blocks)

        shares = np.random.default_rng(seed).standard_exponential((v, k), np.float32)
        shares *= (self.frequencies / shares.sum(axis=1))[:, None]
        self.restart(self.lengths[:, None] / k, shares)

    def start_from(self, beta: np.ndarray, theta: np.ndarray) -> None:
        """Start again, from these topics (K, V) and shares (D, K)."""
        self.restart(theta * self.lengths[:, None], beta.T * (self.lengths @ theta))

    def merge(self, k: int) -> np.ndarray:
        """Merge topics down to K. Returns the (old K, K) matrix of 0 and 1 that did it."""
        sides = self.documents[:, : self.k], self.words[:, : self.k]
        merger = np.zeros((self.k, k), np.float32)
        for topic, group in enumerate(merge_plan(*sides, k)):
            merger[group, topic] = 1
        self.restart(*(side @ merger for side in sides))
        return merger

    def draw_towards(self, words: np.ndarray, pull: np.ndarray) -> None:
        """Move each N_wk this share of the way to `words`. Both are (V, K)."""
        for own in (self.words, self._words_ahead):
            own[:, : self.k] += pull * (words - own[:, : self.k])
        self.topic_totals = self._words_ahead[:, : self.k].sum(axis=0, dtype=float)

    def restart(self, documents: np.ndarray, words: np.ndarray) -> None:
        """Start again, from these N_dk (D, K) and N_wk (V, K)."""
        v, self.k = words.shape
        width = padded(self.k)
        self._word_sums = aligned_zeros(len(self._blocks), v, width)
        self._scratch = [Scratch.allocate(width) for _ in self._blocks]
        self.documents, self._documents_ahead = aligned_zeros(2, len(documents), width)
        self.words, self._words_ahead = aligned_zeros(2, v, width)
        self.documents[:, : self.k] = self._documents_ahead[:, : self.k] = documents
        self.words[:, : self.k] = self._words_ahead[:, : self.k] = words
        self.topic_totals = words.sum(axis=0, dtype=float)

    def sweep(self, alpha: Any, eta: float, cvb0: bool, momentum: float) -> Sweep:
        """Update both at once, by CVB0 or else by EM with α and η as pseudo-counts."""
        k, width, push = self.k, self.words.shape[1], np.float32(momentum)
        scale = 1 / (self.topic_totals + self.n_used * eta)
        topics = pack_topics(self._words_ahead, scale, alpha, eta, cvb0)
        tables = aligned_zeros(len(self._blocks), width)
        totals = aligned_zeros(len(self._word_blocks), 2, width)

        def share(b: int) -> float:
            rows, cells = self._blocks[b]
            state = self._documents_ahead[rows], self.documents[rows]
            return sweep(
                cells, *state, topics, push, self._scratch[b], self._word_sums[b], tables[b]
            )

        def gather(b: int) -> None:
            rows, state = self._word_blocks[b], (self._words_ahead, self.words)
            gather_words(
                self._word_sums, rows.start, rows.stop, *state, push, topics.eta, totals[b]
            )

        likelihood = sum(self._each(share, range(len(self._blocks))))
        self._each(gather, range(len(self._word_blocks)))
        self.topic_totals, eta_tables = totals.sum(axis=0, dtype=float)[:, :k]
        return Sweep(likelihood, tables.sum(axis=0, dtype=float)[:k], eta_tables.sum())

    def beta(self, eta: float) -> np.ndarray:
        """(K, V). A token that never occurs gets 0."""
        beta = np.array(self.words[:, : self.k].T, float, order="C") + eta * (self.frequencies > 0)
        return beta / beta.sum(axis=1, keepdims=True)


def fold_in(
    counts: sparse.csr_array,
    beta: np.ndarray,
    alpha: Any,
    cvb0: bool,
    tolerance: float,
    each: BlockMap,
) -> tuple[np.ndarray, float]:
    """θ (D, K) under a fixed β, and the log likelihood. Tokens with β = 0 are passed over."""
    (k, v), n = beta.shape, counts.shape[0]
    known = beta.sum(axis=0) > 0
    if not known[counts.indices].all():
        counts, beta, v = counts[:, known], beta[:, known], np.count_nonzero(known)
    words, lengths, theta = aligned_zeros(v, padded(k)), document_lengths(counts), np.empty((n, k))
    words[:, :k] = beta.T
    topics = pack_topics(words, np.ones(k), alpha, 1e-20, cvb0)

    def solve(block: tuple[slice, CountRows]) -> float:
        rows, cells = block
        documents, scratch = aligned_zeros(len(theta[rows]), padded(k)), Scratch.allocate(padded(k))
        documents[:, :k] = lengths[rows, None] / k
        likelihood = settle(
            cells, documents, topics, SETTLING_MOMENTUM, tolerance, MAX_STEPS, scratch
        )
        theta[rows] = documents[:, :k]
        theta[rows] += alpha
        theta[rows] /= theta[rows].sum(axis=1, keepdims=True)
        return likelihood

    return theta, sum(each(solve, cut_rows(counts, 1 + counts.nnz // 10_000)))
