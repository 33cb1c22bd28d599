"""Topics that are one subject in two groups' words.

With a topic to spare, a fit gives each group's wording its own, and so invents a difference in
attention. Content covariates alone do not undo that, since the split fits the words just as well.
"""

import numpy as np

_LEAST_APART = 0.5  # of the groups' mixes in two topics, how much differs
# Twins' words have a cosine this far above that of the median pair, or of the most that is usual.
_MORE_ALIKE, _USUAL = 0.12, 0.1
_JOLT = 0.5


def without_twins(beta: np.ndarray, sizes: np.ndarray) -> np.ndarray | None:
    """β (K, V) with each pair of twins merged, and the largest other topic cut in two at random.

    `sizes` (G, K) are the tokens of each topic in each group. None, if there are no twins.
    """
    beta, sizes, rng = beta.copy(), sizes + 1e-9, np.random.default_rng(1)
    roots = np.sqrt(sizes.sum(axis=0) @ beta / sizes.sum())
    sizes = sizes[sizes.sum(axis=1) > 1e-3]
    written = sizes.sum(axis=1, keepdims=True)

    def likeness() -> np.ndarray:
        excess = np.maximum(np.sqrt(beta) - roots, 0)
        excess /= np.maximum(np.linalg.norm(excess, axis=1, keepdims=True), 1e-300)
        return excess @ excess.T

    least = min(np.median(likeness()[np.triu_indices(len(beta), 1)]), _USUAL) + _MORE_ALIKE
    is_free, is_merged = np.zeros((2, len(beta)), bool)
    while (
        alike := likeness() * (_complete_each_other(sizes / written) & ~is_free & ~is_free[:, None])
    ).max() >= least:
        pair = [*divmod(int(alike.argmax()), len(beta))]
        beta[pair[0]] = np.average(beta[pair], axis=0, weights=sizes[:, pair].sum(axis=0))
        sizes[:, pair] = sizes[:, pair].sum(axis=1, keepdims=True) * [1, 1e-9]
        is_merged[pair[0]] = is_free[pair[1]] = True
    totals = sizes.sum(axis=0) * np.where(is_merged, 1e-3, 1)
    for free in np.flatnonzero(is_free):
        pair = [int(free), int(totals.argmax())]
        beta[pair] = beta[pair[1]] * np.exp(rng.normal(0, _JOLT, (2, beta.shape[1])))
        totals[pair] = totals[pair[1]] / 2
    return beta / beta.sum(axis=1, keepdims=True) if is_free.any() else None


def _complete_each_other(shares: np.ndarray) -> np.ndarray:
    """(K, K), from each group's `shares` (G, K): other groups use the one topic than the other,
    and their sum is more even than either."""

    def apart(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
        return np.abs(ours / ours.sum(axis=0) - theirs / theirs.sum(axis=0)).sum(axis=0) / 2

    one, other, even = shares[:, :, None], shares[:, None], np.ones((len(shares), 1, 1))
    is_evener = apart(one + other, even) < np.minimum(apart(one, even), apart(other, even))
    return is_evener & (apart(one, other) >= _LEAST_APART)
