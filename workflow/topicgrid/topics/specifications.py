"""One chosen model's contrasts in every other fit of a study, and which of them are findings."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.topics.effects.discoveries import are_discoveries
from topicgrid.topics.robustness import FOUND

CONTRAST = ["effect", "topic", "covariate", "level", "reference"]
# From the topics of a fit that stand for each of the chosen model's, the contrasts of their sums.
Estimator = Callable[[dict[int, list[int]]], pd.DataFrame]


def estimate_across(
    own: pd.DataFrame,
    name: Mapping[str, Any],
    matches: pd.DataFrame,
    others: Iterable[tuple[Mapping[str, Any], int, Estimator]],
) -> pd.DataFrame:
    """The contrasts `own` of the model `name`, and the same for its topics' `matches` in `others`.

    Each of those is a fit's name, its best start and its estimator. Where a topic is not found,
    the estimate is missing.
    """
    tables = [own.assign(**name, is_chosen=True)]
    for other, start, estimate in others if len(own) else []:
        key = pd.Series({**other, "start": start})
        tested = matches[(matches[key.index] == key).all(axis=1)]
        if tested.empty:
            continue
        found, estimates = tested[tested["status"].isin(FOUND)], own[CONTRAST]
        if len(found):
            contrasts = estimate(dict(zip(found["topic"], found["parts"])))
            estimates = estimates.merge(contrasts, "left", CONTRAST)
        tables.append(estimates.assign(**other, is_chosen=False))
    return pd.concat(tables, ignore_index=True)


def sign_agreement(specifications: pd.DataFrame) -> pd.DataFrame:
    """For each contrast of the chosen model: the other specifications `tested`, those in which
    the topic is `found`, and of those the ones with the `same_sign`, also `significant`ly."""
    chosen = specifications[specifications["is_chosen"]].set_index(CONTRAST)
    others = specifications[~specifications["is_chosen"]]
    others = others.join(np.sign(chosen["estimate"]).rename("sign"), on=CONTRAST)
    same = np.sign(others["estimate"]) == others["sign"]
    flags = others[CONTRAST].assign(
        tested=True,
        found=others["estimate"].notna(),
        same_sign=same,
        significant=same & (others["low"] * others["high"] > 0),
    )
    counts = flags.groupby(CONTRAST).sum().reindex(chosen.index, fill_value=0)
    return chosen[["estimate", "low", "high", "p_value"]].join(counts).reset_index()


def judge_contrasts(specifications: pd.DataFrame) -> pd.DataFrame:
    """`sign_agreement`, clearest first. `is_finding` marks the discoveries within each effect."""
    numbers = dict.fromkeys(["estimate", "low", "high", "p_value"], float)
    table = sign_agreement(specifications.astype(numbers | {"is_chosen": bool}))
    table = table.sort_values("p_value", kind="stable")
    is_finding = table.groupby("effect")["p_value"].transform(are_discoveries)
    return table.assign(is_finding=is_finding.astype(bool))
