"""Seeded corpora drawn from a structural topic model, so that the truth is known."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment


class Planted(NamedTuple):
    counts: sparse.csr_array  # (D, V); no row is empty, a column may be
    beta: np.ndarray  # (K, V)
    theta: np.ndarray  # (D, K)
    design: np.ndarray  # (D, 2): ones, and a group of 0 or 1


def plant(k=5, n_documents=600, n_tokens=400, length=80, effect=0.0, spread=1.5, seed=0):
    """A corpus whose topics each favour their own K-th of the tokens and share the rest.

    Each topic's logit has standard deviation `spread`. Group 1 adds `effect` to the first topic's.
    Documents have about `length` tokens.
    """
    rng = np.random.default_rng(seed)
    own = np.arange(n_tokens) % k == np.arange(k)[:, None]
    beta = rng.gamma(np.where(own, 1.0, 0.3 / k))
    beta /= beta.sum(axis=1, keepdims=True)
    group = rng.integers(2, size=n_documents)
    logits = rng.normal(0, spread, (n_documents, k))
    logits[:, 0] += effect * group
    theta = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    by_topic = rng.multinomial(1 + rng.poisson(length - 1, n_documents), theta)
    counts = sparse.csr_array((n_documents, n_tokens), dtype=np.int32)
    for topic in range(k):
        rows = np.repeat(np.arange(n_documents, dtype=np.int32), by_topic[:, topic])
        words = rng.choice(n_tokens, len(rows), p=beta[topic]).astype(np.int32)
        counts += sparse.csr_array((np.ones_like(rows), (rows, words)), shape=counts.shape)
    return Planted(counts, beta, theta, np.column_stack([np.ones(n_documents), group]))


def match_topics(truth, beta):
    """For each true topic, its partner among the rows of `beta`, one to one, and their cosine."""
    a, b = (m / np.linalg.norm(m, axis=1, keepdims=True) for m in (truth, beta))
    cosines = a @ b.T
    rows, partners = linear_sum_assignment(cosines, maximize=True)
    return partners, cosines[rows, partners]
