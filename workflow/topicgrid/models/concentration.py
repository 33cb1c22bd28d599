"""The sum of α, from how often two tokens of one document have the same topic.

Under a Dirichlet prior, the second token takes the first one's topic with probability
1 / (Σ α + 1), and otherwise draws its own. Minka's update cannot see that in expected counts, which
spread every doubtful token over several topics, and makes the sum about three times too large.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np
from scipy import sparse

from topicgrid.models.cvb0 import Cvb0

TOLERANCE = 2e-4  # of the objective, over ten sweeps
# The sweeps before which the sum of α is measured. Topics form better while it is too large.
_MEASURED = (1, 8, 16)
_FEWEST_PAIRS, _MOST_PAIRS = 3_000, 20_000
# In texts of a few words, set phrases pass for sparse topics, and a lower sum gives worse topics.
_LEAST_SUM = 1.2
# Topics that were fitted to these very tokens make the estimate a little low.
_ALLOWANCE = 1.35


def measured_sweeps(cvb0: Cvb0, counts: sparse.csr_array) -> Iterator[float]:
    """The objective of each further sweep, with α held to what its counts show."""
    pairs = TokenPairs(counts, cvb0.state.lengths)
    for sweep in count(1):
        if sweep in _MEASURED:
            cvb0.limit_alpha(pairs.most_alpha(cvb0))
        yield cvb0.iterate()


class TokenPairs:
    """A fixed sample of them, each from one document."""

    def __init__(self, counts: sparse.csr_array, lengths: np.ndarray) -> None:
        rng, chances = np.random.default_rng(1), lengths * (lengths >= 2)
        n = int(np.clip(counts.nnz // 8, _FEWEST_PAIRS, _MOST_PAIRS)) if chances.any() else 0
        ends = np.cumsum(chances)
        self.documents = np.searchsorted(ends, np.sort(rng.random(n)) * ends[-1], "right")
        rows, place = np.unique(self.documents, return_inverse=True)
        cells, size = counts[rows], lengths[self.documents]
        first = rng.random(n) * size
        second = (np.floor(first) + 1 + rng.random(n) * (size - 1)) % size
        starts = (np.cumsum(lengths[rows]) - lengths[rows])[place]
        positions = np.searchsorted(
            np.cumsum(cells.data, dtype=float), starts + np.array([first, second])
        )
        self.tokens = cells.indices[np.minimum(positions, cells.nnz - 1)]  # (2, pairs)

    def most_alpha(self, cvb0: Cvb0) -> float:
        """A limit just above the likeliest sum. Neither token's own part in the topics counts."""
        state, eta = cvb0.state, np.float32(cvb0.eta)
        sizes = (state.topic_totals / state.topic_totals.sum()).astype(np.float32)
        scale = (1 / (state.topic_totals + state.n_used * eta)).astype(np.float32)
        words = state.words[self.tokens, : state.k]
        prior = state.documents[self.documents, : state.k] + cvb0.alpha.astype(np.float32)
        own = (words + eta) * (prior * scale)
        own /= (own @ np.ones_like(sizes))[..., None]
        likelihoods = (np.maximum(words - own, 0) + eta) * scale
        likelihoods /= (likelihoods @ sizes)[..., None]
        excess = (likelihoods[0] * likelihoods[1]) @ sizes - 1
        low, high = 0.0, 1.0  # The log likelihood is concave in the chance of the same topic.
        for _ in range(12):
            chance = (low + high) / 2
            low, high = (
                (chance, high) if np.sum(excess / (1 + chance * excess)) > 0 else (low, chance)
            )
        return max(_ALLOWANCE * (1 / chance - 1), _LEAST_SUM)
