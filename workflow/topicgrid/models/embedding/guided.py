"""A rule whose first topics are a codebook's categories.

A passage is scored by its likeness to each description and by its document's keywords, and takes
its neighbours' opinion too. Passages that suit no category are clustered into the further topics.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from topicgrid.embeddings.neighbours import Neighbourhood
from topicgrid.embeddings.vectors import unit
from topicgrid.errors import StudyError
from topicgrid.models.embedding.clusters import members_of
from topicgrid.models.embedding.discriminant import Discriminant, fisher, make_as_sure, softmax

MOST_HITS = 2  # that count in one passage
# Chosen on the four labelled corpora of `benchmarks/labelled.py`. Likeness is in standard
# deviations, and a passage is left to the further topics if none reaches `_UNFORESEEN`.
_LIKENESS, _HIT, _UNFORESEEN, _FISHER = 1.3, 2.0, 1.85, 0.5
_OWN, _STEPS = 0.2, 3
_NEAREST, _LEAST_COSINE = 3, 0.28  # With no keyword either, a category that is further is absent.
_NEVER = -1e3

# From the rows of some passages and a number of clusters, each one's cluster.
Cluster = Callable[[np.ndarray, int], np.ndarray]


def guided_rule(
    space: Neighbourhood,
    hits: sparse.csr_array,
    descriptions: np.ndarray | None,
    k: int,
    cluster: Cluster,
) -> tuple[Discriminant, np.ndarray]:
    """Also gives the passages' topics. Without `descriptions`, the keywords' passages stand in."""
    is_present, n_free = hits.sum(axis=0) > 0, k - hits.shape[1]
    own_hits = np.minimum((space.in_documents @ hits).toarray(), MOST_HITS).astype(np.float32)
    if descriptions is None:
        descriptions = unit((own_hits.T * space.weights) @ space.vectors)
    else:
        is_present |= _closeness(space, descriptions) >= _LEAST_COSINE
    kept = np.flatnonzero(np.append(is_present, np.ones(n_free, bool)))
    if len(kept) < 2 or not is_present.any():
        raise StudyError(
            f"codebook: the corpus shows a sign of {is_present.sum()} of its categories, which "
            "leaves nothing to tell apart. Add keywords that occur, or raise k."
        )
    own_hits, c = own_hits[:, is_present], int(is_present.sum())
    likeness = _LIKENESS * _standard_directions(space, descriptions[is_present])
    labels = _labels(space, space.vectors @ likeness + _HIT * own_hits, n_free, cluster)
    members = members_of(labels, space.weights, len(kept))
    slopes, offsets = (_FISHER * part for part in fisher(space, members))
    slopes[:, :c] += likeness
    offsets[c:] += _LIKENESS * _UNFORESEEN
    rule = make_as_sure(
        space, labels, slopes, offsets + np.log(members.sum(axis=1)), own_hits, _HIT
    )

    whole = Discriminant(np.zeros((len(slopes), k)), np.full(k, _NEVER), np.eye(k), rule.hit_weight)
    whole.slopes[:, kept], whole.offsets[kept] = rule.slopes, rule.offsets
    whole.unmixing[np.ix_(kept, kept)] = rule.unmixing
    return whole, kept[labels]


def _closeness(space: Neighbourhood, descriptions: np.ndarray) -> np.ndarray:
    """(C,) to the nearest passages, apart from what all passages have in common."""
    common = unit(space.centre[None])
    cosines = unit(space.vectors) @ unit(descriptions - descriptions @ common.T @ common).T
    return np.sort(cosines, axis=0)[-_NEAREST:].mean(axis=0)


def _standard_directions(space: Neighbourhood, descriptions: np.ndarray) -> np.ndarray:
    """(d, C), less what descriptions have in common. One scale keeps a rare category rare."""
    directions = unit(descriptions - descriptions.sum(axis=0) / (len(descriptions) + 1)).T
    directions -= space.languages.T @ (space.languages @ directions)
    variance = np.einsum("dc,dc->", space.covariance @ directions, directions) / len(descriptions)
    return (directions / np.sqrt(max(variance, 1e-12))).astype(np.float32)


def _labels(space: Neighbourhood, scores: np.ndarray, n_free: int, cluster: Cluster) -> np.ndarray:
    """Every topic gets a passage."""
    n, c = scores.shape
    unforeseen = np.full((n, min(n_free, 1)), _LIKENESS * _UNFORESEEN, np.float32)
    votes = own = softmax(np.hstack([scores, unforeseen]))
    for _ in range(_STEPS):
        votes = _OWN * own + (1 - _OWN) * (space.links @ votes)
    labels, is_open = votes.argmax(axis=1), np.ones(n, bool)
    for category in range(c):
        best = np.where(is_open, votes[:, category], -1).argmax()
        labels[best], is_open[best] = category, False
    if n_free:
        order = np.argsort(-np.where(is_open, votes[:, c] + (labels == c), -1), kind="stable")
        free = np.sort(order[: max(np.count_nonzero(labels == c), n_free)])
        labels[free] = c + cluster(free, n_free)
    return labels
