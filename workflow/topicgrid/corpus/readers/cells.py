"""Tables as typed: every cell a string, every row labelled with its file and line."""

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.limits import CELLS, COLUMNS, check_size
from topicgrid.errors import StudyError

HEAD_ROWS = 100  # The header is looked for among this many rows.
_DATUM = re.compile(r"(?s)(?!(?:19|20)\d\d$)[\d.]+|.{300,}")  # A year can name a column.


class CellTable(NamedTuple):
    """A table of strings, indexed by file and line; its file's delimiter; and what was decided."""

    table: pd.DataFrame
    delimiter: str | None = None
    notes: Sequence[Note] = ()


def as_cells(columns: Mapping[str, Any], source: str, lines: Any) -> pd.DataFrame:
    """A table from Arrow strings. Its index holds `source`, such as "a.csv, line", and `lines`."""
    index = pd.MultiIndex([[source], lines], [np.zeros(len(lines), int), np.arange(len(lines))])
    strings = {name: pd.array(column.fill_null(""), "str") for name, column in columns.items()}
    return pd.DataFrame(strings, index=index)


def place(label: Any) -> str:
    """Where the row with this index label is, for a message."""
    source, line = label
    return f"{source} {line}" if line else source


def column_name(typed: str) -> str:
    """A header cell without stray white space."""
    return " ".join(unicodedata.normalize("NFC", typed).replace("\ufeff", "").split())


def names_column(row: Sequence[str], wanted: str | None) -> bool:
    """Whether a row could be the header of a table with the column `wanted`."""
    names = (column_name(cell[:1000]).casefold() for cell in row)
    return wanted is not None and column_name(wanted).casefold() in names


def find_header(rows: Sequence[Sequence[str]], wanted: str | None) -> int:
    """The first row that names the wanted column, or else the first as wide as most."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = statistics.median_high([count for count in filled if count] or [0])
    # R and pandas leave the first column without a name.
    wide = [
        n for n, row in enumerate(rows) if filled[n] and filled[n] + (not row[0].strip()) >= usual
    ]
    named = [n for n, row in enumerate(rows) if names_column(row, wanted)]
    if len(named) > 1 and filled[named[0]] == 1 < filled[named[1]] and named[1] == wide[0]:
        return named[1]  # The title is the column's name.
    if wide and not named and wide[0] and filled[wide[0] - 1] >= filled[wide[0]]:
        return wide[0] - 1  # The row below it names only a question's boxes.
    if wide and not named and any(map(_DATUM.fullmatch, rows[wide[0]])):
        # That is a row of data. The header has blank cells, as over a question's further boxes.
        return next((n for n in range(wide[0]) if filled[n] >= max(min(3, usual - 1), 2)), wide[0])
    return (named or wide or [0])[0]


def under_header(columns: Sequence[pa.Array], source: str, lines: np.ndarray) -> pd.DataFrame:
    """Name a grid's columns by its first row. Empty rows, margins and repeated headers go."""
    header, columns = [column[0].as_py() for column in columns], [c[1:] for c in columns]
    named = []
    is_empty, is_header = np.ones(len(lines) - 1, bool), np.full(len(lines) - 1, len(header) > 1)
    for number, (typed, column) in enumerate(zip(header, columns), 1):
        blank = is_blank(column)
        is_empty &= blank
        is_header &= np.asarray(pc.equal(column, typed))
        if column_name(typed) or not blank.all():
            named.append((column_name(typed) or f"column_{number}", column))
    for name, count in Counter(name for name, _ in named).items():
        if count > 1:
            raise StudyError(
                f"{source} {lines[0]}: {count} columns are named {name!r}. Rename one."
            )
    table = as_cells(dict(named), source, lines[1:])
    return table[~(is_empty | is_header)] if (is_empty | is_header).any() else table


def stack(parts: list[pd.DataFrame]) -> pd.DataFrame:
    """One table. A column that files spell in different cases is one column."""
    spellings: dict[str, str] = {}
    for part in parts:
        known = {name: spellings.setdefault(name.casefold(), name) for name in part}
        part.columns = [name if known[name] in part else known[name] for name in part]
    return pd.concat(parts).fillna("") if parts[1:] else parts[0]


def check_shape(path: object, n_rows: int, n_columns: int) -> None:
    """Refuse a table that is too large to lay out."""
    check_size(path, n_columns, COLUMNS, "columns")
    check_size(path, n_rows * n_columns, CELLS, "cells")


def tidy(strings: pd.Series) -> pd.Series:
    """Labels that look alike, made equal: composed accents, plain spaces, none at the ends."""
    strings = strings.str.strip()
    unusual = ~strings.str.isascii().to_numpy()
    if unusual.any():
        strings[unusual] = [
            unicodedata.normalize("NFC", label).replace("\u00a0", " ") for label in strings[unusual]
        ]
    return strings


def is_blank(strings: Any) -> np.ndarray:
    """A mask of the strings that hold nothing but white space."""
    strings = pa.array(strings) if isinstance(strings, pd.Series) else strings
    return np.asarray(pc.or_(pc.equal(strings, ""), pc.utf8_is_space(strings)), bool)
