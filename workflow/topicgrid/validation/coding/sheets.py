"""One coder's file: what a form saved, or a table."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, NamedTuple

import pandas as pd
from pydantic import AwareDatetime, BaseModel, Field

from topicgrid.codebooks.categories import folded, plain
from topicgrid.corpus.readers.cells import place
from topicgrid.corpus.readers.formats import WORKBOOKS
from topicgrid.corpus.readers.tables import read_cells
from topicgrid.errors import StudyError, some
from topicgrid.validation.coding.files import coder_of
from topicgrid.validation.records import read_saved

_KEY = "t[0-9a-f]{16}"
COLUMNS = ["coder", "document_id", "key", "category", "place"]


class Sheet(NamedTuple):
    """`rows` has `COLUMNS`, with blanks as empty text. A plain table knows no more."""

    rows: pd.DataFrame
    saved: datetime | None = None
    offered: list[str] | None = None


class _SavedForm(BaseModel):
    coder: str
    saved: AwareDatetime
    categories: list[str]
    codes: dict[Annotated[str, Field(pattern=f"^{_KEY}$")], str]


def read_sheet(path: str, coders: Sequence[str]) -> Sheet:
    """Rows without a category are left out."""
    # Mail programs may add a suffix of their own.
    if re.search(r"(?i)\.json(\.txt)?$", path):
        return _read_form(path)
    table = read_cells(path, "document_id").table.rename(
        columns=lambda c: folded(c).replace(" ", "_")
    )
    if "category" not in table or not {"document_id", "key"} & set(table):
        raise StudyError(
            f"{path} needs the columns `document_id` and `category`, and has "
            f"{some(table) or 'none'}. If it is no coder's file, move it out of this folder."
        )
    rows = table.reindex(columns=COLUMNS, fill_value="").map(plain).astype("str")
    rows = rows.assign(place=list(map(place, table.index)), key=rows["key"].str.lower())
    rows = rows[rows["category"] != ""].reset_index(drop=True)
    rows["coder"] = rows["coder"].mask(rows["coder"] == "", coder_of(path, coders))
    is_bad = ~rows["key"].str.fullmatch(f"({_KEY})?") | (rows["key"] + rows["document_id"] == "")
    if is_bad.any():
        raise StudyError(
            f"{rows['place'][is_bad].iloc[0]}: its `key` or `document_id` is missing or was "
            "changed. Copy it from the spreadsheet that was handed out."
        )
    return Sheet(rows, None, _offered(path))


def _offered(path: str) -> list[str] | None:
    """The categories in a workbook that still has its codebook."""
    if Path(path).suffix.lower() in WORKBOOKS:
        with suppress(StudyError, KeyError):
            return list(read_cells(path, "category", sheet="codebook").table["category"])
    return None


def _read_form(path: str) -> Sheet:
    form = read_saved(path, _SavedForm, "a coding form", "coder")
    rows = [(form.coder, "", key, name, path) for key, name in form.codes.items()]
    return Sheet(pd.DataFrame(rows, columns=COLUMNS, dtype="str"), form.saved, form.categories)
