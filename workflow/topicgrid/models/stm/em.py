"""The iterations of the structural topic model's EM: plain, as in R, and accelerated."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from topicgrid.kernels.simd import (
    WIDTH,
    aligned_zeros,
    exp,
    lane_numbers,
    log,
    maximum,
    minimum,
    vector_kernel,
    vectors,
    where,
)
from topicgrid.kernels.threads import BlockMap
from topicgrid.models.checks import token_totals
from topicgrid.models.stm.layout import Model
from topicgrid.models.stm.posterior import (
    FULL_SOLVE,
    MIN_BETA,
    Block,
    pack_beta,
    pack_precision,
    split_documents,
)
from topicgrid.models.stm.prevalence import Regression

# Under the wide first prior f has several minima, and the first steps decide which one a document
# reaches. This many of R's kind lead to R's topics.
R_STEPS = 10

MOMENTUM = 0.9
GAMMA_MOMENTUM = 0.7  # Γ drifts without end where a topic is absent, and needs no help with that
WARM_UP = 2  # iterations without momentum, while η is still far from its modes
# ν costs as much as many rough sweeps. So an iteration finds it once, after some rounds that each
# update η and β a few times and then the prior.
ROUNDS, SWEEPS = 3, 3
FIRST_STEPS, LATER_STEPS = 10, 3  # of L-BFGS, before ν
MIN_VARIANCE = 1e-3  # Twin topics would drive Σ to where single precision cannot invert it.
MAX_SIGMA_RATIO = 1.25  # momentum follows no larger change of a variance

# EM multiplies β, so a word that a topic has lost takes hundreds of iterations to return. β is
# kept above a share of the word's corpus frequency, which shrinks as the topics settle.
FIRST_FLOOR, FLOOR_DECAY, LAST_FLOOR = 0.3, 0.85, 1e-3
RESUMED_FLOOR = 0.01
# In a small corpus single words decide, and one that settles too soon moves only much later.
SMALL_CORPUS = 300_000  # tokens
SMALL_FIRST_FLOOR, SMALL_FLOOR_DECAY = 0.6, 0.9


class Prior(NamedTuple):
    coefficients: np.ndarray  # (P, K − 1), Γ on the regression's own axes
    sigma: np.ndarray


class Em:
    """The state of a fit: β, the prior, and each block's η. Iterates as plain EM."""

    def __init__(
        self, counts: sparse.csr_array, design: np.ndarray, beta: np.ndarray, each: BlockMap
    ) -> None:
        self.each, self.k, self.n = each, len(beta), counts.shape[0]
        totals = token_totals(counts)
        self.frequencies = (totals / totals.sum()).astype(np.float32)
        self.blocks = each(lambda r: Block(counts, r, self.k), split_documents(counts, self.k))
        self.regression = Regression(design)
        coefficients = np.zeros((self.regression.scores.shape[1], self.k - 1))
        self.prior = Prior(coefficients, 20 * np.eye(self.k - 1))
        self.model = Model(pack_beta(beta), pack_precision(self.prior.sigma))
        self.usage = aligned_zeros(len(self.blocks), *self.model.beta.shape)
        self.velocity = aligned_zeros(*self.model.beta.shape)
        self.sums = aligned_zeros(2, self.model.beta.shape[1])

    def iterate(self) -> float:
        """An E-step and an M-step. Returns the bound between the two."""
        bound, mean_nu = self._approximate(self.model._replace(plain_steps=R_STEPS), FULL_SOLVE)
        self._update_beta(momentum=0.0, floor=0.0)
        self._set_prior(self._best_prior(mean_nu))
        return bound

    def beta(self) -> np.ndarray:
        """(K, V)."""
        beta = self.model.beta[:, : self.k].T.astype(np.float64, order="C")
        beta[:, self.frequencies == 0] = 0
        return beta / beta.sum(axis=1, keepdims=True)

    def gamma(self) -> np.ndarray:
        """(P, K − 1)."""
        return self.regression.gamma(self.prior.coefficients)

    def _final_beta(self) -> np.ndarray:
        return self.beta()

    def final_posterior(self, mu: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The bound, η and mean ν under the final parameters.

        f can have several minima, so η starts afresh, as it does for a new document.
        """
        model = Model(pack_beta(self._final_beta()), self.model.precision)

        def solve(block: Block) -> tuple[float, np.ndarray]:
            block.restart(mu[block.rows])
            return block.approximate(model, FULL_SOLVE)

        bound, nu = _add_up(self.each(solve, self.blocks))
        eta = np.concatenate([block.eta for block in self.blocks], dtype=np.float64)
        return self._with_normaliser(bound), eta, nu / self.n

    def _with_normaliser(self, bound: float) -> float:
        return float(bound - 0.5 * self.n * np.linalg.slogdet(self.prior.sigma)[1])

    def _approximate(self, model: Model, max_steps: int) -> tuple[float, np.ndarray]:
        """An E-step with ν. Returns the bound and mean ν."""
        results = self.each(
            lambda i: self.blocks[i].approximate(model, max_steps, self.usage[i]),
            range(len(self.blocks)),
        )
        bound, nu = _add_up(results)
        return self._with_normaliser(bound), nu / self.n

    def _best_prior(self, mean_nu: np.ndarray) -> Prior:
        """The M-step's Γ and Σ."""

        def products(block: Block) -> tuple[np.ndarray, np.ndarray]:
            eta = block.eta.astype(np.float64)
            return self.regression.scores[block.rows].T @ eta, eta.T @ eta

        coefficients, squares = self.regression.fit(*_add_up(self.each(products, self.blocks)))
        return Prior(coefficients, mean_nu + squares / self.n)

    def _set_prior(self, prior: Prior) -> None:
        def set_mean(block: Block) -> None:
            block.mu.T[:] = prior.coefficients.T @ self.regression.scores[block.rows].T

        self.prior = prior
        self.model = Model(self.model.beta, pack_precision(prior.sigma))
        self.each(set_mean, self.blocks)

    def _update_beta(self, momentum: float, floor: float) -> None:
        beta, floors = self.model.beta, floor * self.frequencies
        update_beta(beta, self.k, self.usage, floors, momentum, self.velocity, self.sums)


class AcceleratedEm(Em):
    """The same updates, with rough E-steps, momentum, and a floor under β.

    Plain EM spends its time solving exactly for an η that the next β moves, and then drifts for
    hundreds of iterations in nearly one direction.
    """

    iterations, rounds = 0, WARM_UP
    last_bound = -np.inf
    last_estimate: Prior
    is_rising: bool
    information: np.ndarray  # ν⁻¹ − Σ⁻¹: what words add to the prior, which changes only slowly
    first_floor, floor_decay = FIRST_FLOOR, FLOOR_DECAY

    def __init__(
        self, counts: sparse.csr_array, design: np.ndarray, beta: np.ndarray, each: BlockMap
    ) -> None:
        super().__init__(counts, design, beta, each)
        if token_totals(counts).sum() < SMALL_CORPUS:
            self.first_floor, self.floor_decay = SMALL_FIRST_FLOOR, SMALL_FLOOR_DECAY

    def resume(self, means: np.ndarray, sigma: np.ndarray) -> None:
        """Go on from the prior of an earlier fit, whose topics it has. `means` is (D, K − 1)."""
        self.first_floor, self.prior = RESUMED_FLOOR, self.prior._replace(sigma=sigma)
        self.model = Model(self.model.beta, pack_precision(sigma))
        self.each(lambda block: block.restart(means[block.rows]), self.blocks)

    def iterate(self) -> float:
        self.iterations += 1
        is_warm, floor = self.iterations > WARM_UP, LAST_FLOOR
        for done in range(ROUNDS if is_warm else 0):
            if done:
                nu = np.linalg.inv(np.linalg.inv(self.prior.sigma) + self.information)
                self._update_prior(nu, self.is_rising)
            self.rounds += 1
            floor = max(self.first_floor * self.floor_decay**self.rounds, LAST_FLOOR)
            for _ in range(SWEEPS):
                self.each(self._sweep, range(len(self.blocks)))
                self._update_beta(MOMENTUM, floor)
        bound, nu = self._approximate(self.model, LATER_STEPS if is_warm else FIRST_STEPS)
        values, axes = np.linalg.eigh(np.linalg.inv(nu) - np.linalg.inv(self.prior.sigma))
        self.information = axes * np.maximum(values, 0) @ axes.T
        self.is_rising, self.last_bound = bound > self.last_bound, bound
        self._update_beta(MOMENTUM * is_warm, floor)
        self._update_prior(nu, is_warm and self.is_rising)
        return bound

    def _update_prior(self, mean_nu: np.ndarray, with_momentum: bool) -> None:
        best = self._best_prior(mean_nu)
        shortfall = max(MIN_VARIANCE - np.linalg.eigvalsh(best.sigma)[0], 0)
        best = best._replace(sigma=best.sigma + shortfall * np.eye(self.k - 1))
        self._set_prior(_extrapolate(self.last_estimate, best) if with_momentum else best)
        self.last_estimate = best

    def _sweep(self, i: int) -> None:
        self.blocks[i].step(self.model, self.usage[i])


def _add_up(results: list[tuple[Any, ...]]) -> list[Any]:
    return [sum(values) for values in zip(*results)]


def _extrapolate(old: Prior, new: Prior) -> Prior:
    """Go on from `new`, away from `old`. Σ moves by ratios, so it stays positive definite."""
    factor = np.linalg.cholesky(old.sigma)
    whiten = np.linalg.inv(factor)
    ratios, axes = np.linalg.eigh(whiten @ new.sigma @ whiten.T)
    ratios *= ratios.clip(1 / MAX_SIGMA_RATIO, MAX_SIGMA_RATIO) ** MOMENTUM
    root = factor @ axes * np.sqrt(ratios)
    move = new.coefficients - old.coefficients
    return Prior(new.coefficients + GAMMA_MOMENTUM * move, root @ root.T)


@vector_kernel
def update_beta(
    packed: Any, k: int, usages: Any, floors: Any, momentum: float, velocities: Any, sums: Any
) -> None:
    """β ∝ β × usage = Σ c φ, with the blocks' usages added in order and cleared.

    Each ln β also repeats `momentum` times its last move, if that went the same way.
    """
    beta, usage, velocity = vectors(packed), vectors(usages), vectors(velocities)
    expected, norm, chunks = vectors(sums[0]), vectors(sums[1]), packed.shape[1] // WIDTH
    for c in range(chunks):
        expected[c], norm[c] = 1e-30, 0
    for w in range(len(packed)):
        for c in range(chunks):
            for block in range(1, len(usages)):
                usage[0, w, c] += usage[block, w, c]
                usage[block, w, c] = 0
            expected[c] += usage[0, w, c] * beta[w, c]
    for w in range(len(packed)):
        for c in range(chunks):
            ratio = maximum(usage[0, w, c] / expected[c], 1e-10)
            usage[0, w, c] = 0
            step, push = log(ratio), momentum * velocity[w, c]
            push = where(push * step > 0, maximum(minimum(push, 1), -1), 0)
            velocity[w, c] = step + push
            beta[w, c] = maximum(beta[w, c] * ratio * exp(push), floors[w] + MIN_BETA)
            norm[c] += beta[w, c]
    for c in range(chunks):
        norm[c] = where(lane_numbers() < k - WIDTH * c, 1 / norm[c], 0)
    for w in range(len(packed)):
        for c in range(chunks):
            beta[w, c] *= norm[c]
