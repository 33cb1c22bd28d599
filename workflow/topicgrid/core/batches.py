"""Runs of rows that are worked through one after another, so that no step doubles a corpus."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings, offsets_of

TEXT_BYTES = 2**24
WORDS = 2**23
ENTRIES = 2**21  # of a matrix


def batches(offsets: np.ndarray, size: int | None = None) -> list[slice]:
    """Of rows whose entries have these n + 1 boundaries. There is one even if there is no row."""
    size, n = size or ENTRIES, len(offsets) - 1
    starts = np.searchsorted(offsets, np.arange(size, offsets[-1], size))
    edges = [0, *np.unique(starts[starts < n]).tolist(), n]
    return [slice(start, stop) for start, stop in pairwise(edges)]


def text_batches(values: object) -> Iterator[tuple[slice, pa.LargeStringArray]]:
    """Their rows and texts, from whatever `as_strings` takes."""
    texts = pa.array(values, pa.large_string())
    sizes = np.asarray(pc.binary_length(texts).fill_null(0))
    return ((rows, as_strings(texts[rows])) for rows in batches(offsets_of(sizes), TEXT_BYTES))


def word_batches(offsets: np.ndarray) -> list[slice]:
    """Of documents whose words have these boundaries."""
    return batches(offsets, WORDS)


def row_batches(matrix: Any) -> Iterator[Any]:
    """Of a CSR matrix. A small one is not copied."""
    runs = batches(matrix.indptr)
    return (matrix[rows] if runs[1:] else matrix for rows in runs)
