"""Which of the drawn documents were coded, and whether those are still a random sample."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from topicgrid.validation.coding.settings import FEWEST_CODES

_NEGLIGIBLE, _TOO_MANY = 0.02, 0.2  # of the sample


class Response(NamedTuple):
    """`is_used` marks the rows of the sample that correct the figures."""

    is_used: np.ndarray
    n_skipped: int  # left uncoded, though later ones were coded
    is_lopsided: bool  # the uncoded ones come from one part of the corpus
    obstacle: str  # why there can be no figures, if so


def judge_response(sample: pd.DataFrame, is_coded: np.ndarray) -> Response:
    """The sample is in random order, so work that stops anywhere leaves a random sample."""
    is_used = is_coded & (np.arange(len(sample)) < _length_without_gap(sample, is_coded))
    end = np.flatnonzero(is_used).max(initial=-1) + 1
    is_lopsided, obstacle = _is_lopsided(sample["document"].to_numpy(), is_coded), ""
    if is_coded.sum() < min(FEWEST_CODES, len(sample)):
        obstacle = (
            f"Corrected figures need codes for at least {FEWEST_CODES} of the drawn documents."
        )
    elif is_used.sum() < min(FEWEST_CODES, len(sample)):
        obstacle = (
            "The corpus has changed since the sample was coded, and the codes do not speak for its "
            "new texts. Send out the new forms."
        )
    elif is_lopsided and 1 - is_coded.mean() > _TOO_MANY:
        obstacle = (
            "The drawn documents that have codes come largely from one part of the corpus, so they "
            "are no random sample. Have the others coded too."
        )
    return Response(is_used & (not obstacle), int((~is_coded[:end]).sum()), is_lopsided, obstacle)


def _length_without_gap(sample: pd.DataFrame, is_coded: np.ndarray) -> int:
    """The most first rows among which newcomers were coded as often as the others."""
    is_new = sample["is_newcomer"].to_numpy()
    new, old = np.cumsum(is_new), np.cumsum(~is_new)
    rate = np.cumsum(is_coded & ~is_new) / np.maximum(old, 1)
    missing = rate * new - np.cumsum(is_coded & is_new)
    chance = 2 * np.sqrt(rate * (1 - rate) * new * (1 + new / np.maximum(old, 1)))
    is_whole = missing <= _NEGLIGIBLE * np.cumsum(is_coded) + chance
    return int(np.flatnonzero(is_whole).max(initial=-1) + 1)


def _is_lopsided(places: np.ndarray, is_coded: np.ndarray) -> bool:
    """By the rank-sum test, as when a sheet was sorted by id and half done."""
    n, m = int(is_coded.sum()), int((~is_coded).sum())
    ranks = np.argsort(np.argsort(places))[is_coded] - (len(places) - 1) / 2
    return bool(n * m and ndtr(-abs(ranks.sum()) / np.sqrt(n * m * (n + m + 1) / 12)) < 1e-5)
