"""R stm's `estimateEffect` with global uncertainty, for replication."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import softmax

from topicgrid.errors import StudyError
from topicgrid.kernels.threads import block_map
from topicgrid.models.fit import Fit
from topicgrid.topics.effects.question import Question
from topicgrid.topics.effects.tables import EffectTables, Estimates

# R takes 25 draws. More give the same figures with less noise, which only a small corpus needs.
_DRAWS, _DRAWS_IF_LARGE, _LARGE = 100, 25, 1_000_000


def mean_nu_of(fit: Fit, name: str) -> np.ndarray:
    """The mean posterior covariance that the effect `name` draws with."""
    if (covariance := fit.posterior_covariance()) is None:
        raise StudyError(
            f"effects.{name}.match_r: R's method needs an STM, but this model's family is "
            f"{fit.family}. Take the key out, or choose an STM."
        )
    return covariance


def estimate_like_r(
    question: Question, theta: np.ndarray, mean_nu: np.ndarray, topics: Sequence[int] | None = None
) -> EffectTables:
    """Least squares on draws of θ = softmax(η, 0), η ~ N(fitted η, mean ν), pooled over draws.

    `theta` (D, K) holds every topic, and `topics` picks some, counting from 1. A row of NaN is
    left out. Coefficients are on the scale of shares.
    """
    k, design = len(mean_nu) + 1, question.design
    topics = list(range(1, k + 1) if topics is None else topics)
    if np.shape(theta) != (len(design.matrix), k) or not set(topics) <= set(range(1, k + 1)):
        raise StudyError(
            f"effects.{question.name}: θ has shape {np.shape(theta)}. It needs a row for each of "
            f"{len(design.matrix):,} documents and all {k} topics, numbered from 1."
        )
    is_kept = np.isfinite(theta).all(axis=1)
    rows = design.matrix[is_kept]
    df = len(rows) - rows.shape[1]

    def table(labels: pd.DataFrame, combinations: np.ndarray, tested: bool = True) -> pd.DataFrame:
        mapped = combinations @ inverse
        # Rows that were left out can take a level with them.
        mapped[~np.isclose(mapped @ triangle, combinations, atol=1e-4).all(axis=1)] = np.nan
        drawn = mapped @ projections
        variance = np.outer((mapped**2).sum(axis=1), noise) + drawn.var(axis=0, ddof=1)
        chosen = np.array(topics) - 1
        estimates = Estimates(labels, drawn.mean(axis=0).T[chosen], np.sqrt(variance).T[chosen], df)
        return estimates.table(question.name, topics, tested)

    with block_map(1):
        orthonormal, triangle = np.linalg.qr(rows)
        inverse = np.linalg.pinv(triangle, 1e-13)
        projections, squares = _regress_draws(orthonormal, np.asarray(theta)[is_kept], mean_nu)
        noise = squares / df
        return EffectTables(
            table(question.curves.labels, question.curves.mean_rows(design), tested=False),
            table(
                pd.concat([contrast.labels for contrast in question.contrasts]),
                np.vstack([contrast.mean_rows(design) for contrast in question.contrasts]),
            ),
            table(pd.DataFrame({"term": design.names}), np.eye(rows.shape[1])),
        )


def _regress_draws(
    orthonormal: np.ndarray, theta: np.ndarray, mean_nu: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each draw's coefficients (draws, P, K), and the mean residual sum of squares (K,)."""
    rng = np.random.default_rng(1)
    logs = np.log(np.maximum(theta, 1e-300))
    spread = np.pad(np.linalg.cholesky(mean_nu).T, ((0, 0), (0, 1)))
    projections, squares = [], []
    for _ in range(_DRAWS if theta.size < _LARGE else _DRAWS_IF_LARGE):
        drawn = softmax(logs + rng.standard_normal((len(logs), len(spread))) @ spread, axis=1)
        projections.append(orthonormal.T @ drawn)
        squares.append((drawn**2).sum(axis=0) - (projections[-1] ** 2).sum(axis=0))
    return np.array(projections), np.mean(squares, axis=0)
