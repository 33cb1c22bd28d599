"""What the texts themselves show: mean shares by group and period, with no model."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.design.matrices import as_levels, as_numbers
from topicgrid.topics.effects.comparisons import as_text
from topicgrid.topics.effects.question import Question

COLUMNS = "effect topic covariate group level position share n_documents"
MAX_PERIODS = 12


def observed_shares(
    question: Question, shares: np.ndarray, topics: Sequence[Any] | None = None
) -> pd.DataFrame:
    """The mean `share` in each `level` or period of each varied `covariate`.

    A period has its mean `position`, with dates in years. It is given for all documents, where
    `group` is empty, and for each group of the varied categories.
    """
    topics = list(range(1, shares.shape[1] + 1) if topics is None else topics)
    kept = np.flatnonzero(question.weights * np.isfinite(shares).all(axis=1))
    values, weights = question.values.iloc[kept].reset_index(drop=True), question.weights[kept]
    categories = [column for column in question.vary if question.design.levels(column)]
    tables = []
    for column in question.vary:
        is_category = column in categories
        codes, names = _levels(values[column]) if is_category else _periods(values[column])
        positions = np.full(len(kept), np.nan) if is_category else as_numbers(values[column])
        for by in [[]] if is_category or not categories else [[], categories]:
            keys = values[by].assign(**{" level": codes})
            cell = keys.groupby(list(keys), observed=True).ngroup().to_numpy()
            first, sizes = np.unique(cell, return_index=True, return_counts=True)[1:]
            parts = weights / np.bincount(cell, weights)[cell]
            average = sparse.csr_array((parts, (cell, kept)), shape=(len(first), len(shares)))
            cells = pd.DataFrame(
                {
                    "covariate": column,
                    "group": group_names(values[by].iloc[first]),
                    "level": names[codes[first]],
                    "position": np.bincount(cell, parts * positions),
                    "n_documents": sizes,
                }
            )
            table = pd.DataFrame({"effect": question.name, "topic": topics}).merge(cells, "cross")
            tables.append(table.assign(share=(average @ shares).T.ravel().clip(0, 1)))
    return pd.concat(tables, ignore_index=True)[COLUMNS.split()]


def group_names(table: pd.DataFrame) -> list[str]:
    """Each row's values as one name."""
    columns = [as_levels(values).tolist() for _, values in table.items()]
    return [", ".join(column[n] for column in columns) for n in range(len(table))]


def _levels(values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = pd.factorize(values, sort=True)
    return codes, as_text(pd.Series(distinct)).to_numpy()


def _periods(values: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """With about equally many documents, and twenty or more in each."""
    if values.nunique() <= MAX_PERIODS:
        return _levels(values)
    n = np.clip(len(values) // 20, 2, MAX_PERIODS)
    codes = pd.factorize(np.ceil(n * values.rank(pct=True)), sort=True)[0]
    spans = values.groupby(codes).agg(["min", "max"])
    lows, highs = (as_text(spans[end]) for end in ("min", "max"))
    return codes, np.where(spans["min"] == spans["max"], lows, lows + " to " + highs)
