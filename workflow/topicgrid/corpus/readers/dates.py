"""Which columns are dates, and in which order. pandas and dateutil read them; zones become UTC."""

import re
import warnings
from contextlib import suppress
from datetime import datetime

import pandas as pd
from dateutil import parser
from pandas.tseries.api import guess_datetime_format

from topicgrid.corpus.readers.cells import place
from topicgrid.errors import StudyError

# dateutil would also make dates of 10-12, 1.2.10 and 3-5 March 2021.
_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:$|[T, ])"
_YEAR_LAST = r"(?:\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d)(?:$|[T, ])"
_IN_WORDS = rf"(?i:\D*\d*\D*(?:{'|'.join(names[0] for names in parser.parserinfo.MONTHS)}))"
_THREE_NUMBERS = r"^(\d+)[-/.] ?(\d+)[-/.] ?(\d+)"
_TO_YEAR_FIRST = {"dmy": r"\3-\2-\1", "mdy": r"\3-\1-\2", "ymd": r"\1-\2-\3"}


class _ShortYears(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """The POSIX rule. dateutil's own depends on today's date."""
        return year if century_specified or year > 99 else year + (1900 if year > 68 else 2000)


_PARSER = parser.parser(_ShortYears())


def as_dates(values: pd.Series, order: str | None) -> pd.Series | None:
    """The dates, or None if some value does not look like one."""
    if not (_look_like_dates(values.iloc[:1]) and _look_like_dates(values)):
        return None
    written = values.reset_index(drop=True)
    if (is_numeric := values.str.match(_YEAR_LAST).to_numpy()).any():
        turned = _TO_YEAR_FIRST[_find_order(values[is_numeric], order)]
        written = written.mask(is_numeric, written.str.replace(_THREE_NUMBERS, turned, regex=True))
        for short, century in (("69|[7-9].", "19"), ("..", "20")):
            full = written.str.replace(f"^({short})-", rf"{century}\1-", regex=True)
            written = written.mask(is_numeric, full)
    dates = _parse(written)
    # dateutil would swap a thirteenth month with its day.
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


def _look_like_dates(values: pd.Series) -> bool:
    """With every digit a 1, so that 31 February looks like a date, and is reported."""
    if not values.str.match(f"{_YEAR_FIRST}|{_YEAR_LAST}|{_IN_WORDS}").all():
        return False
    return all(map(_date, values.str.replace(r"\d", "1", regex=True).unique()))


def _date(value: str) -> datetime | None:
    """None without a year, or in a zone that has only a name."""
    with suppress(ValueError, OverflowError, Warning), warnings.catch_warnings(action="error"):
        date = _PARSER.parse(value, default=datetime.min)
        return date if date.year > datetime.min.year else None
    return None


def _parse(written: pd.Series) -> pd.Series:
    """pandas' exact formats first: dateutil takes a hundred times as long."""
    dates = pd.Series(pd.NaT, written.index, "datetime64[us]")
    with warnings.catch_warnings(action="ignore"):
        for layout in ("ISO8601", guess_datetime_format(written.iloc[0]) or "ISO8601", None):
            rest = written[dates.isna()]
            given = rest if layout else rest.map(_date)
            found = pd.to_datetime(given, format=layout, errors="coerce", utc=True)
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
