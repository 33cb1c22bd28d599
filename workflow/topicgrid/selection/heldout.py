"""Document completion: predict half of a held-out document's tokens from the other half."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.corpus.split import document_roles
from topicgrid.models.fit import Fit

# With fewer source texts, whole ones would be too coarse a sample.
MIN_TEXTS = 50
# Keeps a token that the model has never seen from costing infinitely much.
BACKGROUND = 0.001


def choose_heldout(documents: pd.DataFrame, share: float = 0.1, seed: int = 1) -> np.ndarray:
    """A mask of training documents: whole source texts, where there are fifty or more."""
    eligible = document_roles(documents) == "train"
    units, texts = pd.factorize(documents["text_id"][eligible])
    if len(texts) < MIN_TEXTS:
        units = np.arange(len(units))
    n = units.max() + 1
    heldout = np.zeros(len(documents), bool)
    heldout[eligible] = np.random.default_rng(seed).permutation(n)[units] < round(share * n)
    return heldout


def cell_probabilities(counts: Any, theta: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """θβ at the stored entries of CSR counts, in blocks that fit the processor's cache."""
    rows = np.repeat(np.arange(counts.shape[0], dtype=np.int32), np.diff(counts.indptr))
    by_token, values = np.ascontiguousarray(beta.T), np.empty(counts.nnz)
    for start in range(0, counts.nnz, 1024):
        block = slice(start, start + 1024)
        values[block] = np.einsum("nk,nk->n", theta[rows[block]], by_token[counts.indices[block]])
    return values


@dataclass(frozen=True)
class Completion:
    """seen, hidden: (D, V) halves of the held-out documents. background: (V,) training shares.

    `rows` are their places among the held-out documents that were given.
    """

    seen: sparse.csr_matrix
    hidden: sparse.csr_matrix
    background: np.ndarray
    rows: np.ndarray | None = None

    @classmethod
    def split(cls, heldout: Any, training: Any, seed: int = 1) -> "Completion":
        """Deal the tokens of each document that has two or more into random halves."""
        counts = sparse.csr_matrix(heldout, dtype=np.int64)
        kept = np.flatnonzero(np.asarray(counts.sum(axis=1)).ravel() >= 2)
        counts = counts[kept].tocoo()
        rows, columns = np.repeat(counts.row, counts.data), np.repeat(counts.col, counts.data)
        shuffled = columns[np.argsort(rows + np.random.default_rng(seed).random(len(rows)))]
        seen, hidden = (
            sparse.csr_matrix(
                (np.ones(len(rows[half]), int), (rows[half], shuffled[half])), counts.shape
            )
            for half in (slice(0, None, 2), slice(1, None, 2))
        )
        # One more of each token, for those that only held-out documents have.
        totals = np.asarray(training.sum(axis=0)).ravel() + 1
        return cls(seen, hidden, totals / totals.sum(), kept)

    @property
    def lengths(self) -> np.ndarray:
        """(D,) the tokens to predict."""
        return np.asarray(self.hidden.sum(axis=1)).ravel()

    def log_likelihoods(
        self, fit: Fit, threads: int = 1, groups: np.ndarray | None = None
    ) -> np.ndarray:
        """(D,) each document's total. The held-out score is their sum over that of `lengths`.

        With the held-out documents' `groups`, each is predicted by its own group's topics.
        """
        totals = np.empty(self.hidden.shape[0])
        for rows, own in fit.by_group(None if groups is None else groups[self.rows]):
            hidden = self.hidden[rows]
            predicted = cell_probabilities(hidden, own.infer(self.seen[rows], threads), own.beta)
            mixed = (1 - BACKGROUND) * predicted + BACKGROUND * self.background[hidden.indices]
            totals[rows] = np.add.reduceat(hidden.data * np.log(mixed), hidden.indptr[:-1])
        return totals

    def standard_error(self, totals: np.ndarray) -> float:
        """Of the score of per-document totals, such as the differences between two models'."""
        n, lengths = len(totals), self.lengths
        residuals = totals - lengths * totals.sum() / lengths.sum()
        return float(np.sqrt(n * residuals.var(ddof=1)) / lengths.sum()) if n > 1 else np.nan
