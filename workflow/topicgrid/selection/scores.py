"""All the scores of the models of one vocabulary."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.models.fit import Fit
from topicgrid.selection.choice import on_frontier
from topicgrid.selection.heldout import Completion
from topicgrid.selection.residuals import dispersion
from topicgrid.selection.settings import SelectionSettings
from topicgrid.selection.stability import agreement
from topicgrid.selection.word_scores import Cooccurrence, exclusivity

TOPIC_SCORES = ["coherence", "exclusivity", "npmi", "agreement"]


class Candidate(NamedTuple):
    """A model's name, its fit, the other starts' β, and its fit without the held-out documents."""

    model: str
    fit: Fit
    others: Sequence[np.ndarray] = ()
    without_heldout: Fit | None = None


def score_models(
    candidates: Iterable[Candidate],
    counts: Any,
    unfiltered: Any = None,
    completion: Completion | None = None,
    settings: SelectionSettings | None = None,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table of models and one of topics. `unfiltered` has the same tokens before any filter.

    `heldout_se` is the standard error of the difference from the best K on the frontier. Both
    predict the same documents, so how hard each document is cancels out.
    """
    settings = settings or SelectionSettings()
    fitted = Cooccurrence(counts)
    before_filters = fitted if unfiltered is None else Cooccurrence(unfiltered)
    rows: list[dict[str, Any]] = []
    topic_tables, totals = [], {}
    for model, fit, others, without_heldout in candidates:
        name = {"model": model, "k": len(fit.beta)}
        topics = pd.DataFrame(
            {
                **name,
                "topic": np.arange(1, len(fit.beta) + 1),
                "prevalence": fit.theta.mean(axis=0),
                "coherence": fitted.coherence(fit.beta, settings.n_words),
                "exclusivity": exclusivity(fit.beta, settings.n_words, settings.frex_weight),
                "npmi": before_filters.npmi(fit.beta, settings.n_words),
                "agreement": agreement(fit.beta, others),
            }
        )
        heldout = np.nan
        if completion and without_heldout and len(completion.lengths):
            totals[len(rows)] = completion.log_likelihoods(without_heldout)
            heldout = totals[len(rows)].sum() / completion.lengths.sum()
        topic_tables.append(topics)
        rows.append(
            name
            | topics[TOPIC_SCORES].mean().to_dict()
            | {"heldout": heldout, "heldout_se": np.nan}
            | {"dispersion": dispersion(counts, fit.theta, fit.beta)}
            | {key: getattr(fit, key) for key in ("family", "objective", "iterations", "converged")}
        )

    models = pd.DataFrame(rows).assign(frontier=False)
    for _, grid in models.groupby("model"):
        frontier = on_frontier(grid["coherence"].to_numpy(), grid["exclusivity"].to_numpy())
        models.loc[grid.index, "frontier"] = frontier
        scores = grid["heldout"][frontier].dropna()
        if completion and len(scores):
            for row in grid.index.intersection(list(totals)):
                differences = totals[row] - totals[scores.idxmax()]
                models.loc[row, "heldout_se"] = completion.standard_error(differences)
    return models, pd.concat(topic_tables, ignore_index=True)
