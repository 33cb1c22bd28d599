"""One chosen model's effects in every other fit of a study, and which of them are findings."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.topics.effects.discoveries import are_discoveries
from topicgrid.topics.effects.trends import TREND
from topicgrid.topics.robustness import FOUND

CONTRAST = [*TREND, "level", "reference"]
# From the topics of a fit that stand for each of the chosen model's, and the chosen model's trends:
# the contrasts of their sums, and their differences between those trends' peaks and troughs.
Estimator = Callable[[dict[int, list[int]], pd.DataFrame], tuple[pd.DataFrame, pd.DataFrame]]


def estimate_across(
    contrasts: pd.DataFrame,
    trends: pd.DataFrame,
    name: Mapping[str, Any],
    matches: pd.DataFrame,
    others: Iterable[tuple[Mapping[str, Any], int, Estimator]],
) -> dict[str, pd.DataFrame]:
    """The contrasts and trends of the model `name`, and those of its topics' `matches` in `others`.

    Each of those is a fit's name, its best start and its estimator. Where a topic is not found,
    the estimate is missing.
    """
    extremes = trends[[*TREND, "p_value"]].assign(
        level=trends["peak"],
        reference=trends["trough"],
        estimate=trends["peak_share"] - trends["trough_share"],
    )
    own = contrasts.drop(columns=["is_language", "category"], errors="ignore"), extremes
    tables = [[table.assign(**name, is_chosen=True)] for table in own]
    for other, start, estimate in others if len(contrasts) else []:
        key = pd.Series({**other, "start": start})
        tested = matches[(matches[key.index] == key).all(axis=1)]
        if tested.empty:
            continue
        found, estimates = tested[tested["status"].isin(FOUND)], [table[CONTRAST] for table in own]
        if len(found):
            theirs = estimate(dict(zip(found["topic"], found["parts"])), trends)
            estimates = [a.merge(b, "left", CONTRAST) for a, b in zip(estimates, theirs)]
        for parts, table in zip(tables, estimates):
            parts.append(table.assign(**other, is_chosen=False))
    names = "specifications", "trend_specifications"
    return {name: pd.concat(parts, ignore_index=True) for name, parts in zip(names, tables)}


def sign_agreement(specifications: pd.DataFrame) -> pd.DataFrame:
    """For each contrast of the chosen model: the other specifications `tested`, those in which
    the topic is `found`, and of those the ones with the `same_sign`, also `significant`ly, or
    significantly with the `opposite` one."""
    chosen = specifications[specifications["is_chosen"]].set_index(CONTRAST)
    others = specifications[~specifications["is_chosen"]]
    others = others.join(np.sign(chosen["estimate"]).rename("sign"), on=CONTRAST)
    same = np.sign(others["estimate"]) == others["sign"]
    flags = others[CONTRAST].assign(
        tested=True,
        found=others["estimate"].notna(),
        same_sign=same,
        significant=same & (others["p_value"] < 0.05),
        opposite=(others["estimate"] * others["sign"] < 0) & (others["p_value"] < 0.05),
    )
    counts = flags.groupby(CONTRAST).sum().reindex(chosen.index, fill_value=0)
    return chosen.filter(["estimate", "low", "high", "p_value"]).join(counts).reset_index()


def judge(own: pd.DataFrame, specifications: pd.DataFrame) -> pd.DataFrame:
    """The chosen model's contrasts or trends with their `sign_agreement`, clearest first.

    `is_finding` marks the discoveries within each effect, unless they come from languages.
    """
    numbers = specifications.filter(["estimate", "low", "high", "p_value"])
    typed = specifications.astype(dict.fromkeys(numbers, float) | {"is_chosen": bool})
    table = sign_agreement(typed)
    table = table.join(own.drop(columns=table.columns, errors="ignore"))
    table = table.sort_values("p_value", kind="stable")
    p_values = table["p_value"].mask(table["is_language"].astype(bool))
    is_finding = p_values.groupby(table["effect"]).transform(are_discoveries)
    return table.assign(is_finding=is_finding.astype(bool))
