"""Each document's topic shares, without the shrinkage that understates effects.

A model's θ is pulled towards its prior, the more so the shorter the document, and so are the
differences between groups. Instead, let every token vote for the topics by Bayes' rule, under the
corpus's mean shares. A document's mean vote has expectation θ C, where C (K, K) says how often a
token of one topic is credited to another. Undoing C gives shares whose expectation is θ at any
length, as Hopkins and King (2010) correct the proportions that a classifier gives.
"""

from typing import Any

import numpy as np

from topicgrid.kernels.threads import block_map, split_evenly
from topicgrid.models.checks import as_counts
from topicgrid.models.fit import Fit
from topicgrid.topics.effects.neutral_topics import neutral_topics

# Words cannot tell near-identical topics apart, and undoing that would only magnify noise.
_MIN_EIGENVALUE = 0.02


def effect_shares(fit: Fit, counts: Any, threads: int = 1, fitted: Any = None) -> np.ndarray:
    """(rows, K) for the model's corpus, `counts` (rows, V), from β and the words alone.

    Rows sum to 1 and columns may be added up. The shares are right on average, so one document's
    can lie outside [0, 1]: read documents by θ. An empty row gets the corpus's mean. If
    `counts` holds a test side, give the counts that were `fitted`, and a fit with their θ alone.
    """
    counts = as_counts(counts, fit.beta.shape[1])
    shares = np.empty((counts.shape[0], len(fit.beta)))
    with block_map(threads) as each:
        fitted = counts if fitted is None else as_counts(fitted, fit.beta.shape[1])
        beta, mean = neutral_topics(fit.beta, fit.theta.mean(axis=0), fitted, each)
        votes = _corrected_votes(beta, mean)

        def average(rows: slice) -> None:
            totals = counts[rows] @ votes
            lengths = totals.sum(axis=1, keepdims=True)
            shares[rows] = mean
            np.divide(totals, lengths, out=shares[rows], where=lengths > 0)

        each(average, split_evenly(counts.indptr, 1 + len(shares) // 20_000))
    return shares


def _corrected_votes(beta: np.ndarray, mean: np.ndarray) -> np.ndarray:
    """(V, K). A row sums to 1, or to 0 for a token that no topic uses."""
    frequencies = mean @ beta
    root = np.sqrt(mean)[:, None]
    scaled = np.divide(root * beta, frequencies, out=np.zeros_like(beta), where=frequencies > 0)
    # C, scaled to be symmetric. Its eigenvalues lie between 0 and 1.
    sizes, directions = np.linalg.eigh(scaled @ (root * beta).T)
    inverse = directions / np.maximum(sizes, _MIN_EIGENVALUE) @ directions.T
    return np.ascontiguousarray((root * inverse @ scaled).T)
