"""Parts of the documents table, read without holding every text in memory."""

from collections.abc import Iterable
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
