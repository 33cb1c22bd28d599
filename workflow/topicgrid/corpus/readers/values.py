"""Columns of strings to numbers, truth values and dates. A column has a type if all of it does."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.cells import place, tidy
from topicgrid.corpus.readers.dates import as_dates, numbers_as_dates
from topicgrid.errors import StudyError, some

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
) -> tuple[pd.DataFrame, list[Note]]:
    """`cells` with each column in its type, except those in `as_typed`; and what was decided."""
    typed, notes = cells.copy(deep=False), list[Note]()
    for name, column in cells.items():
        if name not in as_typed:
            typed[name], note = _type_column(column.fillna(""), delimiter, decimal, date_order)
            notes += [note._replace(column=str(name))] if note else []
    return typed, notes


def _type_column(
    column: pd.Series, delimiter: str | None, decimal: str | None, date_order: str | None
) -> tuple[pd.api.extensions.ExtensionArray, Note | None]:
    # Each distinct value is read once, under the label of its first row.
    codes, _ = pd.factorize(column)
    distinct = tidy(column.iloc[np.unique(codes, return_index=True)[1]])
    present = ((distinct != "") & ~distinct.str.lower().isin(_MISSING)).to_numpy()
    values, note = distinct[present], None
    if len(values) and not decimal and _are_ticked_codes(values):
        note = Note("Read as lists of codes, and not as decimals. If they are, set corpus.decimal")
    elif len(values):
        typed = _as_truths(values)
        if typed is None and (numbers := _as_numbers(values, delimiter, decimal)) is not None:
            typed = numbers_as_dates(numbers)
        typed = as_dates(values, date_order) if typed is None else typed
        if typed is not None:
            if typed.dtype == bool and not present.all():
                typed = typed.astype("boolean")
            if typed.dtype.kind == "M":
                day = str(typed.iloc[0]).removesuffix(" 00:00:00")
                note = Note("Read as dates", values=f"{values.iloc[0]} is {day}")
            elif values.str.endswith("%").any():
                note = Note("Percentages were read as shares, so 12% is 0.12")
            rows = np.where(present, np.cumsum(present) - 1, -1)[codes]
            return typed.reset_index(drop=True).reindex(rows).array, note
        distinct, note = _one_spelling(distinct, np.bincount(codes))
    return distinct.mask(distinct == "").array.take(codes), note


def _are_ticked_codes(values: pd.Series) -> bool:
    """The answers to "tick all that apply": what follows a comma also opens other answers."""
    if not values.str.fullmatch(r"[1-9]\d?(?:,[1-9]\d?)*").all():
        return False
    lists = [value.split(",") for value in values]
    first, later = {codes[0] for codes in lists}, {code for codes in lists for code in codes[1:]}
    if any(len(set(codes)) < len(codes) for codes in lists):  # 2,2 can only be a decimal.
        return False
    would_merge = any(code.endswith("0") and code[0] in later for code in later)
    return would_merge or (len(later) > 1 and 2 * len(later & first) >= len(later))


def _one_spelling(distinct: pd.Series, counts: np.ndarray) -> tuple[pd.Series, Note | None]:
    """North and NORTH become the commoner. Codes with digits, as of videos, can differ by case."""
    keys = distinct.str.lower().mask(distinct.str.contains(r"\d") | (distinct == "NA"), distinct)
    if keys.is_unique:
        return distinct, None
    table = pd.DataFrame({"key": keys.array, "spelling": distinct.array, "count": counts})
    totals = table.groupby(["key", "spelling"], sort=False)["count"].transform("sum")
    usual = table["spelling"].array.take(totals.groupby(table["key"]).transform("idxmax"))
    merged = table[usual != table["spelling"]]
    values = some(f"{old} = {new}" for old, new in zip(merged["spelling"], usual[merged.index]))
    note = Note("Values that differ only in capitals were merged", values=values)
    return pd.Series(usual, distinct.index), note if len(merged) else None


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
    if (has_sign := values.str.endswith("%").to_numpy()).any():
        # A spreadsheet stores 25% as 0.25, while a person who leaves out the sign types 25.
        return numbers.where(~has_sign & (numbers[~has_sign].abs() <= 1).all(), numbers / 100)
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
