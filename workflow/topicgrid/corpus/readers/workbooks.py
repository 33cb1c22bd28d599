"""Excel and OpenDocument workbooks."""

import re
import zipfile
from itertools import combinations
from pathlib import Path
from xml.etree.ElementTree import iterparse

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from topicgrid.corpus.columns import find_column
from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.cells import (
    HEAD_ROWS,
    CellTable,
    find_header,
    names_column,
    stack,
    under_header,
)
from topicgrid.corpus.readers.limits import (
    CELLS,
    FILE_BYTES,
    UNPACKED_WORKBOOK_BYTES,
    check_size,
    check_unpacked,
    opening,
)
from topicgrid.corpus.readers.records import as_typed
from topicgrid.corpus.readers.services import without_na, without_question_rows
from topicgrid.errors import StudyError, some, suggest

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(path: Path, wanted: str | None, sheet: str | None) -> CellTable:
    """The cells of the named sheet, or else of every visible one that has the column `wanted`."""
    found: dict[str, CellTable] = {}
    with opening(path, "a workbook"):
        if zipfile.is_zipfile(path):
            check_unpacked(path, UNPACKED_WORKBOOK_BYTES)
            _check_ranges(path)
            _check_shared_strings(path)
            _check_repeats(path)
        first = None
        with CalamineWorkbook.from_path(path) as book:
            for name in _sheets(book, path, sheet):
                rows = _rows(book, name, can_merge=path.suffix.lower() != ".ods")
                head = [[as_typed(cell) for cell in row] for row in rows[:HEAD_ROWS]]
                top = find_header(head, wanted)
                if rows and names_column(head[top], wanted):
                    found[name] = _cells(path, name, rows, top)
                first = first or (rows and (name, rows, top))
            others = [name for name in book.sheet_names if name not in found]
    if not (wanted and found):
        return _cells(path, *first) if first else CellTable(pd.DataFrame())
    notes = [note for read in found.values() for note in read.notes]
    notes += [Note(f"These sheets were not read: {some(others, 20)}")] * bool(others)
    tables = {name: read.table for name, read in found.items()}
    if len(tables) == 1:
        return CellTable(tables.popitem()[1], None, notes)
    _refuse_repeats(path, tables, wanted)
    ours = "sheet_name" if any(names_column(list(t), "sheet") for t in tables.values()) else "sheet"
    return CellTable(stack([t.assign(**{ours: name}) for name, t in tables.items()]), None, notes)


def _refuse_repeats(path: Path, tables: dict[str, pd.DataFrame], wanted: str) -> None:
    """Such as raw and cleaned. Texts are alike whatever their case and punctuation."""
    texts = {}
    for name, table in tables.items():
        column = table[find_column(wanted, table, "corpus.text")]
        texts[name] = set(column.str.lower().str.replace(r"[\s!-/:-@]+", "", regex=True)) - {""}
    for (one, ours), (other, theirs) in combinations(texts.items(), 2):
        if len(ours & theirs) > 0.5 * min(len(ours), len(theirs)):
            raise StudyError(
                f"{path}: the sheets {one!r} and {other!r} largely repeat each other. "
                "Name the one to read in corpus.sheet, or hide the other in the workbook."
            )


def _sheets(book: CalamineWorkbook, path: Path, sheet: str | None) -> list[str]:
    if sheet is None:
        return [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    names = [n for n in book.sheet_names if n.strip().casefold() == sheet.strip().casefold()]
    if not names:
        raise StudyError(
            f"corpus.sheet: {path} has no sheet {sheet!r}. {suggest(sheet, book.sheet_names)}"
        )
    return names


def _rows(book: CalamineWorkbook, name: str, can_merge: bool) -> list[list]:
    """A sheet's values. A cell that is merged down a column counts for each of its rows."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=can_merge)
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if can_merge else ():
        for row in rows[top + 1 : bottom + 1]:
            if left == right < len(row):
                row[left] = rows[top][left]
    return rows


def _cells(path: Path, sheet: str, rows: list[list], top: int) -> CellTable:
    # A merged cell is stored once, and laid out for each of its rows.
    size = sum(len(cell) for row in rows for cell in row if isinstance(cell, str))
    check_size(path, size, FILE_BYTES, "characters unpacked")
    columns = [pa.array(map(as_typed, column), pa.large_string()) for column in zip(*rows[top:])]
    cells = under_header(columns, f"{path}, sheet {sheet!r}, row", np.arange(top, len(rows)) + 1)
    cells, notes = without_question_rows(cells)
    cells, missing = without_na(cells)
    header = Note(f"The sheet {sheet!r} has its header in row {top + 1}")
    return CellTable(cells, None, [header, *notes, *missing])


def _check_ranges(path: Path) -> None:
    """A sheet is laid out in full, so one stray cell in its far corner would fill the memory."""
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            with archive.open(name) as part:
                corner = re.search(rb'dimension ref="(?:\w+:)?([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                width = sum((c - 64) * 26**n for n, c in enumerate(reversed(corner[1])))
                check_size(path, width * int(corner[2]), CELLS, "cells in a sheet's used range")


def _check_shared_strings(path: Path) -> None:
    """Excel stores a text once, and it is laid out for every cell that holds it."""
    with zipfile.ZipFile(path) as archive:
        if "xl/sharedStrings.xml" not in archive.namelist():
            return
        starts = [m.start() for m in re.finditer(rb"<si\b", archive.read("xl/sharedStrings.xml"))]
        lengths = np.diff([*starts, archive.getinfo("xl/sharedStrings.xml").file_size])
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                used = np.array(re.findall(rb't="s"[^>]*><v>(\d+)<', archive.read(name)), np.int64)
                check_size(path, int(lengths[used].sum()), FILE_BYTES, "bytes unpacked")


def _check_repeats(path: Path) -> None:
    """OpenDocument stores a run of equal rows or cells once."""
    with zipfile.ZipFile(path) as archive:
        if "content.xml" not in archive.namelist():
            return
        cells = characters = 0
        with archive.open("content.xml") as content:
            for _, row in iterparse(content):
                if row.tag != f"{_TABLE}table-row":
                    continue
                for cell in row:
                    if length := sum(map(len, cell.itertext())):
                        times = int(row.get(f"{_TABLE}number-rows-repeated", 1))
                        times *= int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                        cells, characters = cells + times, characters + times * length
                row.clear()
    check_size(path, cells, CELLS, "cells")
    check_size(path, characters, FILE_BYTES, "characters unpacked")
