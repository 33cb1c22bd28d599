"""Shares and effects as people would have coded the whole corpus.

A document's outcome is its prediction p, plus (y − p) / π if it was drawn with probability π and
coded as y. Over samples, its mean is y whatever p is. So a mean of outcomes is survey sampling's
difference estimator, and a regression of them is design-based supervised learning (Egami et al.
2023).
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from topicgrid.kernels.threads import block_map
from topicgrid.topics.effects.estimation import Answers
from topicgrid.topics.effects.question import Question
from topicgrid.topics.effects.trends import TREND, summarise_profiles

_Z = float(ndtri(0.975))
# A sample may happen to hold none of a rare category's errors, and then shows too little variance.
# So each share, and each coefficient of an effect, is given this much of an error that is not seen.
_UNSEEN = 0.5


class Coded(NamedTuple):
    """A simple random sample of n among D documents, with C categories."""

    predicted: np.ndarray  # (D, C). No document's own code may have shaped its row.
    rows: np.ndarray  # (n,), the sample's places
    votes: np.ndarray  # (n, C), each one's codes as shares

    @property
    def probability(self) -> float:
        return len(self.rows) / len(self.predicted)

    @property
    def errors(self) -> np.ndarray:
        """(n, C)."""
        return self.votes - self.predicted[self.rows]

    def outcomes(self) -> np.ndarray:
        """(D, C), which are right on average and may lie far outside [0, 1]."""
        outcomes = np.array(self.predicted, float)
        outcomes[self.rows] += self.errors / self.probability
        return outcomes


def corrected_shares(coded: Coded, weights: np.ndarray | None = None) -> pd.DataFrame:
    """For each category: the `estimate` of its share in these D documents, its `std_error`, a 95%
    interval, and the `gain`: how many times more codes the sample alone would need for as much.

    The interval holds every share from which the estimate is not too far, given the variance that
    the errors would have at that share. For codes alone, that is close to Wilson's.
    """
    weights = np.ones(len(coded.predicted)) if weights is None else weights / weights.mean()
    own, n = weights[coded.rows, None], len(coded.rows)
    errors = own * coded.errors
    estimate = weights @ coded.predicted / len(weights) + errors.mean(axis=0)
    errors -= errors.mean(axis=0)
    squares, cubes = (errors**2).sum(axis=0), (errors**3).sum(axis=0)
    unseen = [_UNSEEN * np.mean(weights**power) for power in (2, 3)]
    scale = (1 - coded.probability) / (n * max(n - 1, 1))
    bounds = {}
    for name, side in (("low", -1), ("high", 1)):
        skew = np.maximum((side * cubes + unseen[1]) / (squares + unseen[0]), 0)
        shift = _Z**2 * scale * n * skew / 2
        bounds[name] = estimate + side * (
            shift + np.sqrt(shift**2 + _Z**2 * scale * (squares + unseen[0]))
        )
    alone = ((own * (coded.votes - estimate.clip(0, 1))) ** 2).sum(axis=0)
    table = {"estimate": estimate, "std_error": np.sqrt(scale * (squares + unseen[0])), **bounds}
    return pd.DataFrame(table).clip(0, 1).assign(gain=(alone + unseen[0]) / (squares + unseen[0]))


def codes_needed(shares: pd.DataFrame, n: int, n_documents: int, margin: float) -> np.ndarray:
    """The size of a sample at which each interval of `corrected_shares` would be 2 × `margin` wide.

    Its normal part shrinks with the root of the variance, and the rest with the variance itself.
    """
    half = (shares["high"] - shares["low"]).to_numpy() / 2
    normal = np.minimum(_Z * shares["std_error"].to_numpy(), half)
    root = (normal + np.sqrt(normal**2 + 4 * (half - normal) * margin)) / (2 * margin)
    now = max(1 / n - 1 / n_documents, 1e-300)
    return np.ceil(root**2 / (now + root**2 / n_documents) - 1e-9).astype(int)


def corrected_effect(
    question: Question, coded: Coded, categories: Sequence[Any] | None = None
) -> dict[str, pd.DataFrame]:
    """`effects`, `contrasts` and `trends`, as for topics. Their errors hold the coding's too."""
    unseen = _UNSEEN * (1 - coded.probability) / coded.probability**2
    with block_map(1) as each:
        answers = Answers(question, coded.outcomes(), categories, each, 0, unseen)
        trends = summarise_profiles(answers.profiles())
        tables = {"effects": answers.effects(), "contrasts": answers.contrasts()}
    # Where too few clusters give no interval, a single code can move an estimate anywhere.
    for table in tables.values():
        table["estimate"] = table["estimate"].where(table["std_error"].notna())
    ends = trends.columns.difference(TREND)
    trends[ends] = trends[ends].where(trends["p_value"].notna())
    return tables | {"trends": trends}
