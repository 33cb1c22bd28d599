"""Where topics lie on a map."""

import numpy as np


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
