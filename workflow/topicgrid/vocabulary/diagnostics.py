"""What each step of a vocabulary removed."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.core.batches import row_batches
from topicgrid.vocabulary.counts import TokenCounts
from topicgrid.vocabulary.filters import compute_tf_idf, row_values, token_weights

FIRST_STEP = "all"


class Trail:
    """Follows counts through the filters, without keeping each version."""

    def __init__(self, counts: TokenCounts, step: str = FIRST_STEP) -> None:
        self.first = self.counts = counts
        self.tokens = counts.tokens.assign(
            count=counts.corpus_count, n_documents=counts.n_documents
        )
        self.emptied_by = np.full(len(counts.lengths), None)
        self.emptied_by[counts.lengths == 0] = "stop_words"
        self._removed_by = np.full(len(counts.tokens), None)
        self._is_short, self._is_long = _extreme_quarters(counts.lengths)
        self._steps: list[dict[str, Any]] = []
        self._sizes: list[pd.DataFrame] = []
        self.record(step, counts)

    def advance(self, step: str, counts: TokenCounts) -> None:
        """Move on to what `step` left, and note the documents that it emptied."""
        self.emptied_by[(self.counts.lengths > 0) & (counts.lengths == 0)] = step
        self.counts = counts

    def record(self, step: str, counts: TokenCounts) -> None:
        """Advance, and also note the tokens that `step` removed and its figures."""
        before = self.counts
        self.advance(step, counts)
        alive = counts.n_documents > 0
        is_gone = np.zeros(len(self.tokens), bool)
        is_gone[self.tokens.index.get_indexer(before.tokens.index[before.n_documents > 0])] = True
        is_gone[self.tokens.index.get_indexer(counts.tokens.index[alive])] = False
        self._removed_by[is_gone] = step

        def share_lost(documents: np.ndarray) -> float:
            had = before.lengths[documents].sum()
            return (had - counts.lengths[documents].sum()) / max(had, 1)

        self._steps.append(
            {
                "step": step,
                "n_types": int(alive.sum()),
                "n_occurrences": int(counts.lengths.sum()),
                "n_documents": np.count_nonzero(counts.lengths),
                "share_lost_by_short": share_lost(self._is_short),
                "share_lost_by_long": share_lost(self._is_long),
            }
        )
        sizes = pd.DataFrame({"n_types": alive, "n_occurrences": counts.corpus_count.astype(int)})
        by_size = sizes.groupby(counts.tokens["ngram"].to_numpy()).sum()
        self._sizes.append(by_size.rename_axis("ngram").reset_index().assign(step=step))

    @property
    def diagnostics(self) -> pd.DataFrame:
        """One row a step: what is left, what went, and what the shortest and longest lost."""
        table = pd.DataFrame(self._steps)
        for name in ("types", "occurrences", "documents"):
            table[f"removed_{name}"] = -table[f"n_{name}"].diff().fillna(0).astype(int)
        return table

    @property
    def by_ngram(self) -> pd.DataFrame:
        """`step`, `ngram`, `n_types`, `n_occurrences`."""
        table = pd.concat(self._sizes, ignore_index=True)
        return table[["step", "ngram", "n_types", "n_occurrences"]]

    @property
    def token_table(self) -> pd.DataFrame:
        """Every token, its figures before any filter, and the step that took its last row."""
        return self.tokens.assign(removed_by=pd.array(self._removed_by, "str"))


def _extreme_quarters(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = np.quantile(lengths[lengths > 0], [0.25, 0.75]) if lengths.any() else (0, 0)
    return lengths <= low, lengths >= high


def vocabulary_diagnostics(steps: Mapping[str, TokenCounts]) -> pd.DataFrame:
    """`Trail.diagnostics` for successive versions of one table of counts."""
    (name, first), *later = steps.items()
    trail = Trail(first, name)
    for name, counts in later:
        trail.record(name, counts)
    return trail.diagnostics


def tf_idf_curve(counts: TokenCounts, points: int = 60) -> pd.DataFrame:
    """The shares of types and occurrences that each tf-idf `threshold` would keep."""
    weights, highest = token_weights(counts, "tf_idf"), np.zeros(len(counts.tokens))

    def parts() -> Iterator[tuple[Any, np.ndarray]]:
        for part in row_batches(counts.matrix):
            yield part, row_values(TokenCounts(part, counts.tokens), "tf_idf", weights)

    for part, values in parts():
        np.maximum.at(highest, part.indices, values)
    top, lost = np.quantile(highest, 0.95) or 1.0, np.zeros(points + 2)
    for part, values in parts():
        bins = np.minimum(np.ceil(values * (points / top)), points + 1).astype(np.int32)
        lost += np.cumsum(np.bincount(bins, part.data, points + 2))
    thresholds = np.linspace(0, top, points + 1)
    return pd.DataFrame(
        {
            "threshold": thresholds,
            "types": 1 - np.searchsorted(np.sort(highest), thresholds, "right") / len(highest),
            "occurrences": 1 - lost[:-1] / lost[-1],
        }
    )


def harmful_steps(diagnostics: pd.DataFrame) -> list[str]:
    """A sentence for each step that empties many documents, or treats lengths very unequally."""
    warnings = []
    for step in diagnostics.itertuples():
        had = step.n_documents + step.removed_documents
        if step.removed_documents > 0.05 * had:
            warnings.append(f"{step.step} empties {step.removed_documents:,} of {had:,} documents.")
        long, short = step.share_lost_by_long, step.share_lost_by_short
        if abs(long - short) > 0.15 and max(long, short) > 2 * min(long, short):
            warnings.append(
                f"{step.step} takes {long:.0%} of the occurrences in the longest quarter of the "
                f"documents, and {short:.0%} in the shortest."
            )
    return warnings


def distinctive_tokens(counts: TokenCounts, groups: pd.Series, n: int = 10) -> pd.DataFrame:
    """Each group's n tokens of highest tf-idf, with the group as one document."""
    codes, names = pd.factorize(groups, sort=True)
    pooled = counts.sum_by(codes)
    table = pooled.to_frame(names, tf_idf=compute_tf_idf(pooled))
    table = table.rename(columns={"document_id": "group"})
    table = table.sort_values(["group", "tf_idf", "count"], ascending=[True, False, False])
    return table.groupby("group").head(n).astype({"token": "str"}).reset_index(drop=True)
