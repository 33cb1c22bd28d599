"""A sample of passages, each drawn towards its neighbours, so that subjects stand apart.

Only the sample is searched, which keeps time and memory from growing with the corpus.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse

from topicgrid.compiling import inlined, kernel
from topicgrid.embeddings.vectors import Embeddings, unit

MAX_PASSAGES = 20_000
# Chosen on the four labelled corpora of `benchmarks/labelled.py`.
_DIMENSIONS, _WHITENING, _NEIGHBOURS, _MUTUAL, _STEPS = 128, 0.4, 15, 3, 8
_OWN = 0.02  # of a passage's own vector is kept, so that no two become the same
_FEWEST_IN_LANGUAGE, _MOST_IN_LANGUAGE = 50, 4000
_BLOCK = 256  # rows of similarities at a time


class Neighbourhood(NamedTuple):
    """N passages in d dimensions."""

    vectors: np.ndarray  # (N, d), centred, and without the `languages`
    weights: np.ndarray  # (N,), how much of the corpus each is, summing to 1
    centre: np.ndarray  # (d,)
    languages: np.ndarray  # (L, d), orthonormal directions that tell languages apart
    covariance: np.ndarray  # (d, d) of the vectors
    translation: np.ndarray  # (d, d), that of what differs between languages in like passages
    links: sparse.csr_array  # (N, N), rows summing to 1
    smoothed: np.ndarray  # (N, at most 128), of length 1
    in_documents: sparse.csr_array  # (N, D), each one's share of the first document that has it


def find_neighbourhood(embeddings: Embeddings) -> Neighbourhood:
    cells = embeddings.weights.tocoo()
    rows, first, place = np.unique(cells.col, return_index=True, return_inverse=True)
    weights, spoken = np.bincount(place, cells.data), embeddings.languages[cells.row[first]]
    if len(rows) > MAX_PASSAGES:  # A passage that stands for more is likelier to be drawn.
        luck = np.random.default_rng(1).random(len(rows)) / weights
        order = np.argsort(luck)
        drawn = np.sort(order[:MAX_PASSAGES])
        weights = np.maximum(weights, 1 / luck[order[MAX_PASSAGES]])  # priority sampling
        rows, first, weights, spoken = rows[drawn], first[drawn], weights[drawn], spoken[drawn]
    weights = (weights / weights.sum()).astype(np.float32)
    vectors = embeddings.passages.vectors[rows].astype(np.float32)
    centre = weights @ vectors
    vectors -= centre
    languages, translation = _between_languages(vectors, spoken)
    if len(languages):
        vectors -= vectors @ languages.T @ languages
    scaled = vectors * np.sqrt(weights)[:, None]
    covariance = scaled.T @ scaled

    # The strongest directions are often style, so all are brought closer in strength.
    sizes, axes = (part[..., -_DIMENSIONS:] for part in linalg.eigh(covariance, driver="evd"))
    points = unit(
        vectors @ (axes * np.maximum(sizes, 1e-4 * sizes[-1] + 1e-20) ** (-_WHITENING / 2))
    )
    links, smoothed = _link(points), points
    for _ in range(_STEPS):
        smoothed = unit(links @ smoothed)
    smoothed = unit(smoothed + _OWN * points)
    in_documents = sparse.csr_array(
        (cells.data[first], cells.row[first], np.arange(len(rows) + 1)), (len(rows), cells.shape[0])
    )
    return Neighbourhood(
        vectors, weights, centre, languages, covariance, translation, links, smoothed, in_documents
    )


def _between_languages(vectors: np.ndarray, spoken: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From pairs that are each other's nearest in two languages (Haghverdi et al. 2018).

    The languages' plain means would also differ by what their texts are about.
    """
    _, codes, sizes = np.unique(spoken.astype(str), return_inverse=True, return_counts=True)
    order = [code for code in np.argsort(-sizes) if sizes[code] >= _FEWEST_IN_LANGUAGE]
    d = vectors.shape[1]
    groups = [vectors[codes == code][:: 1 + sizes[code] // _MOST_IN_LANGUAGE] for code in order]
    differences = []
    for others in groups[1 : d // 8 + 1]:
        similarity = unit(others - others.mean(axis=0)) @ unit(groups[0] - groups[0].mean(axis=0)).T
        nearest = similarity.argmax(axis=1)
        is_mutual = similarity.argmax(axis=0)[nearest] == np.arange(len(others))
        differences.append(others[is_mutual] - groups[0][nearest[is_mutual]])
    if not differences:
        return np.empty((0, d), np.float32), np.zeros((d, d), np.float32)
    directions = linalg.orth(np.array([rows.mean(axis=0) for rows in differences]).T).T
    rest = np.concatenate(differences)
    rest -= rest @ directions.T @ directions
    return directions, rest.T @ rest / len(rest)


def _link(points: np.ndarray) -> sparse.csr_array:
    """Each point to itself and its nearest. A link that both ends choose counts more."""
    n = len(points)
    k = min(max(n // 60, 3), _NEIGHBOURS, n - 1)
    nearest, best = np.zeros((n, k), np.int32), np.full((n, k), -np.inf, np.float32)
    for first in range(0, n if k else 0, _BLOCK):
        _keep_nearest(points[first : first + _BLOCK] @ points[first:].T, first, nearest, best)
    chosen = sparse.csr_array(
        (np.ones(n * k, np.float32), nearest.ravel(), np.arange(n + 1) * k), shape=(n, n)
    )
    links = chosen + chosen.T + (_MUTUAL - 2) * chosen.multiply(chosen.T) + sparse.eye_array(n)
    return sparse.csr_array(links / links.sum(axis=1)[:, None], dtype=np.float32)


@kernel
def _keep_nearest(
    similarity: np.ndarray, first: int, nearest: np.ndarray, best: np.ndarray
) -> None:
    """Update each point's nearest, best first, from a block that begins at point `first` on both
    sides. Each pair is seen once, and offered to both its ends."""
    bars = best[first:, -1].copy()
    for i in range(len(similarity)):
        row = similarity[i]
        for j in range(i + 1, len(row)):
            if row[j] > bars[i]:
                bars[i] = _insert(nearest[first + i], best[first + i], first + j, row[j])
            if row[j] > bars[j]:
                bars[j] = _insert(nearest[first + j], best[first + j], first + i, row[j])


@inlined
def _insert(points: np.ndarray, values: np.ndarray, point: int, value: float) -> float:
    """Returns what a further point must beat."""
    place = len(values) - 1
    while place and values[place - 1] < value:
        points[place], values[place] = points[place - 1], values[place - 1]
        place -= 1
    points[place], values[place] = point, value
    return values[-1]
