"""Topics' names and themes as further columns. `topics` has `label` and `theme`, by topic."""

import pandas as pd

_COLUMNS = "label", "theme"


def with_names(table: pd.DataFrame, topics: pd.DataFrame) -> pd.DataFrame:
    """After the last column of a table that has a `topic`. A covariate keeps its own name."""
    if "topic" not in table:
        return table
    names = {
        f"topic_{c}" if c in table else c: table["topic"].map(topics[c]).astype("str")
        for c in _COLUMNS
    }
    return table.assign(**names)


def with_main_topic(table: pd.DataFrame, topics: pd.DataFrame) -> pd.DataFrame:
    """A table with `topic_1` and so on gets its `main_topic`, `main_label` and `main_theme`."""
    shares = table[[f"topic_{topic}" for topic in topics.index]]
    main = pd.Series(shares.fillna(-1).to_numpy().argmax(axis=1) + 1, table.index, "Int64")
    main = main.where(shares.notna().all(axis=1))
    names = {f"main_{column}": main.map(topics[column]).astype("str") for column in _COLUMNS}
    return table.assign(main_topic=main, **names)
