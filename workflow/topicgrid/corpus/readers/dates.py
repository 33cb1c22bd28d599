"""Dates as people and programs write them. Times with a zone become UTC."""

import re
import warnings

import pandas as pd
from pandas.tseries.api import guess_datetime_format

from topicgrid.corpus.readers.cells import place
from topicgrid.errors import StudyError

_ZONE = r"(?: ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))?"
_CLOCK = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[aApP][mM])?{_ZONE}"
_TIME = rf"(?:(?:T|,? +){_CLOCK})?"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR_FIRST = rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}"
# Dots with a short year need two digits each, or version numbers would be dates.
_YEAR_LAST = rf"(?:\d\d?[-/.] ?\d\d?[-/.] ?\d{{4}}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d){_TIME}"
_IN_WORDS = (
    r"(?i:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?:{_DAY}[- /](?:of )?{_MONTH},?[- /](?:\d\d)?\d\d|{_MONTH} {_DAY},? (?:{_CLOCK} )?\d{{4}}"
    rf"|{_MONTH},?[- ]\d{{4}}){_TIME})"
)
_DATE = f"(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_IN_WORDS})"
_TO_YEAR_FIRST = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2", "ymd": r"\1-\2-\3"}
_THREE_NUMBERS = r"^(\d+)[-/.] ?(\d+)[-/.] ?(\d+)"


def as_dates(values: pd.Series, order: str | None) -> pd.Series | None:
    """The dates, or None if some value does not look like one."""
    if not values.iloc[:1].str.fullmatch(_DATE).all() or not values.str.fullmatch(_DATE).all():
        return None
    numeric = values.str.fullmatch(_YEAR_LAST).to_numpy()
    written = values.copy()
    if numeric.any():
        order = _find_order(values[numeric], order)
        turned = values.str.replace(_THREE_NUMBERS, _TO_YEAR_FIRST[order], regex=True)
        written = values.where(~numeric, turned)
        # The POSIX rule for years of two digits.
        written = written.str.replace(r"^(69|[7-9]\d)-(\d)", r"19\1-\2", regex=True)
        written = written.str.replace(r"^(\d\d)-(\d)", r"20\1-\2", regex=True)
    written = written.str.replace(
        r"^(\d\d?)[- /]([A-Za-z]+)[- /](69|[7-9]\d)\b", r"\1 \2 19\3", regex=True
    )
    written = written.str.replace(
        r"^(\d\d?)[- /]([A-Za-z]+)[- /](\d\d)\b", r"\1 \2 20\3", regex=True
    )
    dates = _parse(written.reset_index(drop=True))
    # The lenient parser would swap a thirteenth month with its day.
    wrong = dates.isna().to_numpy() | written.str.match(r"\d{4}[-/.](?:1[3-9]|[2-9]\d)").to_numpy()
    if wrong.any():
        raise StudyError(
            f"{place(values.index[wrong][0])}: in the column {values.name!r}, "
            f"{values[wrong].iloc[0]!r} is not a date. Correct it or leave it blank."
        )
    return dates


def from_excel_days(numbers: pd.Series) -> pd.Series:
    """Dates that lost their format in Excel, if name and range both say so. Else `numbers`."""
    is_named = re.search(r"(?i)(?<![a-z])(?:date|datum|fecha)(?![a-z])", str(numbers.name))
    if not is_named or not numbers.between(10_000, 73_050).all():  # From 1927 to 2099.
        return numbers
    return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s").dt.as_unit("us")


def _parse(written: pd.Series) -> pd.Series:
    """The quick formats first: the lenient parser takes a hundred times as long."""
    dates = pd.Series(pd.NaT, written.index, "datetime64[us]")
    with warnings.catch_warnings(action="ignore"):
        for layout in ("ISO8601", guess_datetime_format(written.iloc[0]), "mixed"):
            rest = written[dates.isna()]
            if layout and len(rest):
                found = pd.to_datetime(rest, format=layout, errors="coerce", utc=True)
                dates[rest.index] = found.dt.tz_localize(None).dt.as_unit("us")
    return dates


def _find_order(values: pd.Series, order: str | None) -> str:
    if order == "ymd" and not values.str.match(r"\d+\D+\d+\D+\d{4}").any():
        return order
    first, second = (
        values.str.replace(_THREE_NUMBERS + ".*", group, regex=True).astype(int)
        for group in (r"\1", r"\2")
    )
    day_first, month_first = values[first > 12], values[second > 12]
    if len(day_first) and len(month_first):
        raise StudyError(
            f"{place(month_first.index[0])}: the column {values.name!r} has both "
            f"{day_first.iloc[0]!r} and {month_first.iloc[0]!r}. Write all its dates in one order."
        )
    if len(day_first) or len(month_first):
        return "dmy" if len(day_first) else "mdy"
    if order in ("dmy", "mdy"):
        return order
    unclear = values[first != second]
    if len(unclear):
        raise StudyError(
            f"{place(unclear.index[0])}: in the column {values.name!r}, day and month cannot be "
            f"told apart in {unclear.iloc[0]!r}. Set corpus.date_order to dmy or mdy."
        )
    return "dmy"
