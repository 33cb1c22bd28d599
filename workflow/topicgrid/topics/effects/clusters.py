"""Which documents are too alike to count as independent."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import AUTHOR_NAME, VARIES_IN_POOLS, find_covariate, user_columns
from topicgrid.design.matrices import Design, as_numbers, require_values
from topicgrid.errors import StudyError

MIN_CLUSTERS = 3
# What a column needs to be chosen unasked: enough groups, which hold most of the variance.
_MIN_GROUPS = 4
_MIN_VARIANCE_BETWEEN = 0.75
# The cells of an experiment are its design, and no sample of anything.
_ARMS = re.compile(r"(?i)condition|treat|(?<![a-z])(?:arm|cell|group|version|wave|frame|vignette)")
_FEW = 7  # groups


class Clusters(NamedTuple):
    """Each document's cluster, numbered from 0, and the words that explain the choice."""

    codes: np.ndarray
    column: str
    reason: str


def choose_clusters(
    documents: pd.DataFrame,
    design: Design,
    vary: list[str],
    cluster: str | None,
    author: str | None,
    key: str,
) -> Clusters:
    """`cluster`, else the author, else a column that `vary` follows, else source texts."""
    if cluster:
        column = find_covariate(cluster, documents, f"{key}.cluster")
        require_values(documents, column, f"{key}.cluster")
        chosen = Clusters(pd.factorize(documents[column])[0], column, column)
    else:
        texts = text_codes(documents)
        chosen = _by_author(documents, texts, design, vary, author) or _by_nesting(
            documents, texts, design, vary
        )
    n = chosen.codes.max() + 1
    if n < MIN_CLUSTERS:
        raise StudyError(
            f"{key}.cluster: {chosen.column!r} makes {n} cluster(s), but intervals need at least "
            f"{MIN_CLUSTERS}. Name a column with more groups, or `document_id` if the documents "
            "are independent."
        )
    return chosen


def text_codes(documents: pd.DataFrame) -> np.ndarray:
    """Each document's source text, numbered from 0 in order of appearance."""
    if "text_id" not in documents:
        return np.arange(len(documents))
    return pd.factorize(documents["text_id"], use_na_sentinel=False)[0]


def _groups(values: pd.Series, texts: np.ndarray) -> np.ndarray:
    """A text with a blank is a group of its own."""
    codes = pd.factorize(values)[0]
    return pd.factorize(np.where(codes < 0, -1 - texts, codes))[0]


def _by_author(
    documents: pd.DataFrame, texts: np.ndarray, design: Design, vary: list[str], author: str | None
) -> Clusters | None:
    if not author or author in documents.attrs.get(VARIES_IN_POOLS, []):
        return None
    column = find_covariate(author, documents, "corpus.author")
    codes = _groups(documents[column], texts)
    n = codes.max() + 1
    # Authors are compared with each other by their texts: each is a single cluster of authors.
    are_compared = any(
        len(design.levels(c) or ()) == n == documents.groupby([codes, documents[c]]).ngroups
        for c in vary
    )
    if are_compared or n < MIN_CLUSTERS:
        return None
    return Clusters(codes, column, column if "author" in column else f"{column}, the author")


def _by_nesting(
    documents: pd.DataFrame, texts: np.ndarray, design: Design, vary: list[str]
) -> Clusters:
    """Party varies by speaker, so speeches are not independent evidence on party."""
    found = list(_nesting_columns(documents, texts, design, vary))
    # A few groups that are no authors, such as the wings of two parties, are a last resort.
    found = [c for c in found if c.codes.max() >= _FEW or AUTHOR_NAME.fullmatch(c.column)] or found
    by_text = Clusters(texts, "text_id", "source text")
    return min(found, key=lambda clusters: clusters.codes.max(), default=by_text)


def _nesting_columns(
    documents: pd.DataFrame, texts: np.ndarray, design: Design, vary: list[str]
) -> Iterator[Clusters]:
    first = np.unique(texts, return_index=True)[1]
    for column in user_columns(documents):
        if column in vary:
            continue
        try:
            codes = _groups(documents[column], texts)
        except TypeError:  # Lists, which a table passed to the library may hold.
            continue
        n = codes.max() + 1
        if not _MIN_GROUPS <= n <= 0.9 * len(first) or (codes != codes[first][texts]).any():
            continue
        if n <= _FEW and (_ARMS.search(column) or column in design.columns):
            continue
        for covariate in vary:
            values, levels = documents[covariate].iloc[first], design.levels(covariate)
            knots = [
                len(c.get("knots", ())) for c in design.codings.values() if c["column"] == covariate
            ]
            # With fewer groups, the covariate's own terms would all but name them.
            if n < 2 * (len(levels) if levels else max(knots) - 4):
                continue
            if _variance_between(values, codes[first], bool(levels)) < _MIN_VARIANCE_BETWEEN:
                continue
            if not (_is_binned if levels else _is_restated)(values, documents[column].iloc[first]):
                reason = f"{column}, because {covariate} hardly varies within its groups"
                yield Clusters(codes, column, reason)
                break


def _variance_between(values: pd.Series, groups: np.ndarray, is_categorical: bool) -> float:
    """The adjusted R² of the values, or of their indicators, on the groups."""
    n, sizes = len(values), np.bincount(groups)
    if is_categorical:
        codes, levels = pd.factorize(values)
        cells, counts = np.unique(groups * len(levels) + codes, return_counts=True)
        total = n - (np.bincount(codes) ** 2).sum() / n
        within = n - (counts**2 / sizes[cells // len(levels)]).sum()
    else:
        centred = as_numbers(values) - as_numbers(values).mean()
        total = (centred**2).sum()
        within = total - (np.bincount(groups, centred) ** 2 / sizes).sum()
    return float(1 - within / (n - len(sizes)) / (total / (n - 1))) if total > 0 else 0.0


def _is_binned(values: pd.Series, other: pd.Series) -> bool:
    """Whether the categories are bands of a measurement, as a tone is of a score.

    Ids that were numbered group by group look the same, but are whole and not negative.
    """
    if other.dtype.kind not in "if" or ((other >= 0) & (other % 1 == 0))[other.notna()].all():
        return False
    spans = other.groupby(values.to_numpy()).agg(["min", "max"]).sort_values("min")
    return bool((spans["max"].to_numpy()[:-1] < spans["min"].to_numpy()[1:]).all())


def _is_restated(values: pd.Series, other: pd.Series) -> bool:
    """Whether `other` is the same quantity in other units, as a year is of a date."""
    pairs = pd.DataFrame({"a": as_numbers(values), "b": as_numbers(other)})
    if pairs["b"].isna().any():
        return False
    steps = np.diff(pairs.sort_values(["a", "b"])["b"])
    return bool((steps >= 0).all() or (steps <= 0).all())
