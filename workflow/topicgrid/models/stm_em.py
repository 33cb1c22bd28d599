"""The iterations of the structural topic model's EM."""

from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.models.checks import token_totals
from topicgrid.models.laplace import Model
from topicgrid.models.parallel import BlockMap
from topicgrid.models.posterior import (
    FULL_SOLVE,
    MIN_BETA,
    Block,
    pack_beta,
    pack_precision,
    split_documents,
)
from topicgrid.models.prevalence import Regression
from topicgrid.models.simd import (
    WIDTH,
    aligned_zeros,
    exp,
    kernel,
    lane_numbers,
    log,
    maximum,
    minimum,
    vectors,
    where,
)

SWEEPS = 2
SWEEP_STEPS = 1
FULL_STEPS = 3
MOMENTUM = 0.0
FLOOR = 1e-12
WARM = 3
PLAIN = 10
FIRST = 20


class Em:
    """The state of a fit: β, the prior, and each block's η."""

    def __init__(
        self, counts: sparse.csr_array, design: np.ndarray, beta: np.ndarray, each: BlockMap
    ) -> None:
        self.each, self.k, self.n = each, len(beta), counts.shape[0]
        self.used = token_totals(counts) > 0
        self.blocks = each(
            lambda rows: Block(counts, rows, self.k), split_documents(counts, self.k)
        )
        self.regression = Regression(design)
        self.coefficients = np.zeros((design.shape[1], self.k - 1))
        self.sigma = 20 * np.eye(self.k - 1)
        self.model = Model(pack_beta(beta), pack_precision(self.sigma))
        self.usage = aligned_zeros(len(self.blocks), *self.model.beta.shape)
        self.velocity = aligned_zeros(*self.model.beta.shape)
        self.iterations = 0

    def plain_iteration(self) -> float:
        """One step of EM. Returns the bound before the M-step."""
        self.model = self.model._replace(plain_steps=PLAIN)
        bound = self._update_prior(FULL_SOLVE)
        self._update_beta(0.0, MIN_BETA)
        return bound

    def fast_iteration(self) -> float:
        self.iterations += 1
        if self.iterations <= WARM:
            bound = self._update_prior(FIRST)
            self._update_beta(0.0, FLOOR)
            return bound
        for _ in range(SWEEPS):
            self.each(
                lambda i: self.blocks[i].improve(self.model, SWEEP_STEPS, self.usage[i]),
                range(len(self.blocks)),
            )
            self._update_beta(MOMENTUM, FLOOR)
        bound = self._update_prior(FULL_STEPS)
        self._update_beta(MOMENTUM, FLOOR)
        return bound

    def beta(self) -> np.ndarray:
        beta = self.model.beta[:, : self.k].T.astype(np.float64, order="C") * self.used
        return beta / beta.sum(axis=1, keepdims=True)

    def gamma(self) -> np.ndarray:
        return self.regression.gamma(self.coefficients)

    def final_posterior(
        self, beta: np.ndarray, mu: np.ndarray
    ) -> tuple[float, np.ndarray, np.ndarray]:
        """The bound, η and mean ν under the final parameters.

        f can have several minima, so η starts afresh, as it does for a new document.
        """
        model = Model(pack_beta(beta), self.model.precision)

        def solve(block: Block) -> tuple[float, np.ndarray]:
            block.restart(mu[block.rows])
            return block.approximate(model, FULL_SOLVE)

        bound, nu = map(sum, zip(*self.each(solve, self.blocks)))
        eta = np.concatenate([block.eta for block in self.blocks], dtype=np.float64)
        return self._complete(bound), eta, nu / self.n

    def _complete(self, bound: float) -> float:
        return float(bound - 0.5 * self.n * np.linalg.slogdet(self.sigma)[1])

    def _update_prior(self, max_steps: int) -> float:
        """An E-step with ν, then the M-step for Γ and Σ. Returns the bound between the two."""
        scores = self.regression.scores

        def statistics(i: int) -> tuple[Any, ...]:
            block = self.blocks[i]
            bound, nu = block.approximate(self.model, max_steps, self.usage[i])
            eta = block.eta.astype(np.float64)
            return bound, nu, scores[block.rows].T @ eta, eta.T @ eta

        def set_mean(block: Block) -> None:
            block.mu.T[:] = self.coefficients.T @ scores[block.rows].T

        bound, nu, cross, squares = map(sum, zip(*self.each(statistics, range(len(self.blocks)))))
        bound = self._complete(bound)
        self.coefficients, residual_squares = self.regression.fit(cross, squares)
        self.sigma = (nu + residual_squares) / self.n
        self.model = self.model._replace(precision=pack_precision(self.sigma))
        self.each(set_mean, self.blocks)
        return bound

    def _update_beta(self, momentum: float, floor: float) -> None:
        sums = aligned_zeros(2, self.model.beta.shape[1])
        _update_beta(self.model.beta, self.usage, self.velocity, sums, self.k, momentum, floor)


@kernel
def _update_beta(
    packed: Any, usages: Any, velocities: Any, sums: Any, k: int, momentum: float, floor: float
) -> None:
    beta, usage, velocity, norm = (
        vectors(packed),
        vectors(usages),
        vectors(velocities),
        vectors(sums),
    )
    chunks = packed.shape[1] // WIDTH
    for w in range(len(packed)):
        for c in range(chunks):
            for block in range(1, len(usages)):
                usage[0, w, c] += usage[block, w, c]
                usage[block, w, c] = 0
            norm[0, c] += usage[0, w, c] * beta[w, c]
    for c in range(chunks):
        norm[0, c] = 1 / maximum(norm[0, c], 1e-20)
    for w in range(len(packed)):
        for c in range(chunks):
            ratio = maximum(usage[0, w, c] * norm[0, c], 1e-20)
            usage[0, w, c] = 0
            old = beta[w, c]
            push = minimum(momentum * velocity[w, c], 1)
            step = log(ratio)
            push = where(push * step > 0, push, 0)
            beta[w, c] = maximum(old * ratio * exp(push), floor)
            velocity[w, c] = step + push
            norm[1, c] += beta[w, c]
    for c in range(chunks):
        norm[1, c] = where(lane_numbers() < k - WIDTH * c, 1 / norm[1, c], 0)
    for w in range(len(packed)):
        for c in range(chunks):
            beta[w, c] *= norm[1, c]
