"""Where topics lie on a map."""

import numpy as np

_COVERED, _PUSHES = 0.2, 250


def topic_map(beta: np.ndarray) -> np.ndarray:
    """(K, 2) within the unit square: classical scaling of the topics' Hellinger distances."""
    roots = np.sqrt(beta)
    roots -= roots.mean(axis=0)
    values, vectors = np.linalg.eigh(roots @ roots.T)
    places = np.zeros((len(beta), 2))
    places[:, : len(beta)] = (vectors * np.sqrt(np.maximum(values, 0)))[:, :-3:-1]
    # An eigenvector's sign is arbitrary, and may differ between machines.
    places *= np.where(places[0] > 0, -1, 1)
    centre = (places.max(axis=0) + places.min(axis=0)) / 2
    return 0.5 + (places - centre) / (np.ptp(places, axis=0).max() or 1)


def topic_circles(beta: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """(K, 3): places on the map and radii, with overlapping circles pushed apart."""
    radii = np.sqrt(_COVERED * np.maximum(shares, 0.4 / len(shares)) / np.pi)[:, None]
    places = radii.max() + topic_map(beta) * (1 - 2 * radii.max())
    jolts = np.random.default_rng(1).normal(0, 1e-5, places.shape)  # Equal places need a direction.
    for _ in range(_PUSHES):
        apart = (places + jolts)[:, None] - (places + jolts)
        distances = np.maximum(np.linalg.norm(apart, axis=2), 1e-9)
        overlap = np.maximum(radii + radii.T - distances, 0)
        pushes = (apart * (overlap / distances)[..., None]).sum(axis=1)
        places = np.clip(places + 0.5 * pushes, radii, 1 - radii)
    return np.hstack([places, radii])
