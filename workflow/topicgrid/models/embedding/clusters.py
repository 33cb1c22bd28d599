"""k-means on the sphere, for points with weights."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from topicgrid.embeddings.vectors import unit

_CANDIDATES = 6
_SEEDING_POINTS = 30  # for each cluster. Seeding among all would take as long as the rest.


class Clusters:
    """`labels` (N,) from greedy k-means++ (Arthur and Vassilvitskii 2007)."""

    def __init__(
        self, points: np.ndarray, weights: np.ndarray, k: int, rng: np.random.Generator
    ) -> None:
        self._points, self._weights, self.k = points, weights, k
        self.labels = np.zeros(len(points), int)
        if len(points) > (n := _SEEDING_POINTS * k + 200):
            ends = np.cumsum(weights, dtype=float)
            places = (np.arange(n) + rng.random(n)) / n * ends[-1]
            points, weights = points[np.searchsorted(ends, places)], np.ones(n, np.float32)
        distances, seeds = np.full(len(points), 2, np.float32), []
        for _ in range(k):
            chances = np.cumsum(weights * np.maximum(distances, 0), dtype=float)
            drawn = np.searchsorted(chances, rng.random(_CANDIDATES) * chances[-1])
            left = np.minimum(distances, 1 - points[drawn] @ points.T)
            best = (left @ weights).argmin()
            distances = left[best]
            seeds.append(drawn[best])
        self._centres = points[seeds]

    def steps(self) -> Iterator[float]:
        """The points' mean cosine with their centres, as each of Lloyd's steps finds it."""
        while True:
            similarity = self._points @ self._centres.T
            self.labels = similarity.argmax(axis=1)
            closeness = similarity[np.arange(len(similarity)), self.labels]
            for empty in np.flatnonzero(np.bincount(self.labels, minlength=self.k) == 0):
                can_leave = np.bincount(self.labels)[self.labels] > 1
                self.labels[np.where(can_leave, closeness, np.inf).argmin()] = empty
            self._centres = unit(members_of(self.labels, self._weights, self.k) @ self._points)
            yield float(self._weights @ closeness)


def members_of(labels: np.ndarray, weights: np.ndarray, k: int) -> sparse.csc_array:
    """(K, N), with each point's weight in its label's row."""
    return sparse.csc_array((weights, labels, np.arange(len(labels) + 1)), shape=(k, len(labels)))
