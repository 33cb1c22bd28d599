"""How far coders agree with each other, and a model with them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

_RESAMPLES = 1000


def krippendorff_alpha(counts: np.ndarray) -> float:
    """For nominal codes. `counts` (texts, C) holds the coders who chose each category."""
    return float(_alpha(*_pairable(counts), np.ones(np.count_nonzero(counts.sum(axis=1) > 1))))


def _pairable(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The texts that several coded, and how many of each one's codes disagree with the others."""
    counts = counts[counts.sum(axis=1) > 1]
    n = counts.sum(axis=1)
    return counts, (n**2 - (counts**2).sum(axis=1)) / (n - 1)


def _alpha(counts: np.ndarray, disagreement: np.ndarray, times: np.ndarray) -> np.ndarray:
    totals = times @ counts
    n = totals.sum(axis=-1)
    expected = n**2 - (totals**2).sum(axis=-1)
    return 1 - (n - 1) * (times @ disagreement) / np.where(expected > 0, expected, np.nan)


def agreement_table(counts: np.ndarray, categories: Sequence[str]) -> pd.DataFrame:
    """`alpha` over all categories, whose `category` is missing, and for each against the rest.

    The first has a 95% interval, from resampling the `n_texts` that several people coded, unless
    they never disagree. Single categories rest on too few texts for one.
    """
    own, disagreement = _pairable(counts.astype(float))
    columns = ["category", "n_texts", "agreement", "alpha", "low", "high"]
    if not (n := len(own)):
        return pd.DataFrame(columns=columns)
    each = (np.column_stack([chosen, own.sum(axis=1) - chosen]) for chosen in own.T)
    rows = [
        (
            name,
            n,
            1 - _pairable(codes)[1].sum() / own.sum(),
            krippendorff_alpha(codes),
            np.nan,
            np.nan,
        )
        for name, codes in zip([None, *categories], [own, *each])
    ]
    table = pd.DataFrame(rows, columns=columns)
    if disagreement.any():
        times = np.random.default_rng(1).multinomial(n, np.full(n, 1 / n), _RESAMPLES)
        table.loc[0, ["low", "high"]] = np.nanquantile(
            _alpha(own, disagreement, times), [0.025, 0.975]
        )
    return table


def confusions(guesses: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """(C, C): the texts that people put in each row's category, by the guess for them."""
    return votes.T @ np.eye(votes.shape[1])[guesses]


def precision_and_recall(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """For each category. One that was never guessed has no precision, nor recall if never coded."""
    totals = {"precision": confusion.sum(axis=0), "recall": confusion.sum(axis=1)}
    return {name: confusion.diagonal() / np.where(n > 0, n, np.nan) for name, n in totals.items()}
