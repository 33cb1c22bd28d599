"""CSV and TSV, by Python's `csv`.

The parsers of Arrow and pandas let an unclosed quote swallow rows, and count records, not lines.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from topicgrid.core.arrays import as_strings, offsets_of
from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.cells import (
    HEAD_ROWS,
    CellTable,
    check_shape,
    find_header,
    is_blank,
    names_column,
    under_header,
)
from topicgrid.corpus.readers.limits import TEXT_BYTES
from topicgrid.corpus.readers.quoting import in_usual_quoting
from topicgrid.corpus.readers.services import without_na, without_question_rows
from topicgrid.errors import StudyError

_NO_DELIMITER = "\udcff"  # Stands for a byte that UTF-8 never has.
_DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_BATCH = 20_000  # rows, which are Python's strings until they become Arrow's


class _OpenQuote(Exception):
    """With the line on which its row begins."""


def read_delimited(content: bytes, path: Path, wanted: str | None) -> CellTable:
    """`wanted` is a column that helps to find the header."""
    csv.field_size_limit(max(csv.field_size_limit(), TEXT_BYTES))
    content, notes, r_delimiter = in_usual_quoting(content)
    candidates = r_delimiter or (",;\t|" if path.suffix.lower() == ".csv" else "\t,;|")
    trials = {mark: _rate(_head(content, mark), wanted) for mark in candidates}
    delimiter = max(trials, key=trials.__getitem__)
    # A header that cannot be cut at all keeps its delimiter, so that its quote is reported.
    if all(width == 1 for _, width in trials.values()) or trials[delimiter] == (True, 1):
        delimiter = _NO_DELIMITER
    elif trials[delimiter][1] < 2:
        delimiter = min(trials, key=trials.__getitem__)
    try:
        cells, widths, lines = _cut(content, delimiter)
    except _OpenQuote as error:
        raise StudyError(
            f"{path}, line {error}: a quote opens a cell in this row and does not close at the end "
            'of it. Add the missing ", and write a quote inside a quoted cell as "".'
        ) from None
    if is_blank(cells).all():
        return CellTable(pd.DataFrame(), ",")
    head, starts = _head(content, delimiter), offsets_of(widths)[:-1]
    top = find_header(head, wanted)
    filled = np.add.reduceat(~is_blank(cells), starts, dtype=np.int64)
    kept = top + np.flatnonzero(filled[top:])
    starts, widths, lines = starts[kept], widths[kept], lines[kept]
    if r_delimiter and len(kept) > 1 and (widths[1:] == widths[0] + 1).all():
        starts[1:], widths[1:], filled[kept[1:]] = starts[1:] + 1, widths[0], filled[kept[1:]] - 1
        notes.append(Note("R's row names, which have no heading, were left out"))
    check_shape(path, len(kept), widths[0])
    columns = [
        cells.take(pa.array(starts + n, mask=widths <= n)).fill_null("") for n in range(widths[0])
    ]
    # A delimiter at the end of every line must not hide a row that has a cell too many.
    named = max(n for n, column in enumerate(columns, 1) if column[0].as_py().strip())
    spills = filled[kept] > sum(~is_blank(column) for column in columns)
    if named < widths[0]:
        spills |= (widths > widths[0]) & ~is_blank(columns[-1])
    needed = next((n for n, name in enumerate(head[top], 1) if names_column([name], wanted)), 0)
    _check_widths(path, widths, lines, spills, named, needed)
    if delimiter != _NO_DELIMITER:
        notes.append(Note(f"Cells are separated by {_DELIMITERS[delimiter]}"))
    notes += [Note(f"The header is on line {lines[0]}")] * (top > 0)
    table, headings = without_question_rows(under_header(columns, f"{path}, line", lines))
    table, missing = (table, []) if r_delimiter else without_na(table)
    return CellTable(table, delimiter, notes + headings + missing)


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


def _head(content: bytes, delimiter: str) -> list[list[str]]:
    """The first rows, as far as they can be cut."""
    head = []
    with suppress(_OpenQuote):
        for _, row in islice(_rows(content, delimiter), HEAD_ROWS):
            head.append(row[:1000])
    return head


def _cut(content: bytes, delimiter: str) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """All the cells in order, and each row's number of them and first line."""
    rows, cells, widths, lines = _rows(content, delimiter), [as_strings([])], [], []
    while batch := list(islice(rows, _BATCH)):
        cells.append(as_strings([cell for _, row in batch for cell in row]))
        widths += [len(row) for _, row in batch]
        lines += [line for line, _ in batch]
    return pa.concat_arrays(cells), np.array(widths, int), np.array(lines, int)


def _rows(content: bytes, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    stream, line = BytesIO(content), 1
    lines = map(bytes.decode, stream)
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
    while (start := stream.tell()) < len(content):
        try:
            row = next(reader)
        except csv.Error:
            row, end = _typed_row(content, start, delimiter, line)
            stream.seek(end)
        yield line, row or [""]
        line += content.count(b"\n", start, stream.tell())


def _typed_row(content: bytes, start: int, delimiter: str, line: int) -> tuple[list[str], int]:
    """A row with spaces after a quote, or a cell such as: "No" he said. Also gives its end."""
    mark, cells = delimiter.encode(errors="surrogateescape"), []
    pattern = rb' *+(?:"((?:[^"]++|"")*+)" *|([^%b\n]*))([%b\n]|\Z)' % (mark, mark)
    for found in re.compile(pattern).finditer(content, start):
        quoted, bare, end = found.groups()
        if bare and bare.startswith(b'"') and bare.count(b'"') % 2:
            raise _OpenQuote(line)
        cells.append((bare if quoted is None else quoted.replace(b'""', b'"')).decode())
        if end != mark:
            break
    return cells, found.end()
