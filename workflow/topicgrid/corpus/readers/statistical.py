"""The data files of Stata, SPSS and R, with their value labels."""

import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.archives import OPENERS, within_limit
from topicgrid.corpus.readers.cells import CellTable, as_cells, check_shape, names_column
from topicgrid.corpus.readers.limits import opening
from topicgrid.corpus.readers.records import as_typed, spell_table
from topicgrid.errors import StudyError, some

_NO_ANSWER = re.compile(
    r"(?i)refus|know|\bdk\b|missing|no (?:answer|response)|not (?:appl|asked|answered|stated)|"
    r"inapp|\bn/?a\b|skip|prefer not|weiß nicht|keine angabe|verweigert|ne sait pas|no sabe"
)
_STATA_DATE = re.compile(r"%-?(?:t([cCdwmqh])|d)")
_SPSS_DATE = re.compile("MOYR|QYR|WKYR|YMDHMS")
_SPSS_SECONDS_TO_1970 = 12_219_379_200
_COMPRESSED = {b"\x1f\x8b": ".gz", b"BZ": ".bz2", b"\xfd7": ".xz"}


def read_statistical(path: Path, wanted: str | None) -> CellTable:
    """Codes become their labels. What the file declares as missing is blank."""
    is_r = path.suffix.lower().startswith(".r")
    with opening(path, "R data" if is_r else "a Stata or SPSS file"):
        frame, labels = _read_r(path, wanted) if is_r else _read_stata_or_spss(path)
        columns, notes = {}, []
        for name, column in frame.items():
            if labels.get(name):
                column, note = _labelled(column, labels[name])
                notes.append(note._replace(column=str(name)))
            if column.dtype == object:  # It may mix kinds of value.
                column = column.map(as_typed, na_action="ignore")
            columns[str(name)] = pa.array(column, from_pandas=True)
        cells = spell_table(pa.table(columns), wanted)
    return CellTable(as_cells(cells, f"{path}, row", np.arange(len(frame)) + 1), None, notes)


def _labelled(column: pd.Series, labels: Mapping[Any, str]) -> tuple[pd.Series, Note]:
    """A scale or an age has labels for a few values only, and stays a number."""
    unlabelled = column[~column.isin(list(labels)) & column.notna() & (column != "")]
    if unlabelled.empty or column.dtype.kind not in "iuf" or 2 * unlabelled.nunique() < len(labels):
        named = column.astype(object).map(lambda code: labels.get(code, code))
        return named, Note("Its codes were replaced by their labels")
    codes = [code for code, label in labels.items() if _NO_ANSWER.search(label)]
    decision = "Only some of its values have labels, so it keeps its numbers"
    if not (missing := column.isin(codes)).any():
        return column, Note(decision)
    values = some(f"{code:g} = {labels[code]}" for code in codes)
    return column.mask(missing), Note(
        f"{decision}, and codes for no answer are missing", "", values
    )


def _read_stata_or_spss(path: Path) -> tuple[pd.DataFrame, dict[Any, Any]]:
    import pyreadstat

    read: Any = pyreadstat.read_dta if path.suffix.lower() == ".dta" else pyreadstat.read_sav
    about = read(path, metadataonly=True)[1]
    check_shape(path, about.number_rows or 0, about.number_columns)
    frame, about = read(path)
    for name, layout in about.original_variable_types.items():
        if frame[name].dtype.kind in "iuf":
            frame[name] = _with_dates(frame[name], layout or "")
    return frame, about.variable_value_labels


def _with_dates(numbers: pd.Series, layout: str) -> pd.Series:
    """pyreadstat knows only the commonest layouts of days. A period becomes its first day."""
    if _SPSS_DATE.match(layout):
        return pd.to_datetime(numbers - _SPSS_SECONDS_TO_1970, unit="s")
    if not (found := _STATA_DATE.match(layout)):
        return numbers
    unit = found[1] or "d"
    if unit in "dcC":
        return pd.to_datetime(numbers, unit="D" if unit == "d" else "ms", origin="1960-01-01")
    years, part = divmod(numbers, n := {"w": 52, "m": 12, "q": 4, "h": 2}[unit])
    months, days = (0, 7 * part) if unit == "w" else (part * 12 // n, 0 * part)
    firsts = pd.to_datetime({"year": 1960 + years, "month": months + 1, "day": 1}, errors="coerce")
    return firsts + pd.to_timedelta(days, unit="D")


def _read_r(path: Path, wanted: str | None) -> tuple[pd.DataFrame, dict[Any, Any]]:
    import rdata

    with path.open("rb") as file:
        opener = OPENERS.get(_COMPRESSED.get(file.read(2), ""), open)
    with opener(path, "rb") as stream:
        content = b"".join(within_limit(stream, path))

    classes: Any = {"Date": _r_days, "POSIXct": _r_times, "POSIXlt": _r_clock_times}
    classes["haven_labelled"] = _r_labelled
    with warnings.catch_warnings(action="ignore"):  # It warns of each class that it makes plain.
        parsed = rdata.parser.parse_data(content, extension=path.suffix.lower())
        stored = rdata.conversion.convert(
            parsed, {**rdata.conversion.DEFAULT_CLASS_MAP, **classes}, default_encoding="utf-8"
        )
    named = stored if isinstance(stored, dict) else {"": stored}
    frames = {name: x for name, x in named.items() if isinstance(x, pd.DataFrame)}
    with_text = {n: x for n, x in frames.items() if names_column(list(map(str, x)), wanted)}
    if len(frames := with_text or frames) != 1:
        held = f"several data frames, {some(frames)}" if frames else "no data frame"
        raise StudyError(f"{path} holds {held}. Save the one with your texts by saveRDS.")
    (frame,) = frames.values()
    check_shape(path, *frame.shape)
    return frame, {}


def _r_labelled(stored: Any, attributes: Mapping[str, Any]) -> Any:
    """As the package haven keeps the labels and missing values of Stata and SPSS."""
    codes = pd.Series(stored)
    codes = codes.mask(codes.isin(attributes.get("na_values", ())))
    if "na_range" in attributes:
        codes = codes.mask(codes.between(*attributes["na_range"]))
    if (named := attributes.get("labels")) is None:
        return codes.array
    labels = dict(zip(named.values.tolist(), named[named.dims[0]].values.tolist()))
    return _labelled(codes, labels)[0].array


def _r_days(days: Any, _: Mapping[str, Any]) -> Any:
    return pd.to_datetime(pd.Series(days).astype(float), unit="D").array


def _r_times(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    """By the clock of their own zone, as R prints them, so that a day stays that day."""
    times = pd.to_datetime(pd.Series(seconds).astype(float), unit="s", utc=True)
    zone = str(attributes.get("tzone", [""])[0]) or "UTC"
    return times.dt.tz_convert(zone).dt.tz_localize(None).array


def _r_clock_times(parts: Any, _: Mapping[str, Any]) -> Any:
    """As `strptime` gives them."""
    names = {"year": "year", "month": "mon", "day": "mday", "h": "hour", "m": "min", "s": "sec"}
    table = pd.DataFrame({ours: pd.Series(parts[its]) for ours, its in names.items()}, dtype=float)
    return pd.to_datetime(table + np.array([1900, 1, 0, 0, 0, 0]), errors="coerce").array
