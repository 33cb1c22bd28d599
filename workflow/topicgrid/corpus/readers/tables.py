"""Any file that holds a table."""

from pathlib import Path

import pandas as pd

from topicgrid.corpus.decoding import decode_file
from topicgrid.corpus.readers.cells import CellTable
from topicgrid.corpus.readers.delimited import read_delimited
from topicgrid.corpus.readers.formats import DELIMITED, JSON, PARQUET, PLAIN, STATISTICAL, WORKBOOKS
from topicgrid.corpus.readers.limits import FILE_BYTES, check_file
from topicgrid.errors import StudyError


def read_cells(
    path: str | Path,
    column: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> CellTable:
    """A table as it was typed. Blank cells are empty strings. `column` helps to find the header."""
    path = Path(path)
    suffix = path.suffix.lower()
    if not check_file(path, FILE_BYTES):
        return CellTable(pd.DataFrame())
    if suffix in WORKBOOKS:
        from topicgrid.corpus.readers.workbooks import read_workbook

        return read_workbook(path, column, sheet)
    if suffix in STATISTICAL:
        from topicgrid.corpus.readers.statistical import read_statistical

        return read_statistical(path, column)
    from topicgrid.corpus.readers.records import read_json_table, read_parquet

    if suffix in PARQUET:
        return CellTable(read_parquet(path, column))
    is_json = suffix in (*JSON, ".js")
    if not is_json and suffix not in DELIMITED + PLAIN:
        raise StudyError(
            f"{path}: files of this type are not read. Save a table as CSV, TSV, Excel, JSON, "
            "JSON Lines or Parquet, with its usual suffix."
        )
    decoded = decode_file(path, encoding)
    read = (read_json_table if is_json else read_delimited)(decoded.utf8, path, column)
    return read._replace(notes=[decoded.note, *read.notes])
