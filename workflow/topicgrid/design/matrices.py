"""Design matrices. Knots and levels are learnt once, stored, and reused for any other rows."""

from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import Any, Self

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import find_covariate
from topicgrid.design.formula import Factor, Term, parse_formula
from topicgrid.errors import StudyError, some

MAX_COLUMNS = 500
_DEGREE = 3


@dataclass
class Design:
    """codings: for each factor its `column`, and its `levels` or `knots` if it has any.

    matrix: (D, P) for the rows that it was built from, the first column ones.
    """

    formula: str
    codings: dict[str, dict[str, Any]]
    matrix: np.ndarray = field(default_factory=lambda: np.ones((0, 1)), repr=False)

    @property
    def state(self) -> dict[str, Any]:
        """JSON that `from_state` reads."""
        return {"formula": self.formula, "codings": self.codings}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """A stored design, ready to transform new rows."""
        return cls(state["formula"], state["codings"])

    @property
    def columns(self) -> list[str]:
        """The table's columns that it reads."""
        return list(dict.fromkeys(coding["column"] for coding in self.codings.values()))

    def levels(self, column: str) -> list[str] | None:
        """A column's categories, the reference first, or None if it is numeric."""
        return next(c.get("levels") for c in self.codings.values() if c["column"] == column)

    @property
    def names(self) -> list[str]:
        """The P column names."""
        return ["(Intercept)", *(name for term in self._terms for name in self._names(term))]

    def transform(self, table: pd.DataFrame) -> np.ndarray:
        """(rows, P). A row with a blank or an unknown level holds NaN."""
        coded = {label: _code(coding, table) for label, coding in self.codings.items()}
        blocks = [np.ones((len(table), 1))]
        for term in self._terms:
            block = blocks[0]
            for factor in term:
                part = coded[str(factor)][:, self._skipped(factor, term) :]
                block = np.einsum("di,dj->dij", block, part).reshape(len(table), -1)
            blocks.append(block)
        return np.hstack(blocks)

    @property
    def _terms(self) -> list[Term]:
        return parse_formula(self.formula)

    def _skipped(self, factor: Factor, term: Term) -> int:
        """As in R, a first level is the reference only if the rest of its term is in the model."""
        rest = set(term) - {factor}
        has_margin = not rest or any(rest == set(other) for other in self._terms)
        return int("levels" in self.codings[str(factor)] and has_margin)

    def _parts(self, factor: Factor, term: Term) -> list[str]:
        coding = self.codings[str(factor)]
        if "knots" in coding:
            return [f"{factor}[{i}]" for i in range(1, len(coding["knots"]) - _DEGREE - 1)]
        names = [f"{factor}[{level}]" for level in coding.get("levels", [])] or [str(factor)]
        return names[self._skipped(factor, term) :]

    def _names(self, term: Term) -> list[str]:
        return [":".join(parts) for parts in product(*(self._parts(f, term) for f in term))]


def build_design(formula: str, table: pd.DataFrame, key: str = "covariates") -> Design:
    """Learn knots and levels from `table`, and refuse what cannot be estimated from it.

    `key` is the setting that messages name.
    """
    terms = parse_formula(formula)
    factors = dict.fromkeys(factor for term in terms for factor in term)
    design = Design(formula, {str(factor): _learn(factor, table, key) for factor in factors})
    widths = [prod(len(design._parts(factor, term)) for factor in term) for term in terms]
    if terms and 1 + sum(widths) > min(MAX_COLUMNS, len(table) - 1):
        raise StudyError(
            f"{key}: {_label(terms[int(np.argmax(widths))])} brings the formula to "
            f"{1 + sum(widths):,} columns, for {len(table):,} documents. The limit is "
            f"{MAX_COLUMNS}, and fewer than the documents. Merge levels or drop the term."
        )
    design.matrix = design.transform(table)
    _require_full_rank(design.matrix, terms, widths, key)
    return design


def require_values(table: pd.DataFrame, column: str, key: str) -> None:
    """Refuse blanks in a column that the setting `key` uses."""
    blank = table[column].isna()
    if blank.any():
        rows = (table["text_id"] if "text_id" in table else table.index.to_series())[blank].unique()
        raise StudyError(
            f"{key}: {column!r} is blank in {len(rows):,} text(s): {some(rows)}. Fill it in, or "
            f"leave those texts out with `corpus.drop_missing: [{column}]`."
        )


def as_numbers(values: pd.Series) -> np.ndarray:
    """Numbers as they are, dates in years, and NaN for anything else."""
    if pd.api.types.is_datetime64_any_dtype(values):
        days = (values.dt.tz_localize(None) - pd.Timestamp(0)) / pd.Timedelta(days=1)
        return 1970 + days.to_numpy(float) / 365.2425
    return pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.nan)


def as_levels(values: pd.Series) -> pd.Series:
    """Categories as strings, so that 1, 1.0 and "1" are one level."""
    is_float = pd.api.types.is_float_dtype(values)
    return values.astype("str").str.removesuffix(".0") if is_float else values.astype("str")


