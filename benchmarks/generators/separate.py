"""Topics that hardly overlap, with logistic normal shares, and documents in texts and speakers."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from benchmarks.generators import Simulated

K, N_TOKENS = 10, 1000
_PLANTED = np.array([0.8, -0.8, 0.4, -0.4, *[0.0] * (K - 4)])  # what a group adds to the logits
_BASE = np.linspace(0.5, -0.5, K)


class Layout(NamedTuple):
    """Speakers, who write texts, which are cut into documents. Each speaker is in one group."""

    speakers: int
    texts: int  # for each speaker, on average
    documents: int  # for each text, on average
    length: int
    spreads: tuple[float, float, float]  # of the logits, at those three levels


def simulate(
    n_documents: int, length: int, rng: np.random.Generator, planted: bool = True
) -> Simulated:
    return simulate_nested(Layout(n_documents, 1, 1, length, (1.5, 0, 0)), rng, planted)[0]


def simulate_nested(
    layout: Layout, rng: np.random.Generator, planted: bool
) -> tuple[Simulated, pd.DataFrame]:
    """Also gives each document's `text_id` and `speaker`."""

    def parents(n: int, each: int) -> np.ndarray:
        return np.repeat(np.arange(n), 1 + rng.poisson(each - 1, n))

    speaker_of = parents(layout.speakers, layout.texts)
    text = parents(len(speaker_of), layout.documents)
    speaker = speaker_of[text]
    group = rng.permutation(np.arange(layout.speakers) % 2)[speaker] == 1
    logits = _BASE + planted * np.outer(group, _PLANTED)
    for level, spread in zip((speaker, text, np.arange(len(text))), layout.spreads):
        logits = logits + rng.normal(0, spread, (level[-1] + 1, K))[level]
    beta = rng.gamma(np.where(np.arange(N_TOKENS) % K == np.arange(K)[:, None], 1.0, 0.3 / K))
    beta /= beta.sum(axis=1, keepdims=True)
    lengths = 1 + rng.poisson(layout.length - 1, len(text))
    counts = sparse.csr_array(rng.multinomial(lengths, softmax(logits, axis=1) @ beta))
    differences = planted * _differences(float(np.linalg.norm(layout.spreads)))
    documents = pd.DataFrame({"text_id": text, "speaker": speaker.astype(str)})
    return Simulated(counts, group, beta, differences), documents


@cache
def _differences(spread: float) -> np.ndarray:
    noise = np.random.default_rng(0).normal(0, spread, (400_000, K))
    return (softmax(_BASE + _PLANTED + noise, axis=1) - softmax(_BASE + noise, axis=1)).mean(axis=0)
