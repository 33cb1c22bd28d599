"""Help with pandas tables."""

from collections.abc import Sequence

import pandas as pd


def stack(tables: Sequence[pd.DataFrame], columns: str) -> pd.DataFrame:
    """One under the other. With none, an empty table of `columns`, separated by spaces."""
    if not tables:
        return pd.DataFrame(columns=columns.split())
    # A column that some tables lack keeps its type only if that can hold a missing value.
    shared = set.intersection(*(set(table) for table in tables))
    nullable = {"i": "Int64", "u": "Int64", "b": "boolean"}
    typed = [
        table.astype(
            {c: nullable.get(table[c].dtype.kind, table[c].dtype) for c in set(table) - shared}
        )
        for table in tables
    ]
    return pd.concat(typed, ignore_index=True)
