"""CSV and TSV.

The parsers of Arrow and pandas let an unclosed quote swallow rows, and count records, not lines.
So the cells are cut here.
"""

from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from topicgrid.compiling import kernel
from topicgrid.core.arrays import cut_bytes
from topicgrid.corpus.decoding import read_utf8
from topicgrid.corpus.readers.cells import (
    HEAD_ROWS,
    check_shape,
    find_header,
    is_blank,
    names_column,
    under_header,
)
from topicgrid.errors import StudyError

QUOTE, NEWLINE, SPACE = b'"\n '
NO_DELIMITER = 0xFF  # Never occurs in UTF-8.


class _Rows(NamedTuple):
    """Row r has the cells from first[r] to first[r + 1], and starts on lines[r]."""

    cells: pa.LargeStringArray
    first: np.ndarray
    lines: np.ndarray
    open_quote: int  # The line of the quote at which cutting stopped, or 0.

    def head(self) -> list[list[str]]:
        bounds = self.first[: HEAD_ROWS + 1]
        return [self.cells[a:b][:1000].to_pylist() for a, b in pairwise(bounds)]


def read_delimited(
    path: Path, wanted: str | None, encoding: str | None
) -> tuple[pd.DataFrame, str]:
    """The cells and their delimiter. `wanted` is a column that helps to find the header."""
    content = read_utf8(path, encoding)
    candidates = b",;\t|" if path.suffix.lower() == ".csv" else b"\t,;|"
    trials = {mark: _rate(_cut(content, mark, HEAD_ROWS).head(), wanted) for mark in candidates}
    delimiter = max(trials, key=trials.__getitem__)
    # A header that cannot be cut at all keeps its delimiter, so that its quote is reported.
    if all(width == 1 for _, width in trials.values()) or trials[delimiter] == (True, 1):
        delimiter = NO_DELIMITER
    elif trials[delimiter][1] < 2:
        delimiter = min(trials, key=trials.__getitem__)
    rows = _cut(content, delimiter, len(content) + 1)
    del content
    if rows.open_quote:
        raise StudyError(
            f"{path}, line {rows.open_quote}: a quote opens a cell here and does not close at the "
            'end of it. Add the missing ", and write a quote inside a quoted cell as "".'
        )
    if not len(rows.lines):
        return pd.DataFrame(), ","
    head = rows.head()
    top = find_header(head, wanted)
    filled = np.add.reduceat(~is_blank(rows.cells), rows.first[:-1], dtype=np.int64)
    kept = top + np.flatnonzero(filled[top:])
    if not len(kept):
        return pd.DataFrame(), ","
    starts, widths, lines = rows.first[kept], np.diff(rows.first)[kept], rows.lines[kept]
    check_shape(path, len(kept), widths[0])
    columns = [
        rows.cells.take(pa.array(starts + n, mask=widths <= n)).fill_null("")
        for n in range(widths[0])
    ]
    # A delimiter at the end of every line must not hide a row that has a cell too many.
    named = max(n for n, column in enumerate(columns, 1) if column[0].as_py().strip())
    spills = filled[kept] > sum(~is_blank(column) for column in columns)
    if named < widths[0]:
        spills |= (widths > widths[0]) & ~is_blank(columns[-1])
    needed = next((n for n, name in enumerate(head[top], 1) if names_column([name], wanted)), 0)
    _check_widths(path, widths, lines, spills, named, needed)
    return under_header(columns, f"{path}, line", lines), chr(delimiter)


def _rate(head: list[list[str]], wanted: str | None) -> tuple[bool, int]:
    header = head[find_header(head, wanted)] if head else []
    return names_column(header, wanted), len(header)


def _check_widths(
    path: Path, widths: np.ndarray, lines: np.ndarray, spills: np.ndarray, named: int, needed: int
) -> None:
    """A row may leave out its last cells, unless it looks like half of a broken row."""
    completed_by_next = widths + np.append(widths[1:], 0) - 1 == widths[0]
    short = (widths < named) & ((widths < max(needed, 2)) | completed_by_next)
    for row in np.flatnonzero(spills | short)[:1]:
        raise StudyError(
            f"{path}, line {lines[row]}: the header has {widths[0]} cells and this row has "
            f"{widths[row]}. Put quotes around a cell that holds a separator or a line break, "
            "and remove notes under the table."
        )


def _cut(content: bytes, delimiter: int, most_rows: int) -> _Rows:
    data, offsets, first, lines, open_quote = _cut_cells(
        np.frombuffer(content, np.uint8), delimiter, most_rows
    )
    return _Rows(cut_bytes(data, offsets), first, lines, open_quote)


@kernel
def _with_room(values: np.ndarray, used: int) -> np.ndarray:
    return values if used < len(values) else np.concatenate((values, np.empty_like(values)))


@kernel
def _cut_cells(
    content: np.ndarray, delimiter: int, most_rows: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int]:
    """The cells' bytes and offsets, each row's first cell and line, and `open_quote`."""
    data, end = np.empty(len(content), np.uint8), len(content)
    offsets, first, lines = np.zeros(64, np.int64), np.zeros(64, np.int64), np.ones(64, np.int64)
    i = size = n_cells = n_rows = open_quote = 0
    line = 1
    while (i < end or n_cells > first[n_rows]) and n_rows < most_rows:
        start = i
        while i < end and content[i] == SPACE:
            i += 1
        is_quoted = i < end and content[i] == QUOTE
        if is_quoted:
            opened = line
            i += 1
            while i < end:
                if content[i] == QUOTE:
                    if i + 1 == end or content[i + 1] != QUOTE:
                        break
                    i += 1
                line += content[i] == NEWLINE
                data[size] = content[i]
                size, i = size + 1, i + 1
            is_closed = i < end
            i += 1
            while i < end and content[i] == SPACE:
                i += 1
            if not is_closed or (i < end and content[i] != delimiter and content[i] != NEWLINE):
                if not is_closed or line > opened or (content[start:i] == delimiter).any():
                    open_quote = opened
                    break
                is_quoted = False  # The quote is part of the text, as in: "No" he said.
        if not is_quoted:
            i, size = start, offsets[n_cells]
            while i < end and content[i] != delimiter and content[i] != NEWLINE:
                data[size] = content[i]
                size, i = size + 1, i + 1
        n_cells += 1
        offsets = _with_room(offsets, n_cells)
        offsets[n_cells] = size
        if i >= end or content[i] == NEWLINE:
            n_rows, line = n_rows + 1, line + 1
            first, lines = _with_room(first, n_rows), _with_room(lines, n_rows)
            first[n_rows], lines[n_rows] = n_cells, line
        i += 1
    return data[:size], offsets[: n_cells + 1], first[: n_rows + 1], lines[:n_rows], open_quote
