"""One chosen model's topics in every other fit of a study."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.core.tables import stack
from topicgrid.topics.robustness import Topics, in_single_words, match_topics
from topicgrid.vocabulary.stems import reduce_words

_COLUMNS = "topic vocabulary model k start matched_topic similarity chance status parts"


class FittedTopics(NamedTuple):
    """The topics of one start of one fit."""

    name: dict[str, Any]  # its `vocabulary`, `model`, `k` and `start`
    beta: np.ndarray  # (K, V)
    tokens: Sequence[str]
    totals: np.ndarray  # (V,), how often the tokens occur
    normalization: str  # `none`, `stem` or `lemma`

    def on_sample(self, beta: np.ndarray) -> "FittedTopics":
        """The same model's topics from a sample of the documents, which count as start 0."""
        return self._replace(name=self.name | {"start": 0}, beta=beta)


def mixture_weights(beta: np.ndarray, totals: np.ndarray, iterations: int = 20) -> np.ndarray:
    """(K,) the mix of topics that best gives the tokens' frequencies, by EM.

    It serves as prevalence for any start, although only the best one's θ is stored.
    """
    weights = np.full(len(beta), 1 / len(beta))
    for _ in range(iterations):
        weights *= beta @ (totals / np.maximum(weights @ beta, 1e-100)) / totals.sum()
    return weights


def match_across(
    chosen: FittedTopics, others: Iterable[FittedTopics], noise: np.ndarray, language: str
) -> pd.DataFrame:
    """`match_topics` in each of the others. `noise` is β fitted to shuffled words."""

    def words(fitted: FittedTopics, methods: set[str]) -> Topics:
        # Bring a vocabulary to the other's level: lemmas are stemmed too, but nothing twice.
        method = next((m for m in ("stem", "lemma") if m in methods), "none")
        reduce: Any = partial(reduce_words, method=method, language=language)
        weights = mixture_weights(fitted.beta, fitted.totals)
        is_there = fitted.normalization == method
        return in_single_words(fitted.beta, fitted.tokens, weights, list if is_there else reduce)

    tables, ours = [], {}
    for other in others:
        # Neither the chosen fit tests it, nor its twin on a vocabulary that came out the same.
        if np.array_equal(other.beta, chosen.beta):
            continue
        methods = {chosen.normalization, other.normalization}
        if other.normalization not in ours:
            both = chosen, chosen._replace(beta=noise)
            ours[other.normalization] = [words(fitted, methods) for fitted in both]
        own, null = ours[other.normalization]
        tables.append(match_topics(own, words(other, methods), null).assign(**other.name))
    return stack(tables, _COLUMNS)[_COLUMNS.split()]
