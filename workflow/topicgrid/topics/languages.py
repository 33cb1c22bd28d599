"""Topics that are a language. Counted words cannot show that two languages share a theme."""

import numpy as np
import pandas as pd

_MAJOR = 0.02  # of the documents
_ABSENT = 0.2  # of a topic's share in its own language


def shares_by_language(shares: np.ndarray, languages: pd.Series) -> pd.DataFrame:
    """Each topic's mean share (columns) in each language, the rare ones left out."""
    sizes = languages.value_counts()
    major = sizes.index[sizes >= max(_MAJOR * len(languages), 10)]
    if len(major) < 2:
        return pd.DataFrame(columns=range(shares.shape[1]), dtype=float)
    return pd.DataFrame(shares).groupby(languages.array).mean().reindex(major).dropna()


def own_languages(means: pd.DataFrame) -> pd.Series:
    """From `shares_by_language`: the language of each topic that another all but lacks."""
    if len(means) < 2:
        return pd.Series(None, means.columns, "str")
    return means.idxmax().astype("str").where(means.min() < _ABSENT * means.max())
