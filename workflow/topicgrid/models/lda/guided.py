"""LDA whose first topics are a codebook's categories.

Left to itself, a seeded topic drifts to whatever explains the most words, such as a formula that
opens every text, and keeps its name. So each category is tied to an anchor: the words around its
keywords. The other topics are free, and start from the text that no keyword speaks for.
"""

from collections.abc import Iterator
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
_ALPHA_SUM, _ETA, _MOMENTUM = 3, 0.05, 0.5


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
    if not kept.any():
        raise StudyError("codebook: none of its keywords occurs in the corpus.")
    hits, c = hits[:, occurs], int(occurs.sum())
    with block_map(threads) as each:
        theta = _first_shares(counts, hits, k - n_categories, seed, each)
        state = ExpectedCounts(with_hits(counts, hits), theta.shape[1], seed, each)
        anchors = np.vstack([counts.T @ theta, np.eye(c, state.k) * state.frequencies[v:, None]])
        anchors[:v] += 1e-4
        anchors *= (state.frequencies / anchors.sum(axis=1))[:, None]
        sizes = anchors[:v].sum(axis=0) / anchors[:v].sum()
        # The more of the text the keywords speak for, the likelier the rest is theirs too.
        sizes[c:] *= sizes[c:].sum()
        alpha = _ALPHA_SUM * np.maximum(sizes / sizes.sum(), 1e-4)
        state.restart((0.99 * theta + 0.01 / state.k) * state.lengths[:, None], anchors)
        run = iterate(_sweeps(state, alpha, anchors, c), max_iter, range_under(tol, 5), progress)
        found = state.beta(_ETA)
    is_used = state.frequencies[:v] > 0
    del state, theta
    beta = np.tile(is_used / is_used.sum(), (k, 1))
    beta[kept] = found[:, :v] / found[:, :v].sum(axis=1, keepdims=True)
    alphas, rates = np.zeros(k), np.zeros(n_categories)
    alphas[kept], rates[occurs] = alpha, found[:c, v:].diagonal()
    fit = LdaFit(beta, beta[:0], float(run.trace[-1]), *run, alphas, _ETA, rates)
    fit.theta = fit.infer_from(Inputs(counts, guide=guide), threads)
    return fit


def _first_shares(
    counts: sparse.csr_array, hits: sparse.csr_array, n_free: int, seed: int, each: BlockMap
) -> np.ndarray:
    """(D, C + `n_free`). Without free topics, a row may sum to less than 1."""
    reached = np.maximum(document_lengths(counts), _REACH * document_lengths(hits))
    named = hits.toarray() * (_REACH / reached).astype(np.float32)[:, None]
    rest = np.maximum(1 - named.sum(axis=1), 0.01)
    if n_free < 2:
        return np.column_stack([named, *[rest] * n_free])
    free = Cvb0(as_counts(sparse.diags_array(rest) @ counts), n_free, seed, each)
    shares = free.state.documents[:, :n_free] + 1e-6
    return np.hstack([named, shares * (rest / shares.sum(axis=1))[:, None]])


def _sweeps(
    state: ExpectedCounts, alpha: np.ndarray, anchors: np.ndarray, c: int
) -> Iterator[float]:
    """The last `c` tokens and the first `c` topics are the categories'."""
    pull = np.zeros(anchors.shape, np.float32)
    pull[:, :c], pull[len(pull) - c :] = _ANCHORED, 1
    anchors = anchors.astype(np.float32)
    while True:
        likelihood = state.sweep(alpha, _ETA, True, _MOMENTUM).likelihood
        state.draw_towards(anchors, pull)
        yield likelihood
