"""Which of the user's columns are worth showing, and how."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import stored_name, user_columns
from topicgrid.errors import some

_TIMES = "", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f"
MAX_GROUPS = 12


def time_column(documents: pd.DataFrame) -> str | None:
    """The first column of dates, or else of years, or else a pool's `start`."""
    columns = [c for c in (*user_columns(documents), "start") if c in documents]
    varied = [documents[column] for column in columns if documents[column].nunique() > 1]
    dates = [values for values in varied if values.dtype.kind == "M"]
    whole = [v for v in varied if v.dtype.kind in "iuf" and (v.dropna() % 1 == 0).all()]
    years = [values for values in whole if 1400 <= values.min() <= values.max() <= 2200]
    named = [
        values for values in whole if str(values.name).lower() in ("day", "week", "wave", "start")
    ]
    return next((values.name for values in dates + years + named), None)


def group_columns(documents: pd.DataFrame) -> list[str]:
    """The columns that divide the documents into a few groups."""
    time = time_column(documents)
    return [
        column
        for column in user_columns(documents)
        if 1 < documents[column].nunique() <= min(MAX_GROUPS, len(documents) // 2)
        and column != time
    ]


def analysed(documents: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """Without the user's other columns, whose values may be personal and belong in no report."""
    wanted = {spelling.strip().casefold() for n in names for spelling in (n, stored_name(n))}
    others = [c for c in user_columns(documents) if c.strip().casefold() not in wanted]
    return documents.drop(columns=others)


def describe_columns(documents: pd.DataFrame, names: Iterable[str] = ()) -> pd.DataFrame:
    """Each of the user's columns: how it was read, and its numbers of distinct values and blanks.
    Those in `names` also get their range or commonest values."""
    kinds = {"i": "number", "u": "number", "f": "number", "M": "date", "b": "true or false"}
    rows, is_shown = [], analysed(documents, names).columns
    for column in user_columns(documents):
        values = documents[column]
        kind = kinds.get(values.dtype.kind, "text")
        if column not in is_shown:
            shown = "(not shown)"
        elif kind in ("number", "date") and values.notna().any():
            shown = f"{values.min()} to {values.max()}".replace(" 00:00:00", "")
        else:
            shown = ", ".join(str(value)[:30] for value in values.value_counts().index[:5])
        rows.append((column, kind, values.nunique(), int(values.isna().sum()), shown))
    return pd.DataFrame(rows, columns=["Column", "Read as", "Distinct", "Blank", "Values"])


def repeated_lines(texts: pd.Series) -> pd.DataFrame:
    """Each `line` that is part of a tenth of the texts, and five or more: `share_of_texts`."""
    lines = texts[texts.str.contains("\n")].str.split("\n").explode().astype("str").str.strip()
    counts = lines[lines.str.len() > 3].reset_index().drop_duplicates().iloc[:, 1].value_counts()
    counts = counts[counts >= max(5, len(texts) / 10)].head(30)
    return pd.DataFrame(
        {"line": counts.index.str[:200], "share_of_texts": counts.array / len(texts)}
    )


def periods(values: pd.Series, n: int = 4) -> pd.Series:
    """Numbers or dates as up to n ordered periods with about equally many documents."""
    bins = (
        values.rank(method="dense") if values.nunique() <= n else np.ceil(n * values.rank(pct=True))
    )
    spans = values.groupby(bins).agg(["min", "max"])
    if values.dtype.kind == "M":
        writings = [spans.apply(lambda end, t=t: end.dt.strftime(f"%Y-%m-%d{t}")) for t in _TIMES]
    else:
        writings = [spans.map(f"{{:.{digits}g}}".format) for digits in (6, 10, 17)]
    for ends in writings:  # As coarsely as tells the periods apart.
        names = [low if low == high else f"{low} to {high}" for low, high in ends.to_numpy()]
        if len(set(names)) == len(names):
            break
    return pd.Series(
        pd.Categorical.from_codes(spans.index.get_indexer(bins), names, ordered=True), values.index
    )


def as_groups(values: pd.Series) -> pd.Series:
    """A column as a few named groups: its commonest categories, or else periods or ranges."""
    if values.dtype.kind in "iufM":
        return periods(values, 4 if values.nunique() > 6 else 6)
    return values.astype("str").where(values.isin(values.value_counts().index[:MAX_GROUPS]))


def describe_decisions(decisions: pd.DataFrame, names: Iterable[str] = ()) -> pd.DataFrame:
    """Each decision, and where it was made. Values are shown only for the columns in `names`."""
    shown = analysed(pd.DataFrame(columns=decisions["column"].unique()), names).columns
    values = (": " + decisions["values"]).where(
        decisions["column"].isin(shown) & (decisions["values"] != ""), ""
    )
    rows = []
    for (decision, column), files in decisions["file"].groupby(
        [decisions["decision"] + values + ".", decisions["column"]], sort=False
    ):
        named = files[files != ""].unique()
        place = f"{len(named):,} files: {some(named, 2)}" if len(named) > 2 else ", ".join(named)
        rows.append((column, decision, place or "all"))
    return pd.DataFrame(rows, columns=["Column", "Decision", "Files"])
