"""Pieces of a page. A plain string is always escaped; only `Markup` and links pass as HTML."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING
from urllib.parse import quote

from markupsafe import Markup, escape

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 500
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
        text if isinstance(text, Markup) else excerpt(text, length),
    )


def table(
    rows: pd.DataFrame,
    headers: Mapping[str, str] | None = None,
    formats: Mapping[str, str] | None = None,
    most: int = MAX_ROWS,
) -> Markup:
    """A table that sorts and searches. `headers` picks and names the columns."""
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
    note = tag("p", f"The first {most:,} of {len(rows):,} rows.", class_="note")
    return tag(
        "div",
        search if len(rows) >= _SEARCH_FROM_ROWS else "",
        tag(
            "div", tag("table", tag("thead", tag("tr", head)), tag("tbody", body)), class_="scroll"
        ),
        note if len(rows) > most else "",
        class_="table",
    )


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
            "&lt; 0.001" if not spec and 0 < float(value) < 0.0005 else f"{value:{spec or usual}}"
        )
        return f'<td class="number" data-value="{float(value):.10g}">{shown}</td>'
    elif isinstance(value, pd.Timestamp):
        value = str(value).removesuffix(" 00:00:00")
    return f"<td>{escape(value)}</td>"
