"""Where each topic of one model recurs, splits, merges or vanishes in the others."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from topicgrid.selection.similarity import SAME_THEME, topic_similarity

# A match must cover this share of the way from a chance match to a perfect one.
_MARGIN = 0.25
# That of a topic with its even mix with another: as perfect as a merger gets.
_HALF_OF_MERGER = 0.5**0.5
# Parts make a split if together they are this much closer than the best of them alone.
_SPLIT_GAIN = 0.05
# In units of cohesion, enough that another shuffle would not reach it.
_NOISE_MARGIN = 3.0
_ROBUST_SHARE = 0.75
FOUND = ("recurs", "splits")


class Topics(NamedTuple):
    """β (K, V) over `words`, and each topic's mean share (K,)."""

    beta: np.ndarray
    words: pd.Index
    prevalence: np.ndarray


def in_single_words(
    beta: np.ndarray,
    tokens: Sequence[str],
    prevalence: np.ndarray | None = None,
    reduce: Callable[[list[str]], list[str]] = list,
) -> Topics:
    """Compounds and n-grams are split, so that vocabularies can be compared. `reduce` may stem."""
    parts = pd.Series(tokens, dtype="str").str.lower().str.split("_").explode()
    columns, words = pd.factorize(pd.Series(reduce(parts.tolist())))
    split = sparse.csr_matrix((np.ones(len(parts)), (parts.index, columns)))
    return Topics(beta @ split, words, np.ones(len(beta)) if prevalence is None else prevalence)


def match_topics(chosen: Topics, other: Topics, noise: Topics) -> pd.DataFrame:
    """A row for each chosen topic: `matched_topic`, `similarity`, `chance`, `status` and `parts`.

    Only the words that both have are compared. `noise` is the chosen model fitted to shuffled
    words, and `chance` the best match that its median topic finds. `parts` are the topics of
    `other` that together stand for the chosen one.
    """
    shared = chosen.words.intersection(other.words, sort=False)
    ours, theirs, null = (t.beta[:, t.words.get_indexer(shared)] for t in (chosen, other, noise))
    background = chosen.prevalence @ ours
    similarity = topic_similarity(ours, theirs, background)
    # Not the best of them: one very common word, such as "RT", is a topic in any fit, noise too.
    chance = np.median(topic_similarity(null, theirs, background).max(axis=1))
    needed = max(chance + _MARGIN * (1 - chance), SAME_THEME)
    needed_to_merge = _HALF_OF_MERGER * needed
    owners = similarity.argmax(axis=0)
    rows = []
    for topic, best in enumerate(similarity.argmax(axis=1)):
        parts, closeness = np.array([best]), similarity[topic, best]
        if owners[best] == topic:
            status = "recurs" if closeness >= needed else "vanishes"
        else:
            status = "merges" if closeness >= needed_to_merge else "vanishes"
        offspring = np.flatnonzero((owners == topic) & (similarity[topic] > chance))
        if len(offspring) > 1:
            joined = other.prevalence[offspring] @ theirs[offspring]
            together = topic_similarity(ours[[topic]], joined[None], background).item()
            if together >= max(needed, closeness + _SPLIT_GAIN):
                status, parts = "splits", offspring
        rows.append((topic + 1, best + 1, closeness, chance, status, (parts + 1).tolist()))
    columns = ["topic", "matched_topic", "similarity", "chance", "status", "parts"]
    return pd.DataFrame(rows, columns=columns)


def judge_topics(matches: pd.DataFrame, cohesion: np.ndarray, baseline: np.ndarray) -> pd.DataFrame:
    """A `verdict` for each topic, from its `matches` (with the other model's `k`).

    It is `like noise` if its cohesion does not beat the `baseline` of shuffled words, and `weak` if
    only just. Otherwise it is `robust` if three quarters of the fits with at least as many topics
    find it, `fragile` if not, and `untested` without any.
    """
    topics = pd.RangeIndex(1, len(cohesion) + 1, name="topic")
    # A model with fewer topics has no room for them all, and is no test of any.
    comparable = matches[matches["k"] >= len(cohesion)]
    found = comparable["status"].isin(FOUND).groupby(comparable["topic"])
    table = pd.DataFrame({"found": found.sum(), "tested": found.size()}).reindex(
        topics, fill_value=0
    )
    table = table.assign(cohesion=cohesion, baseline=baseline)
    table["verdict"] = np.select(
        [
            cohesion <= baseline,
            cohesion < baseline + _NOISE_MARGIN,
            table["tested"] == 0,
            table["found"] >= _ROBUST_SHARE * table["tested"],
        ],
        ["like noise", "weak", "untested", "robust"],
        "fragile",
    )
    return table.reset_index()
