"""The spectral start (Arora et al. 2013): anchor words, then every word as a mix of them.

Q (V, V) holds, in each word's row, the distribution of the words that occur beside it. It is never
formed: all that is needed are its row norms and its products with vectors.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.errors import StudyError
from topicgrid.kernels.lane_algebra import multiply, softmax
from topicgrid.kernels.simd import (
    WIDTH,
    absolute,
    aligned_zeros,
    padded,
    splat,
    sqrt,
    total,
    vector_kernel,
    vectors,
)
from topicgrid.kernels.threads import BlockMap, block_map, split_evenly
from topicgrid.models.checks import as_training_counts, token_totals

MAX_TOKENS = 10_000
MIXING_STEPS = 500


def find_anchors(
    counts: Any, k: int, min_document_share: float | None = None, threads: int = 1
) -> np.ndarray:
    """The columns (K,) of K anchor words. Those for a smaller K are a prefix of them.

    An anchor occurs in `min_document_share` of the documents, unless such words run out. By default
    that is 0.3%, and in a small corpus 20 documents or 4%: a rare word's neighbours are mostly
    chance, and give a poor fit. R's stm has no floor, so anchors for `match_r` need 0.
    """
    with block_map(threads) as each:
        return Cooccurrence(as_training_counts(counts, k), each).anchors(k, min_document_share)


def recover_topics(counts: Any, anchors: Sequence[int], threads: int = 1) -> np.ndarray:
    """β (K, V), one topic for each anchor column."""
    with block_map(threads) as each:
        return Cooccurrence(as_training_counts(counts, len(anchors)), each).topics(anchors)


class Cooccurrence:
    """Q = diag(1 / row sums) (Xᵀ W X − diag(Xᵀ w)), with w = 1 / (n (n − 1)) for each document.

    Its rows and columns are `tokens`: the most frequent ones that occur beside any other.
    """

    def __init__(self, counts: sparse.csr_array, each: BlockMap) -> None:
        self.each = each
        self.totals = token_totals(counts)
        frequent = np.zeros(counts.shape[1])
        frequent[np.argsort(-self.totals, kind="stable")[:MAX_TOKENS]] = 1
        lengths = counts @ frequent
        self.weights = (lengths >= 2) / np.maximum(lengths * (lengths - 1), 1)
        row_sums = (self.weights * (lengths - 1)) @ counts
        self.tokens = np.flatnonzero(frequent * row_sums)
        self.row_sums = row_sums[self.tokens]
        self.x = counts if len(self.tokens) == counts.shape[1] else counts[:, self.tokens]
        self.by_token = self.x.tocsc()
        self.diagonal = self.weights @ self.x
        self.blocks = split_evenly(self.x.indptr, 2 if self.x.nnz < 2_000_000 else 16)
        self._overlaps: dict[int, np.ndarray] = {}

    def anchors(self, k: int, min_document_share: float | None) -> np.ndarray:
        """Greedily, the row farthest from the span of those before: a pivoted Cholesky of Q Qᵀ."""
        if k > len(self.tokens):
            raise StudyError(
                f"K = {k} needs as many anchor words, but only {len(self.tokens):,} tokens share a "
                "document with another. Lower K, or use longer documents."
            )
        if min_document_share is None:
            min_document_share = float(np.clip(20 / self.x.shape[0], 0.003, 0.04))
        common = np.diff(self.by_token.indptr) >= min_document_share * self.x.shape[0]
        distances = self._squared_norms()
        negligible = 1e-12 * distances.max()
        free = np.ones(len(self.tokens), bool)
        coordinates = np.zeros((k, len(self.tokens)))
        chosen = []
        for i in range(k):
            candidates = free & common if (free & common).any() else free
            row = int(np.argmax(np.where(candidates, distances, -np.inf)))
            if distances[row] > negligible:
                residual = self._overlap(row) - coordinates[:i, row] @ coordinates[:i]
                coordinates[i] = residual / np.sqrt(distances[row])
                distances -= coordinates[i] ** 2
            free[row] = False
            chosen.append(row)
        return self.tokens[chosen]

    def topics(self, anchors: Sequence[int] | np.ndarray, steps: int = MIXING_STEPS) -> np.ndarray:
        """β (K, V) by Bayes' rule, from each word's weights on the anchors."""
        k, n = len(anchors), len(self.tokens)
        if len(np.intersect1d(anchors, self.tokens)) < k:
            raise StudyError(
                "The anchors repeat, or are not all frequent tokens of these counts. "
                "Find them on the counts that are fitted."
            )
        rows = np.searchsorted(self.tokens, anchors)
        overlaps, weights = aligned_zeros(k, padded(n)), aligned_zeros(k, padded(n))
        overlaps[:, :n] = [self._overlap(row) for row in rows]
        gram = aligned_zeros(padded(k), k)
        gram[:k] = overlaps[:, rows]

        def mix(batches: slice) -> None:
            scratch = aligned_zeros(3, padded(k), WIDTH)
            _mix_anchors(gram, overlaps, weights, batches.start, batches.stop, steps, scratch)

        self.each(mix, split_evenly(np.arange(padded(n) // WIDTH + 1), 16))
        weights[:, rows] = np.eye(k)
        beta = np.zeros((k, len(self.totals)))
        beta[:, self.tokens] = weights[:, :n] * self.totals[self.tokens]
        beta /= beta.sum(axis=1, keepdims=True)
        used = self.totals > 0
        if n < used.sum():
            beta[:, used] += 0.001 / used.sum()
        return beta / beta.sum(axis=1, keepdims=True)

    def _overlap(self, row: int) -> np.ndarray:
        """Q q for one row q of Q. Kept, as choosing and mixing anchors both need it."""
        if row not in self._overlaps:
            x, n = _arrays(self.x), len(self.tokens)
            q = np.zeros(n)
            _add_neighbours(x, _arrays(self.by_token), self.weights, row, n, q)
            q[row] -= self.diagonal[row]
            q /= self.row_sums[row]

            def product(documents: slice) -> np.ndarray:
                out = np.zeros(n)
                _add_product(x, self.weights, documents.start, documents.stop, q, out)
                return out

            unscaled = sum(self.each(product, self.blocks)) - self.diagonal * q
            self._overlaps[row] = unscaled / self.row_sums
        return self._overlaps[row]

    def _squared_norms(self) -> np.ndarray:
        x, by_token, n = _arrays(self.x), _arrays(self.by_token), len(self.tokens)

        def squares(rows: slice) -> np.ndarray:
            out, scratch = np.zeros(n), np.zeros(n)
            _add_squares(
                x, by_token, self.weights, self.diagonal, rows.start, rows.stop, scratch, out
            )
            return out

        return sum(self.each(squares, split_evenly(self.by_token.indptr, 16))) / self.row_sums**2


def _arrays(matrix: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A sparse matrix for the kernels. Unsigned indices spare numba a test for negative ones."""
    starts, indices = matrix.indptr, matrix.indices
    return starts.view(f"u{starts.itemsize}"), indices.view(f"u{indices.itemsize}"), matrix.data


