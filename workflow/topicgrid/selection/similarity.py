"""How alike two models' topics are, and how topics split and merge as K grows."""

import numpy as np
import pandas as pd

# Below this, two topics no longer read as one theme.
SAME_THEME = 0.5


def topic_directions(beta: np.ndarray, background: np.ndarray) -> np.ndarray:
    """(K, V) unit vectors: where each topic exceeds the corpus's word shares, on the root scale.

    Raw β would make any two topics look alike through the commonest words. Roots keep one word
    from deciding, and the words that a topic lacks say little about its theme.
    """
    shares = beta / np.maximum(beta.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    excess = np.maximum(np.sqrt(shares) - np.sqrt(background / background.sum()), 0)
    return excess / np.maximum(np.linalg.norm(excess, axis=1, keepdims=True), 1e-300)


def topic_similarity(first: np.ndarray, second: np.ndarray, background: np.ndarray) -> np.ndarray:
    """(K₁, K₂) cosines of `topic_directions`, from 0 to 1."""
    return np.minimum(
        topic_directions(first, background) @ topic_directions(second, background).T, 1
    )


def topic_flows(smaller: np.ndarray, larger: np.ndarray, background: np.ndarray) -> pd.DataFrame:
    """Links from one K to the next: each topic to the most similar on the other side."""
    similarity = topic_similarity(smaller, larger, background)
    is_best = (similarity == similarity.max(axis=0)) | (similarity.max(axis=1) == similarity.T).T
    topic, next_topic = np.nonzero(is_best)
    return pd.DataFrame(
        {
            "k": len(smaller),
            "topic": topic + 1,
            "next_k": len(larger),
            "next_topic": next_topic + 1,
            "similarity": similarity[is_best],
        }
    )
