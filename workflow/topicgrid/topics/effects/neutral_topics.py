"""A fit's topics, freed of what its covariates and priors did to their words.

An STM fitted to little text gives a topic the words that happen to go with a covariate, and those
words then show an effect even if θ is inferred without covariates. LDA's smoothing blurs its
topics, which would overstate every effect once shrinkage is undone. A few sweeps without
covariates mend both. Most are CVB0's, where no token vouches for its own topic; the last are EM's,
without smoothing.
"""

from math import ceil

import numpy as np
from scipy import sparse

from topicgrid.kernels.threads import BlockMap
from topicgrid.models.checks import token_totals
from topicgrid.models.expected_counts import ExpectedCounts, fold_in

# Chosen on simulated corpora. More sweeps would move topics further from the fit's.
_SWEEPS, _MOMENTUM, _EM_SWEEPS = 9, 0.7, 4
_ALPHA, _MAX_ALPHA_SUM, _ETA = 0.3, 3.0, 0.3
# Documents over this many tokens get a stronger prior and more of EM, in proportion. Otherwise
# their θ absorbs the blur, the topics keep it, and effects come out a tenth too large.
_SHORT, _MAX_STRENGTH = 50, 3
# With more tokens than this for each number in β, there is ever less to mend.
_WELL_DETERMINED = 5
_NO_SMOOTHING = 1e-9


def neutral_topics(
    beta: np.ndarray, mean: np.ndarray, counts: sparse.csr_array, each: BlockMap
) -> tuple[np.ndarray, np.ndarray]:
    """β (K, V) and the topics' mean shares (K,), after the sweeps over `counts`.

    Counts that lack more than 1% of the model's words are not its corpus, and change nothing.
    """
    totals, k = token_totals(counts), len(beta)
    if (mean @ beta)[totals > 0].sum() < 0.99:
        return beta, mean
    strength = float(np.clip(totals.sum() / counts.shape[0] / _SHORT, 1, _MAX_STRENGTH))
    alpha = strength * min(_ALPHA * k, _MAX_ALPHA_SUM) * mean
    state = ExpectedCounts(counts, k, 1, each)
    state.start_from(beta, fold_in(counts, beta, alpha, True, 1e-2, each)[0])
    need = min(_WELL_DETERMINED * k * state.n_used / totals.sum(), 1)
    for _ in range(ceil(_SWEEPS * need)):
        state.sweep(alpha, _ETA, True, _MOMENTUM)
    for _ in range(round(_EM_SWEEPS * strength)):
        state.sweep(alpha, _NO_SMOOTHING, False, _MOMENTUM * (1 - 1 / strength))
    return state.beta(_NO_SMOOTHING), state.topic_totals / state.topic_totals.sum()
