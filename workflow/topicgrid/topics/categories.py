"""How well a codebook's keywords serve its categories, and the categories' names in tables."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

KEYWORDS = "topic keyword n_documents own_share other other_share pulls"
SUGGESTIONS = "topic token n_documents n_new own_share"
_FEWEST_DOCUMENTS, _MOST_SUGGESTED = 3, 10
# A keyword draws its documents to its own category, so another that comes this close is a sign.
_RIVAL = 0.75
_LEAST_SHARE = 0.6  # of what the topic has in the documents with its keywords


def keyword_table(keywords: Sequence[Sequence[str]], hits: Any, theta: np.ndarray) -> pd.DataFrame:
    """For each category's `keywords`, which are the columns of `hits`: the mean share of its own
    topic in its documents, and of the largest `other`, towards which it perhaps `pulls`."""
    own = np.repeat(np.arange(len(keywords)), list(map(len, keywords)))
    n, shares = _mean_shares(hits, theta)
    places = np.arange(len(own))
    own_share = shares[places, own]
    shares[places, own] = -1
    other = np.nan_to_num(shares).argmax(axis=1)
    table = {
        "topic": own + 1,
        "keyword": pd.array([keyword for listed in keywords for keyword in listed], "str"),
        "n_documents": n,
        "own_share": own_share,
        "other": pd.Series(other + 1, dtype="Int64").where(n > 0),
        "other_share": shares[places, other],
        "pulls": (shares[places, other] >= _RIVAL * own_share) & (n >= _FEWEST_DOCUMENTS),
    }
    return pd.DataFrame(table)


def suggest_keywords(
    counts: Any, tokens: Sequence[str], hits: Any, theta: np.ndarray
) -> pd.DataFrame:
    """Tokens whose documents belong to a category, though `n_new` have none of its keywords.

    `hits` (D, C) are by category.
    """
    present, has_hit = sparse.csr_array(counts > 0, dtype=float), hits.toarray() > 0
    n, shares = _mean_shares(present, theta)
    usual = np.nan_to_num(_mean_shares(hits, theta)[1].diagonal())
    rows = []
    for topic, is_hit in enumerate(has_hit.T):
        n_new, own = present.T @ ~is_hit, shares[:, topic]
        is_good = (own >= _LEAST_SHARE * usual[topic]) & (own >= shares.max(axis=1))
        good = np.flatnonzero(is_good & (n_new >= _FEWEST_DOCUMENTS))
        for column in good[
            np.argsort(-(own**2 * np.log1p(n_new))[good], kind="stable")[:_MOST_SUGGESTED]
        ]:
            token = tokens[column].replace("_", " ")
            rows.append((topic + 1, token, n[column], int(n_new[column]), own[column]))
    return pd.DataFrame(rows, columns=SUGGESTIONS.split())


def _mean_shares(counts: Any, theta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column: the documents that have it, and their mean θ."""
    present = sparse.csr_array(counts > 0, dtype=float)
    n = present.sum(axis=0)
    return n.astype(int), present.T @ theta / np.where(n > 0, n, np.nan)[:, None]


def with_categories(
    tables: Mapping[str, pd.DataFrame], names: Mapping[int, str]
) -> dict[str, pd.DataFrame]:
    """With `names`, each table that has a `topic` gets a `category` after it."""
    named = dict(tables)
    for key, table in tables.items():
        if names and "topic" in table:
            # A covariate may be called so too.
            column = "topic_category" if "category" in table else "category"
            named[key] = table = table.copy()
            table.insert(
                list(table).index("topic") + 1, column, table["topic"].map(names).astype("str")
            )
    return named


def with_main_category(table: pd.DataFrame, names: Mapping[int, str]) -> pd.DataFrame:
    """With `names`, a table of θ gets the `main_category`, if its largest topic is one."""
    if not names:
        return table
    theta = table.filter(regex=r"^topic_\d+$")
    main = pd.Series(theta.fillna(-1).to_numpy().argmax(axis=1) + 1, table.index)
    return table.assign(
        main_category=main.map(names).astype("str").where(theta.notna().all(axis=1))
    )


def without_topics(table: pd.DataFrame, topics: Collection[int]) -> pd.DataFrame:
    """The rows in which none of them is the `topic` or the `other`."""
    return table[~table.filter(["topic", "other"]).isin(list(topics)).any(axis=1)].reset_index(
        drop=True
    )
