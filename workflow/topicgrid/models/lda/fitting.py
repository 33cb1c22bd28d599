"""Latent Dirichlet allocation by CVB0 (Asuncion et al. 2009), with both priors learnt.

θ_d ~ Dirichlet(α), β_k ~ Dirichlet(η, ..., η), and words are drawn from θ_d β.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from topicgrid.kernels.threads import block_map
from topicgrid.models.checks import as_counts, as_training_counts
from topicgrid.models.cvb0 import Cvb0
from topicgrid.models.expected_counts import fold_in
from topicgrid.models.fit import Fit
from topicgrid.models.lda.concentration import TokenPairs
from topicgrid.models.stopping import Progress, check_stopping, iterate, range_under

THETA_TOLERANCE = 1e-3
# The sweeps before which the sum of α is measured. Topics form better while it is too large.
_MEASURED = (1, 8, 16)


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


def fit_lda(
    counts: Any,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    max_iter: int = 1000,
    tol: float = 2e-4,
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
    check_stopping(max_iter, tol)
    with block_map(threads) as each:
        cvb0 = Cvb0(counts, k, seed, each)
        run = iterate(
            _sweeps(cvb0, TokenPairs(counts, cvb0.state.lengths)),
            max_iter,
            range_under(tol),
            progress,
        )
        alpha, eta, beta = cvb0.alpha, cvb0.eta, cvb0.state.beta(cvb0.eta)
        del cvb0
        theta, _ = fold_in(counts, beta, alpha, True, THETA_TOLERANCE, each)
    return LdaFit(beta, theta, float(run.trace[-1]), *run, alpha=alpha, eta=eta)


def _sweeps(cvb0: Cvb0, pairs: TokenPairs) -> Iterator[float]:
    for sweep in count(1):
        if sweep in _MEASURED:
            cvb0.limit_alpha(pairs.most_alpha(cvb0))
        yield cvb0.iterate()
