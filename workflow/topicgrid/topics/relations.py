"""How a model's topics relate to each other, and to groups of documents."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.selection.heldout import cell_probabilities
from topicgrid.selection.similarity import topic_similarity
from topicgrid.selection.word_scores import top_indices

_NEAR_IDENTICAL, _SAME_CONTEXT = 0.75, 0.9


def topic_correlations(beta: np.ndarray, theta: np.ndarray) -> pd.DataFrame:
    """For each `topic` and `other`: the `correlation` of their shares, the `similarity` of their
    words, that of the documents that use them (`context`), and whether they are `near_identical`
    in their words, or else `inseparable` by their documents.

    With too large a K, a model may deal one theme's words out among topics that then share none.
    Their contexts give them away.
    """
    covariance = np.cov(theta, rowvar=False)
    spread = np.maximum(np.sqrt(covariance.diagonal()), 1e-150)
    topic, other = np.nonzero(~np.eye(len(beta), dtype=bool))
    correlation = (covariance / np.outer(spread, spread))[topic, other]
    similarity, context = (
        topic_similarity(words, words, theta.mean(axis=0) @ beta)[topic, other]
        for words in (beta, theta.T @ theta @ beta)
    )
    return pd.DataFrame(
        {
            "topic": topic + 1,
            "other": other + 1,
            "correlation": correlation,
            "similarity": similarity,
            "context": context,
            "near_identical": similarity >= _NEAR_IDENTICAL,
            "inseparable": (similarity < _NEAR_IDENTICAL) & (context >= _SAME_CONTEXT),
        }
    )


def expected_counts(beta: np.ndarray, theta: np.ndarray, counts: Any) -> np.ndarray:
    """(K, V): the documents' counts, shared out by each topic's responsibility for them."""
    counts = sparse.csr_matrix(counts, dtype=float, copy=True)
    counts.data /= np.maximum(cell_probabilities(counts, theta, beta), 1e-300)
    return beta * (counts.T @ theta).T


def group_terms(
    beta: np.ndarray,
    theta: np.ndarray,
    counts: Any,
    tokens: Sequence[str],
    groups: pd.Series,
    n: int = 10,
) -> pd.DataFrame:
    """How each `group` words each `topic`: its counts, weighted by the topic's responsibility.

    `measure` is `prob` for its commonest tokens in the topic, and `distinctive` for those whose
    expected `count` most exceeds what the topic as a whole predicts.
    """
    counts, overall = sparse.csr_matrix(counts), expected_counts(beta, theta, counts)
    overall /= np.maximum(overall.sum(axis=1, keepdims=True), 1e-300)
    codes, names = pd.factorize(groups, sort=True)
    tables = []
    for code, name in enumerate(names):
        expected = expected_counts(beta, theta[codes == code], counts[codes == code])
        predicted = overall * expected.sum(axis=1, keepdims=True)
        excess = (expected - predicted) / np.sqrt(predicted + 1)
        for measure, values in (("prob", expected), ("distinctive", excess)):
            top = top_indices(values, n)
            topic, rank = np.indices(top.shape).reshape(2, -1)
            table = pd.DataFrame({"topic": topic + 1, "group": name, "measure": measure})
            table = table.assign(
                rank=rank + 1,
                token=np.asarray(tokens, object)[top.ravel()],
                count=expected[topic, top.ravel()],
            )
            tables.append(table[(table["count"] >= 0.5) & (values[topic, top.ravel()] > 0)])
    return pd.concat(tables, ignore_index=True)
