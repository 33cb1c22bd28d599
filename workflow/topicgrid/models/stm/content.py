"""Content covariates: each group's own version of each topic.

ln β for topic k in group g is, up to a constant, a word's log frequency plus sparse deviations for
the topic, the group and the pair (Roberts, Stewart and Airoldi 2016). Each deviation is a Poisson
regression with one coefficient, whose lasso has a closed form. The E-step needs no change: a word
is a different token in each group.
"""

from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.compiling import compiled, inlined
from topicgrid.kernels.simd import aligned_zeros
from topicgrid.kernels.threads import BlockMap
from topicgrid.models.checks import token_totals
from topicgrid.models.stm.em import AcceleratedEm, update_beta
from topicgrid.models.stm.posterior import MIN_BETA, pack_beta

# A group or a pair deviates where a count is this many standard errors from what is expected, and
# a topic where it is this many words away.
_GROUP_ERRORS, _PAIR_ERRORS, _TOPIC_WORDS = 2.0, 2.0, 0.1


class ContentEm(AcceleratedEm):
    """`groups` (D,) are numbered from 0. Its packed β has one group's tokens after another's."""

    def __init__(
        self,
        counts: sparse.csr_array,
        design: np.ndarray,
        beta: np.ndarray,
        each: BlockMap,
        groups: np.ndarray,
        n_groups: int,
    ) -> None:
        n, v = counts.shape
        columns = counts.indices + v * np.repeat(groups, np.diff(counts.indptr))
        own = sparse.csr_array((counts.data, columns, counts.indptr), (n, n_groups * v))
        super().__init__(own, design, np.tile(beta, n_groups), each)
        totals = token_totals(counts)
        self.frequencies = (totals / totals.sum()).astype(np.float32)
        self._common = pack_beta(beta)
        self.velocity, self._pull = (
            aligned_zeros(*self._common.shape),
            aligned_zeros(1, *self._common.shape),
        )
        self._by_group = np.ones((n_groups, v), np.float32)
        self._by_pair = np.ones((n_groups, *self._common.shape), np.float32)
        self._sizes = np.zeros((n_groups, self.k))  # the tokens of each topic in each group

    def group_beta(self) -> np.ndarray:
        """(G, K, V)."""
        beta = self._packed[:, :, : self.k].transpose(0, 2, 1) * (self.frequencies > 0).astype(
            float
        )
        return np.ascontiguousarray(beta / beta.sum(axis=2, keepdims=True))

    def beta(self) -> np.ndarray:
        """(K, V): the groups' topics, mixed as they are in the corpus."""
        mix = self._sizes + 1e-12
        return np.einsum("gk,gkv->kv", mix / mix.sum(axis=0), self.group_beta())

    def _final_beta(self) -> np.ndarray:
        return np.hstack(list(self.group_beta()))

    @property
    def _packed(self) -> np.ndarray:
        return self.model.beta.reshape(self._by_pair.shape)

    def _update_beta(self, momentum: float, floor: float) -> None:
        observed = self.usage.sum(axis=0).reshape(self._by_pair.shape) * self._packed
        self.usage.fill(0)
        self._sizes = (np.ones(observed.shape[1], np.float32) @ observed)[:, : self.k]
        factors = self._common, self._by_group, self._by_pair
        _deviate(observed, self._packed, self._sizes, self.frequencies, *factors, self._pull[0])
        floors = floor * self.frequencies
        update_beta(self._common, self.k, self._pull, floors, momentum, self.velocity, self.sums)
        _combine(self._packed, self.k, *factors)


@inlined
def _factor(observed: Any, expected: Any, errors: float) -> Any:
    """The adaptive lasso's (Zou 2006), which hardly shrinks a large deviation. The plain lasso
    would leave the rest of it to be taken for a difference in attention."""
    gap, limit = observed - expected, errors**2 * (observed + expected) / 2
    return (observed - limit / gap) / expected if gap * gap > limit else 1.0


@compiled(fastmath={"reassoc", "contract", "arcp"})
def _deviate(
    observed: np.ndarray,
    beta: np.ndarray,
    sizes: np.ndarray,
    frequencies: np.ndarray,
    common: np.ndarray,
    by_group: np.ndarray,
    by_pair: np.ndarray,
    pull: np.ndarray,
) -> None:
    """Update the factors of groups and pairs, and set `pull` (V, P) to the topics' change.

    `observed` and `beta` are (G, V, P), and `sizes` (G, K).
    """
    n_groups, k = sizes.shape
    seen, fitted = np.empty(k), np.empty(k)
    for w in range(len(common)):
        seen[:], fitted[:] = 0, 1e-30
        for g in range(n_groups):
            total = expected = 1e-30
            for t in range(k):
                total += observed[g, w, t]
                expected += beta[g, w, t] * sizes[g, t]
            change = _factor(total, expected / by_group[g, w], _GROUP_ERRORS) / by_group[g, w]
            by_group[g, w] *= change
            for t in range(k):
                without = beta[g, w, t] * sizes[g, t] * change / by_pair[g, w, t] + 1e-20
                by_pair[g, w, t] = _factor(observed[g, w, t], without, _PAIR_ERRORS)
                seen[t] += observed[g, w, t]
                fitted[t] += without * by_pair[g, w, t]
        for t in range(k):
            without = fitted[t] * frequencies[w] / common[w, t]
            pull[w, t] = (
                min(max(without, seen[t] - _TOPIC_WORDS), seen[t] + _TOPIC_WORDS) / fitted[t]
            )


@compiled(fastmath={"reassoc", "contract", "arcp"})
def _combine(
    beta: np.ndarray, k: int, common: np.ndarray, by_group: np.ndarray, by_pair: np.ndarray
) -> None:
    for g in range(len(beta)):
        totals = np.zeros(k)
        for w in range(len(common)):
            for t in range(k):
                beta[g, w, t] = common[w, t] * by_group[g, w] * by_pair[g, w, t] + MIN_BETA
                totals[t] += beta[g, w, t]
        for w in range(len(common)):
            for t in range(k):
                beta[g, w, t] /= totals[t]
