"""The values at which covariates are set, and the differences that are taken between them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.design.formula import parse_formula
from topicgrid.design.matrices import Design, as_levels
from topicgrid.errors import StudyError, some, suggest

GRID_POINTS = 50
MAX_POINTS = 5000
_STRAY = 0.05  # of the largest level's documents
_MAX_BACKGROUND = 4096  # rows
_BLOCK = 4_000_000  # numbers


@dataclass
class Comparison:
    """Q quantities, each a sum or difference of mean shares with some covariates set for all."""

    labels: pd.DataFrame  # Q rows
    combine: sparse.csr_array  # (Q, points)
    points: pd.DataFrame  # the covariates that are set
    background: pd.DataFrame  # U rows of the others
    weights: np.ndarray  # (U,), summing to 1

    def rows(self, design: Design) -> Iterator[np.ndarray]:
        """Design rows (points, U, P), a few points at a time."""
        n = len(self.weights)
        step = max(_BLOCK // (n * design.matrix.shape[1]), 1)
        for start in range(0, len(self.points), step):
            points = self.points.iloc[start : start + step]
            table = points.merge(self.background, how="cross")
            yield design.transform(table).reshape(len(points), n, -1)

    def mean_rows(self, design: Design) -> np.ndarray:
        """(Q, P): the quantities as combinations of a linear model's coefficients."""
        return self.combine @ np.vstack([self.weights @ rows for rows in self.rows(design)])


