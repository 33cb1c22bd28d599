"""JSON, JSON Lines and Parquet. Nested fields become columns such as `user.name`."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json
import pyarrow.parquet as pq

from topicgrid.corpus.ledger import Note
from topicgrid.corpus.readers.cells import (
    HEAD_ROWS,
    CellTable,
    as_cells,
    check_shape,
    column_name,
    names_column,
)
from topicgrid.corpus.readers.limits import opening
from topicgrid.corpus.readers.parquet_size import check_parquet_size
from topicgrid.errors import StudyError

_DECODER = json.JSONDecoder(strict=False)  # People type line breaks inside strings.
_SPACE = re.compile(r"\s*")


def as_typed(value: Any) -> str:
    """A value as a person would type it."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, np.ndarray):  # A cell of one of R's lists.
        return as_typed(value.tolist()[0] if len(value) == 1 else value.tolist() or None)
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).removesuffix(" 00:00:00")


def read_parquet(path: Path, wanted: str | None) -> pd.DataFrame:
    """The cells of a Parquet file."""
    with opening(path, "Parquet"), pq.ParquetFile(path) as file:
        about = file.metadata
        check_shape(path, about.num_rows, about.num_columns)
        check_parquet_size(path)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        table = file.read(names)
        return as_cells(spell_table(table, wanted), f"{path}, row", np.arange(len(table)) + 1)


def read_json_table(content: bytes, path: Path, wanted: str | None) -> CellTable:
    """The cells of JSON Lines, or of JSON that holds records or columns."""
    if content.startswith(b"window.YTD."):  # Twitter's archive.
        content = content.partition(b"=")[2]
    if (plain := _read_plain_lines(content, wanted)) is not None:
        numbers = np.arange(len(plain)) + 1
        return CellTable(as_cells(spell_table(plain, wanted), f"{path}, line", numbers))
    values, notes = list(_parse(content, path)), []
    source, lines = f"{path}, line", [line for line, _ in values]
    records = [value for _, value in values]
    is_page = len(values) == 1 and isinstance(records[0], dict) and "includes" in records[0]
    if len(values) == 1:
        records = _find_records(records[0], wanted)
    if is_page or not any(_is_record(record, wanted) for record in records[:HEAD_ROWS]):
        try:
            inner = _records_within([value for _, value in values], wanted)
        except RecursionError:
            raise StudyError(f"{path}: a value is too deep.") from None
        notes = [Note("The records were taken from lists inside the file's own")] * bool(inner)
        records = inner or records
    if len(values) == 1 or notes:
        source, lines = f"{path}, record", list(range(1, len(records) + 1))
    for line, record in zip(lines, records):
        if not isinstance(record, dict | str):
            raise StudyError(f'{source} {line}: expected a record such as {{"text": "…"}}.')
    rows = [dict(_flatten(r)) if isinstance(r, dict) else {wanted or "text": r} for r in records]
    names = dict.fromkeys(name for row in rows for name in row)
    check_shape(path, len(rows), len(names))
    columns = {name: _spell_all([row.get(name) for row in rows], name, wanted) for name in names}
    return CellTable(as_cells(columns, source, lines), None, notes)


def _is_record(value: Any, wanted: str | None) -> bool:
    """With no column wanted, anything but a page, which holds a list of records under `data`."""
    if not isinstance(value, dict):
        return isinstance(value, str)
    if wanted is None:
        return not isinstance(value.get("data"), list)
    return names_column([name for name, _ in _flatten(value)], wanted)


def _records_within(value: Any, wanted: str | None) -> list[dict[str, Any]]:
    """In pages and nested lists. Each also gets the plain fields of what holds it."""
    if isinstance(value, list):
        if any(isinstance(item, dict) and _is_record(item, wanted) for item in value):
            return [item for item in value if isinstance(item, dict)]  # Some may lack a text.
        return [record for item in value for record in _records_within(item, wanted)]
    if not isinstance(value, dict):
        return []
    if _is_record(value, wanted):
        return [value]
    # Twitter's pages have the tweets that were asked for under `data`, and others beside them.
    parts = [value["data"]] if "data" in value else value.values()
    records = max((_records_within(part, wanted) for part in parts), key=len, default=[])
    outer = {key: part for key, part in value.items() if not isinstance(part, dict | list)}
    included: Any = value.get("includes") if isinstance(value.get("includes"), dict) else {}
    originals = {
        tweet.get("id"): tweet for tweet in _records_within(included.get("tweets"), "text")
    }
    for record in records:
        for other in record.get("referenced_tweets", []) if originals else ():
            if other.get("type") == "retweeted" and other.get("id") in originals:
                record["retweeted_status"] = originals[other["id"]]
        record.update({f"parent.{key}" if key in record else key: x for key, x in outer.items()})
    return records


