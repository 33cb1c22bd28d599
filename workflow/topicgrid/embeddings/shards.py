"""The texts to encode, in parts that separate jobs can take."""

from collections.abc import Callable, Sequence
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from topicgrid.core.columnar import read_arrays
from topicgrid.embeddings.vectors import Passages, read_passages


def write_shards(texts: Any, n_shards: int, path: str | Path) -> None:
    """A pandas table, with a row group for each shard that gets any rows."""
    table = pa.Table.from_pandas(texts, preserve_index=False)
    work = np.cumsum(texts.iloc[:, 0].str.len().to_numpy() + 20)  # A call costs a few words.
    inner = np.searchsorted(work, np.arange(1, n_shards) * work[-1] / n_shards)
    with pq.ParquetWriter(path, table.schema) as writer:
        for start, end in pairwise(sorted({0, *inner, len(table)})):
            writer.write_table(table[start:end], row_group_size=end - start)


def read_shard(path: str | Path, shard: int) -> tuple[int, pa.Table]:
    """The number of its first text, and its rows. Shards count from 1."""
    with pq.ParquetFile(path) as file:
        if shard > file.num_row_groups:
            return 0, file.schema_arrow.empty_table()
        first = sum(file.metadata.row_group(n).num_rows for n in range(shard - 1))
        return first, file.read_row_group(shard - 1)


def text_keys(texts: Sequence[str], encoder: str) -> np.ndarray:
    """Numbers that are equal where the vectors would be. `encoder` is all else that shapes them."""
    hashes = (blake2b(f"{encoder} {text}".encode(), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(hashes), np.int64)


def read_earlier(path: str) -> tuple[np.ndarray, Passages] | None:
    """What a shard's job wrote the last time, if anything: its passages, after their keys."""
    return (
        (read_arrays(path, ["key"])["key"], read_passages([path])) if Path(path).is_file() else None
    )


def encode_new(
    texts: Sequence[str],
    keys: np.ndarray,
    earlier: tuple[np.ndarray, Passages] | None,
    encode: Callable[[list[str]], Passages],
) -> Passages:
    """Only the texts that are not among the `earlier` ones are encoded."""
    parts, is_new = [], np.ones(len(texts), bool)
    if earlier:
        numbers = {key: number for number, key in enumerate(keys.tolist())}
        own = np.array([numbers.get(key, -1) for key in earlier[0].tolist()], int)
        if (is_kept := own >= 0).any():
            _, sizes, vectors = earlier[1]
            parts.append(Passages(own[is_kept], sizes[is_kept], vectors[is_kept]))
            is_new[own[is_kept]] = False
    if len(new := np.flatnonzero(is_new)) or not parts:
        fresh = encode([texts[number] for number in new.tolist()])
        parts.append(fresh._replace(texts=new[fresh.texts]))
    joined = Passages(*map(np.concatenate, zip(*parts)))
    order = np.argsort(joined.texts, kind="stable")
    return Passages(*(column[order] for column in joined))
