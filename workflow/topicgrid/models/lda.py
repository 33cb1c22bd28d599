"""Latent Dirichlet allocation by CVB0 (Asuncion et al. 2009), with both priors learnt.

θ_d ~ Dirichlet(α), β_k ~ Dirichlet(η, ..., η), and words are drawn from θ_d β.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from scipy.special import digamma

from topicgrid.models.checks import as_counts, as_training_counts
from topicgrid.models.expected_counts import ExpectedCounts, Sweep, fold_in
from topicgrid.models.fit import Fit
from topicgrid.models.parallel import block_map
from topicgrid.models.stopping import Progress, iterate

MOMENTUM = 0.95
BURN_IN = 15  # iterations. Priors learnt before the topics differ would keep them from differing.
PRIOR_RANGE = 1e-4, 100
THETA_TOLERANCE = 1e-3


@dataclass(eq=False, repr=False)
class LdaFit(Fit, family="lda"):
    """An LDA model. The objective is the log probability of each token given all the others."""

    alpha: np.ndarray  # (K,)
    eta: float

    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """The mean of θ (D, K) under a fixed β. An empty row gets the prior's."""
        counts = as_counts(counts, self.beta.shape[1])
        with block_map(threads) as each:
            return fold_in(counts, self.beta, self.alpha, True, THETA_TOLERANCE, each)[0]


class _Cvb0:
    def __init__(self, state: ExpectedCounts) -> None:
        self.state = state
        self.alpha, self.eta = np.full(state.k, 0.1), 0.05
        self._lengths, self._n_of_length = np.unique(state.lengths, return_counts=True)

    def objectives(self) -> Iterator[float]:
        for iteration in count(1):
            found = self.state.sweep(self.alpha, self.eta, True, MOMENTUM)
            if iteration > BURN_IN:
                self._update_priors(found)
            yield found.likelihood

    def _update_priors(self, found: Sweep) -> None:
        """One step of Minka's (2000) fixed-point iteration."""
        v, alpha_sum = self.state.n_used, self.alpha.sum()
        by_document = self._n_of_length @ (digamma(self._lengths + alpha_sum) - digamma(alpha_sum))
        by_topic = v * np.sum(
            digamma(self.state.topic_totals + v * self.eta) - digamma(v * self.eta)
        )
        self.alpha = np.clip(found.alpha_tables / by_document, *PRIOR_RANGE)
        self.eta = float(np.clip(found.eta_tables / by_topic, *PRIOR_RANGE))


def fit_lda(
    counts: Any,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    max_iter: int = 1000,
    tol: float = 3e-4,
    progress: Progress | None = None,
) -> LdaFit:
    """Fit K topics to `counts` (D, V) from one random start.

    Args:
        counts: Sparse. No row may be empty. A column of zeros gets β = 0.
        threads: Never changes the result.
        tol: The fit stops when the objective changes by less than this share of itself over ten
            iterations. 0 runs all `max_iter`.
        progress: Called with each iteration's number, from 1, and objective.
    """
    counts = as_training_counts(counts, k)
    with block_map(threads) as each:
        cvb0 = _Cvb0(ExpectedCounts(counts, k, seed, each))
        run = iterate(cvb0.objectives(), max_iter, tol, progress, warm_up=BURN_IN)
        alpha, eta, beta = cvb0.alpha, cvb0.eta, cvb0.state.beta(cvb0.eta)
        del cvb0
        theta, _ = fold_in(counts, beta, alpha, True, THETA_TOLERANCE, each)
    return LdaFit(beta, theta, float(run.trace[-1]), *run, alpha=alpha, eta=eta)
