"""`corpus.columns` and `corpus.where`: SQL that can read no file, and gives the same every time."""

import json
import re
from collections.abc import Iterator, Mapping
from threading import Timer
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from topicgrid.corpus.columns import SUFFIX, stored_name
from topicgrid.errors import StudyError, some, suggest

_SEALED: dict[str, Any] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "memory_limit": "4GB",
    "threads": 1,
}
_OF_THE_MOMENT = re.compile(r"now|today|age|(get_)?current_\w+|local(time|timestamp)|\w+_timestamp")
_ADVICE = (
    "Put 'single quotes' around a value or a date, and \"double quotes\" around a name with spaces."
    " Join conditions by `and` or `or`. The texts themselves are in the column `text`."
)
_SECONDS, _SECONDS_A_ROW = 10, 2e-4


class MissingColumn(StudyError):
    """An expression names a column that the table lacks."""


def add_columns(texts: pd.DataFrame, columns: Mapping[str, str]) -> pd.DataFrame:
    """In order, so that each can use those before it."""
    for name, expression in columns.items():
        if stored_name(name).casefold() in map(str.casefold, texts):
            raise StudyError(f"corpus.columns.{name}: there is such a column. Choose a new name.")
        values = _evaluate(texts, expression, f"corpus.columns.{name}")
        texts = texts.assign(**{stored_name(name): values})
    return texts


def matching_rows(texts: pd.DataFrame, condition: str) -> np.ndarray:
    """A mask. A row for which the condition is unknown, through a blank, does not match."""
    values = _evaluate(texts, condition, "corpus.where")
    if values.dtype.kind != "b":
        raise StudyError(f"corpus.where: it must be true or false, but gives {some(values)}.")
    if not (matches := values.fillna(False).to_numpy(bool)).any():
        raise StudyError(f"corpus.where: none of the {len(texts):,} texts meets `{condition}`.")
    return matches


def _evaluate(texts: pd.DataFrame, expression: str, key: str) -> pd.Series:
    import duckdb  # Slow to import, and most studies have no expression.

    with duckdb.connect(config=_SEALED) as engine:
        engine.execute("set TimeZone = 'UTC'; set lock_configuration = true")
        (timer := Timer(_SECONDS + _SECONDS_A_ROW * len(texts), engine.interrupt)).start()
        try:
            parsed = duckdb.SQLExpression(expression)
            names = _columns_used(engine, f"select {parsed}", list(texts), key)
            columns = {
                name: pa.array(texts[stored], from_pandas=True) for name, stored in names.items()
            }
            rows = engine.from_arrow(pa.table(columns | {" row": np.arange(len(texts))}))
            found = rows.select(parsed.alias("value"), '" row"').order('" row"').to_arrow_table()
        except duckdb.InterruptException:
            raise StudyError(f"{key}: it was stopped, because it takes too long.") from None
        except duckdb.Error as error:
            cause = str(error).partition("Error: ")[2].split("\n")[0].rstrip(".")
            if '" row" must appear' in cause:
                cause = "it must give a value for each text, not one for all"
            if "VARCHAR" in cause:
                cause += ". An id, or a column with any word, is text: try CAST(column AS DOUBLE)"
            raise StudyError(
                f"{key}: `{expression}` cannot be worked out: {cause}. {_ADVICE}"
            ) from None
        finally:
            timer.cancel()
    if len(found) != len(texts) or pa.types.is_nested(found["value"].type):
        raise StudyError(
            f"{key}: it must give one number, date, truth value or word for each text."
        )
    return _as_column(found["value"]).set_axis(texts.index)


def _columns_used(engine: Any, query: str, columns: list[str], key: str) -> dict[str, str]:
    """By the names that the user knows them by. Refuses what a row alone does not determine."""
    (tree,) = engine.execute("select json_serialize_sql(?::varchar)", [query]).fetchone()
    volatile = "select function_name from duckdb_functions() where stability = 'VOLATILE'"
    unsteady = {name for (name,) in engine.execute(volatile).fetchall()}
    known = {
        c.removesuffix(SUFFIX) if stored_name(c.removesuffix(SUFFIX)) == c else c: c
        for c in columns
    }
    known = {name.casefold(): stored for name, stored in known.items()} | {"text": "text"}
    # A further document would get another value from a window, so only `where` may have one.
    barred = ("SUBQUERY", "STAR", *["WINDOW"] * (key != "corpus.where"))
    used = {}
    for node in _nodes(json.loads(tree)):
        function = node.get("function_name", "").lower()
        if (
            node.get("class") in barred
            or function in unsteady
            or _OF_THE_MOMENT.fullmatch(function)
        ):
            what = f"{function}()" if function else "a query or a *"
            raise StudyError(f"{key}: {what} is not allowed. Use only each text's own columns.")
        if node.get("class") == "COLUMN_REF":
            name = ".".join(node["column_names"])
            if name.casefold() not in known:
                raise MissingColumn(
                    f"{key}: there is no column {name!r}. {suggest(name, known.values())} {_ADVICE}"
                )
            if len(node["column_names"]) > 1:
                raise StudyError(f'{key}: put double quotes around a name with a dot: "{name}".')
            used[name.casefold()] = known[name.casefold()]
    return used


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for child in (
        tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ()
    ):
        yield from _nodes(child)


def _as_column(values: pa.ChunkedArray) -> pd.Series:
    """In one of the types that columns are read in."""
    kind = values.type
    if pa.types.is_boolean(kind):
        return values.to_pandas().astype("boolean" if values.null_count else bool)
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return values.cast(pa.timestamp("us")).to_pandas()
    if pa.types.is_integer(kind):
        return values.cast(pa.int64()).to_pandas()
    if pa.types.is_decimal(kind) or pa.types.is_floating(kind):
        return values.to_pandas().astype(float)
    return values.to_pandas().astype("str")
