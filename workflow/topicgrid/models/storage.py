"""A fit as a folder: `beta.parquet`, `theta.parquet` and `fit.json`, and perhaps
`group_beta.parquet`."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from topicgrid.core.columnar import number_column, read_arrays, string_column
from topicgrid.core.storage import check_version, read_json
from topicgrid.errors import StudyError
from topicgrid.models.family import find_family
from topicgrid.models.fit import Fit

FORMAT_VERSION = 1
_TOPICS_AT_ONCE = 8  # Their numbers in one row fill a cache line.


class StoredFit(NamedTuple):
    fit: Fit
    tokens: list[str]
    document_ids: list[str]
    extra: dict[str, Any]


def save_fit(
    fit: Fit,
    folder: str | PathLike[str],
    tokens: Iterable[str],
    document_ids: Iterable[str],
    extra: dict[str, Any] | None = None,
    groups: Sequence[str] | None = None,
) -> None:
    """Write a fit, with the names of β's columns, θ's rows and any `groups`. `extra` is any JSON
    object."""
    tokens = list(tokens)
    beta = topic_table("token", tokens, fit.beta)
    theta = topic_table("document_id", document_ids, fit.theta.T)
    record: dict[str, Any] = {"format_version": FORMAT_VERSION, "family": fit.family}
    record |= {name: getattr(fit, name) for name in _json_fields(type(fit))}
    record["extra"] = extra or {}
    record["has_group_beta"] = fit.group_beta is not None
    text = json.dumps(record, default=lambda value: value.tolist(), ensure_ascii=False)
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(beta, folder / "beta.parquet", use_dictionary=False)
    pq.write_table(theta, folder / "theta.parquet", use_dictionary=False)
    if fit.group_beta is not None:
        names = zip(groups or map(str, range(len(fit.group_beta))), fit.group_beta)
        tables = [
            topic_table("token", tokens, own).add_column(
                0, "group", string_column([name] * len(tokens))
            )
            for name, own in names
        ]
        pq.write_table(pa.concat_tables(tables), folder / "group_beta.parquet")
    (folder / "fit.json").write_text(text + "\n", encoding="utf-8")


def load_fit(folder: str | PathLike[str], with_theta: bool = True) -> StoredFit:
    """Read what `save_fit` wrote: the fit, its tokens, its document ids and `extra`.

    Without θ it has no documents, which is enough to infer others.
    """
    folder = Path(folder)
    path = folder / "fit.json"
    if not path.is_file():
        raise StudyError(f"{folder} holds no fit.json. Give the folder of a fitted model.")
    record = read_json(path)
    check_version(record, FORMAT_VERSION, path)
    try:
        family = find_family(record["family"]).fit_type()
    except StudyError as error:
        raise StudyError(f"{path}: {error}") from None
    values: dict[str, Any] = {
        name: np.array(record[name]) if is_array else record[name]
        for name, is_array in _json_fields(family).items()
        if name in record  # A field that was added later has a default.
    }
    tokens, values["beta"] = read_topic_table(folder / "beta.parquet")
    document_ids, values["theta"] = (
        _read_by_name(folder / "theta.parquet")
        if with_theta
        else ([], np.empty((0, len(values["beta"]))))
    )
    if record.get("has_group_beta"):
        k, v = values["beta"].shape
        columns = read_arrays(folder / "group_beta.parquet", [f"topic_{i + 1}" for i in range(k)])
        values["group_beta"] = np.stack([own.reshape(-1, v) for own in columns.values()], axis=1)
    return StoredFit(family(**values), tokens, document_ids, record["extra"])


def _json_fields(family: type[Fit]) -> dict[str, bool]:
    """The fields that go in fit.json, and whether each is an array."""
    return {
        field.name: field.type in (np.ndarray, "np.ndarray")
        for field in fields(family)
        if field.name not in ("beta", "theta", "group_beta")
    }


def topic_table(key: str, names: Iterable[str], by_topic: np.ndarray) -> pa.Table:
    """The column `key`, then `topic_1` … `topic_K` from the rows of `by_topic`."""
    columns, n = {key: string_column(names)}, by_topic.shape[1]
    if (given := len(columns[key])) != n:
        raise StudyError(f"The fit needs {n:,} values of {key}, but {given:,} were given.")
    for topic, values in enumerate(by_topic, start=1):
        columns[f"topic_{topic}"] = number_column(np.asarray(values, np.float64))
    return pa.Table.from_arrays(list(columns.values()), list(columns))


def read_topic_table(path: str | Path) -> tuple[list[str], np.ndarray]:
    """The names and `by_topic` of a file that holds a `topic_table`."""
    names, by_name = _read_by_name(path)
    return names, np.ascontiguousarray(by_name.T)


def _read_by_name(path: str | Path) -> tuple[list[str], np.ndarray]:
    with pq.ParquetFile(path) as file:
        key, *topics = file.schema_arrow.names
        values = np.empty((file.metadata.num_rows, len(topics)))
        for first in range(0, len(topics), _TOPICS_AT_ONCE):
            some = file.read(topics[first : first + _TOPICS_AT_ONCE], use_threads=False).columns
            arrays = [np.from_dlpack(column.combine_chunks()) for column in some]
            values[:, first : first + len(some)] = np.array(arrays).T
        return file.read([key])[key].to_pylist(), values
