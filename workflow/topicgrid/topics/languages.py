"""Topics across languages. Counted words cannot show that two of them share a theme."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.core.tables import stack
from topicgrid.models.fit import Fit
from topicgrid.topics.relations import expected_counts
from topicgrid.topics.terms import topic_terms

_MAJOR = 0.02  # of the documents
_ABSENT = 0.2  # of a topic's share in its own language


def major_languages(languages: pd.Series) -> pd.Index:
    """The commonest first, and the rare ones left out."""
    sizes = languages.value_counts()
    return sizes.index[sizes >= max(_MAJOR * len(languages), 10)]


def shares_by_language(shares: np.ndarray, languages: pd.Series) -> pd.DataFrame:
    """Each topic's mean share (columns) in each major language, if there are several."""
    if len(major := major_languages(languages)) < 2:
        return pd.DataFrame(columns=range(shares.shape[1]), dtype=float)
    return pd.DataFrame(shares).groupby(languages.array).mean().reindex(major).dropna()


def own_languages(theta: np.ndarray, languages: pd.Series, fit: Fit) -> pd.Series:
    """The language of each topic that another all but lacks.

    Where a model reads meaning, and most of its topics span the languages, such a topic is a
    subject that only some write about, and has no language.
    """
    if len(means := shares_by_language(theta, languages)) < 2:
        return pd.Series(None, means.columns, "str")
    is_own = means.min() < _ABSENT * means.max()
    spans = fit.shares_from == "meaning" and is_own.mean() < 0.5
    return means.idxmax().astype("str").where(is_own & (not spans))


def language_terms(
    fit: Fit, theta: np.ndarray, counts: Any, tokens: Sequence[str], languages: pd.Series, n: int
) -> pd.DataFrame:
    """Each `topic`'s most frequent and distinctive tokens in each `language`, if it spans them."""
    major, tables = major_languages(languages), []
    for language in major if len(major) > 1 and fit.shares_from == "meaning" else []:
        rows = np.flatnonzero(languages == language)
        words = expected_counts(fit.beta, theta[rows], counts[rows])
        beta = words / np.maximum(words.sum(axis=1, keepdims=True), 1e-300)
        terms = topic_terms(beta, tokens, words.sum(axis=0), n, ["relevance"])
        found = words[terms["topic"] - 1, pd.Index(tokens).get_indexer(terms["token"])]
        tables.append(terms[found >= 1].assign(language=language))
    return stack(tables, "topic measure rank token language")
