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
_SAMPLED, _MOST_SAMPLED = 0.8, 50_000
_N_WORDS, _FEWEST_RIVALS, _FEWEST_WORDS = 20, 5, 10


def shuffle_words(counts: Any, seed: int = 1) -> sparse.csr_matrix:
    """Deal the words out anew among the documents, or a sample of them, keeping their lengths."""
    rng, counts = np.random.default_rng(seed), sparse.csr_matrix(counts)
    cells = counts[np.sort(rng.permutation(counts.shape[0])[:MAX_DOCUMENTS])].tocoo()
    rows, columns = (np.repeat(x, cells.data.astype(int)) for x in (cells.row, cells.col))
    entries = np.ones(len(rows), np.int32), (rows, rng.permutation(columns))
    return sparse.csr_matrix(entries, cells.shape)


def sample_rows(counts: Any, k: int, seed: int = 1) -> np.ndarray:
    """Four fifths of them, within a limit. A refit to these tests topics on any grid."""
    counts = sparse.csr_matrix(counts)
    n = min(int(np.ceil(_SAMPLED * counts.shape[0])), _MOST_SAMPLED)
    rows = np.sort(np.random.default_rng(seed).permutation(counts.shape[0])[:n])
    is_enough = min(n, len(np.unique(counts[rows].indices))) > 2 * k
    return rows if is_enough else np.arange(counts.shape[0])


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
    # A few long documents would hold most pairs, and hide the topics of the short ones.
    sizes = np.diff(counts.indptr).astype(float)
    usual = max(float(np.median(sizes)), _FEWEST_WORDS)
    weights = usual * (usual - 1) / np.maximum(sizes * (sizes - 1), usual * (usual - 1))
    found = present @ members
    observed = weights @ (found * (found - 1)) / 2
    n_pairs = max(weights @ (sizes * (sizes - 1)), 1e-12)
    shares = ((weights * (sizes - 1)) @ present)[top] / n_pairs
    expected = np.maximum((shares.sum(axis=1) ** 2 - (shares**2).sum(axis=1)) / 2 * n_pairs, 1e-12)
    # A one-word answer has no pairs. That many give the same one is as good a sign.
    alone = np.bincount(counts.indices[counts.indptr[:-1][sizes == 1]], minlength=v)
    by_chance = np.bincount(counts.indices, minlength=v) * alone.sum() / counts.nnz
    repeated = _root_deviance(alone[top[:, 0]], by_chance[top[:, 0]])
    paired = _root_deviance(observed, expected)
    best = np.where(repeated > np.maximum(paired, 0), repeated, paired)
    return pd.DataFrame({"cohesion": best, "word_share": shares.sum(axis=1)})


def _root_deviance(observed: np.ndarray, expected: np.ndarray) -> np.ndarray:
    ratio = np.maximum(observed, 1e-12) / np.maximum(expected, 1e-12)
    deviance = observed * np.log(ratio) - (observed - expected)
    return np.sign(observed - expected) * np.sqrt(2 * np.maximum(deviance, 0))


def noise_baseline(fitted: pd.DataFrame, shuffled: pd.DataFrame) -> np.ndarray:
    """(K,) the best `cohesion` among the shuffled topics with words about as common, or more so.

    Rare words are the easiest to fit to noise, so those topics are no fair bar for a broad one.
    """
    enough = shuffled["word_share"].nlargest(_FEWEST_RIVALS).min()
    least = np.minimum(0.8 * fitted["word_share"].to_numpy(), enough)
    is_rival = shuffled["word_share"].to_numpy() >= least[:, None]
    return np.where(is_rival, shuffled["cohesion"], -np.inf).max(axis=1)
