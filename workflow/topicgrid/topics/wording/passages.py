"""The two sides that a topic's page sets against each other, and a document from each."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.topics.wording.sides import Sides

_WORDS = 15
_MANY_TOPICS = 3


def are_general(wording: pd.DataFrame) -> pd.Series:
    """The clear words that are a group's in many topics: its habit, not its view of one subject."""
    clear = wording["clear"].astype(bool)
    n_topics = clear.groupby([wording[c] for c in ("covariate", "level", "token")]).transform("sum")
    return clear & (n_topics >= _MANY_TOPICS)


def leading_words(rows: pd.DataFrame) -> pd.Series:
    """Of one level's rows of `wording`: the clear tokens that are not general, or else the other
    clear ones, or else those that come closest."""
    choices = (
        rows.query("clear and not general"),
        rows.query("clear"),
        rows.sort_values("p_value", kind="stable"),
    )
    return next(own for own in choices if len(own))["token"].head(_WORDS)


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
