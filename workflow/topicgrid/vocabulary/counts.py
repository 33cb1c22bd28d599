"""The table of token counts that filters take and return."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy import sparse

from topicgrid.compiling import kernel
from topicgrid.core.arrays import as_strings, offsets_of
from topicgrid.kernels.integers import count_ids


@dataclass(frozen=True)
class TokenCounts:
    """matrix: (D, V) counts; each stored entry is a "row" of the tidy table.

    tokens: V rows of `token` and `ngram`. Its index survives filters, so tokens can be traced.
    """

    matrix: sparse.csr_matrix
    tokens: pd.DataFrame

    @cached_property
    def n_documents(self) -> np.ndarray:
        """(V,) the documents that hold each token."""
        return count_ids(self.matrix.indices, len(self.tokens))

    @cached_property
    def corpus_count(self) -> np.ndarray:
        """(V,) each token's occurrences."""
        return self.matrix.T @ np.ones(self.matrix.shape[0], np.int32)

    @cached_property
    def lengths(self) -> np.ndarray:
        """(D,) each document's occurrences."""
        return self.matrix @ np.ones(len(self.tokens), np.int32)

    def by_row(self, values: np.ndarray) -> np.ndarray:
        """A value for each document as a value for each stored entry."""
        return np.repeat(values, np.diff(self.matrix.indptr))

    def keep_tokens(self, kept: np.ndarray) -> Self:
        """The tokens of a mask, or of a list of positions in that order."""
        return type(self)(self.matrix[:, kept], self.tokens.iloc[kept])

    def keep_rows(self, kept: np.ndarray) -> Self:
        """The stored entries of a mask. Tokens stay, even if they no longer occur."""
        old = self.matrix
        parts = old.data[kept], old.indices[kept], offsets_of(kept)[old.indptr]
        return type(self)(sparse.csr_matrix(parts, shape=old.shape), self.tokens)

    def align(self, tokens: pd.DataFrame) -> Self:
        """The counts of the given tokens, in their order. Equal tokens are summed."""
        columns = pc.index_in(as_strings(self.tokens["token"]), as_strings(tokens["token"]))
        columns = columns.fill_null(-1).to_numpy()
        known = np.flatnonzero(columns >= 0)
        ones = np.ones(len(known), np.int32)
        move = sparse.csr_matrix((ones, (known, columns[known])), (len(columns), len(tokens)))
        return type(self)(self.matrix @ move, tokens)

    def sum_by(self, groups: np.ndarray) -> Self:
        """One row for each group number, from 0. Documents in group -1 are left out."""
        members = np.flatnonzero(groups >= 0)
        entries = np.ones(len(members), np.int32), (groups[members], members)
        pool = sparse.csr_matrix(entries, (groups.max(initial=-1) + 1, len(groups)))
        return type(self)(pool @ self.matrix, self.tokens)

    def to_frame(self, document_ids: Sequence[str], **columns: np.ndarray) -> pd.DataFrame:
        """The tidy table: `document_id`, `token`, `ngram`, `count` and any further columns."""
        rows = self.by_row(np.arange(len(document_ids), dtype=np.int32))
        return pd.DataFrame(
            {
                "document_id": pd.Categorical.from_codes(rows, document_ids),
                "token": pd.Categorical.from_codes(self.matrix.indices, self.tokens["token"]),
                "ngram": self.tokens["ngram"].to_numpy(np.int16)[self.matrix.indices],
                "count": self.matrix.data,
                **columns,
            }
        )


def tally(ids: np.ndarray, offsets: np.ndarray, n_ids: int) -> sparse.csr_matrix:
    """(D, n_ids) counts of ids[offsets[d]:offsets[d + 1]]. Negative ids are skipped."""
    return sparse.csr_matrix(_tally(ids, offsets, n_ids), shape=(len(offsets) - 1, n_ids))


@kernel
def _tally(
    ids: np.ndarray, offsets: np.ndarray, n_ids: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    counts, columns = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    bounds, entry = np.zeros(len(offsets), np.int64), np.full(n_ids, -1, np.int32)
    n = 0
    for document in range(len(offsets) - 1):
        first = n
        for column in ids[offsets[document] : offsets[document + 1]]:
            if column < 0:
                continue
            if entry[column] >= first:
                counts[entry[column]] += 1
            else:
                entry[column], columns[n], counts[n] = n, column, 1
                n += 1
        bounds[document + 1] = n
    return counts[:n], columns[:n], bounds
