"""Any file that holds a table."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from topicgrid.corpus.decoding import decode_file
from topicgrid.corpus.readers.delimited import read_delimited
from topicgrid.corpus.readers.limits import FILE_BYTES, check_file
from topicgrid.errors import StudyError

DELIMITED = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON = (".json", ".jsonl", ".ndjson")
PARQUET = (".parquet", ".pq")
TABLES = DELIMITED + WORKBOOKS + JSON + PARQUET


class CellTable(NamedTuple):
    """A table of strings, indexed by file and line, and how its file was saved."""

    table: pd.DataFrame
    delimiter: str | None = None
    encoding: str | None = None


def read_cells(
    path: str | Path,
    column: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> CellTable:
    """A table as it was typed. Blank cells are empty strings."""
    path = Path(path)
    suffix = path.suffix.lower()
    if not check_file(path, FILE_BYTES):
        return CellTable(pd.DataFrame())
    if suffix in (*DELIMITED, ".txt"):
        content, encoding = decode_file(path, encoding)
        return CellTable(*read_delimited(content, path, column), encoding)
    if suffix in WORKBOOKS:
        from topicgrid.corpus.readers.workbooks import read_workbook

        return CellTable(read_workbook(path, column, sheet))
    from topicgrid.corpus.readers.records import read_json_table, read_parquet

    if suffix in JSON:
        content, encoding = decode_file(path, encoding)
        return CellTable(read_json_table(content, path, column), None, encoding)
    if suffix in PARQUET:
        return CellTable(read_parquet(path, column))
    raise StudyError(
        f"{path}: files of this type are not read. Save a table as CSV, TSV, Excel, JSON, "
        "JSON Lines or Parquet, with its usual suffix."
    )