@vector_kernel
def _add_neighbours(x: Any, by_token: Any, weights: Any, row: int, stop: int, out: Any) -> None:
    """out += one row of Xᵀ W X, in the columns before `stop`."""
    starts, tokens, counts = x
    token_starts, documents, token_counts = by_token
    for i in range(token_starts[row], token_starts[row + 1]):
        d = np.int64(documents[i])
        weight = weights[d] * token_counts[i]
        for j in range(np.uint64(starts[d]), np.uint64(starts[d + 1])):
            if tokens[j] >= stop:
                break
            out[tokens[j]] += weight * counts[j]


@vector_kernel
def _add_squares(
    x: Any, by_token: Any, weights: Any, diagonal: Any, start: int, stop: int, q: Any, out: Any
) -> None:
    """Add the squares of Q's unscaled entries to their rows. By symmetry, one triangle does."""
    for row in range(start, stop):
        _add_neighbours(x, by_token, weights, row, row + 1, q)
        squares = (q[row] - diagonal[row]) ** 2
        q[row] = 0
        for column in range(row):
            squares += q[column] ** 2
            out[column] += q[column] ** 2
            q[column] = 0
        out[row] += squares


@vector_kernel
def _add_product(x: Any, weights: Any, start: int, stop: int, q: Any, out: Any) -> None:
    """out += Xᵀ W X q, over a run of documents."""
    starts, tokens, counts = x
    for d in range(start, stop):
        entries = range(np.uint64(starts[d]), np.uint64(starts[d + 1]))
        dot = 0.0
        for j in entries:
            dot += counts[j] * q[tokens[j]]
        dot *= weights[d]
        for j in entries:
            out[tokens[j]] += dot * counts[j]


@vector_kernel
def _mix_anchors(
    gram: Any, overlaps: Any, out: Any, start: int, stop: int, steps: int, scratch: Any
) -> None:
    """Convex weights on the anchors by exponentiated gradient, with one word in each lane.

    `gram` is A Aᵀ and `overlaps` (K, V) is A Qᵀ, for the anchors' rows A.
    """
    k = len(overlaps)
    targets, result = vectors(overlaps), vectors(out)
    logits, weights, fitted = vectors(scratch[0]), vectors(scratch[1]), vectors(scratch[2])
    for batch in range(start, stop):
        for i in range(k):
            logits[i], weights[i] = 0, 1 / k
        moving, previous = splat(1), splat(np.inf)
        for _ in range(steps):
            multiply(gram, weights, fitted, k)
            squares = splat(0)
            for i in range(k):
                residual = targets[i, batch] - fitted[i]
                logits[i] += moving * 100 * residual
                squares += residual * residual
            softmax(logits, weights, k)
            moving *= absolute(sqrt(squares) - previous) > 1e-7
            previous = sqrt(squares)
            if total(moving) == 0:
                break
        for i in range(k):
            result[i, batch] = weights[i]
