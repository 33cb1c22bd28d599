"""The structural topic model (Roberts, Stewart and Airoldi 2016), by variational EM.

η_d ~ N(x_d Γ, Σ) in K − 1 dimensions, θ_d = softmax(η_d, 0), and words are drawn from θ_d β.
Without covariates it is the correlated topic model.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.errors import StudyError
from topicgrid.kernels.threads import BlockMap, block_map
from topicgrid.models.checks import as_counts, as_training_counts, token_totals
from topicgrid.models.fit import Fit
from topicgrid.models.inputs import Inputs
from topicgrid.models.merging import with_spares
from topicgrid.models.sizes import check_groups
from topicgrid.models.stm.content import ContentEm
from topicgrid.models.stm.em import RESUMED_FLOOR, SMALL_CORPUS, AcceleratedEm, Em
from topicgrid.models.stm.layout import Model
from topicgrid.models.stm.posterior import (
    FULL_SOLVE,
    Block,
    pack_beta,
    pack_precision,
    runs,
    to_theta,
)
from topicgrid.models.stm.prevalence import as_design
from topicgrid.models.stm.spectral import Cooccurrence
from topicgrid.models.stm.start import own_anchors, starting_topics
from topicgrid.models.stm.twins import without_twins
from topicgrid.models.stopping import Progress, check_stopping, gain_under, iterate, range_under

R_TOLERANCE = 1e-5
TOLERANCE = 2e-4
ROUGH_TOLERANCE = 1e-3  # of the fit from which one with content starts
WINDOW = 3  # iterations
PILOT_DOCUMENTS = 20_000
SHARED_ANCHORS = with_spares(100)


@dataclass(eq=False, repr=False)
class StmFit(Fit, family="stm"):
    """A structural topic model. The objective is the variational bound."""

    gamma: np.ndarray  # (P, K − 1)
    sigma: np.ndarray  # (K − 1, K − 1)
    mean_nu: np.ndarray  # (K − 1, K − 1), the mean posterior covariance of η
    prior_mean: np.ndarray  # (K − 1,), mean η: with the next, the prior without covariates
    prior_covariance: np.ndarray  # (K − 1, K − 1), mean ν + cov η
    origin: str = ""  # how its topics started, for the methods

    @property
    def has_covariates(self) -> bool:
        return len(self.gamma) > 1

    def infer(self, counts: Any, threads: int = 1, design: Any = None) -> np.ndarray:
        """θ (D, K) under the prior without covariates, or under N(design Γ, Σ)."""
        counts = as_counts(counts, self.beta.shape[1])
        n, k = counts.shape[0], len(self.beta)
        mean, covariance = self.prior_mean, self.prior_covariance
        if design is not None:
            mean, covariance = as_design(design, n, len(self.gamma)) @ self.gamma, self.sigma
        theta = np.empty((n, k))

        with block_map(threads) as each:
            model = Model(pack_beta(self.beta), pack_precision(covariance))

            def solve(rows: slice) -> None:
                block = Block(counts, rows, k)
                block.restart(np.broadcast_to(mean, (n, k - 1))[rows])
                block.improve(model, FULL_SOLVE)
                theta[rows] = to_theta(block.eta)

            each(solve, runs(n, 2048))
        return theta

    def infer_from(self, inputs: Inputs, threads: int = 1) -> np.ndarray:
        """With their covariates and their group's topics, for the documents that have them."""
        n = inputs.counts.shape[0]
        known = (
            np.zeros(n, bool) if inputs.design is None else np.isfinite(inputs.design).all(axis=1)
        )
        theta = np.empty((n, len(self.beta)))
        for members, own in self.by_group(inputs.groups):
            rows = np.arange(n)[members]
            if inputs.design is not None and len(given := rows[known[rows]]):
                theta[given] = own.infer(inputs.counts[given], threads, inputs.design[given])
            if len(others := rows[~known[rows]]):
                theta[others] = own.infer(inputs.counts[others], threads)
        return theta

    def posterior_covariance(self) -> np.ndarray:
        return self.mean_nu


