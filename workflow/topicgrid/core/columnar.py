"""Arrays and sparse matrices in Parquet, read without importing pandas.

That import, which Arrow's own conversions trigger, takes longer than a small fit.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse


def read_arrays(path: str | Path, columns: list[str] | None = None) -> dict[str, np.ndarray]:
    """Columns without missing values. Numbers stay numbers, and the rest are objects."""
    with pq.ParquetFile(path) as file:
        table = file.read(columns)
    return {
        name: np.from_dlpack(column.combine_chunks())
        if len(column) and (pa.types.is_integer(column.type) or pa.types.is_floating(column.type))
        else np.array(column.to_pylist(), object)
        for name, column in zip(table.column_names, table.columns)
    }


def number_column(values: np.ndarray) -> pa.Array:
    """A one-dimensional array of numbers, as Arrow's."""
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def string_column(values: Iterable[object]) -> pa.Array:
    """Any values as Arrow's strings."""
    encoded = [str(value).encode() for value in values]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    return pa.StringArray.from_buffers(len(encoded), *buffers)


def write_matrix(
    matrix: Any, path: str | Path, labels: Mapping[str, pa.Array] | None = None
) -> None:
    """A CSR matrix's entries as `row`, `column` and `count`, after any columns of `labels`."""
    rows = np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))
    numbers = {"count": matrix.data, "row": rows, "column": matrix.indices}
    columns = {**(labels or {}), **{name: number_column(x) for name, x in numbers.items()}}
    # Without the Arrow schema, labels come back as plain strings and not as categories.
    with pq.ParquetWriter(path, pa.table(columns).schema, store_schema=False) as writer:
        writer.write_table(pa.table(columns))
        writer.add_key_value_metadata({"shape": json.dumps(matrix.shape)})


def read_matrix(path: str | Path) -> sparse.csr_matrix:
    """Read what `write_matrix` wrote."""
    shape = json.loads(pq.read_metadata(path).metadata[b"shape"])
    rows = read_arrays(path, ["row"])["row"]
    bounds = np.searchsorted(rows, np.arange(shape[0] + 1, dtype=rows.dtype))
    parts = (read_arrays(path, [name])[name].astype(np.int32) for name in ("count", "column"))
    return sparse.csr_matrix((*parts, bounds), shape=tuple(shape))
