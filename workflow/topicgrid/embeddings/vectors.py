"""Documents as the vectors of their passages, in memory and in Parquet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from topicgrid.core.columnar import number_column

if TYPE_CHECKING:
    from topicgrid.embeddings.neighbours import Neighbourhood


class Passages(NamedTuple):
    """P passages of some texts, in the order of the texts."""

    texts: np.ndarray  # (P,), the number of each one's text
    sizes: np.ndarray  # (P,), its tokens
    vectors: np.ndarray  # (P, dimensions), of length 1


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each row at length 1, unless it is 0."""
    return vectors / np.sqrt(np.maximum(np.einsum("ij,ij->i", vectors, vectors), 1e-30))[:, None]


def as_stored(vectors: np.ndarray) -> np.ndarray:
    """Half precision loses far less than an encoder's own noise."""
    return unit(vectors).astype(np.float16)


@dataclass(frozen=True, eq=False)
class Embeddings:
    """D documents. Indexing it selects documents, and copies no vector."""

    passages: Passages
    texts: np.ndarray  # (D,), each document's text among the passages'
    languages: np.ndarray  # (D,)

    @classmethod
    def of_vectors(cls, vectors: Any, languages: Sequence[str] | None = None) -> Embeddings:
        """From one vector for each document."""
        rows = np.arange(len(vectors))
        spoken = np.array([""] * len(rows) if languages is None else languages, object)
        passages = Passages(rows, np.ones(len(rows), int), as_stored(np.asarray(vectors, float)))
        return cls(passages, rows, spoken)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.texts), self.passages.vectors.shape[1]

    def __getitem__(self, rows: Any) -> Embeddings:
        return Embeddings(self.passages, self.texts[rows], self.languages[rows])

    @cached_property
    def weights(self) -> sparse.csr_array:
        """(D, P): each passage's share of each document."""
        texts, sizes, _ = self.passages
        shares = sizes / np.bincount(texts, sizes)[texts]
        return sparse.csr_array((shares, (texts, np.arange(len(texts)))))[self.texts]

    def document_vectors(self) -> np.ndarray:
        """(D, dimensions): the mean of each document's passages, in half precision."""
        means = np.empty(self.shape, np.float16)
        for first in range(0, len(means), 8192):
            own = self.weights[first : first + 8192]
            mix = sparse.csr_array((own.data, np.arange(own.nnz), own.indptr))
            means[first : first + 8192] = unit(
                mix @ self.passages.vectors[own.indices].astype("f4")
            )
        return means

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        """What every K and every start shares."""
        from topicgrid.embeddings.neighbours import find_neighbourhood

        return find_neighbourhood(self)


def write_passages(passages: Passages, path: str | Path, keys: np.ndarray | None = None) -> None:
    """With the `keys` of their texts, they can be used again."""
    texts, sizes, vectors = passages
    listed = pa.FixedSizeListArray.from_arrays(
        number_column(vectors.ravel()), max(vectors.shape[1], 1)
    )
    columns = {"text": number_column(texts), "n_tokens": number_column(sizes), "vector": listed}
    columns["key"] = number_column(np.zeros(len(texts), np.int64) if keys is None else keys)
    pq.write_table(pa.table(columns), path, use_dictionary=False, compression="none")


def read_passages(paths: Sequence[str]) -> Passages:
    """Of several files, one after another. They are read straight into their places."""
    n = sum(pq.read_metadata(path).num_rows for path in paths)
    width = max(pq.read_schema(path).field("vector").type.list_size for path in paths)
    found, end = Passages(np.empty(n, int), np.empty(n, int), np.empty((n, width), np.float16)), 0
    for path in paths:
        with pq.ParquetFile(path) as file:
            for batch in file.iter_batches(8192, columns=["text", "n_tokens", "vector"]):
                rows = slice(end, end := end + len(batch))
                columns = batch["text"], batch["n_tokens"], batch["vector"].flatten()
                for whole, column in zip(found, columns):
                    whole[rows] = np.from_dlpack(column).reshape(whole[rows].shape)
    return found
