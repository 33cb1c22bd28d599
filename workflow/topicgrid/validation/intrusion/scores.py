"""Scores from the table of `read_answers`. Answers to different keys are never pooled."""

from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.validation.intrusion.intervals import mean_interval, share_interval

FORM = ["vocabulary", "model", "k", "key"]


def score_tests(answers: pd.DataFrame) -> pd.DataFrame:
    """A row for each key and test.

    `share` of the answers found the intruder, from `low` to `high`, and `p_value` tests it against
    `chance`. `log_odds` is the mean of ln θ(intruder) − ln θ(chosen). `agreement` is the share of
    pairs of answers to one item that are the same, and `kappa` corrects it for guessing (Randolph
    2005).
    """
    return _score(answers, ["test"])


def score_topics(answers: pd.DataFrame) -> pd.DataFrame:
    """The same for each `topic`, with its `words`. A document counts for its largest topic."""
    topic = [*FORM, "topic"]
    words = answers.groupby(topic)["words"].first()
    scores = _score(answers, ["test", "topic"]).join(words, on=topic)
    return scores.sort_values(topic, kind="stable", ignore_index=True)


def score_raters(answers: pd.DataFrame) -> pd.DataFrame:
    """The same for each `rater`."""
    return _score(answers, ["rater", "test"]).drop(columns=["n_raters", "agreement", "kappa"])


def _score(answers: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    columns = [*FORM, *by]
    return pd.DataFrame(
        dict(zip(columns, group)) | _summarise(rows)
        for group, rows in answers.groupby(columns, sort=False)
    )


def _summarise(rows: pd.DataFrame) -> dict[str, Any]:
    given, chance = rows.dropna(subset="choice"), rows["chance"].iloc[0]
    items, raters = (pd.factorize(given[column])[0] for column in ("item", "rater"))
    low, high, odds_low, odds_high, p_value = [np.nan] * 5
    if len(given):
        low, high = share_interval(given["correct"].to_numpy(float), items, raters)
        odds_low, odds_high = mean_interval(given["log_odds"].to_numpy(), items, raters)
        p_value = _p_value(given, items, round(1 / chance))
    agreement = _agreement(given)
    return {
        "n_items": given["item"].nunique(),
        "n_raters": given["rater"].nunique(),
        "n_answers": len(given),
        "n_open": len(rows) - len(given),
        "chance": chance,
        "share": given["correct"].astype(float).mean(),
        "low": low,
        "high": high,
        "p_value": p_value,
        "above_chance": bool(p_value < 0.05),
        "log_odds": given["log_odds"].mean(),
        "log_odds_low": odds_low,
        "log_odds_high": odds_high,
        "agreement": agreement,
        "kappa": (agreement - chance) / (1 - chance),
    }


def _p_value(given: pd.DataFrame, items: np.ndarray, n_options: int) -> float:
    """The exact chance of as many right answers, were each item's intruder any of its options.

    The raters' choices stay as they are, so the test holds however alike the raters think.
    """
    votes = np.zeros((items.max() + 1, n_options), int)
    np.add.at(votes, (items, given["choice"].to_numpy(int) - 1), 1)
    totals = reduce(np.convolve, (np.bincount(row) / n_options for row in votes))
    return min(float(totals[given["correct"].sum() :].sum()), 1)


def _agreement(given: pd.DataFrame) -> float:
    same, every = (given.groupby(by).size().to_numpy() for by in (["item", "choice"], "item"))
    pairs = every @ (every - 1)
    return same @ (same - 1) / pairs if pairs else np.nan
