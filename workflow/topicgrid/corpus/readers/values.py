"""Columns of strings to numbers, truth values and dates. A column has a type if all of it does."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from topicgrid.corpus.readers.cells import place, tidy
from topicgrid.corpus.readers.dates import as_dates, from_excel_days
from topicgrid.errors import StudyError

# These are missing among numbers, dates and truth values. Among words they are words.
_MISSING = (
    "na n/a <na> nan nat inf -inf infinity -infinity null none . - – — ? "
    "#n/a #div/0! #value! #ref! #num!"
).split()
_TRUE, _FALSE = "true wahr vrai verdadero".split(), "false falsch faux falso".split()
_GAP = " \u00a0\u202f\u2009'’"
_PLAIN_DIGITS = str.maketrans("０１２３４５６７８９．，－−", "0123456789.,--")
_UNIT = rf"^[$€£¥][{_GAP}]?|[{_GAP}]?[$€£¥%]$"


def _number(decimal: str, thousands: str) -> str:
    whole = rf"(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{thousands}{_GAP}]\d{{3}}){{1,4}})"
    return rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d{{1,3}})?"


_NUMBERS = {".": _number(".", ","), ",": _number(",", ".")}


def type_columns(
    cells: pd.DataFrame,
    as_typed: Collection[str],
    delimiter: str | None,
    decimal: str | None,
    date_order: str | None,
) -> pd.DataFrame:
    """`cells` with each column in its type, except those in `as_typed`."""
    columns = {}
    for name, column in cells.items():
        if name not in as_typed:
            columns[name] = _type_column(column.fillna(""), delimiter, decimal, date_order)
    typed = cells.copy(deep=False)
    for name, column in columns.items():
        typed[name] = column
    return typed


def _type_column(
    column: pd.Series, delimiter: str | None, decimal: str | None, date_order: str | None
) -> pd.api.extensions.ExtensionArray:
    # Each distinct value is read once, under the label of its first row.
    codes, _ = pd.factorize(column)
    distinct = tidy(column.iloc[np.unique(codes, return_index=True)[1]])
    present = ((distinct != "") & ~distinct.str.lower().isin(_MISSING)).to_numpy()
    values = distinct[present]
    if len(values):
        typed = _as_truths(values)
        typed = _as_numbers(values, delimiter, decimal) if typed is None else typed
        typed = as_dates(values, date_order) if typed is None else from_excel_days(typed)
        if typed is not None:
            if typed.dtype == bool and not present.all():
                typed = typed.astype("boolean")
            rows = np.where(present, np.cumsum(present) - 1, -1)[codes]
            return typed.reset_index(drop=True).reindex(rows).array
    return distinct.mask(distinct == "").array.take(codes)


def _as_truths(values: pd.Series) -> pd.Series | None:
    lower = values.str.lower()
    return lower.isin(_TRUE) if lower.isin(_TRUE + _FALSE).all() else None


def _as_numbers(values: pd.Series, delimiter: str | None, decimal: str | None) -> pd.Series | None:
    if len(values) > 100 and _has_words(values.iloc[:100]):
        return None
    bare = values if values.str.isascii().all() else values.str.translate(_PLAIN_DIGITS)
    bare = bare.str.replace(r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True)  # As accountants do.
    bare = bare.str.replace(r"^-([$€£¥])", r"\1-", regex=True)
    bare = bare.str.replace(_UNIT, "", regex=True)
    point, comma = (bare.str.fullmatch(_NUMBERS[mark]).to_numpy() for mark in ".,")
    if (
        not (point | comma).all()
        or sum(values.str.contains(c, regex=False).any() for c in "$€£¥%") > 1
    ):
        return None
    unclear = point & comma & bare.str.contains("[.,]").to_numpy()
    uses_comma = comma & ~point
    if unclear.any():
        shown = {mark for mark, only in ((".", point & ~comma), (",", uses_comma)) if only.any()}
        mark = (
            shown.pop() if len(shown) == 1 else _decimal_mark(values[unclear], delimiter, decimal)
        )
        uses_comma = uses_comma | (unclear & (mark == ","))
    plain = bare.str.replace(",", "").where(
        ~uses_comma, bare.str.replace(".", "").str.replace(",", ".")
    )
    plain = plain.str.replace(f"[+{_GAP}]", "", regex=True)
    numbers = plain.astype("float64[pyarrow]").astype("float64")
    if not np.isfinite(numbers).all():
        return None
    if values.str.endswith("%").any():
        return numbers / 100
    is_whole = ((numbers % 1 == 0) & (numbers.abs() < 2**53)).all()
    return numbers.astype("int64") if is_whole else numbers


def _has_words(values: pd.Series) -> bool:
    return bool(values.str.contains("[a-df-zA-DF-Z:/]").any())


def _decimal_mark(unclear: pd.Series, delimiter: str | None, decimal: str | None) -> str:
    """The mark in numbers such as 1,234 or 1.234, where the rest of the column does not show it."""
    has_comma = unclear.str.contains(",", regex=False).any()
    if delimiter is None and not has_comma:
        return "."  # The file stores numbers as numbers.
    if decimal:
        return decimal
    if delimiter != ";" and not has_comma:
        return "."
    raise StudyError(
        f"{place(unclear.index[0])}: in the column {unclear.name!r}, {unclear.iloc[0]!r} may have "
        'decimals or thousands. Set corpus.decimal to the decimal mark, "." or ",".'
    )
