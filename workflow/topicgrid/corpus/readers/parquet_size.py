"""How large a Parquet file is once it is unpacked.

Its own figure counts a value once, however many rows repeat it or its beginning.
"""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from topicgrid.corpus.readers.limits import CELLS, FILE_BYTES, check_size


def check_parquet_size(path: Path) -> None:
    """Refuse a file with too many values or bytes, without laying them out."""
    about = pq.read_metadata(path)
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    chunks = [[group.column(i) for i in range(group.num_columns)] for group in groups]
    check_size(path, sum(c.num_values for group in chunks for c in group), CELLS, "cells")
    stored = sum(c.total_uncompressed_size for group in chunks for c in group)
    check_size(path, stored, FILE_BYTES, "bytes unpacked")
    total = 0
    for size in _sizes(path, about, chunks):
        total += size
        check_size(path, total, FILE_BYTES, "bytes unpacked")


def _sizes(
    path: Path, about: pq.FileMetaData, chunks: list[list[pq.ColumnChunkMetaData]]
) -> Iterator[int]:
    names = [about.schema.column(i).path for i in range(about.num_columns)]
    with pq.ParquetFile(path) as plain, pq.ParquetFile(path, read_dictionary=names) as indexed:
        for number, group in enumerate(chunks):
            for i, chunk in enumerate(group):
                part = {"row_groups": [number], "columns": [names[i]]}
                if chunk.physical_type == "FIXED_LEN_BYTE_ARRAY":
                    yield chunk.num_values * about.schema.column(i).length
                elif chunk.physical_type != "BYTE_ARRAY":
                    continue
                elif "DELTA_BYTE_ARRAY" in chunk.encodings:
                    # No value is longer than the stored chunk, so this many rows are safe.
                    rows = max(1, FILE_BYTES // 4 // (1 + chunk.total_uncompressed_size))
                    yield from (batch.nbytes for batch in plain.iter_batches(rows, **part))
                elif any("DICTIONARY" in encoding for encoding in chunk.encodings):
                    for batch in indexed.iter_batches(**part):
                        yield _spelt_out(batch.column(0))
                else:
                    yield chunk.total_uncompressed_size


def _spelt_out(values: pa.Array) -> int:
    """The bytes of an array whose strings, at any depth, are entries of a dictionary."""
    if isinstance(values, pa.DictionaryArray):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if isinstance(values, pa.StructArray):
        return sum(map(_spelt_out, values.flatten()))
    return _spelt_out(values.values) if pa.types.is_nested(values.type) else values.nbytes
