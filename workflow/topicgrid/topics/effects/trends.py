"""Where a topic's share is highest and lowest along a covariate."""

import pandas as pd

TREND = ["effect", "topic", "covariate"]


def summarise_profiles(profiles: pd.DataFrame) -> pd.DataFrame:
    """For each `TREND`: its `p_value`, and its `peak`, `trough`, `first` and `last` level, each
    with its share. A level without an error rests on one cluster, and is passed over."""
    is_firm = profiles["std_error"].notna()
    n_firm = is_firm.groupby([profiles[column] for column in TREND]).transform("sum")
    known = profiles[profiles["estimate"].notna() & (is_firm | (n_firm < 2))]
    groups = known.groupby(TREND, sort=False)
    table = groups.head(1)[[*TREND, "p_value"]].reset_index(drop=True)
    places = {
        "peak": groups["estimate"].idxmax(),
        "trough": groups["estimate"].idxmin(),
        "first": groups.head(1).index,
        "last": groups.tail(1).index,
    }
    for name, rows in places.items():
        table[name] = known["level"][rows].array
        table[f"{name}_share"] = known["estimate"][rows].array
    return table


def at_extremes(trends: pd.DataFrame, profiles: pd.DataFrame) -> pd.DataFrame:
    """As contrasts, the difference that `profiles` have between the peak and trough of `trends`.

    The two were chosen for being far apart, so it has the whole test's `p_value` and no interval.
    """
    table = trends[TREND].assign(level=trends["peak"], reference=trends["trough"])
    table = table.merge(profiles.drop(columns="std_error"), "left", [*TREND, "level"])
    lowest = profiles[[*TREND, "level", "estimate"]].rename(columns={"level": "reference"})
    others = table[[*TREND, "reference"]].merge(lowest, "left")
    return table.assign(estimate=table["estimate"] - others["estimate"])
