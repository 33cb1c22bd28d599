"""The topics from which an STM sets out."""

from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.errors import StudyError
from topicgrid.kernels.threads import BlockMap
from topicgrid.models.checks import token_totals
from topicgrid.models.concentration import TOLERANCE, measured_sweeps
from topicgrid.models.cvb0 import Cvb0
from topicgrid.models.merging import with_spares
from topicgrid.models.stm.spectral import MIXING_STEPS, Cooccurrence
from topicgrid.models.stopping import iterate, range_under

_ROUGH_MIXING = 100  # steps, since LDA goes on from there
_WITH_SPARES, _AFTER_MERGING = 45, 60  # sweeps of CVB0, the latter at most


def own_anchors(q: Cooccurrence, n: int, match_r: bool) -> np.ndarray:
    """Those of a fit that is given none. R's stm lets a word be an anchor however rare it is."""
    return q.anchors(n, 0 if match_r else None)


def starting_topics(
    counts: sparse.csr_array, k: int, seed: int | None, anchors: Any, match_r: bool, each: BlockMap
) -> np.ndarray:
    """β (K, V): spectral without a seed, and otherwise random.

    Co-occurrences are noisy, and K anchors often miss a theme that EM then never finds. So, unless
    it is R's, the start has spare topics, which LDA sorts out and merges down to K.
    """
    totals = token_totals(counts)
    shares, n = totals / totals.sum(), k if match_r else with_spares(k)
    if seed is not None:
        beta = shares * np.random.default_rng(seed).exponential(size=(n, len(shares)))
        beta /= beta.sum(axis=1, keepdims=True)
    else:
        if anchors is not None and len(anchors) < k:
            raise StudyError(f"K = {k} needs as many anchors, but {len(anchors)} were given.")
        q = Cooccurrence(counts, each)
        n = max(k, min(n, len(q.tokens)))
        anchors = own_anchors(q, n, match_r) if anchors is None else anchors[:n]
        beta = q.topics(anchors, MIXING_STEPS if match_r else _ROUGH_MIXING)
    if match_r:
        return beta
    refined = Cvb0(counts, k, 0, each, 0.9 * beta + 0.1 * shares, _WITH_SPARES)
    iterate(measured_sweeps(refined, counts), _AFTER_MERGING, range_under(TOLERANCE), None)
    return refined.state.beta(refined.eta)
