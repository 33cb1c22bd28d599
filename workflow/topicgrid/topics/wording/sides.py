"""The groups whose wording is compared, and what the comparison allows for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import find_covariate
from topicgrid.corpus.overview import as_groups
from topicgrid.design.formula import parse_formula
from topicgrid.design.matrices import as_levels, build_design
from topicgrid.errors import StudyError
from topicgrid.models.sizes import MAX_GROUPS
from topicgrid.topics.effects.clusters import choose_clusters, text_codes
from topicgrid.topics.effects.question import Question

_LEAST_LANGUAGE = 0.02  # of the documents


class Sides(NamedTuple):
    """For one covariate and D documents."""

    covariate: str
    names: list[str]
    levels: np.ndarray  # (D,), each one's place among the names, or −1
    others: np.ndarray  # (D, P), the other covariates, with a column of ones
    clusters: np.ndarray  # (D,)
    weights: np.ndarray  # (D,)

    def of(self, rows_of: Callable[[np.ndarray], Any]) -> "Sides":
        """The documents whose rows `rows_of` takes from an array."""
        return Sides(*self[:2], *map(rows_of, self[2:]))


def prepare_sides(
    columns: Iterable[str],
    documents: pd.DataFrame,
    questions: Sequence[Question] = (),
    author: str | None = None,
) -> list[Sides]:
    """Each column takes its clusters, weights and other covariates from the first effect that
    varies it. Without one, it takes the first effect's covariates and weights."""
    found = []
    for column in dict.fromkeys(find_covariate(name, documents, "reading.by") for name in columns):
        own = next((q for q in questions if column in q.vary and not q.match_r), None)
        question = own or next(iter(questions), None)
        levels, names = pd.factorize(_groups(documents[column], own), sort=True)
        if len(names) < 2:
            continue
        others = _other_covariates(documents, column, question)
        clusters = own.clusters if own else _clusters(documents, column, levels, author)
        weights = question.weights if question else np.ones(len(documents))
        found.append(Sides(column, list(map(str, names)), levels, others, clusters, weights))
    return found


def _groups(values: pd.Series, question: Question | None) -> pd.Series:
    """Categories and small whole numbers as they are, and other numbers and dates in periods."""
    is_category = values.dtype.kind not in "iufM" or (
        question and question.design.levels(str(values.name))
    )
    if not is_category and (question or values.nunique() > MAX_GROUPS):
        return as_groups(values)
    names = as_levels(values.dropna()).reindex(values.index)
    return names.where(names.isin(names.value_counts().index[:MAX_GROUPS]))


def _other_covariates(
    documents: pd.DataFrame, column: str, question: Question | None
) -> np.ndarray:
    """Languages too, or else each one's words would be those of the group that speaks it more."""
    terms = parse_formula(question.design.formula) if question else []
    kept = [
        ":".join(str(factor._replace(column=f"`{factor.column}`")) for factor in term)
        for term in terms
        if all(factor.column.casefold() != column.casefold() for factor in term)
    ]
    matrix = build_design(f"~ {' + '.join(kept) or 1}", documents).matrix
    languages = documents.get("language", pd.Series(dtype="str"))
    shares = languages.value_counts(normalize=True)
    return np.column_stack(
        [matrix, *(languages == name for name in shares.index[shares >= _LEAST_LANGUAGE][1:])]
    )


def _clusters(
    documents: pd.DataFrame, column: str, levels: np.ndarray, author: str | None
) -> np.ndarray:
    """Those that an effect of these groups would have."""
    table = documents.assign(**{column: pd.Series(levels, documents.index).astype("str")})
    try:
        return choose_clusters(
            table, build_design(f"~ `{column}`", table), [column], None, author, ""
        ).codes
    except StudyError:  # There are too few texts, and no word will be clear.
        return text_codes(documents)