@dataclass
class Covariates:
    """The formula's columns in a corpus. With `typical`, those not set are held as R holds them."""

    table: pd.DataFrame
    design: Design
    weights: np.ndarray
    clusters: np.ndarray
    typical: bool

    def curves(self, vary: list[str], at: Mapping[str, Sequence[Any]], key: str) -> Comparison:
        """The cross of the varied covariates' values, which `at` may give.

        The first numeric one runs over each group's range, and others take three percentiles.
        """
        along = next((column for column in vary if not self.design.levels(column)), None)
        values = [
            self._given(column, at[column], key)
            if column in at
            else self._grid(column, column == along)
            for column in vary
        ]
        if (n := prod(map(len, values))) > MAX_POINTS:
            raise StudyError(
                f"{key}.vary: these covariates have {n:,} combinations of values, and the limit "
                f"is {MAX_POINTS:,}. Vary fewer in one effect."
            )
        points = _cross(values)
        groups = [column for column in vary if self.design.levels(column)]
        if along and groups and not at:
            # A group's curve says nothing beyond the values that the group has.
            spans = self.table.groupby(groups)[along].agg(["min", "max"])
            ends = points[groups].merge(
                spans.set_axis([" min", " max"], axis=1).reset_index(), "left"
            )
            points = points[points[along].between(ends[" min"], ends[" max"])].reset_index(
                drop=True
            )
        return self._comparison(points, sparse.eye_array(len(points)), points)

    def profiles(self, vary: list[str]) -> list[Comparison]:
        """Each covariate on its own. A number's leaves out its outermost values, where a curve
        rests on little and would often have its peak."""
        found = []
        for column in vary:
            values = self._grid(column, True, trimmed=0.01)
            labels = pd.DataFrame({"covariate": column, "level": as_text(values).array})
            found.append(self._comparison(labels, sparse.eye_array(len(values)), _cross([values])))
        return found

    def contrasts(
        self, vary: list[str], reference: str | None, at: Mapping[str, Sequence[Any]], key: str
    ) -> list[Comparison]:
        """Each covariate's differences, then their differences for each pair that interacts.

        The first of a covariate's values in `at` is its reference.
        """
        ends = {
            column: self._given(column, at[column], key)
            if len(at.get(column, ())) > 1
            else self._ends(column)
            for column in vary
        }
        if reference is not None:
            column = self._find_level(vary, reference, key)
            levels = pd.concat([self._given(column, [reference], key), ends[column]])
            ends[column] = levels.drop_duplicates()
        terms = [
            {self.design.codings[str(factor)]["column"] for factor in term}
            for term in parse_formula(self.design.formula)
        ]
        pairs = [pair for pair in combinations(vary, 2) if any({*pair} <= term for term in terms)]
        groups = [*((column,) for column in vary), *pairs]
        return [self._differences([ends[column] for column in group]) for group in groups]

    def _differences(self, ends: list[pd.Series]) -> Comparison:
        names = [as_text(values) for values in ends]
        labels = pd.DataFrame(
            {
                "covariate": ":".join(str(values.name) for values in ends),
                "level": _cross([n.iloc[1:] for n in names]).agg(" × ".join, axis=1),
                "reference": " × ".join(n.iloc[0] for n in names),
            }
        )
        steps = [np.column_stack([-np.ones(len(v) - 1), np.eye(len(v) - 1)]) for v in ends]
        return self._comparison(
            labels, reduce(sparse.kron, map(sparse.csr_array, steps)), _cross(ends)
        )

    def _comparison(self, labels: pd.DataFrame, combine: Any, points: pd.DataFrame) -> Comparison:
        return Comparison(labels, sparse.csr_array(combine), points, *self._background(points))

    def _background(self, points: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
        others = self.table.drop(columns=list(points))
        if others.empty:
            return others.iloc[:1], np.ones(1)
        if self.typical:
            held = {
                column: [values.mode()[0] if self.design.levels(str(column)) else values.median()]
                for column, values in others.items()
            }
            return pd.DataFrame(held), np.ones(1)
        first, codes = distinct_rows(others)
        distinct, weights = others.iloc[first], np.bincount(codes, self.weights)
        weights = weights / weights.sum()
        if len(distinct) <= _MAX_BACKGROUND:
            return distinct, weights
        # Evenly spaced rows stand in for the rest, reweighted to the same mean of every column.
        places = (np.arange(_MAX_BACKGROUND) + 0.5) / _MAX_BACKGROUND
        sample = np.searchsorted(np.cumsum(weights), places)
        rows = self.design.transform(points.iloc[[len(points) // 2]].merge(distinct, how="cross"))
        centre = rows[sample].mean(axis=0)
        tilt = np.linalg.lstsq((rows[sample] - centre).T, weights @ rows - centre, rcond=1e-9)[0]
        return distinct.iloc[sample], 1 / _MAX_BACKGROUND + tilt - tilt.mean()

    def _distinct(self, column: str) -> pd.Series:
        return self.table[column].drop_duplicates().sort_values()

    def _percentiles(self, column: str, shares: list[float]) -> pd.Series:
        """Values that occur, or the extremes where nearly all are equal."""
        ordered = self.table[column].sort_values()
        values = ordered.iloc[np.round(np.array(shares) * (len(ordered) - 1)).astype(int)]
        return values.drop_duplicates() if values.nunique() > 1 else ordered.iloc[[0, -1]]

    def _ends(self, column: str) -> pd.Series:
        """The reference, then what is compared with it."""
        if not self.design.levels(column):
            return self._percentiles(column, [0.1, 0.9])
        # A stray level, such as one "N/A", would make every contrast as unsure as it is itself.
        levels, codes = self._distinct(column), pd.factorize(self.table[column], sort=True)[0]
        counts, spread = (
            np.bincount(codes),
            pd.Series(self.clusters).groupby(codes).nunique().to_numpy(),
        )
        is_stray = (counts < _STRAY * counts.max()) | (spread < min(3, spread.max()))
        return levels.iloc[np.argsort(np.arange(len(levels)) != is_stray.argmin(), kind="stable")]

    def _grid(self, column: str, is_curve: bool, trimmed: float = 0) -> pd.Series:
        distinct = self._distinct(column)
        if self.design.levels(column) or len(distinct) <= (12 if is_curve else 3):
            return distinct
        if not is_curve:
            return self._percentiles(column, [0.1, 0.5, 0.9])
        low, high = self._percentiles(column, [trimmed, 1 - trimmed])
        if distinct.dtype.kind == "M":
            grid = pd.Series(pd.date_range(low, high, periods=GRID_POINTS), name=column)
            grid = grid.dt.normalize() if distinct.equals(distinct.dt.normalize()) else grid
        else:
            grid = pd.Series(np.linspace(low, high, GRID_POINTS), name=column)
            grid = grid if distinct.dtype.kind == "f" else grid.round()
        return grid.astype(distinct.dtype).drop_duplicates()

    def _given(self, column: str, values: Sequence[Any], key: str) -> pd.Series:
        """In the column's own type, however they were typed."""
        given, distinct = pd.Series(values, name=column), self._distinct(column)
        if levels := self.design.levels(column):
            spelt = {level.casefold(): n for n, level in enumerate(levels)}
            spelt |= {level: n for n, level in enumerate(levels)}
            for level in as_levels(given):
                if level not in spelt:
                    raise StudyError(
                        f"{key}.at: {column!r} is never {level!r}. {suggest(level, levels)}"
                    )
            return distinct.iloc[[spelt[level] for level in as_levels(given)]].drop_duplicates()
        if distinct.dtype.kind == "M":
            read = pd.to_datetime(given.astype("str"), format="ISO8601", errors="coerce", utc=True)
            read = read.dt.tz_localize(None).dt.tz_localize(distinct.dt.tz)
        else:
            read = pd.to_numeric(given, errors="coerce")
        if read.isna().any():
            kind = "a date such as 2021-03-04" if distinct.dtype.kind == "M" else "a number"
            raise StudyError(f"{key}.at: {column} needs {kind}, not {some(given[read.isna()])}.")
        return read.drop_duplicates()

    def check_points(self, at: Mapping[str, Sequence[Any]], key: str) -> None:
        """That there is something to compare, and that it lies among the documents."""
        for column, values in at.items():
            given, distinct = self._given(column, values, key), self._distinct(column)
            if len(given) < 2:
                raise StudyError(f"{key}.at: give two or more values of {column} to compare.")
            if not (self.design.levels(column) or given.between(*distinct.iloc[[0, -1]]).all()):
                span = " to ".join(as_text(distinct.iloc[[0, -1]]))
                raise StudyError(f"{key}.at: the documents have {column} only from {span}.")

    def _find_level(self, vary: list[str], name: str, key: str) -> str:
        """The first covariate that has it."""
        known = {level: c for c in reversed(vary) for level in self.design.levels(c) or ()}
        if name not in known:
            advice = suggest(name, known) if known else "They are numeric, so use `at`."
            raise StudyError(f"{key}.reference: no varied covariate has a level {name!r}. {advice}")
        return known[name]


def distinct_rows(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first occurs, in sorted order, and each row's number among them."""
    codes = table.groupby(list(table), observed=True).ngroup().to_numpy()
    return np.unique(codes, return_index=True)[1], codes


def _cross(values: list[pd.Series]) -> pd.DataFrame:
    tables = [column.to_frame().reset_index(drop=True) for column in values]
    return reduce(lambda left, right: left.merge(right, how="cross"), tables)


def as_text(values: pd.Series) -> pd.Series:
    """Short names for a covariate's values. Times are given only as finely as tells them apart."""
    if values.dtype.kind == "M":
        names = (values.dt.strftime(f"%Y-%m-%d{time}") for time in ("", " %H:%M", " %H:%M:%S"))
        return next((n for n in names if n.nunique() == values.nunique()), as_levels(values))
    if values.dtype.kind == "f":
        short = values.map("{:.6g}".format)
        if short.is_unique and not short.str.contains("e").any():
            return short
    return as_levels(values)
