"""Help with pandas tables."""

from collections.abc import Sequence

import pandas as pd


def stack(tables: Sequence[pd.DataFrame], columns: str) -> pd.DataFrame:
    """One under the other. With none, an empty table of `columns`, separated by spaces."""
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns.split())
