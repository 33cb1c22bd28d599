"""What a model finds where there is nothing to find: in the same words, shuffled.

Recurrence alone proves little. Two fits of one noisy corpus share its accidents, and so each
other's topics. A topic must also hold together better than those fitted to noise.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.selection.similarity import topic_directions
from topicgrid.selection.word_scores import top_indices

# Noise is easier to fit in fewer documents, so this limit errs on the cautious side.
MAX_DOCUMENTS = 5_000
_N_WORDS, _FEWEST_RIVALS = 20, 5


def shuffle_words(counts: Any, seed: int = 1) -> sparse.csr_matrix:
    """Deal the words out anew among the documents, or a sample of them, keeping their lengths."""
    rng, counts = np.random.default_rng(seed), sparse.csr_matrix(counts)
    cells = counts[np.sort(rng.permutation(counts.shape[0])[:MAX_DOCUMENTS])].tocoo()
    rows, columns = (np.repeat(x, cells.data.astype(int)) for x in (cells.row, cells.col))
    entries = np.ones(len(rows), np.int32), (rows, rng.permutation(columns))
    return sparse.csr_matrix(entries, cells.shape)


def cohesion(beta: np.ndarray, counts: Any) -> pd.DataFrame:
    """How much more often each topic's leading words share a document than chance predicts.

    `cohesion` is the signed root of the Poisson deviance of the number of such pairs, and
    `word_share` says how common those words are.
    """
    counts = sparse.csr_matrix(counts)
    k, v = beta.shape
    directions = topic_directions(beta, np.asarray(counts.sum(axis=0)).ravel())
    top = top_indices(directions, min(_N_WORDS, max(v // k, 3)))
    members = np.zeros((v, k), np.float32)
    members[top, np.arange(k)[:, None]] = 1
    present = sparse.csr_matrix(
        (np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape
    )
    found = present @ members
    observed = (found * (found - 1)).sum(axis=0, dtype=float) / 2
    sizes = np.diff(counts.indptr).astype(float)
    shares = np.bincount(counts.indices, minlength=v)[top] / sizes.sum()
    pairs = (shares.sum(axis=1) ** 2 - (shares**2).sum(axis=1)) / 2
    expected = np.maximum(pairs * (sizes @ (sizes - 1)), 1e-12)
    deviance = observed * np.log(np.maximum(observed, 1e-12) / expected) - (observed - expected)
    root = np.sign(observed - expected) * np.sqrt(2 * np.maximum(deviance, 0))
    return pd.DataFrame({"cohesion": root, "word_share": shares.sum(axis=1)})


def noise_baseline(fitted: pd.DataFrame, shuffled: pd.DataFrame) -> np.ndarray:
    """(K,) the best `cohesion` among the shuffled topics with words about as common, or more so.

    Rare words are the easiest to fit to noise, so those topics are no fair bar for a broad one.
    """
    enough = shuffled["word_share"].nlargest(_FEWEST_RIVALS).min()
    least = np.minimum(0.8 * fitted["word_share"].to_numpy(), enough)
    is_rival = shuffled["word_share"].to_numpy() >= least[:, None]
    return np.where(is_rival, shuffled["cohesion"], -np.inf).max(axis=1)
