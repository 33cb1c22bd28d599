"""From clusters to a rule that gives any vector its shares, and needs no other document."""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from topicgrid.embeddings.neighbours import Neighbourhood

_RIDGE = 1  # of the mean variance within clusters
_TRANSLATION = 4  # how much what differs between translations counts, beside that variance
# Neighbours disagree a little more often than people would. Chosen on the labelled corpora.
_SHARPER = 1.15
# Where topics shade into each other, neighbours' doubt is no error to undo. So shares keep this
# much of the usual difference between topics, and the correction of any one is limited.
_LEAST_KEPT, _MIN_EIGENVALUE, _MOST_SHARPENINGS = 0.68, 0.58, 20


class Discriminant(NamedTuple):
    """A vector's shares are the softmax of `vector @ slopes + offsets`."""

    slopes: np.ndarray  # (d, K)
    offsets: np.ndarray  # (K,)
    unmixing: np.ndarray  # (K, K), which undoes what doubt does to mean shares
    hit_weight: float = 0  # what a keyword adds to its category's score


def softmax(scores: np.ndarray) -> np.ndarray:
    """By row, and in place."""
    scores -= scores.max(axis=1, keepdims=True)
    np.exp(np.maximum(scores, -60, out=scores), out=scores)  # Tinier numbers are slow.
    scores /= (scores @ np.ones(scores.shape[1], scores.dtype))[:, None]
    return scores


def fisher(space: Neighbourhood, members: sparse.csc_array) -> tuple[np.ndarray, np.ndarray]:
    """The slopes and offsets of his linear discriminant, for the centred vectors."""
    sizes = members.sum(axis=1)
    means = members @ space.vectors / sizes[:, None]
    within = (space.covariance - means.T * sizes @ means).astype(float)
    spread = max(within.trace(), 1e-3 * space.covariance.trace(), 1e-12)
    within += _TRANSLATION * spread * space.translation / max(space.translation.trace(), 1e-12)
    within += _RIDGE * spread / len(within) * np.eye(len(within))
    slopes = linalg.solve(within, means.T, assume_a="pos").astype(np.float32)
    slopes -= space.languages.T @ (space.languages @ slopes)
    return slopes, -np.einsum("kd,dk->k", means, slopes) / 2


def make_as_sure(
    space: Neighbourhood,
    labels: np.ndarray,
    slopes: np.ndarray,
    offsets: np.ndarray,
    hits: np.ndarray | None = None,
    hit_weight: float = 0,
) -> Discriminant:
    """The rule with these scores, as sure as a passage's neighbours are of its topic."""
    scores = space.vectors @ slopes + offsets
    if hits is not None:
        scores[:, : hits.shape[1]] += hit_weight * hits
    sharpness = _SHARPER * _calibrate(scores, space, labels)
    for _ in range(_MOST_SHARPENINGS):
        confusion, root = _confusion(softmax(sharpness * scores), space.weights)
        if confusion.trace() - 1 >= _LEAST_KEPT * (len(root) - 1):
            break
        sharpness *= 1.1
    offsets = sharpness * (offsets - space.centre @ slopes)
    unmixing = _unmixing(confusion, root)
    return Discriminant(sharpness * slopes, offsets, unmixing, sharpness * hit_weight)


def _calibrate(scores: np.ndarray, space: Neighbourhood, labels: np.ndarray) -> float:
    """The factor of the scores that best predicts the clusters of a passage's neighbours."""
    links = space.links.tocoo()
    scores = scores - scores.max(axis=1, keepdims=True)
    found = (space.weights[links.row] * links.data) @ scores[links.row, labels[links.col]]
    # Where clusters lie quite apart, the best is infinite. This leaves the next topic about 1%.
    gap = -np.median(np.partition(scores, -2, axis=1)[:, -2])
    most = 5 / max(float(gap), 1e-6)
    factor = most / 4
    for _ in range(20):  # Newton's method on the logarithm
        shares = softmax(factor * scores)
        mean = np.einsum("nk,nk->n", shares, scores)
        variance = space.weights @ (np.einsum("nk,nk,nk->n", shares, scores, scores) - mean**2)
        step = float((found - space.weights @ mean) / max(factor * variance, 1e-20))
        factor, before = min(factor * float(np.exp(np.clip(step, -1, 1))), most), factor
        if abs(factor / before - 1) < 0.01:
            break
    return factor


def _confusion(shares: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How much a passage of each topic gives to each, if its shares are the odds: made symmetric
    by the roots of the topics' sizes, which come second."""
    joint = ((shares.T * weights) @ shares).astype(float)
    root = np.sqrt(joint.sum(axis=1))
    return joint / root / root[:, None], root


def _unmixing(confusion: np.ndarray, root: np.ndarray) -> np.ndarray:
    sizes, axes = np.linalg.eigh(confusion)
    inverse = (axes / np.maximum(sizes, _MIN_EIGENVALUE) @ axes.T) * root / root[:, None]
    return inverse / inverse.sum(axis=1, keepdims=True)
