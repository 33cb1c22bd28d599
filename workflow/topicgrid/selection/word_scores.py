"""Scores of a topic's top words: UMass coherence, NPMI and exclusivity."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse


def top_indices(values: np.ndarray, n: int) -> np.ndarray:
    """(rows, n) the columns of each row's largest values, the earlier column first on a tie."""
    n = min(n, values.shape[1])
    top = np.empty((len(values), n), np.int64)
    for i, row in enumerate(values):
        candidates = np.flatnonzero(row >= np.partition(row, -n)[-n])
        top[i] = candidates[np.argsort(-row[candidates], kind="stable")[:n]]
    return top


class SharedDocuments:
    """Counts the documents that hold two tokens. A token's documents are kept as bits, so one
    object serves all the models of a vocabulary."""

    def __init__(self, counts: Any) -> None:
        self._by_token = sparse.csc_matrix(counts)
        self._by_token.eliminate_zeros()
        self._bits: dict[int, np.ndarray] = {}
        self.n_documents = counts.shape[0]

    def _documents(self, token: int) -> np.ndarray:
        if token not in self._bits:
            holds = np.zeros(-(-self.n_documents // 64) * 64, bool)
            holds[self._by_token.indices[slice(*self._by_token.indptr[token : token + 2])]] = True
            self._bits[token] = np.packbits(holds).view(np.uint64)
        return self._bits[token]

    def pairs(self, beta: np.ndarray, n_words: int) -> np.ndarray:
        """(3, K, pairs) the documents with both top words, with the higher and with the lower."""
        top = top_indices(beta, n_words)
        higher, lower = np.triu_indices(top.shape[1], 1)
        counts = np.empty((3, len(top), len(higher)))
        for topic, tokens in enumerate(top):
            bits = np.array([self._documents(token) for token in tokens])
            joint = np.array([np.bitwise_count(bits & row).sum(axis=1) for row in bits])
            counts[:, topic] = joint[higher, lower], joint[higher, higher], joint[lower, lower]
        return counts

    def coherence(self, beta: np.ndarray, n_words: int = 10) -> np.ndarray:
        """(K,) UMass coherence (Mimno et al. 2011), with R stm's smoothing."""
        both, higher, _ = self.pairs(beta, n_words)
        return np.log((both + 0.01) / (higher + 0.01)).sum(axis=1)

    def npmi(self, beta: np.ndarray, n_words: int = 10) -> np.ndarray:
        """(K,) the mean NPMI of pairs of top words, with gensim's smoothing."""
        both, higher, lower = self.pairs(beta, n_words) / self.n_documents
        smoothed = both + 1e-12
        with np.errstate(divide="ignore"):
            values = np.log(smoothed / (higher * lower)) / -np.log(smoothed)
        return np.where(both == 1, 1, np.where(higher * lower > 0, values, -1)).mean(axis=1)


def coherence(beta: np.ndarray, counts: Any, n_words: int = 10) -> np.ndarray:
    """(K,) UMass coherence in the (D, V) counts."""
    return SharedDocuments(counts).coherence(beta, n_words)


def npmi(beta: np.ndarray, counts: Any, n_words: int = 10) -> np.ndarray:
    """(K,) NPMI coherence in the (D, V) counts."""
    return SharedDocuments(counts).npmi(beta, n_words)


def topic_shares(beta: np.ndarray) -> np.ndarray:
    """(K, V) how each token's probability is shared among the topics."""
    return beta / np.maximum(beta.sum(axis=0), np.finfo(float).tiny)


def frex(beta: np.ndarray, shares: np.ndarray, weight: float) -> np.ndarray:
    """(K, V) the weighted harmonic mean of a token's ranks by exclusivity and by frequency."""
    exclusive, frequent = (pd.DataFrame(x.T).rank(pct=True).to_numpy().T for x in (shares, beta))
    return 1 / (weight / exclusive + (1 - weight) / frequent)


def exclusivity(beta: np.ndarray, n_words: int = 10, weight: float = 0.7) -> np.ndarray:
    """(K,) the summed FREX of each topic's most probable words."""
    scores = frex(beta, topic_shares(beta), weight)
    return np.take_along_axis(scores, top_indices(beta, n_words), axis=1).sum(axis=1)