def fit_stm(
    counts: Any,
    k: int,
    design: Any = None,
    match_r: bool = False,
    threads: int = 1,
    *,
    content: Any = None,
    seed: int | None = None,
    max_iter: int = 500,
    tol: float | None = None,
    anchors: Sequence[int] | np.ndarray | None = None,
    progress: Progress | None = None,
) -> StmFit:
    """Fit K topics to `counts` (D, V), with prevalence explained by `design` (D, P).

    Args:
        counts: Sparse. No row may be empty. A column of zeros gets β = 0.
        design: Its first column ones. None fits the correlated topic model.
        match_r: Replicate R's stm: plain EM, its stopping rule, no floor on anchor words.
        threads: Never changes the result.
        content: Each document's group, numbered from 0. Each gets its own version of each topic.
        seed: None for the spectral start, a number for a random one.
        tol: The fit stops when the bound changes by less than this share of itself an iteration,
            over three iterations (one with `match_r`). By default 2e-4, less on a small corpus, and
            1e-5 with `match_r`. 0 runs all `max_iter`.
        anchors: At least K columns from `find_anchors`, to share that work between fits. The
            start also uses spare ones: give 2 K + 12.
        progress: Called with each iteration's number, from 1, and bound.
    """
    counts = as_training_counts(counts, k)
    design = as_design(design, counts.shape[0])
    if tol is None:
        tol = R_TOLERANCE if match_r else _default_tolerance(counts)
    check_stopping(max_iter, tol)
    groups, n_groups = _as_groups(content, counts.shape[0], match_r)
    pilot, n = None, counts.shape[0]
    limits: dict[str, Any] = {"seed": seed, "max_iter": max_iter, "progress": progress}
    if n_groups > 1:
        pilot = fit_stm(
            counts, k, design, threads=threads, tol=ROUGH_TOLERANCE, anchors=anchors, **limits
        )
    elif _starts_from_sample(counts, match_r) and anchors is None:
        # Most iterations go into finding the topics, and a sample is enough for that.
        rows = np.sort(np.random.default_rng(0).permutation(n)[: max(n // 8, PILOT_DOCUMENTS)])
        pilot = fit_stm(counts[rows], k, design[rows], threads=threads, **limits)
    with block_map(threads) as each:
        if pilot:
            em: Em = _going_on(pilot, counts, design, groups, n_groups, each)
        else:
            beta = starting_topics(counts, k, seed, anchors, match_r, each)
            em = (Em if match_r else AcceleratedEm)(counts, design, beta, each)
        # The bound can fall and has plateaus, so its gain is judged over several iterations.
        rule = gain_under(tol) if match_r else range_under(WINDOW * tol, WINDOW)
        run = iterate(iter(em.iterate, None), max_iter, rule, progress)
        beta, gamma = em.beta(), em.gamma()
        objective, eta, mean_nu = em.final_posterior(design @ gamma)
        sigma, group_beta = em.prior.sigma, em.group_beta() if isinstance(em, ContentEm) else None
        del em  # It holds a copy of the counts, and θ needs the room.
        prior_mean, spread = eta.mean(axis=0), np.cov(eta, rowvar=False, bias=True)
    return StmFit(
        beta=beta,
        theta=to_theta(eta),
        objective=objective,
        **run._asdict(),
        gamma=gamma,
        sigma=sigma,
        mean_nu=mean_nu,
        prior_mean=prior_mean,
        prior_covariance=mean_nu + spread,
        origin=_origin(seed, match_r, pilot, n_groups),
        group_beta=group_beta,
    )


def _origin(seed: int | None, match_r: bool, pilot: StmFit | None, n_groups: int) -> str:
    if pilot:
        first = (
            "without content" if n_groups > 1 else f"to a sample of {len(pilot.theta):,} documents"
        )
        return f"a first fit {first}, itself from {pilot.origin}"
    start = "a spectral start (Arora et al. 2013)" if seed is None else "a random start"
    return start + " with spare topics, which were refined by LDA and merged" * (not match_r)


def _as_groups(content: Any, n_documents: int, match_r: bool) -> tuple[np.ndarray, int]:
    groups = np.zeros(n_documents, int) if content is None else np.asarray(content)
    if groups.shape != (n_documents,) or groups.dtype.kind not in "iub" or groups.min() < 0:
        raise StudyError(
            f"content: give each of the {n_documents:,} documents a group's number, from 0."
        )
    check_groups(n_groups := int(groups.max()) + 1)
    if n_groups > 1 and match_r:
        raise StudyError("content: `match_r` is only for a model without it.")
    return groups.astype(np.int64), n_groups


def _going_on(
    pilot: StmFit,
    counts: sparse.csr_array,
    design: np.ndarray,
    groups: np.ndarray,
    n_groups: int,
    each: BlockMap,
) -> AcceleratedEm:
    """From a fit to some of the documents, or to all without their groups."""
    totals, merged = token_totals(counts), None
    if n_groups > 1:
        lengths = sparse.csr_array(
            (counts @ np.ones(len(totals)), (groups, np.arange(len(groups))))
        )
        merged = without_twins(pilot.beta, lengths @ pilot.theta)
    beta = (pilot.beta if merged is None else merged) + RESUMED_FLOOR * totals / totals.sum()
    if n_groups > 1:
        em: AcceleratedEm = ContentEm(counts, design, beta, each, groups, n_groups)
    else:
        em = AcceleratedEm(counts, design, beta, each)
    if merged is None:
        em.resume(design @ pilot.gamma, pilot.sigma)
    return em


def shared_anchors(counts: Any, match_r: bool = False, threads: int = 1) -> np.ndarray:
    """The `anchors` that `fit_stm` would find for itself, for any K up to 100.

    There are none for a corpus so large that its fits start from a sample.
    """
    counts = as_counts(counts)
    if _starts_from_sample(counts, match_r) or not counts.nnz:
        return np.empty(0, np.int64)
    with block_map(threads) as each:
        q = Cooccurrence(counts, each)
        n = min(SHARED_ANCHORS, len(q.tokens))
        return own_anchors(q, n, match_r) if n else q.tokens


def enough_anchors(shared: np.ndarray | None, k: int) -> np.ndarray | None:
    """The shared anchors if they suffice for K, or else None, so that the fit finds its own."""
    return shared if shared is not None and len(shared) >= with_spares(k) else None


def _starts_from_sample(counts: sparse.csr_array, match_r: bool) -> bool:
    return counts.shape[0] >= 3 * PILOT_DOCUMENTS and not match_r


def _default_tolerance(counts: sparse.csr_array) -> float:
    """Stricter on a small corpus, whose bound rises by rare jumps that a few words set off."""
    return TOLERANCE * min(float(token_totals(counts).sum() / SMALL_CORPUS), 1) ** 0.5