def _learn(factor: Factor, table: pd.DataFrame, key: str) -> dict[str, Any]:
    column = find_covariate(factor.column, table, key)
    require_values(table, column, key)
    values = table[column]
    distinct = values.drop_duplicates().sort_values()
    if len(distinct) == 1:
        raise StudyError(f"{key}: {column!r} is always {some(distinct)}. Take {factor} out.")
    if factor.function == "C" or (not factor.function and values.dtype.kind not in "iufM"):
        n_texts = table["text_id"].nunique() if "text_id" in table else len(table)
        if len(distinct) == n_texts and (n_texts > 5 or n_texts == len(table)):
            raise StudyError(
                f"{key}: {factor} has another value for each of the {n_texts:,} texts, so it "
                f"names them and explains nothing. Take it out, or write s({column}) for a trend."
            )
        _refuse_stray_words(distinct if not factor.function else distinct[:0], column, key)
        return {"column": column, "levels": as_levels(distinct).tolist()}

    numbers = as_numbers(values)
    is_bad = ~np.isfinite(numbers) | ((numbers <= 0) & (factor.function == "log"))
    if is_bad.any():
        needed = "positive numbers" if factor.function == "log" else "numbers or dates"
        raise StudyError(f"{key}: {factor} needs {needed}, not {some(values[is_bad].unique())}.")
    if factor.function != "s":
        return {"column": column, "log": factor.function == "log"}
    df = factor.df or min(10, len(distinct) - 1)
    if not _DEGREE <= df < len(distinct):
        raise StudyError(
            f"{key}: {factor} needs df of 3 or more, and more distinct values than df, but "
            f"{column!r} has {len(distinct)}. Write {column} or factor({column}), or change df."
        )
    knots = np.quantile(numbers, np.linspace(0, 1, df - _DEGREE + 2))
    if len(np.unique(knots)) < len(knots):
        # Knots that pile up on a common value would leave the curve undetermined.
        knots = np.quantile(np.unique(numbers), np.linspace(0, 1, len(knots)))
    return {"column": column, "knots": np.pad(knots, _DEGREE, "edge").tolist()}


def _refuse_stray_words(distinct: pd.Series, column: str, key: str) -> None:
    """One "unknown" among ages would silently turn a trend into dozens of categories."""
    is_word = np.isnan(as_numbers(distinct))
    if len(distinct) > 10 and 0 < is_word.sum() <= 0.2 * len(distinct):
        raise StudyError(
            f"{key}: {column!r} holds numbers, but also {some(distinct[is_word])}. Correct those "
            f"cells, or write factor({column}) if the values are categories."
        )


def _code(coding: dict[str, Any], table: pd.DataFrame) -> np.ndarray:
    values = table[coding["column"]]
    if "levels" in coding:
        codes = pd.Index(coding["levels"]).get_indexer(as_levels(values))
        if (codes < 0).any():  # Further documents may have other capitals.
            lower = {level.lower(): code for code, level in enumerate(coding["levels"])}
            codes = np.where(
                codes < 0, as_levels(values).str.lower().map(lower).fillna(-1), codes
            ).astype(int)
        n = len(coding["levels"])
        return np.vstack([np.eye(n), np.full(n, np.nan)])[codes]
    numbers = as_numbers(values)
    if "knots" in coding:
        from scipy.interpolate import BSpline  # Slow to import, and many formulas have no curve.

        knots = np.array(coding["knots"])
        basis = BSpline(knots, np.eye(len(knots) - _DEGREE - 1), _DEGREE)
        # Outside the range that it was fitted on, a curve is held level: cubics run away.
        return basis(np.clip(numbers, knots[0], knots[-1]))[:, 1:]
    return (np.log(np.where(numbers > 0, numbers, np.nan)) if coding["log"] else numbers)[:, None]


def _require_full_rank(matrix: np.ndarray, terms: list[Term], widths: list[int], key: str) -> None:
    centred = matrix[:, 1:] - matrix[:, 1:].mean(axis=0)
    centred /= np.maximum(np.linalg.norm(centred, axis=0), 1e-300)
    gram, owner = centred.T @ centred, np.repeat(np.arange(len(terms)), widths)
    for last, end in enumerate(np.cumsum(widths)):
        sizes, directions = np.linalg.eigh(gram[:end, :end])
        if sizes[0] < 1e-11:
            involved = np.abs(directions[:, sizes < 1e-11]).max(axis=1) > 1e-5
            others = [_label(terms[i]) for i in np.unique(owner[:end][involved]) if i != last]
            cause = f"cannot be told apart from {' and '.join(others)}"
            raise StudyError(
                f"{key}: {_label(terms[last])} {cause if others else 'has too few distinct cases'}"
                " in these documents. Drop a term, merge levels or lower df."
            )


def _label(term: Term) -> str:
    return ":".join(map(str, term))
