"""Collapsed variational Bayes of order zero (Asuncion et al. 2009): LDA's fit, and NMF's start."""

import numpy as np
from scipy import sparse
from scipy.special import digamma

from topicgrid.kernels.threads import BlockMap
from topicgrid.models.expected_counts import ExpectedCounts, Sweep
from topicgrid.models.merging import with_spares

MOMENTUM = 0.98
RESTLESS = 200  # sweeps, after which momentum dies away: it can keep a small corpus in a cycle
FIRST_ALPHA, FIRST_ETA = 0.1, 0.05
LEAST_PRIOR = 1e-4
# Expected counts are smoother than true ones, which raises the priors, which smooths the counts. On
# short texts that would go on until all topics were alike. So a prior weighs at most this share of
# the words of an average document, or topic.
ALPHA_WEIGHT, ETA_WEIGHT = 0.4, 0.15
SMALLEST_DOCUMENT, SMALLEST_TOPIC = 5, 50  # words. Weaker priors leave a tiny corpus in a cycle.
BURN_IN = 15  # sweeps. Priors learnt before the topics differ would keep them from differing.
WITH_SPARES = 40  # sweeps


class Cvb0:
    """Expected counts and both priors. It starts with spare topics, and merges them down to K."""

    def __init__(
        self,
        counts: sparse.csr_array,
        k: int,
        seed: int,
        each: BlockMap,
        beta: np.ndarray | None = None,
        sweeps: int = WITH_SPARES,
    ) -> None:
        """`beta`, with K rows or more, replaces the random start."""
        self.state = ExpectedCounts(
            counts, with_spares(k) if beta is None else len(beta), seed, each
        )
        if beta is not None:
            self.state.start_from(
                beta, np.full((counts.shape[0], len(beta)), 1 / len(beta), np.float32)
            )
        self.alpha, self.eta = np.full(self.state.k, FIRST_ALPHA), FIRST_ETA
        self._lengths, self._n_of_length = np.unique(self.state.lengths, return_counts=True)
        self._most_alpha = ALPHA_WEIGHT * max(self.state.lengths.mean(), SMALLEST_DOCUMENT)
        self._sweeps, self._alpha_limit = 0, np.inf
        for _ in range(sweeps):
            self.iterate()
        self.alpha = self.alpha @ self.state.merge(k)

    def iterate(self) -> float:
        """Update counts and priors. Returns the log probability of each token given the others."""
        self._sweeps += 1
        momentum = MOMENTUM * min(RESTLESS / self._sweeps, 1)
        found = self.state.sweep(self.alpha, self.eta, True, momentum)
        if self._sweeps > BURN_IN:
            self._update_priors(found)
        return found.likelihood

    def limit_alpha(self, total: float) -> None:
        """From now on, the sum of α is at most this."""
        self._alpha_limit = total

    def _update_priors(self, found: Sweep) -> None:
        """One step of Minka's (2000) fixed-point iteration."""
        v, alpha_sum = self.state.n_used, self.alpha.sum()
        by_length = digamma(self._lengths + alpha_sum) - digamma(alpha_sum)
        by_topic = digamma(self.state.topic_totals + v * self.eta) - digamma(v * self.eta)
        alpha = np.maximum(found.alpha_tables / (self._n_of_length @ by_length), LEAST_PRIOR)
        self.alpha = alpha * min(1, min(self._most_alpha, self._alpha_limit) / alpha.sum())
        most_eta = ETA_WEIGHT * max(self.state.topic_totals.mean(), SMALLEST_TOPIC) / v
        self.eta = float(max(min(found.eta_tables / (v * by_topic.sum()), most_eta), LEAST_PRIOR))
