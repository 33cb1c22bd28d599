"""Seeded corpora in which two groups word one topic differently."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse


class Worded(NamedTuple):
    counts: sparse.csr_array
    documents: pd.DataFrame  # `party`, `speaker`, `year`
    beta: np.ndarray  # (2, K, V)
    words: list[set[int]]  # those that each party uses more in the first topic

    @property
    def groups(self):
        return (self.documents["party"] == "b").to_numpy().astype(int)

    @property
    def design(self):
        return np.column_stack([np.ones(len(self.groups)), self.groups])


def plant_wording(
    seed=0, n=1200, k=6, v=600, length=60, ratio=20, n_words=15, gap=0.0, speakers=40
):
    """Each party uses `n_words` of the first topic `ratio` times as often as the other. Party b
    gives the second topic `gap` more of its text, at the third's cost. Speakers have pet words."""
    rng = np.random.default_rng(seed)
    own = np.arange(v) % k == np.arange(k)[:, None]
    beta = np.tile(rng.gamma(np.where(own, 1.0, 0.2 / k)), (2, 1, 1))
    leading = np.argsort(-beta[0, 0] * own[0])[4 : 4 + 2 * n_words]
    words = [leading[::2], leading[1::2]]
    for party in (0, 1):
        beta[party, 0, words[party]] *= 2 * ratio / (ratio + 1)
        beta[party, 0, words[1 - party]] *= 2 / (ratio + 1)
    beta /= beta.sum(axis=2, keepdims=True)
    speaker = rng.integers(speakers, size=n)
    party, habits = speaker % 2, rng.gamma(10, 0.1, (speakers, v))
    habits[np.arange(speakers), rng.integers(v, size=speakers)] *= 20
    means = 1 / k + gap * party[:, None] * (np.eye(k)[1] - np.eye(k)[2])
    theta = np.array([rng.dirichlet(1.5 * mean) for mean in means])
    odds = np.einsum("dk,dkv->dv", theta, beta[party]) * habits[speaker]
    counts = sparse.csr_array(rng.multinomial(length, odds / odds.sum(axis=1, keepdims=True)))
    columns = {"party": np.array(["a", "b"])[party], "speaker": speaker}
    documents = pd.DataFrame(columns).assign(year=rng.integers(1990, 2020, n), language="en")
    return Worded(counts, documents, beta, [set(listed.tolist()) for listed in words])
