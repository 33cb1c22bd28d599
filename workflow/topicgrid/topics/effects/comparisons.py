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
from topicgrid.errors import StudyError, suggest

GRID_POINTS = 50
MAX_POINTS = 5000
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

    def contrasts(self, vary: list[str], reference: str | None, key: str) -> list[Comparison]:
        """Each covariate's differences, then their differences for each pair that interacts."""
        ends = {column: self._ends(column) for column in vary}
        if reference is not None:
            column, place = self._find_level(vary, reference, key)
            order = np.argsort(np.arange(len(ends[column])) != place, kind="stable")
            ends[column] = ends[column].iloc[order]
        terms = [
            {self.design.codings[str(factor)]["column"] for factor in term}
            for term in parse_formula(self.design.formula)
        ]
        pairs = [pair for pair in combinations(vary, 2) if any({*pair} <= term for term in terms)]
        groups = [*((column,) for column in vary), *pairs]
        return [self._differences([ends[column] for column in group]) for group in groups]

    def _differences(self, ends: list[pd.Series]) -> Comparison:
        names = [_as_text(values) for values in ends]
        labels = pd.DataFrame(
            {
                "covariate": ":".join(str(values.name) for values in ends),
                "level": _cross([n.iloc[1:] for n in names]).agg(" × ".join, axis=1),
                "reference": " × ".join(n.iloc[0] for n in names),
            }
        )
        steps = [np.column_stack([-np.ones(len(v) - 1), np.eye(len(v) - 1)]) for v in ends]
        return self._comparison(labels, reduce(sparse.kron, steps), _cross(ends))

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
        if self.design.levels(column):
            return self._distinct(column)
        return self._percentiles(column, [0.1, 0.9])

    def _grid(self, column: str, is_curve: bool) -> pd.Series:
        distinct = self._distinct(column)
        if self.design.levels(column) or len(distinct) <= (12 if is_curve else 3):
            return distinct
        if not is_curve:
            return self._percentiles(column, [0.1, 0.5, 0.9])
        low, high = distinct.iloc[0], distinct.iloc[-1]
        if distinct.dtype.kind == "M":
            grid = pd.Series(pd.date_range(low, high, periods=GRID_POINTS), name=column)
            grid = grid.dt.normalize() if distinct.equals(distinct.dt.normalize()) else grid
        else:
            grid = pd.Series(np.linspace(low, high, GRID_POINTS), name=column)
            grid = grid if distinct.dtype.kind == "f" else grid.round()
        return grid.astype(distinct.dtype).drop_duplicates()

    def _given(self, column: str, values: Sequence[Any], key: str) -> pd.Series:
        given = pd.Series(values, name=column)
        if levels := self.design.levels(column):
            for level in as_levels(given):
                if level not in levels:
                    raise StudyError(
                        f"{key}: {column!r} is never {level!r}. {suggest(level, levels)}"
                    )
            return given
        return pd.to_datetime(given) if self.table[column].dtype.kind == "M" else given

    def _find_level(self, vary: list[str], name: str, key: str) -> tuple[str, int]:
        known = {
            level: (column, place)
            for column in reversed(vary)
            for place, level in enumerate(self.design.levels(column) or ())
        }
        if name not in known:
            advice = suggest(name, known) if known else "They are numeric, so take the key out."
            raise StudyError(f"{key}.reference: no varied covariate has a level {name!r}. {advice}")
        return known[name]


def distinct_rows(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct row first occurs, in sorted order, and each row's number among them."""
    codes = table.groupby(list(table), observed=True).ngroup().to_numpy()
    return np.unique(codes, return_index=True)[1], codes


def _cross(values: list[pd.Series]) -> pd.DataFrame:
    tables = [column.to_frame().reset_index(drop=True) for column in values]
    return reduce(lambda left, right: left.merge(right, how="cross"), tables)


def _as_text(values: pd.Series) -> pd.Series:
    if values.dtype.kind == "f":
        short = values.map("{:.6g}".format)
        if short.is_unique and not short.str.contains("e").any():
            return short
    return as_levels(values)
