"""CSV and Excel files in which no text can become a formula."""

from codecs import BOM_UTF8
from collections.abc import Container, Iterable, Mapping
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

# Excel opens larger sheets badly, and they take minutes to write.
MAX_CELLS, MAX_ROWS = 4_000_000, 1_000_000
_CELL_CHARACTERS = 16_000  # Half of Excel's limit, which counts some characters twice.
_EXCEL_EPOCH = pd.Timestamp("1900-03-01")


def write_csv(tables: pd.DataFrame | Iterable[pd.DataFrame], path: str | Path | BinaryIO) -> None:
    """One table, or its successive parts. Text that starts like a formula gets an apostrophe."""
    with open(path, "wb") if isinstance(path, str | PathLike) else nullcontext(path) as file:
        file.write(BOM_UTF8)  # Without it, Excel misreads accents.
        for i, part in enumerate([tables] if isinstance(tables, pd.DataFrame) else tables):
            table = pa.Table.from_pandas(part, preserve_index=False)
            names = _defused(pa.array(table.column_names, pa.string())).to_pylist()
            table = pa.table([_defused(column) for column in table.columns], names=names)
            csv.write_csv(table, file, csv.WriteOptions(include_header=i == 0))


def _defused(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_list(column.type):
        column = pc.binary_join(column.cast(pa.list_(pa.string())), " ")
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(column.cast(pa.string()), r"( 00:00:00)?(\.0+)?$", "")
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        return pc.replace_substring_regex(column, r"^(\s*[=+@＝＋＠－-]|[\t\r])", r"'\1")
    return column


def as_sheet(name: str, parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """A table from its successive parts or, as soon as they are too many, a pointer to its CSV."""
    taken, rows = [], 0
    for part in parts:
        taken.append(part)
        rows += len(part)
        if rows > MAX_ROWS or rows * part.shape[1] > MAX_CELLS:
            return pd.DataFrame({"note": [f"This table is too large for a sheet. See {name}.csv."]})
    return pd.concat(taken)


def write_workbook(
    sheets: Mapping[str, pd.DataFrame],
    path: str | Path,
    wide: Container[str] = (),
    choices: Mapping[str, Mapping[str, str]] | None = None,
) -> None:
    """A sheet for each table. A text too long for one cell goes on in further columns.

    The `wide` columns wrap. `choices` has, by sheet and column, the range of its allowed values.
    """
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "remove_timezone": True}) as book:
        bold, date = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd"})
        for name, table in sheets.items():
            sheet, table = book.add_worksheet(name), _fit_cells(table)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, table.shape[1], 16)
            writers = []
            for column, header in enumerate(table):
                # Typed calls: `write` would take a leading = or {= for a formula.
                sheet.write_string(0, column, header, bold)
                kind = table[header].dtype.kind
                if kind == "M":
                    sheet.set_column(column, column, 16, date)
                if header in wide:
                    sheet.set_column(column, column, 90, book.add_format({"text_wrap": True}))
                if source := (choices or {}).get(name, {}).get(header):
                    sheet.set_column(column, column, 30, book.add_format({"num_format": "@"}))
                    allowed = {"validate": "list", "source": source}
                    sheet.data_validation(1, column, max(len(table), 1), column, allowed)
                by_kind = {"b": sheet.write_boolean, "M": sheet.write_datetime}
                writers.append(
                    sheet.write_number if kind in "iuf" else by_kind.get(kind, sheet.write_string)
                )
            for row, cells in enumerate(
                table.astype(object).where(table.notna(), None).to_numpy().tolist(), 1
            ):
                for column, cell in enumerate(cells):
                    if cell is not None:
                        writers[column](row, column, cell)


def _fit_cells(table: pd.DataFrame) -> pd.DataFrame:
    columns = {}
    for name, values in table.items():
        is_too_early = (
            values.dtype.kind == "M" and (values.dt.tz_localize(None) < _EXCEL_EPOCH).any()
        )
        if values.dtype.kind in "iufbM" and not is_too_early:
            columns[name] = values.mask(np.isinf(values)) if values.dtype.kind == "f" else values
            continue
        text = values.astype("str")
        longest = int(text.str.len().fillna(0).max()) if len(text) else 0
        for part, start in enumerate(range(0, max(longest, 1), _CELL_CHARACTERS), 1):
            cut = text.str.slice(start, start + _CELL_CHARACTERS)
            columns[name if part == 1 else f"{name} ({part})"] = cut
    return pd.DataFrame(columns)
