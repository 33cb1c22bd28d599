"""Pieces of a page. A plain string is always escaped; only `Markup` and links pass as HTML."""

from __future__ import annotations

import os
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from io import BytesIO
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from markupsafe import Markup, escape

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 500
P_VALUE = "#.3f"  # the format of one
CSV_LINK = "data:text/csv;base64,"
_SEARCH_FROM_ROWS = 12


def show(*blocks: object) -> None:
    """Add blocks to a notebook's output."""
    from IPython.display import display

    display({"text/html": str(join(blocks))}, raw=True)


def join(blocks: Iterable[object], separator: str = "\n") -> Markup:
    """Blocks one after another."""
    return escape(separator).join(map(escape, blocks))


def tag(name: str, *content: object, **attributes: object) -> Markup:
    """An element. In an attribute's name, write `class_` for class and `_` for a hyphen."""
    listed = join(
        (
            Markup(f' {key.strip("_").replace("_", "-")}="{{}}"').format(value)
            for key, value in attributes.items()
        ),
        "",
    )
    return Markup(f"<{name}{{}}>{{}}</{name}>").format(listed, join(content, ""))


def heading(text: object, level: int = 2) -> Markup:
    """Level 1 is the page's title, and level 2 goes into its contents."""
    return tag(f"h{level}", text)


def paragraph(*content: object) -> Markup:
    """Running text."""
    return tag("p", *content)


@dataclass(frozen=True)
class Link:
    """Not `Markup`, which is a kind of string: pandas would make a plain one of it in a table's
    column, and the page would show its HTML."""

    text: object
    path: str

    def __html__(self) -> Markup:
        return tag("a", self.text, href=quote(self.path))

    def __str__(self) -> str:
        return str(self.text)


def link(text: object, path: str) -> Link:
    """To another file of the report."""
    return Link(text, path)


def link_between(text: object, folder: str | PathLike[str], file: str) -> Link:
    """From a page in `folder` to another result."""
    return link(text, Path(os.path.relpath(file, folder)).as_posix())


def bullets(items: Iterable[object], kind: str = "findings") -> Markup:
    """A box of `findings` or `warnings`, or a `plain` list. Nothing, if there are no items."""
    listed = [tag("li", item) for item in items]
    return tag("ul", *listed, class_=kind) if listed else Markup()


def folded(summary: object, *blocks: object) -> Markup:
    """Blocks that open on a click."""
    return tag("details", tag("summary", summary), *blocks)


def side_by_side(*blocks: object) -> Markup:
    """Columns that wrap on a narrow screen."""
    return tag("div", *(tag("div", block) for block in blocks), class_="columns")


def excerpt(text: str, length: int = 600) -> str:
    """The start of a text, cut at a space."""
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"


def quotation(text: str, source: object, length: int = 600) -> Markup:
    """The start of a document, under its source."""
    return tag(
        "blockquote",
        tag("cite", source),
        tag("div", text if isinstance(text, Markup) else excerpt(text, length), dir="auto"),
    )


def table(
    rows: pd.DataFrame,
    headers: Mapping[str, str] | None = None,
    formats: Mapping[str, str] | None = None,
    most: int = MAX_ROWS,
    whole: Link | None = None,
) -> Markup:
    """A table that sorts and searches. `headers` picks and names the columns.

    Past `most` rows, it links to the `whole` table, or else to a CSV file of it.
    """
    if headers is None and all(name and name not in rows for name in rows.index.names):
        rows = rows.reset_index()  # The groups of a `groupby`.
    headers = headers or {column: column.replace("_", " ").capitalize() for column in rows}
    formats = formats or {}
    if rows.empty:
        return tag("p", "There are no rows.", class_="note")
    numeric = {column: rows[column].dtype.kind in "iuf" for column in headers}
    head = join(
        tag("th", name, class_="number" if numeric[column] else "", tabindex=0)
        for column, name in headers.items()
    )
    columns = [[_cell(x, formats.get(c)) for x in rows[c].head(most).tolist()] for c in headers]
    body = Markup("".join(f"<tr>{''.join(cells)}</tr>" for cells in zip(*columns)))
    search = Markup('<input type="search" placeholder="Search" aria-label="Search this table">')
    note = Markup()
    if len(rows) > most:
        rest = whole or _as_file(rows[list(headers)].set_axis(list(headers.values()), axis=1))
        note = tag(
            "p", f"These are the first {most:,} of {len(rows):,} rows. ", rest, class_="note"
        )
    return tag(
        "div",
        note,
        search if len(rows) >= _SEARCH_FROM_ROWS else "",
        tag(
            "div", tag("table", tag("thead", tag("tr", head)), tag("tbody", body)), class_="scroll"
        ),
        class_="table",
    )


def _as_file(rows: pd.DataFrame) -> Markup:
    """A link that holds its file, which `write_page` puts beside the page."""
    from topicgrid.exports.spreadsheets import write_csv

    texts = {name: "str" for name, kind in rows.dtypes.items() if kind == "object"}
    write_csv(rows.astype(texts), file := BytesIO())
    return tag("a", "All of them as CSV.", href=f"{CSV_LINK}{b64encode(file.getvalue()).decode()}")


def _cell(value: object, spec: str | None) -> str:
    import numpy as np  # Not above: a job that only joins blocks would wait for these.
    import pandas as pd

    if isinstance(value, bool | np.bool_):
        value = "yes" if value else "no"
    elif pd.isna(value):
        value = "–"
    elif isinstance(value, Real):
        usual = "," if isinstance(value, Integral) else ",.3f"
        shown = (
            "&lt; 0.001"
            if _is_tiny(value, spec)
            else re.sub(r"^[+-](?=[0.%]+$)", "", f"{value:{spec or usual}}")
        )
        return f'<td class="number" data-value="{float(value):.10g}">{shown}</td>'
    elif isinstance(value, pd.Timestamp):
        value = str(value).removesuffix(" 00:00:00")
    return f"<td>{escape(value)}</td>"


def _is_tiny(value: Real, spec: str | None) -> bool:
    """A p-value of 0 is one that was too small to store."""
    return (spec == P_VALUE and float(value) < 0.001) or (not spec and 0 < float(value) < 0.0005)
