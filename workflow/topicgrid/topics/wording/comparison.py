"""Which of a topic's words a group uses more than the other groups do.

Each count is shared among the topics by their responsibility for it. A word's share of what a
document has of a topic is then regressed on the group and the other covariates. Responsibilities
come from the marginal topics: a group's own would put the very difference into every one of its
speakers, and make one speaker's word look like the group's.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.special import ndtr, stdtr, stdtrit

from topicgrid.core.tables import stack
from topicgrid.kernels.threads import block_map
from topicgrid.selection.heldout import cell_probabilities
from topicgrid.selection.word_scores import top_indices
from topicgrid.topics.effects.discoveries import are_discoveries
from topicgrid.topics.wording.sides import Sides

COLUMNS = "topic covariate level token estimate low high share others count p_value clear"
MOST_WORDS, FEWEST_TOKENS, LEAST_RATIO, FALSE_SHARE = 300, 10, 1.5, 0.025
_MOST_COUNTS = 10_000_000  # Beyond these, a sample of the documents will do.
# A word that a topic only ever has a small part of would show another topic's differences.
_LEAST_RESPONSIBILITY = 0.4
_LEAST_TOKENS = 0.2  # of a topic, in a document that counts towards it
_MOST_LEVERAGE = 0.99


def compare_wording(
    beta: np.ndarray,
    theta: np.ndarray,
    counts: Any,
    tokens: Sequence[str],
    sides: Sequence[Sides],
    threads: int = 1,
) -> pd.DataFrame:
    """For each `topic`, `covariate` and `level`, the tested tokens that it uses more.

    `share` and `others` are a token's adjusted shares of the topic, and `estimate` their
    difference. It is `clear` if it passes the correction for all the tests of its topic and
    covariate, and the one share is `LEAST_RATIO` times the other.
    """
    if not sides:
        return stack([], COLUMNS)
    counts = sparse.csr_array(counts, dtype=float)
    if counts.nnz > _MOST_COUNTS:
        is_drawn = np.random.default_rng(1).random(len(theta)) < _MOST_COUNTS / counts.nnz
        counts, theta = counts[is_drawn], theta[is_drawn]
        sides = [side.of(lambda values: values[is_drawn]) for side in sides]
    scaled, probabilities = (
        counts.copy(),
        np.maximum(cell_probabilities(counts, theta, beta), 1e-300),
    )
    scaled.data /= probabilities
    lengths, totals = theta * (scaled @ beta.T), beta * (scaled.T @ theta).T
    squared = sparse.csr_array(
        (scaled.data / probabilities, scaled.indices, scaled.indptr), scaled.shape
    )
    is_own = beta**2 * (squared.T @ theta**2).T >= _LEAST_RESPONSIBILITY * totals
    totals = np.where(is_own & (totals >= FEWEST_TOKENS), totals, 0)
    by_token, names = scaled.tocsc(), np.asarray(tokens, object)

    def compare(topic: int) -> list[pd.DataFrame]:
        columns = top_indices(totals[[topic]], MOST_WORDS)[0]
        columns, rows = (
            columns[totals[topic, columns] > 0],
            np.flatnonzero(lengths[:, topic] >= _LEAST_TOKENS),
        )
        own = sparse.csr_array(
            by_token[:, columns].tocsr()[rows] * beta[topic, columns] * theta[rows, topic, None]
        )
        labels = {"token": names[columns], "count": totals[topic, columns]}
        tables = []
        for side in sides if len(columns) else ():
            if len(
                table := _compare_levels(
                    own, lengths[rows, topic], side.of(lambda x: x[rows]), labels
                )
            ):
                tables.append(table.assign(topic=topic + 1, covariate=side.covariate))
        return tables

    with block_map(threads) as each:
        found = [table for tables in each(compare, range(len(beta))) for table in tables]
    return stack(found, COLUMNS)[COLUMNS.split()]


def _compare_levels(
    counts: sparse.csr_array, lengths: np.ndarray, side: Sides, labels: dict[str, np.ndarray]
) -> pd.DataFrame:
    weights = side.weights * (side.levels >= 0)
    root = np.sqrt(weights * lengths)[:, None]
    if not root.any():
        return pd.DataFrame()
    others = side.others - np.average(side.others, 0, root[:, 0] ** 2) * (
        np.ptp(side.others, axis=0) > 0
    )
    others = root * others
    basis = linalg.orth(others / np.maximum(np.linalg.norm(others, axis=0), 1e-300), 1e-7)
    clusters = np.unique(side.clusters, return_inverse=True)[1]
    scaled = sparse.csr_array(counts * (np.sqrt(weights / lengths))[:, None])
    overall = root[:, 0] @ scaled / (root**2).sum()
    parts: list[dict[str, Any]] = []
    for level, name in enumerate(side.names):
        is_in = root[:, 0] * (side.levels == level)
        # Of two levels, one's difference is the other's with the sign turned.
        if len(side.names) == 2 and parts:
            test = {**parts[0], "estimate": -parts[0]["estimate"], "score": -parts[0]["score"]}
        elif not (test := _test(scaled, is_in, basis, root[:, 0], clusters)):
            continue
        mix = is_in @ is_in / (root**2).sum()
        shares = {
            "share": overall + (1 - mix) * test["estimate"],
            "others": overall - mix * test["estimate"],
        }
        parts.append(
            test | labels | {key: x.clip(0) for key, x in shares.items()} | {"level": name}
        )
    if not parts:
        return pd.DataFrame()
    table = pd.concat(map(pd.DataFrame, parts), ignore_index=True)
    estimate, error, df = (table[column] for column in ("estimate", "std_error", "df"))
    margin = stdtrit(df, 0.975) * error
    p_values = np.maximum(stdtr(df, -estimate / error), ndtr(-table["score"]))
    is_clear = are_discoveries(p_values, FALSE_SHARE) & (
        table["share"] >= LEAST_RATIO * table["others"]
    )
    table = table.assign(low=estimate - margin, high=estimate + margin, p_value=p_values)
    table["clear"] = is_clear & (table["low"] > 0)
    return table[estimate > 0].sort_values(["level", "estimate"], ascending=[True, False])


def _test(
    values: sparse.csr_array,
    is_in: np.ndarray,
    basis: np.ndarray,
    root: np.ndarray,
    clusters: np.ndarray,
) -> dict[str, Any]:
    """Least squares for every column of `values` (D, W) on `is_in` and an orthonormal `basis`.

    All are multiplied by the `root` of their weights. The `score` test takes its variance from
    the fit without the group, so it needs many clusters that agree, however little some vary.
    """
    own = is_in - basis @ (basis.T @ is_in)
    if (size := np.linalg.norm(own)) <= 1e-3 * np.linalg.norm(is_in):
        return {}
    design = np.column_stack([basis, own / size])
    by_cluster = sparse.csr_array((own / size, (clusters, np.arange(len(clusters)))))
    sums, pulls, coefficients = by_cluster @ values, by_cluster @ design, (values.T @ design).T
    parts = pulls[:, -1]
    rest = 1 - np.minimum((pulls**2).sum(axis=1) / np.maximum(parts, 1e-300), _MOST_LEVERAGE)

    def squares(gains: np.ndarray, n: int) -> np.ndarray:
        """Σ gains (sums − pulls × coefficients)², over the first n coefficients, kept sparse."""
        fitted, weighted = coefficients[:n], pulls[:, :n] * gains[:, None]
        cross = weighted.T @ pulls[:, :n] @ fitted - 2 * (sums.T @ weighted).T
        return np.maximum(gains @ sums.power(2) + (fitted * cross).sum(axis=0), 1e-300)

    # What each cluster adds to the variance: by its tokens' chance, and by its own habits.
    habits = (by_cluster @ root) ** 2
    added = parts + habits / max(habits.sum(), 1)
    df = added.sum() ** 2 / (added**2 / rest).sum()
    return {
        "estimate": coefficients[-1] / size,
        "std_error": np.sqrt(squares(1 / rest, design.shape[1])) / size,
        "df": max(df, 1),
        "score": coefficients[-1] / np.sqrt(squares(np.ones(len(rest)), basis.shape[1])),
    }
