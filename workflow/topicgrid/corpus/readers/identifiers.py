"""Ids, as they were typed, and the rows that share one."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topicgrid.core.arrays import as_strings, offsets_of
from topicgrid.corpus.readers.cells import is_blank, place, tidy
from topicgrid.errors import StudyError, some


def build_ids(cells: pd.DataFrame, columns: list[str]) -> pd.Series:
    """The columns' cells joined by `_`. Empty where all of them are blank."""
    parts = [tidy(cells[name]) for name in columns]
    ids = parts[0]
    for part in parts[1:]:
        ids = ids + "_" + part
    return ids.mask(np.all([part == "" for part in parts], axis=0), "")


def repeated_rows(cells: pd.DataFrame) -> np.ndarray:
    """A mask of the rows that an earlier one equals, id and all, as where two exports overlap."""
    is_repeat, shares_id = np.zeros(len(cells), bool), cells["text_id"].duplicated(keep=False).array
    is_repeat[shares_id] = (
        cells[shares_id].drop(columns=["file", "folder"], errors="ignore").duplicated()
    )
    return is_repeat


def check_ids(ids: pd.Series, key: str, advice: str) -> None:
    """Refuse an id that is on several rows, and show them."""
    repeated = ids[ids.duplicated(keep=False)]
    if len(repeated):
        rows = repeated.index[repeated == repeated.iloc[0]][:3]
        others = repeated.drop_duplicates().iloc[1:]
        raise StudyError(
            f"{key}: the id {some(repeated.iloc[:1])} is on several rows: "
            f"{'; '.join(map(place, rows))}. "
            + (f"Also repeated: {some(others)}. " if len(others) else "")
            + advice
        )


def join_rows(cells: pd.DataFrame, order: pd.Series | None) -> pd.DataFrame:
    """One row for each `text_id`. A column that varies within one lists its values."""
    group, _ = pd.factorize(cells["text_id"])
    rank = np.zeros(len(cells)) if order is None else order.rank(method="first").to_numpy()
    rows = np.lexsort([rank, group])
    joined = cells.iloc[np.unique(group, return_index=True)[1]].copy()
    for name, column in cells.items():
        kept = rows[~is_blank(column)[rows]]
        if name != "text":
            pairs = pd.DataFrame({"group": group[kept], "value": column.array.take(kept)})
            kept = kept[~pairs.duplicated()]
        bounds = offsets_of(np.bincount(group[kept], minlength=len(joined)))
        lists = pa.LargeListArray.from_arrays(bounds, as_strings(column).take(kept))
        separator = pa.scalar("\n\n" if name == "text" else "; ", pa.large_string())
        joined[name] = pd.array(pc.binary_join(lists, separator), "str")
    return joined
