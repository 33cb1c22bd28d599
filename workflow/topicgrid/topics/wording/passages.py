"""The two sides that a topic's page sets against each other, and a document from each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.topics.wording.sides import Sides

_WORDS = 15


def leading_words(rows: pd.DataFrame) -> pd.Series:
    """Of one level's rows of `wording`: the clear tokens, or else those that come closest."""
    clear = rows[rows["clear"].astype(bool)]
    return (clear if len(clear) else rows.sort_values("p_value", kind="stable"))["token"].head(
        _WORDS
    )


def passages(
    wording: pd.DataFrame,
    theta: np.ndarray,
    counts: Any,
    tokens: Sequence[str],
    sides: Sequence[Sides],
) -> pd.DataFrame:
    """For each `topic` and `group`, `by` a covariate: the `row` that has most of its leading words,
    for its length and its `theta`."""
    present, columns = sparse.csc_array(counts > 0, dtype=np.float32), pd.Index(tokens)
    roots = np.sqrt(present.sum(axis=1) + 20)
    by_name, found = {side.covariate: side for side in sides}, []
    for (topic, covariate, level), own in wording.groupby(
        ["topic", "covariate", "level"], sort=False
    ):
        side, hits = (
            by_name[covariate],
            present[:, columns.get_indexer(leading_words(own))].sum(axis=1),
        )
        merit = hits / roots * theta[:, topic - 1] * (side.levels == side.names.index(level))
        if merit[row := merit.argmax()] > 0:
            found.append((topic, covariate, level, row, theta[row, topic - 1]))
    return pd.DataFrame(found, columns=["topic", "by", "group", "row", "theta"])
