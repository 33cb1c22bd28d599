"""The topics from which an STM sets out."""

from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.errors import StudyError
from topicgrid.kernels.threads import BlockMap
from topicgrid.models.checks import token_totals
from topicgrid.models.merging import with_spares
from topicgrid.models.stm.em import SMALL_CORPUS
from topicgrid.models.stm.spectral import Cooccurrence

_WITH_SPARES, _AFTER_MERGING = 30, 60  # sweeps of CVB0, each a sixth of an iteration of EM


def own_anchors(q: Cooccurrence, n: int, match_r: bool) -> np.ndarray:
    """Those of a fit that is given none. R's stm lets a word be an anchor however rare it is."""
    return q.anchors(n, 0 if match_r else None)


def is_refined(counts: sparse.csr_array, match_r: bool) -> bool:
    """Whether the start has spare topics."""
    return bool(token_totals(counts).sum() < SMALL_CORPUS and not match_r)


def starting_topics(
    counts: sparse.csr_array, k: int, seed: int | None, anchors: Any, match_r: bool, each: BlockMap
) -> np.ndarray:
    """β (K, V): spectral without a seed, and otherwise random.

    In a small corpus co-occurrences are noisy, and K anchors often miss a theme that EM then never
    finds. So there the start has spare topics, which CVB0 sorts out and merges down to K.
    """
    totals = token_totals(counts)
    shares, has_spares = totals / totals.sum(), is_refined(counts, match_r)
    n = with_spares(k) if has_spares else k
    if seed is not None:
        beta = shares * np.random.default_rng(seed).exponential(size=(n, len(shares)))
        beta /= beta.sum(axis=1, keepdims=True)
    else:
        if anchors is not None and len(anchors) < k:
            raise StudyError(f"K = {k} needs as many anchors, but {len(anchors)} were given.")
        q = Cooccurrence(counts, each)
        n = max(k, min(n, len(q.tokens)))
        beta = q.topics(own_anchors(q, n, match_r) if anchors is None else anchors[:n])
    if not has_spares:
        return beta
    from topicgrid.models.cvb0 import Cvb0  # Slow to import.

    refined = Cvb0(counts, k, 0, each, 0.9 * beta + 0.1 * shares, _WITH_SPARES)
    for _ in range(_AFTER_MERGING):
        refined.iterate()
    return refined.state.beta(refined.eta)
