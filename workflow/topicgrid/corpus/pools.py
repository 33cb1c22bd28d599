"""Joining short texts that share a context."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings, offsets_of
from topicgrid.corpus.columns import VARIES_IN_POOLS, find_column, find_covariate, user_columns
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.corpus.words import Words


def pool_texts(
    texts: pd.DataFrame, by: Sequence[str], order: str | None = None, covariates: Sequence[str] = ()
) -> pd.DataFrame:
    """One row for each combination of the columns `by`, with `n_texts`, `start` and `end`.

    Columns that vary inside a pool are left out. If one of `covariates` does, that is an error.
    """
    pools, _, _ = join_pools(texts, tokenize(texts["text"]), by, order)
    for name in covariates:
        find_covariate(name, pools, "covariates")
    return pools


def pool_numbers(texts: pd.DataFrame, by: Sequence[str]) -> np.ndarray:
    """Each text's pool, numbered by first appearance. A text with a blank key is its own pool."""
    columns = [find_column(name, texts, "documents.pool_by") for name in by]
    numbers = texts.groupby(columns, sort=False).ngroup().fillna(-1).to_numpy(np.int64)
    return pd.factorize(np.where(numbers < 0, -1 - np.arange(len(texts)), numbers))[0]


def join_pools(
    texts: pd.DataFrame,
    words: Words,
    by: Sequence[str],
    order: str | None = None,
    is_copy: np.ndarray | None = None,
) -> tuple[pd.DataFrame, Words, pd.DataFrame]:
    """The pools, their words, and each text's `document_id`.

    A copy stays in its pool's text and counts, but its words are left out unless the pool has no
    others: a message that a bot posts in every thread must not become a topic.
    """
    is_copy = np.zeros(len(texts), bool) if is_copy is None else is_copy
    keys = pd.DataFrame({"pool": pool_numbers(texts, by)})
    if order:
        keys["order"] = texts[find_column(order, texts, "documents.pool_order")].array
    keys = keys.sort_values(list(keys), kind="stable")
    rows, pool = keys.index.to_numpy(), keys["pool"].to_numpy()
    ordered = texts.iloc[rows].reset_index(drop=True)
    bounds = offsets_of(np.bincount(pool))
    grouped = ordered[user_columns(texts)].groupby(pool)
    varies = grouped.nunique(dropna=False).max() > 1

    pools = ordered.iloc[bounds[:-1]].reset_index(drop=True)
    ids = _pool_ids(pools, [find_column(name, texts, "documents.pool_by") for name in by])
    lists = pa.LargeListArray.from_arrays(bounds, as_strings(ordered["text"]))
    pools = pools.drop(columns=varies.index[varies]).assign(
        document_id=ids,
        text_id=ids,
        text=pd.array(pc.binary_join(lists, pa.scalar("\n", pa.large_string())), "str"),
        n_words=np.bincount(pool, words.lengths[rows]).astype(int),
        n_texts=np.diff(bounds),
        n_copies=np.bincount(pool, is_copy[rows]).astype(int),
    )
    if order:
        spans = keys.groupby("pool")["order"]
        pools = pools.assign(start=spans.min(), end=spans.max())
    if "language" in texts:
        sizes = pd.Series(words.lengths[rows]).groupby([pool, ordered["language"]]).sum()
        largest = sizes.sort_values(ascending=False, kind="stable").index.to_frame(name=[0, 1])
        pools["language"] = largest.drop_duplicates(0).set_index(0)[1]
    pools.attrs[VARIES_IN_POOLS] = varies.index[varies].tolist()

    is_used = ~is_copy[rows] | (pools["n_copies"] == pools["n_texts"]).to_numpy()[pool]
    used = words.take(rows[is_used])
    members = pd.DataFrame({"text_id": ordered["text_id"], "document_id": ids.array[pool]})
    return pools, replace(used, offsets=used.offsets[offsets_of(is_used)[bounds]]), members


def _pool_ids(firsts: pd.DataFrame, columns: list[str]) -> pd.Series:
    parts = [firsts[column].astype("str") for column in columns]
    ids = parts[0].str.cat(parts[1:], sep="_") if parts[1:] else parts[0]
    ids = ids.fillna(firsts["text_id"])
    while ids.duplicated().any():  # As ("a_b", "c") and ("a", "b_c") would be.
        repeat = ids.groupby(ids).cumcount()
        ids = ids.where(repeat == 0, ids + "_" + (repeat + 1).astype("str"))
    return ids