def _read_plain_lines(content: bytes, wanted: str | None) -> pa.Table | None:
    """Arrow's fast reading of one record a line, if the fields keep their types and digits."""
    n_lines = content.count(b"\n") + (not content.endswith(b"\n"))
    try:
        first = json.loads(io.BytesIO(content).readline()) if n_lines > 1 else None
        if not isinstance(first, dict) or not _is_record(first, wanted):
            return None
        strings = [(name, pa.large_string()) for name in first if isinstance(first[name], str)]
        table = pyarrow.json.read_json(
            pa.BufferReader(content),
            pyarrow.json.ReadOptions(block_size=1 << 24),
            pyarrow.json.ParseOptions(explicit_schema=pa.schema(strings)),
        )
        table.validate(full=True)
    except (ValueError, RecursionError, pa.ArrowException):
        return None
    table = _flatten_table(table.select(list(dict.fromkeys([*first, *table.column_names]))))
    rounded = any(
        (pc.max(pc.abs(column)).as_py() or 0) >= 2**53
        for column in table.columns
        if pa.types.is_floating(column.type)
    )
    return table if len(table) == n_lines and not rounded else None


def _parse(content: bytes, path: Path) -> Iterator[tuple[int, Any]]:
    """Each top-level value, and the line on which it starts."""
    text, end, start, line = content.decode(), 0, 0, 1
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # A record of JSON Lines that is cut short fails only on the next line.
            is_cut = error.lineno == line + 1 and text[error.pos - error.colno + 1 :][:1] == "{"
            is_cut &= text[start] == "{"
            raise StudyError(
                f"{path}, line {error.lineno - is_cut}: this is not valid JSON "
                f"({error.msg.removesuffix(' at').lower()}). Correct the line."
            ) from None
        except (ValueError, RecursionError):
            raise StudyError(f"{path}, line {line}: a value is too deep or too long.") from None
        yield line, value


def _find_records(value: Any, wanted: str | None) -> list[Any]:
    """The records in a list, under a key such as "data", in columns, or keyed by their ids."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if names_column(list(value), wanted) or wanted is None:
        if all(isinstance(p, dict) and p.keys() == parts[0].keys() for p in parts) and wanted:
            return [{name: value[name][key] for name in value} for key in parts[0]]
        if len(parts) > 1 and all(isinstance(p, list) and len(p) == len(parts[0]) for p in parts):
            return [dict(zip(value, row)) for row in zip(*parts)]
        if wanted:
            return [value]
    if all(isinstance(part, dict) for part in parts):
        return [{"key": key} | record for key, record in value.items()]
    lists = [
        part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)
    ]
    if names_column([name for name, _ in _flatten(value)], wanted):
        return [value]
    return next((p for p in lists if names_column(list(p[0]), wanted)), (lists or [[value]])[0])


def _flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield column_name(prefix + key), value


def _flatten_table(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _spell_all(values: list[Any], name: str, wanted: str | None) -> pa.LargeStringArray:
    if names_column([name], wanted):  # A text may come as a list of paragraphs.
        values = ["\n\n".join(map(as_typed, v)) if isinstance(v, list) else v for v in values]
    # Posts that were cut to a length can end in half an emoji, which UTF-8 cannot hold.
    return pa.array(
        [as_typed(value).encode(errors="replace") for value in values], pa.large_string()
    )


def spell_table(table: pa.Table, wanted: str | None) -> dict[str, pa.ChunkedArray]:
    table = _flatten_table(table)
    columns = {}
    for name, column in zip(map(column_name, table.column_names), table.columns):
        if pa.types.is_floating(column.type):
            column = pc.if_else(pc.is_nan(column), None, column)
            if pc.all(pc.and_(pc.equal(pc.floor(column), column), _is_exact(column))).as_py():
                column = column.cast(pa.int64())  # Ids with gaps are stored as floats.
        is_time = pa.types.is_timestamp(column.type)
        try:
            column = column.cast(pa.large_string())
        except pa.ArrowException:
            column = _spell_all(column.to_pylist(), name, wanted)
        if is_time:
            column = pc.replace_substring_regex(column, r"( 00:00:00)?(\.0+)?$", "")
        if pc.any(pc.match_substring_regex(column, "\r")).as_py():
            column = pc.replace_substring_regex(column, "\r\n?", "\n")
        columns[name] = column
    return columns


def _is_exact(floats: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.less(pc.abs(floats.cast(pa.float64())), float(2**53))
