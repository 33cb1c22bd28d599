"""All the scores of the models of one vocabulary."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topicgrid.models.fit import Fit
from topicgrid.selection.choice import on_frontier
from topicgrid.selection.heldout import Completion
from topicgrid.selection.residuals import fit_dispersion
from topicgrid.selection.settings import SelectionSettings
from topicgrid.selection.similarity import topic_directions, topic_flows
from topicgrid.selection.stability import agreement
from topicgrid.selection.word_scores import SharedDocuments, exclusivity, top_indices

TOPIC_SCORES = ["coherence", "exclusivity", "npmi", "agreement"]


class Candidate(NamedTuple):
    """A model's name, its fit, the other starts' β, and its fit without the held-out documents."""

    model: str
    fit: Fit
    others: Sequence[np.ndarray] = ()
    without_heldout: Fit | None = None
    # If each group has its own topics: those of all the fitted documents, and of the held-out ones.
    groups: np.ndarray | None = None
    heldout_groups: np.ndarray | None = None


class Scores(NamedTuple):
    """A row for each model, for each of their topics, and for each link from one K to the next."""

    models: pd.DataFrame
    topics: pd.DataFrame
    flows: pd.DataFrame


def score_models(
    candidates: Iterable[Candidate],
    counts: Any,
    tokens: Sequence[str],
    unfiltered: Any = None,
    completion: Completion | None = None,
    settings: SelectionSettings | None = None,
) -> Scores:
    """Candidates come by model, then by rising K. `unfiltered` is `counts` before any row filter.

    `heldout_se` is the standard error of the difference from the best K on the frontier. Both
    predict the same documents, so how hard each document is cancels out.
    """
    settings = settings or SelectionSettings()
    fitted = SharedDocuments(counts)
    before_filters = fitted if unfiltered is None else SharedDocuments(unfiltered)
    rows: list[dict[str, Any]] = []
    topic_tables, flows, totals = [], [], {}
    background, words = np.asarray(counts.sum(axis=0)).ravel(), np.asarray(tokens, object)
    previous: dict[str, np.ndarray] = {}
    for model, fit, others, without_heldout, groups, heldout_groups in candidates:
        name = {"model": model, "k": len(fit.beta)}
        leaning = topic_directions(fit.beta, background)
        # The smallest K has no forerunner, and gives an empty table with the right columns.
        links = topic_flows(previous.get(model, fit.beta), fit.beta, background)
        flows.append(links[links["k"] < links["next_k"]].assign(model=model))
        previous = {model: fit.beta}
        topics = pd.DataFrame(
            {
                **name,
                "topic": np.arange(1, len(fit.beta) + 1),
                "words": [", ".join(top) for top in words[top_indices(leaning, 3)]],
                "top_words": [", ".join(top) for top in words[top_indices(leaning, 12)]],
                "prevalence": fit.theta.mean(axis=0),
                "coherence": fitted.coherence(fit.beta, settings.n_words),
                "exclusivity": exclusivity(fit.beta, settings.n_words, settings.frex_weight),
                "npmi": before_filters.npmi(fit.beta, settings.n_words),
                "agreement": agreement(fit.beta, others),
            }
        )
        heldout = residual = np.nan
        if "dispersion" in fit.scores:
            residual = fit_dispersion(counts, fit, groups)
        if "heldout" in fit.scores and completion and without_heldout and len(completion.lengths):
            totals[len(rows)] = completion.log_likelihoods(
                without_heldout.smoothed(), 1, heldout_groups
            )
            heldout = totals[len(rows)].sum() / completion.lengths.sum()
        topic_tables.append(topics)
        rows.append(
            name
            | topics[TOPIC_SCORES].mean().to_dict()
            | {"heldout": heldout, "heldout_se": np.nan}
            | {"dispersion": residual}
            | {
                key: getattr(fit, key)
                for key in ("family", "shares_from", "objective", "iterations", "converged")
            }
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
    return Scores(models, *(pd.concat(part, ignore_index=True) for part in (topic_tables, flows)))
