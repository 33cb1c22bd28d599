"""Which columns are dates, and in which order. Times with a zone become UTC.

pandas reads them by exact formats. A lenient parser makes the year 2030 of January 29-30, 2019.
"""

import re
from collections.abc import Iterable

import pandas as pd

from topicgrid.corpus.readers.cells import place
from topicgrid.errors import StudyError

_LONGEST = 60  # characters
_ZONE = r"(?: ?(?:z|utc|gmt))?(?: ?[-+]\d\d(?::?\d\d)?\b)?"
_CLOCK = rf"t?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?{_ZONE}"
_TIMES = [f"{h}:%M{s}{p}%z" for h, p in (("%I", "%p"), ("%H", "")) for s in (":%S", "", ":%S.%f")]
_NOISE = r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|of)\b"
_PLAIN_DAYS = ["%Y-%m-%d", "%d-%B-%Y", "%d-%B-%y", "%B-%d-%Y", "%B-%Y"]
_PLAIN_DAYS += [layout.replace("%B", "%b") for layout in _PLAIN_DAYS[1:]]
_PLAIN_DAYS += ["%b-%y", "%Y-%m", "%m-%Y", "%Y-%b-%d", "%Y-%b"]
_DIGITS = {6: "%Y%m", 8: "%Y%m%d", 14: "%Y%m%d%H%M%S"}
_ORDERED_DAYS = {
    "dmy": ["%d-%m-%Y", "%d-%m-%y"],
    "mdy": ["%m-%d-%Y", "%m-%d-%y"],
    "ymd": ["%y-%m-%d"],
}


def as_dates(values: pd.Series, order: str | None) -> pd.Series | None:
    """The dates, or None if some value does not look like one."""
    if not _look_like_dates(values.iloc[:1]) or not _look_like_dates(values):
        return None
    days, clocks = _split(values)
    if (is_unclear := days.str.fullmatch(r"\d\d?-\d+-\d+").to_numpy()).any():
        order = _find_order(values[is_unclear], order)
    times = _parse(clocks, _TIMES) - pd.Timestamp(1900, 1, 1)
    dates = _parse(days, _PLAIN_DAYS + _ORDERED_DAYS[order or "dmy"]) + times
    if days.str.fullmatch(r"\d+-\d+").all() and (dates.isna().any() or _are_seasons(days)):
        return None
    # A year of two digits is never in the future.
    is_late = (dates > pd.Timestamp.now() + pd.DateOffset(years=1)) & ~days.str.contains(
        r"\d{4}"
    ).array
    dates = dates.mask(is_late, dates - pd.DateOffset(years=100))
    if (wrong := dates.isna().to_numpy()).any():
        raise StudyError(
            f"{place(values.index[wrong][0])}: in the column {values.name!r}, "
            f"{values[wrong].iloc[0]!r} is not a date. Correct it or leave it blank."
        )
    return dates


def numbers_as_dates(numbers: pd.Series) -> pd.Series:
    """Dates that were written as numbers, if name and range both say so. Else `numbers`."""
    name = re.sub("(?<=[a-z])(?=[A-Z])", " ", str(numbers.name)).lower()
    is_date = re.search(r"(?<![a-z])(?:\w{0,4}date|datum|fecha|data)(?![a-z])|^date", name)
    is_time = is_date or re.search(r"(?<![a-z])(?:day|month|time|timestamp|created|utc)", name)
    if is_date and numbers.between(10_000, 73_050).all():  # Excel's days, from 1927 to 2099.
        return pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("s").dt.as_unit("us")
    if not is_time or numbers.min() < 150_001:
        return numbers
    if numbers.dtype.kind == "i" and (layout := _DIGITS.get(len(str(numbers.max())))):
        dates = _parse(numbers.astype("str"), [layout])
        if dates.dt.year.between(1500, 2100).all():
            return dates
    for unit, second in (("s", 1), ("ms", 1000)):  # Unix time, from 1985 to 2099.
        if numbers.between(4.8e8 * second, 4.1e9 * second).all():
            return pd.to_datetime(numbers, unit=unit).dt.as_unit("us")
    return numbers


def _look_like_dates(values: pd.Series) -> bool:
    """With every digit a 1, so that 31 February looks like a date, and is reported."""
    if values.str.len().max() > _LONGEST:
        return False
    shapes = values.str.replace(r"\d", "1", regex=True).drop_duplicates()
    is_version = shapes.str.fullmatch(r"1\.1+\.11|1+\.1\.11|1+\.1+|1111/11|[A-Za-z]+ 11?").any()
    days = _parse(_split(shapes)[0], _PLAIN_DAYS + _ORDERED_DAYS["dmy"])
    return not is_version and bool(days.notna().all())


def _are_seasons(months: pd.Series) -> bool:
    """Such as 2010-11 and 2011-12."""
    return all(f"{int(m[:4]) + 1}".endswith(m[-2:]) for m in months if m[:4].isdigit()) and bool(
        months.str.match(r"\d{4}").all()
    )


def _split(values: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each day with hyphens between its parts, and each time with its zone's offset."""

    def respell(strings: pd.Series, *changes: tuple[str, str]) -> pd.Series:
        for pattern, replacement in changes:
            strings = strings.str.replace(pattern, replacement, regex=True)
        return strings

    lower = respell(values.str.lower(), (r"([a-z]{3}\d\d(?:\d\d)?):", r"\1 "))  # as in SAS
    parts = f"^(.*?)(?:({_CLOCK})(.*))?$"
    days = respell(lower, (parts, r"\1 \3"), (_NOISE, " "), (r"^[., ]+|[, ]+$", ""))
    # As Stata and SAS write days, months and quarters: 04mar2021, 2021m3, 2021q1.
    quarters = (
        (rf"^(\d{{4}})[- ]?q{n}$|^q{n}[- ](\d{{4}})$", rf"\1\2-{3 * n - 2}") for n in range(1, 5)
    )
    stata = (r"^(\d\d)([a-z]{3})(\d\d|\d{4})$", r"\1-\2-\3"), (r"^(\d{4})m(\d\d?)$", r"\1-\2")
    days = respell(days, *stata, *quarters)
    in_words = respell(
        days, (r"(\d)(?:st|nd|rd|th)\b", r"\1"), (r"sept\b", "sep"), ("[-/., ]+", "-")
    )
    days = in_words.where(days.str.contains("[a-z]"), respell(days, ("[-/.] ?", "-")))
    clocks = respell(lower, (parts, r"\2"), ("utc|gmt|[tz ]", ""), (",", "."), ("^$", "0:00"))
    zones = (r"^([^-+]*)$", r"\1+00"), (r"([-+]\d\d)$", r"\1:00")
    return days, respell(clocks, (r"^(00?|1[3-9]|2\d)(:.*)[ap]m", r"\1\2"), *zones)


def _parse(written: pd.Series, layouts: Iterable[str]) -> pd.Series:
    codes, distinct = pd.factorize(written)
    dates = pd.Series(pd.NaT, range(len(distinct)), "datetime64[us]")
    for layout in layouts:
        if (is_open := dates.isna()).any():
            found = pd.to_datetime(distinct[is_open], format=layout, errors="coerce", utc=True)
            dates[is_open] = found.tz_localize(None).as_unit("us")
    return dates.take(codes).reset_index(drop=True)


def _find_order(values: pd.Series, order: str | None) -> str:
    if order == "ymd" and not values.str.match(r"\d+\D+\d+\D+\d{4}").any():
        return order
    first, second = (
        values.str.replace(r"^\D*(\d+)\D+(\d+).*", group, regex=True).astype(int)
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
