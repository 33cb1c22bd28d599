"""The documents to read for each topic."""

import numpy as np
import pandas as pd

from topicgrid.selection.word_scores import top_indices


def topic_documents(
    theta: np.ndarray,
    documents: pd.DataFrame,
    n: int = 5,
    *,
    groups: pd.Series | None = None,
    one_per: str | None = None,
    seed: int | None = None,
) -> pd.DataFrame:
    """`topic`, `rank`, `document_id`, `theta`: each topic's top n documents, copies left out.

    With `groups`, n for each `group`. With `one_per`, no two share a value of that column.
    With `seed`, a random sample of the documents in which the topic is the largest.
    """
    is_original = np.ones(len(documents), bool)
    if "duplicate_of" in documents:
        is_original = documents["duplicate_of"].isna().to_numpy()
    codes, names = pd.factorize(np.zeros(len(theta)) if groups is None else groups, sort=True)
    owners = pd.factorize(documents[one_per])[0] if one_per else np.full(len(theta), -1)
    # A document with no known author is its own.
    owners = np.where(owners < 0, -1 - np.arange(len(theta)), owners)
    if seed is not None:
        luck, largest = np.random.default_rng(seed).random(len(theta)), theta.argmax(axis=1)
    found = []
    for code, name in enumerate(names):
        members = np.flatnonzero(is_original & (codes == code))
        for topic in range(theta.shape[1]):
            rows = members if seed is None else members[largest[members] == topic]
            merit = theta[rows, topic] if seed is None else luck[rows]
            for rank, row in enumerate(rows[_best(merit, owners[rows], n)], 1):
                found.append((topic + 1, name, rank, row, theta[row, topic]))
    table = pd.DataFrame(found, columns=["topic", "group", "rank", "document_id", "theta"])
    table["document_id"] = documents["document_id"].array[table["document_id"].to_numpy(int)]
    table = table.sort_values("topic", kind="stable", ignore_index=True)
    return table.drop(columns="group") if groups is None else table


def _best(merit: np.ndarray, owners: np.ndarray, n: int) -> np.ndarray:
    """The n best with distinct owners, without sorting them all."""
    depth, best = n, np.zeros(0, int)
    while len(best) < n and depth < 8 * n * len(merit):
        top = top_indices(merit[None], depth)[0]
        best = top[np.sort(np.unique(owners[top], return_index=True)[1])]
        depth = depth * 8 if depth < len(merit) else 8 * n * len(merit)
    return best[:n]
