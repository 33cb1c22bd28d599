"""What a family is given to fit, and a fit to infer from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from topicgrid.codebooks.guide import Guide
from topicgrid.embeddings.vectors import Embeddings


def group_numbers(levels: np.ndarray) -> np.ndarray:
    """From a design matrix in which a column for each level but the first follows the intercept."""
    return np.nan_to_num(levels @ np.arange(levels.shape[1]), nan=-1).astype(np.int64)


@dataclass(frozen=True)
class Inputs:
    """For the same D documents. What the family's `needs` do not name is None.

    Documents that are fitted have all their covariates. Others may not: an unknown row of the
    design holds NaN, and an unknown group is −1.
    """

    counts: Any  # (D, V), sparse
    tokens: Sequence[str] = ()  # (V,)
    design: np.ndarray | None = None  # (D, P), its first column ones
    groups: np.ndarray | None = None  # (D,), numbered from 0 in the order of their names
    n_groups: int = 1
    anchors: np.ndarray | None = None  # columns of the counts
    embeddings: Embeddings | None = None
    guide: Guide | None = None

    def with_covariates(self, matrices: Mapping[str, np.ndarray]) -> Self:
        """From the design matrices of `Needs.formulas`, by name."""
        inputs = replace(self, design=matrices.get("design"))
        if (levels := matrices.get("groups")) is None:
            return inputs
        return replace(inputs, groups=group_numbers(levels), n_groups=levels.shape[1])

    def select(self, rows_of: Callable[[Any], Any], anchors: np.ndarray | None = None) -> Self:
        """The documents whose rows `rows_of` takes from a matrix, with their own anchors."""
        names = "counts", "design", "groups", "embeddings", "guide"
        given = {name: getattr(self, name) for name in names}
        own = {name: rows_of(matrix) for name, matrix in given.items() if matrix is not None}
        return replace(self, **own, anchors=anchors)

    @classmethod
    def without_covariates(
        cls,
        counts: Any,
        tokens: Sequence[str] = (),
        embeddings: Embeddings | None = None,
        guide: Guide | None = None,
    ) -> Self:
        """For any family: a design of ones, and one group."""
        design, groups = np.ones((counts.shape[0], 1)), np.zeros(counts.shape[0], np.int64)
        return cls(counts, tokens, design, groups, embeddings=embeddings, guide=guide)
