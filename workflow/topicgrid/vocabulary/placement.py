"""Where a document is in each of three tables, so that nobody else need know.

The documents table has every document. The counts leave out copies and emptied documents, and put
the training side first. A fit's θ leaves out only the emptied ones. A model that needs no words
keeps those too, with an empty row of counts.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse


class Part:
    """Some of the documents. Its methods give their rows of each table, all in the same order."""

    def __init__(self, rows: Mapping[str, np.ndarray], in_theta: np.ndarray) -> None:
        self.ids, self._in_theta = rows["document_id"][in_theta], in_theta
        self._in_documents, self._in_counts = rows["document"][in_theta], rows["row"][in_theta]

    def of_documents(self, table: Any) -> Any:
        """From a pandas table of all the documents, their `Words`, or an array or `Embeddings`."""
        is_table = hasattr(table, "take") and not isinstance(table, np.ndarray)
        return table.take(self._in_documents) if is_table else table[self._in_documents]

    def of_counts(self, matrix: Any) -> Any:
        """From the counts, or anything with their rows. The whole of them is not copied."""
        is_whole = np.array_equal(self._in_counts, np.arange(matrix.shape[0]))
        return matrix if is_whole else matrix[self._in_counts]

    def of_theta(self, theta: np.ndarray) -> np.ndarray:
        """From a stored fit's θ."""
        return theta[self._in_theta]

    def is_among(self, documents: np.ndarray) -> np.ndarray:
        """A mask of its own documents: those at these places in the documents table."""
        return np.isin(self._in_documents, documents)


class Placement:
    """From the columns of `BuiltVocabulary.rows`. `ids` name the rows of θ."""

    def __init__(self, rows: Mapping[str, np.ndarray]) -> None:
        self.ids, self._rows = rows["document_id"], rows
        training, test = (np.flatnonzero(rows["role"] == role) for role in ("train", "test"))
        self.training, self.test = Part(rows, training), Part(rows, test)
        # Both sides: in the order of the counts, and in that of the corpus.
        self.counted = Part(rows, np.concatenate([training, test]))
        self.all = Part(rows, np.arange(len(self.ids)))
        self.originals = Part(rows, np.union1d(training, test))

    def with_copies(self, counted: np.ndarray) -> np.ndarray:
        """Values for the rows of the counts as rows of θ. A copy gets its twin's."""
        return counted[self._rows["row"]]

    def with_empty_rows(self, counts: sparse.csr_matrix) -> sparse.csr_matrix:
        """From a vocabulary's counts, for the placement of all its documents."""
        has_row = self._rows["counted_row"] >= 0
        lengths = np.zeros(len(self.counted.ids) + 1, counts.indptr.dtype)
        lengths[self._rows["row"][has_row] + 1] = np.diff(counts.indptr)[
            self._rows["counted_row"][has_row]
        ]
        shape = len(lengths) - 1, counts.shape[1]
        return sparse.csr_matrix((counts.data, counts.indices, np.cumsum(lengths)), shape)

    def by_document(self, theta: np.ndarray, n_documents: int) -> np.ndarray:
        """Rows of θ as rows of the documents table. An emptied document gets NaN."""
        spread = np.full((n_documents, theta.shape[1]), np.nan)
        spread[self._rows["document"]] = theta
        return spread


@dataclass(frozen=True)
class CountedCorpus:
    """A corpus in one vocabulary."""

    counts: Any  # (rows, V), CSR
    tokens: Sequence[str]
    placement: Placement
    groups: np.ndarray | None = None  # (rows,), for a model in which each has its own topics

    @cached_property
    def training(self) -> Any:
        """The counts that are fitted."""
        return self.placement.training.of_counts(self.counts)
