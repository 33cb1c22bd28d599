"""Filters on whole tokens, and on single (document, token) rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from topicgrid.compiling import kernel
from topicgrid.vocabulary.counts import TokenCounts
from topicgrid.vocabulary.settings import Grouping, Metric, QuantileSettings, VocabularySettings


def filter_vocabulary(counts: TokenCounts, **limits: Any) -> TokenCounts:
    """Apply a vocabulary's keys from `min_documents` to `max_types`."""
    settings = VocabularySettings.check(limits)
    return [counts, *(kept for _, _, kept in filter_tokens(counts, settings))][-1]


def filter_tokens(
    counts: TokenCounts, settings: VocabularySettings
) -> Iterator[tuple[str, float, TokenCounts]]:
    """For each filter on whole tokens that is set: its key, its value and what it leaves."""
    total = int(np.count_nonzero(counts.lengths))
    limits = settings.model_dump()
    tests = {
        "min_documents": lambda limit: counts.n_documents >= limit,
        "min_document_share": lambda limit: counts.n_documents / total >= limit,
        "max_documents": lambda limit: counts.n_documents <= limit,
        "max_document_share": lambda limit: counts.n_documents / total <= limit,
        "min_count": lambda limit: counts.corpus_count >= limit,
        "max_count": lambda limit: counts.corpus_count <= limit,
        "max_types": lambda limit: _most_frequent(counts, limit),
    }
    for key, test in tests.items():
        if limits[key] is not None:
            counts = counts.keep_tokens(test(limits[key]))
            yield key, limits[key], counts


def _most_frequent(counts: TokenCounts, n: int) -> np.ndarray:
    alphabetical = counts.tokens["token"].argsort().to_numpy()
    return np.sort(alphabetical[np.argsort(-counts.corpus_count[alphabetical], kind="stable")[:n]])


def token_weights(counts: TokenCounts, metric: Metric) -> np.ndarray:
    """(V,) the factor of a metric that is learnt from the corpus."""
    if metric in ("idf", "tf_idf"):
        return np.log(np.count_nonzero(counts.lengths) / np.maximum(counts.n_documents, 1))
    if metric in ("corpus_count", "n_documents"):
        return getattr(counts, metric).astype(float)
    return np.ones(len(counts.tokens))


def row_values(counts: TokenCounts, metric: Metric, weights: np.ndarray) -> np.ndarray:
    """A metric for each stored entry, given its `token_weights`."""
    values = weights[counts.matrix.indices]
    if metric in ("tf", "tf_idf"):
        values *= counts.matrix.data / counts.by_row(counts.lengths)
    elif metric == "count":
        values *= counts.matrix.data
    return values


def compute_tf_idf(counts: TokenCounts) -> np.ndarray:
    """(count / the document's total) · ln(D / df) for each stored entry."""
    return row_values(counts, "tf_idf", token_weights(counts, "tf_idf"))


@dataclass(frozen=True)
class RowFilter:
    """Keeps rows strictly above a threshold, with all that it learnt from the training side.

    thresholds: by n-gram size, from size 0. Within documents there is only the quantile.
    """

    step: str
    metric: Metric
    weights: np.ndarray
    thresholds: np.ndarray | None
    quantile: float = 0.0

    def apply(self, counts: TokenCounts) -> TokenCounts:
        """Filter counts that have the tokens from which this was learnt."""
        values = row_values(counts, self.metric, self.weights)
        if self.thresholds is None:
            kept = _above_within_documents(values, counts.matrix.indptr, self.quantile)
        else:
            kept = values > self.thresholds[counts.tokens["ngram"]][counts.matrix.indices]
        return counts.keep_rows(kept)


def learn_threshold(counts: TokenCounts, step: str, threshold: float) -> RowFilter:
    """A fixed tf-idf threshold."""
    thresholds = np.full(counts.tokens["ngram"].max() + 1, threshold)
    return RowFilter(step, "tf_idf", token_weights(counts, "tf_idf"), thresholds)


def learn_quantile(counts: TokenCounts, step: str, rule: QuantileSettings) -> RowFilter:
    """Thresholds by linear interpolation."""
    weights = token_weights(counts, rule.metric)
    if rule.by == "document":
        return RowFilter(step, rule.metric, weights, None, rule.quantile)
    values = row_values(counts, rule.metric, weights)
    sizes = counts.tokens["ngram"].to_numpy()
    thresholds = np.zeros(sizes.max() + 1)
    if rule.by == "all":
        thresholds[:] = np.quantile(values, rule.quantile)
    else:
        row_sizes = sizes[counts.matrix.indices]
        for size in np.unique(sizes[counts.n_documents > 0]):
            thresholds[size] = np.quantile(values[row_sizes == size], rule.quantile)
    return RowFilter(step, rule.metric, weights, thresholds, rule.quantile)


def filter_group_quantile(
    counts: TokenCounts, quantile: float, metric: Metric = "tf_idf", by: Grouping = "ngram"
) -> TokenCounts:
    """Keep the rows strictly above a quantile. Each document's highest survive `by="document"`."""
    rule = QuantileSettings.check({"quantile": quantile, "metric": metric, "by": by})
    return learn_quantile(counts, "quantile", rule).apply(counts)


@kernel
def _above_within_documents(values: np.ndarray, bounds: np.ndarray, quantile: float) -> np.ndarray:
    kept = np.empty(len(values), np.bool_)
    for document in range(len(bounds) - 1):
        ordered = np.sort(values[bounds[document] : bounds[document + 1]])
        for i in range(bounds[document], bounds[document + 1]):
            # No value lies between the interpolated quantile and the one just under it.
            under = ordered[int(quantile * (len(ordered) - 1) + 1e-9)]
            kept[i] = values[i] > under or values[i] == ordered[-1]
    return kept
