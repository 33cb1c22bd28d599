"""LDA whose first topics are a codebook's categories.

Left to itself, a seeded topic drifts to whatever explains the most words, such as a formula that
opens every text, and keeps its name. So each category is tied to an anchor: the words around its
keywords. The other topics are free, and start from the text that no keyword speaks for.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.codebooks.guide import Guide
from topicgrid.errors import StudyError
from topicgrid.kernels.threads import BlockMap, block_map
from topicgrid.models.checks import as_counts, as_hits, as_training_counts
from topicgrid.models.cvb0 import Cvb0
from topicgrid.models.expected_counts import ExpectedCounts, document_lengths
from topicgrid.models.inputs import Inputs
from topicgrid.models.lda.fitting import LdaFit, with_hits
from topicgrid.models.stopping import Progress, check_stopping, iterate, range_under

# Chosen on congress, bills and stack: see docs/benchmarks.md.
_REACH = 15  # tokens, for which one keyword speaks
_ANCHORED = 0.5  # of a category's expected counts, after each sweep
_ALPHA_SUM, _ETA, _MOMENTUM, _FIRST_SWEEPS = 3, 0.05, 0.5, 12


def fit_guided_lda(
    counts: Any,
    guide: Guide,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    max_iter: int = 1000,
    tol: float = 5e-4,
    progress: Progress | None = None,
) -> LdaFit:
    """As `fit_lda`. A category none of whose keywords occurs gets an empty topic."""
    counts = as_training_counts(counts, k)
    hits, v = as_hits(guide.hits, counts.shape[0], k), counts.shape[1]
    check_stopping(max_iter, tol)
    n_categories, occurs = hits.shape[1], hits.sum(axis=0) > 0
    kept = np.append(occurs, np.ones(k - n_categories, bool))
    if not occurs.any():
        raise StudyError("codebook: none of its keywords occurs in the corpus.")
    hits, c, n_free = hits[:, occurs], int(occurs.sum()), k - n_categories
    with block_map(threads) as each:
        guided = _Guided(counts, hits, seed, each)
        alpha = guided.start(guided.free_shares(n_free))
        run = iterate(guided.sweeps(alpha), max_iter, range_under(tol, 5), progress)
        found = guided.state.beta(_ETA)
    is_used = guided.state.frequencies[:v] > 0
    del guided
    beta = np.tile(is_used / is_used.sum(), (k, 1))
    beta[kept] = found[:, :v] / found[:, :v].sum(axis=1, keepdims=True)
    alphas, rates = np.zeros(k), np.zeros(n_categories)
    alphas[kept], rates[occurs] = alpha, found[:c, v:].diagonal()
    fit = LdaFit(beta, beta[:0], float(run.trace[-1]), *run, alphas, _ETA, rates)
    fit.theta = fit.infer_from(Inputs(counts, guide=guide), threads)
    return fit


class _Guided:
    """The first C topics and the last C tokens are the categories'."""

    def __init__(
        self, counts: sparse.csr_array, hits: sparse.csr_array, seed: int, each: BlockMap
    ) -> None:
        self._counts, self._seed, self._each = counts, seed, each
        reached = np.maximum(document_lengths(counts), _REACH * document_lengths(hits))
        self._named = hits.toarray() * (_REACH / reached).astype(np.float32)[:, None]
        self.state = ExpectedCounts(with_hits(counts, hits), 1, seed, each)

    def free_shares(self, n: int) -> np.ndarray:
        """(D, n) to start the free topics from.

        A category's texts that lack its keywords would make a fine topic, and halve the category.
        So the categories first take what they can from one topic for all the rest.
        """
        rest = np.maximum(1 - self._named.sum(axis=1, keepdims=True), 0.01)
        if n < 2:
            return rest[:, :n]
        for _ in islice(self.sweeps(self.start(rest)), _FIRST_SWEEPS):
            pass
        left = np.maximum(self.state.documents[:, self.state.k - 1] / self.state.lengths, 0.01)
        free = Cvb0(as_counts(sparse.diags_array(left) @ self._counts), n, self._seed, self._each)
        shares = free.state.documents[:, :n] + 1e-6
        # Against one broad topic they take too much, so a text that keeps a tenth keeps it all.
        return shares * (np.minimum(10 * left, rest[:, 0]) / shares.sum(axis=1))[:, None]

    def start(self, free: np.ndarray) -> np.ndarray:
        """Set the anchors and the expected counts. Returns α."""
        theta, state = np.hstack([self._named, free]), self.state
        v, c, k = self._counts.shape[1], self._named.shape[1], theta.shape[1]
        anchors = np.vstack([self._counts.T @ theta + 1e-4, np.eye(c, k)])
        anchors *= (state.frequencies / anchors.sum(axis=1))[:, None]
        self._anchors = anchors.astype(np.float32)
        theta += 0.01 / k
        state.restart(theta * (state.lengths / theta.sum(axis=1))[:, None], anchors)
        sizes = anchors[:v].sum(axis=0) / anchors[:v].sum()
        # The more of the text the keywords speak for, the likelier the rest is theirs too.
        sizes[c:] *= sizes[c:].sum()
        return _ALPHA_SUM * np.maximum(sizes / sizes.sum(), 1e-4)

    def sweeps(self, alpha: np.ndarray) -> Iterator[float]:
        pull, c = np.zeros_like(self._anchors), self._named.shape[1]
        pull[:, :c], pull[-c:] = _ANCHORED, 1
        while True:
            likelihood = self.state.sweep(alpha, _ETA, True, _MOMENTUM).likelihood
            self.state.draw_towards(self._anchors, pull)
            yield likelihood
