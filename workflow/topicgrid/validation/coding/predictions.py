"""Each document's likely category, learnt from the model and from people's codes.

Better predictions give narrower intervals. Bad ones do no harm, as long as no document's own code
shapes its prediction. So each document is predicted from the codes of other folds alone.
"""

from typing import Any

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import log_softmax, softmax

from topicgrid.embeddings.vectors import unit
from topicgrid.validation.coding.settings import FOLDS

MOST_CODES = 4000  # Further codes would cost much time, and add little.
# Chosen on the four labelled corpora of `benchmarks/labelled.py`.
_MEANING, _WORDS, _TOPICS, _CONSTANT, _NEIGHBOURLY, _RIDGE = 1.5, 1.0, 0.2, 0.05, 1.5, 0.7
_DIMENSIONS, _NEIGHBOURS, _LANDMARKS = 192, 8, 5000
_BLOCK = 2048  # documents


class Predictor:
    """Kernel ridge regression on what is known of D documents, blended with the model's `shares`.

    Args:
        shares: (D, C), the model's own guess at each category.
        theta: (D, K).
        counts: (D, V), sparse.
        vectors: (D, dimensions), if there are any.
        folds: (D,), from 0 and under `FOLDS`. Equal texts belong in one.
    """

    def __init__(
        self,
        shares: np.ndarray,
        theta: np.ndarray,
        counts: Any,
        vectors: np.ndarray | None = None,
        folds: np.ndarray | None = None,
    ) -> None:
        self._shares, self._roots = shares, np.sqrt(theta, dtype=np.float32)
        self._folds = np.arange(len(shares)) % FOLDS if folds is None else folds
        self._words, self._points = _weighted_words(counts), None
        self._landmarks = np.random.default_rng(1).permutation(len(shares))[:_LANDMARKS]
        if vectors is not None:
            self._points = _whitened(vectors, self._landmarks)
            self._links = _nearest(self._points, self._landmarks)
            self._among_landmarks = self._likeness(self._landmarks, self._landmarks)

    def predict(
        self, coded: np.ndarray, votes: np.ndarray, n_sampled: int | None = None
    ) -> np.ndarray:
        """(D, C), from the `votes` (n, C) of the documents at the places `coded`.

        If only the first `n_sampled` are the random sample, those decide how far to trust the rest.
        """
        coded, votes = coded[:MOST_CODES], votes[:MOST_CODES]
        n = min(n_sampled or len(coded), len(coded))
        # Documents are also alike if their neighbours are.
        around = None if self._points is None else self._among_landmarks @ self._links[coded].T

        def kernel(rows: np.ndarray) -> np.ndarray:
            own = self._likeness(rows, coded)
            return own if around is None else own + _NEIGHBOURLY * (self._links[rows] @ around)

        gram = kernel(coded) + _RIDGE * np.eye(len(coded))
        inverses = [linalg.inv(gram[:m, :m], assume_a="pos") for m in sorted({n, len(coded)})]
        predicted = np.array(self._shares, float)
        for fold in range(FOLDS):
            held = self._folds[coded] == fold
            if not len(judges := np.flatnonzero(~held[:n])):
                continue
            weights, left_out = zip(*(_regress(inverse, votes, held) for inverse in inverses))
            signs = _signs([own[judges] for own in left_out], self._shares[coded[judges]])
            blend, members = _best_blend(signs, votes[judges]), np.flatnonzero(self._folds == fold)
            for first in range(0, len(members), _BLOCK):
                likeness = kernel(rows := members[first : first + _BLOCK])
                signs = _signs(
                    [likeness[:, : len(own)] @ own for own in weights], self._shares[rows]
                )
                predicted[rows] = softmax(signs @ blend, axis=1)
        return predicted

    def _likeness(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        found = _WORDS * (self._words[rows] @ self._words[others].T).toarray() + _CONSTANT
        found += _TOPICS * self._roots[rows] @ self._roots[others].T
        if self._points is not None:
            found += _MEANING * np.exp(2 * self._points[rows] @ self._points[others].T - 2)
        return found


def _weighted_words(counts: Any) -> sparse.csr_array:
    """The words that each document has, by their rarity, at length 1."""
    present = sparse.csr_array(counts > 0, dtype=np.float32)
    present.data = np.log((present.shape[0] + 1) / present.sum(axis=0)[present.indices], dtype="f4")
    present.data /= np.repeat(np.sqrt(present.power(2).sum(axis=1)), np.diff(present.indptr))
    return present


def _whitened(vectors: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """The strongest directions are often style, so all are brought closer in strength."""
    centre = vectors[sample].mean(axis=0, dtype=np.float32)
    centred = unit(vectors[sample] - centre)
    sizes, axes = (part[..., -_DIMENSIONS:] for part in np.linalg.eigh(centred.T @ centred))
    axes = axes * np.maximum(sizes, 0.01 * sizes[-1] + 1e-20) ** -0.25
    blocks = range(0, len(vectors), _BLOCK)
    return np.vstack([unit((vectors[first : first + _BLOCK] - centre) @ axes) for first in blocks])


def _nearest(points: np.ndarray, landmarks: np.ndarray) -> sparse.csr_array:
    """(D, landmarks), with rows that sum to 1."""
    k, others = min(_NEIGHBOURS, len(landmarks)), points[landmarks].T
    blocks = (points[first : first + _BLOCK] @ others for first in range(0, len(points), _BLOCK))
    nearest = np.concatenate([np.argpartition(block, -k)[:, -k:].ravel() for block in blocks])
    parts = np.full(len(nearest), 1 / k, np.float32), nearest, np.arange(len(points) + 1) * k
    return sparse.csr_array(parts, (len(points), len(landmarks)))


def _regress(
    inverse: np.ndarray, votes: np.ndarray, held: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """On the first documents, whose kernel has this `inverse`, less the `held` ones: their weights,
    and what each would get without its own code. Held rows are 0."""
    held = held[: len(inverse)]
    across, own_votes = inverse[held][:, ~held], votes[: len(inverse)][~held]
    own = inverse[~held][:, ~held] - across.T @ np.linalg.solve(inverse[held][:, held], across)
    weights, left_out = np.zeros((2, len(inverse), votes.shape[1]))
    weights[~held] = own @ own_votes
    left_out[~held] = own_votes - weights[~held] / own.diagonal()[:, None]
    return weights, left_out


def _signs(regressed: list[np.ndarray], shares: np.ndarray) -> np.ndarray:
    """(n, C, signs), of which a weighted sum gives the log odds."""
    logs = [np.log(np.maximum(own, 0) + 0.05) for own in regressed]
    return np.stack([*regressed, *logs, np.log(shares + 0.003)], -1)


def _best_blend(signs: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """No weight is negative: leaving a code out lowers its own category, which is no sign of it."""

    def loss(blend: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(signs @ blend, axis=1)
        slope = (np.exp(logs) - votes).ravel() @ signs.reshape(-1, len(blend))
        return 0.1 * blend @ blend - (votes * logs).sum(), 0.2 * blend + slope

    n = signs.shape[-1]
    return optimize.minimize(loss, np.full(n, 3 / n), jac=True, bounds=[(0, None)] * n, tol=1e-6).x
