"""Parts of the documents table, read without holding every text in memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq


def read_covariates(path: str | Path) -> pd.DataFrame:
    """Every column but `text`."""
    return pd.read_parquet(path, columns=[c for c in pq.read_schema(path).names if c != "text"])


def read_rows(path: str | Path, ids: Iterable[str], key: str = "document_id") -> pd.DataFrame:
    """The rows with these ids, indexed by them."""
    wanted = pa.array(list(ids), pa.large_string())
    with pq.ParquetFile(path) as file:
        batches = [batch.filter(pc.is_in(batch[key], wanted)) for batch in file.iter_batches()]
        return pa.Table.from_batches(batches, file.schema_arrow).to_pandas().set_index(key)


def first_texts(path: str | Path, n: int = 500) -> pd.Series:
    """The first rows' `text`."""
    with pq.ParquetFile(path) as file:
        return next(file.iter_batches(n, columns=["text"])).to_pandas()["text"]


def all_texts(path: str | Path) -> Iterator[str]:
    """Every row's `text`."""
    with pq.ParquetFile(path) as file:
        for batch in file.iter_batches(columns=["text"]):
            yield from batch["text"].to_pylist()


def with_theta(path: str | Path, theta: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """All the documents, in parts, each with its topics. One that has no token has none."""
    theta = theta.set_index("document_id")
    with pq.ParquetFile(path) as file:
        for batch in file.iter_batches(50_000):
            yield batch.to_pandas().join(theta, on="document_id", suffixes=("_original", ""))
