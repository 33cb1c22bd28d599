"""How far apart a fit's topics really lie, which sets the size of every difference in shares.

The likelihood hardly says: the same texts are sharp topics in even mixes, or blurred topics in
uneven ones. So each family's priors decide, and effects come out from 0.6 to 1.4 times their size.
The yardstick here is the same for all. It refits the topics briefly, with a prior under which a
document holds few of them, and then takes each topic to have some words of its own.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topicgrid.kernels.threads import BlockMap
from topicgrid.models.checks import token_totals
from topicgrid.models.expected_counts import ExpectedCounts, fold_in
from topicgrid.selection.similarity import topic_directions

# Chosen on the benchmarks' generators `separate` and `learnt`, and on no other.
_SWEEPS, _MOMENTUM, _ALPHA_SUM, _ETA = 20, 0.9, 1.5, 0.5
_PUREST = 0.015  # of a topic's mass
_MOST_COUNTS = 4_000_000  # Beyond these, a sample of the documents will do.
_LEAST_SIMILARITY, _LEAST_SIZE, _BALANCINGS = 0.9, 0.3, 20


class Mixture(NamedTuple):
    """Topics β (K, V) and their `mean` shares (K,)."""

    beta: np.ndarray
    mean: np.ndarray

    @property
    def frequencies(self) -> np.ndarray:
        return self.mean @ self.beta


def refit(shown: Mixture, counts: sparse.csr_array, each: BlockMap) -> tuple[Mixture, float]:
    """The topics after sweeps of CVB0 without covariates, and the share of their true distance
    from each other that the smoothing has left."""
    if counts.nnz > _MOST_COUNTS:
        is_drawn = np.random.default_rng(1).random(counts.shape[0]) < _MOST_COUNTS / counts.nnz
        counts = counts[is_drawn]
    theta, _ = fold_in(counts, shown.beta, _ALPHA_SUM * shown.mean, True, 1e-2, each)
    state = ExpectedCounts(counts, len(shown.beta), 1, each)
    state.start_from(shown.beta, theta)
    for _ in range(_SWEEPS):
        sizes = state.topic_totals / state.topic_totals.sum()
        state.sweep(_ALPHA_SUM * sizes + 1e-6, _ETA, True, _MOMENTUM)
    sizes = state.words[:, : state.k].sum(axis=0, dtype=float) + 1e-6
    found = Mixture(state.beta(1e-9), sizes / sizes.sum())
    # The sweeps blur the purest words least: they show about half of what all words have lost.
    return found, (1 - _impurity(found, token_totals(counts))) ** 2


def _impurity(topics: Mixture, totals: np.ndarray) -> float:
    """How much of the median topic's purest words goes to others: 0 for none, 1 for all."""
    frequencies, found = np.maximum(topics.frequencies, 1e-300), []
    for words, size in zip(*topics):
        owned = totals * size * words / frequencies
        # One token more, shared out evenly, keeps the rarest words from looking the purest.
        order = np.argsort(-(owned + size) / (totals + 1), kind="stable")
        purest = order[: np.searchsorted(np.cumsum(words[order]), _PUREST) + 1]
        found.append((1 - owned[purest].sum() / max(totals[purest].sum(), 1)) / max(1 - size, 1e-9))
    return float(np.clip(np.median(found), 0, 0.9))


def without_covariates(shown: Mixture, refitted: Mixture, totals: np.ndarray) -> Mixture:
    """Each topic at its own size, moved towards its refit as far as it reads as the same topic.

    A model with covariates gives a topic the words that happen to go with them. In a small corpus,
    those words would show an effect where there is none.
    """
    sizes = shown.mean  # In tokens, which differs where a topic's documents are short.
    for _ in range(_BALANCINGS):
        sizes = (
            sizes * (shown.beta @ (totals / np.maximum(sizes @ shown.beta, 1e-300))) / totals.sum()
        )
    # One-word documents cannot hold a topic together in the refit, which says nothing of it then.
    has_dissolved = refitted.mean < _LEAST_SIZE * sizes
    target = np.where(has_dissolved[:, None], shown.beta, refitted.beta)
    background, steps = sizes @ shown.beta, np.zeros(len(sizes))
    for _ in range(_BALANCINGS):  # A topic that grew in the refit gives its words back.
        target = target * (background / np.maximum(sizes @ target, 1e-300))
        target /= target.sum(axis=1, keepdims=True)
    own, change = topic_directions(shown.beta, background), target - shown.beta
    for step in np.arange(1, 6) / 5:
        moved = topic_directions(shown.beta + step * change, background)
        steps[(moved * own).sum(axis=1) >= _LEAST_SIMILARITY] = step
    return Mixture(shown.beta + steps[:, None] * change, shown.mean)
