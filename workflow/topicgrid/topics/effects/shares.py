"""Each document's topic shares, without the shrinkage that understates effects.

A model's θ is pulled towards its prior, the more so the shorter the document, and so are the
differences between groups. Instead, let every token vote for the topics by Bayes' rule, under the
corpus's mean shares. A document's mean vote has expectation θ C, where C (K, K) says how often a
token of one topic is credited to another. Undoing C gives shares whose expectation is θ at any
length, as Hopkins and King (2010) correct the proportions that a classifier gives.
"""

from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.kernels.threads import BlockMap, block_map
from topicgrid.models.checks import as_counts, token_totals
from topicgrid.models.fit import Fit
from topicgrid.topics.effects.scale import Mixture, refit, without_covariates

# Words cannot tell near-identical topics apart, and undoing that would only magnify noise.
_MIN_EIGENVALUE = 0.02
_MOST_STRETCH = 2
# θ is shrunk already. Shares that were shrunk much further would put a topic where it is absent.
_LEAST_SLOPE_ON_THETA, _ENOUGH_ROWS = 0.92, 20_000


def effect_shares(
    fit: Fit, counts: Any, threads: int = 1, fitted: Any = None, groups: np.ndarray | None = None
) -> np.ndarray:
    """(rows, K) for the model's corpus, `counts` (rows, V), from β and the words alone.

    Rows sum to 1 and columns may be added up. The shares are right on average, so one document's
    can lie outside [0, 1]: read documents by θ. An empty row gets the corpus's mean. If
    `counts` holds a test side, give the counts that were `fitted`, and a fit with their θ alone.
    With the rows' `groups`, each is measured by its own group's version of the topics.
    """
    counts = as_counts(counts, fit.beta.shape[1])
    shares = np.empty((counts.shape[0], len(fit.beta)))
    with block_map(threads) as each:
        fitted = counts if fitted is None else as_counts(fitted, fit.beta.shape[1])
        topics, stretch = _scaled_topics(fit, fitted, each)
        for members, own in fit.by_group(groups):
            worded = (
                topics if own is fit else _reworded(topics, own.beta / np.maximum(fit.beta, 1e-300))
            )
            votes = _corrected_votes(worded)
            centre = np.outer(votes.sum(axis=1), topics.mean)
            rows = np.arange(len(shares))[members]
            _fill_votes(
                shares, rows, counts, centre + stretch * (votes - centre), topics.mean, each
            )
    return shares


def _fill_votes(
    shares: np.ndarray,
    rows: np.ndarray,
    counts: sparse.csr_array,
    votes: np.ndarray,
    mean: np.ndarray,
    each: BlockMap,
) -> None:
    """Give these rows of `shares` their tokens' mean vote."""

    def average(some: np.ndarray) -> None:
        totals = counts[some] @ votes
        lengths = totals.sum(axis=1, keepdims=True)
        shares[some] = np.divide(
            totals, lengths, out=np.tile(mean, (len(some), 1)), where=lengths > 0
        )

    each(average, np.array_split(rows, 1 + len(rows) // 20_000))


def _reworded(topics: Mixture, factors: np.ndarray) -> Mixture:
    beta = topics.beta * factors
    return Mixture(beta / beta.sum(axis=1, keepdims=True), topics.mean)


def _scaled_topics(fit: Fit, counts: sparse.csr_array, each: BlockMap) -> tuple[Mixture, float]:
    """The topics that are voted for, and how far all votes are to be stretched."""
    topics = Mixture(fit.beta, fit.theta.mean(axis=0))
    totals = token_totals(counts)
    if topics.frequencies[totals > 0].sum() < 0.99:  # These are not its corpus.
        return topics, 1
    refitted, distance_left = refit(topics, counts, each)
    if fit.has_covariates:
        topics = without_covariates(topics, refitted, totals)
    votes = _corrected_votes(topics)
    # Each set of topics as the other measures it. A topic that has only moved lowers both alike.
    ours = np.einsum("kv,vk->k", topics.beta - topics.frequencies, _corrected_votes(refitted))
    theirs = np.einsum("kv,vk->k", refitted.beta - refitted.frequencies, votes)
    ratios = ours[usable] / theirs[usable] if (usable := (ours > 0) & (theirs > 0)).any() else 1
    stretch = np.sqrt(np.median(ratios)) * distance_left
    if len(fit.theta) == counts.shape[0]:
        stretch = max(stretch, _LEAST_SLOPE_ON_THETA / _slope_on_theta(votes, counts, fit.theta))
    return topics, float(np.clip(stretch, 1 / _MOST_STRETCH, _MOST_STRETCH))


def _slope_on_theta(votes: np.ndarray, counts: sparse.csr_array, theta: np.ndarray) -> float:
    """That of the median topic's shares."""
    step = 1 + len(theta) // _ENOUGH_ROWS
    totals, centred = counts[::step] @ votes, theta[::step] - theta[::step].mean(axis=0)
    shares = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-300)
    slopes = (shares * centred).sum(axis=0) / np.maximum((centred**2).sum(axis=0), 1e-300)
    return max(float(np.median(slopes)), 1 / _MOST_STRETCH)


def _corrected_votes(topics: Mixture) -> np.ndarray:
    """(V, K). A row sums to 1, or to 0 for a token that no topic uses."""
    (beta, mean), frequencies = topics, topics.frequencies
    root = np.sqrt(mean)[:, None]
    scaled = np.divide(root * beta, frequencies, out=np.zeros_like(beta), where=frequencies > 0)
    # C, scaled to be symmetric. Its eigenvalues lie between 0 and 1.
    sizes, directions = np.linalg.eigh(scaled @ (root * beta).T)
    inverse = directions / np.maximum(sizes, _MIN_EIGENVALUE) @ directions.T
    return np.ascontiguousarray((root * inverse @ scaled).T)
