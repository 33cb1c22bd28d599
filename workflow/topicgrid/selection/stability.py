"""Whether other starts find the same topics (Greene et al. 2014)."""

from collections.abc import Sequence

import numpy as np

from topicgrid.selection.word_scores import top_indices


def agreement(beta: np.ndarray, others: Sequence[np.ndarray], depth: int = 10) -> np.ndarray:
    """(K,) average Jaccard of each topic with its one-to-one partner, over the other starts' β."""
    if not others:
        return np.full(len(beta), np.nan)
    from scipy.optimize import linear_sum_assignment  # Slow to import, and rarely needed.

    top = top_indices(beta, depth)
    sizes = np.arange(1, top.shape[1] + 1)
    matched = []
    for other in others:
        same = top[:, None, :, None] == top_indices(other, depth)[None, :, None, :]
        shared = same.cumsum(axis=2, dtype=np.int16).cumsum(axis=3, dtype=np.int16)
        shared = shared.diagonal(axis1=2, axis2=3)
        similarity = (shared / (2 * sizes - shared)).mean(axis=2)
        matched.append(similarity[linear_sum_assignment(similarity, maximize=True)])
    return np.mean(matched, axis=0)
