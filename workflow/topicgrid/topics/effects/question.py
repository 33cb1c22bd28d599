"""All that an effect needs besides a model, checked before any is fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.corpus.columns import find_covariate
from topicgrid.design.matrices import Design, as_numbers, build_design, require_values
from topicgrid.errors import StudyError, some
from topicgrid.topics.effects.clusters import MIN_CLUSTERS, Clusters, choose_clusters, text_codes
from topicgrid.topics.effects.comparisons import Comparison, Covariates, distinct_rows
from topicgrid.topics.effects.settings import EffectSettings
from topicgrid.topics.effects.tables import SCALE_ERROR

# How a note opens, by a fit's `shares_from`.
SHARES = {
    "words": "Each document's topic shares were measured from its words (after Hopkins and King "
    "2010), rescaled so as to depend little on the model's priors, and",
    "meaning": "Each document's topic shares were corrected for how often the model confuses "
    "topics (after Hopkins and King 2010), and",
    "theta": "Each document's topic shares were taken as the model gave them, with any pull "
    "towards its covariates, and",
}
_NOTE_ON_R = (
    "As in R's stm, topic shares drawn from the model's posterior were regressed on {formula} by "
    "least squares, with other covariates at their median or most frequent level. Documents count "
    "as independent, so the intervals are often too narrow."
)


@dataclass(repr=False)
class Question:
    """One named effect, for D documents in a fixed order."""

    name: str
    vary: list[str]  # stored names
    design: Design
    patterns: np.ndarray  # (D,), equal where design rows are
    weights: np.ndarray  # (D,), with mean 1
    clusters: np.ndarray  # (D,), numbered from 0
    cluster: str | None  # the column that gave them
    curves: Comparison
    contrasts: list[Comparison]
    profiles: list[Comparison]  # each varied covariate on its own
    values: pd.DataFrame  # the documents' varied covariates
    match_r: bool
    note: str  # what was done, in a few sentences
    weighting: list[str]  # a phrase for each kind of weight
    cluster_reason: str


def prepare_effect(
    name: str,
    settings: EffectSettings,
    documents: pd.DataFrame,
    author: str | None = None,
    at: Mapping[str, Sequence[Any]] | None = None,
) -> Question:
    """Check `settings` against the documents, and choose weights, clusters and values.

    `at` gives a varied covariate's values in place of the usual grid, and the points to compare.
    """
    key = f"effects.{name}"
    design = build_design(settings.formula or "~ 1", documents, f"{key}.formula")
    if not design.columns:
        raise StudyError(f"{key}.formula: it names no covariate. Give one, as in `~ party`.")
    vary = _varied(settings.vary, design, documents, key)
    weights, weighting = _weights(settings, documents, key)
    formula = design.formula.strip().removeprefix("~").strip()
    if settings.match_r:
        if weighting or settings.cluster:
            raise StudyError(
                f"{key}: R's method has no clusters or weights. Take out those keys, or `match_r`."
            )
        codes, column, note = np.arange(len(documents)), None, _NOTE_ON_R.format(formula=formula)
    else:
        clusters = choose_clusters(documents, design, vary, settings.cluster, author, key)
        n_clusters = int(np.count_nonzero(np.bincount(clusters.codes, weights)))
        if n_clusters < MIN_CLUSTERS:
            raise StudyError(
                f"{key}.weights: only {n_clusters} cluster(s) have a weight above 0, but "
                f"intervals need at least {MIN_CLUSTERS}. Correct the weights."
            )
        codes, column = clusters.codes, clusters.column
        note = _note(formula, len(design.columns) > len(vary), weighting, clusters, n_clusters)
    # Ids and zero-padded numbers are kept as text, but a spline reads them as numbers.
    typed = [
        c for c in design.columns if not design.levels(c) and documents[c].dtype.kind not in "iufM"
    ]
    table = documents[design.columns].assign(**{c: pd.to_numeric(documents[c]) for c in typed})
    covariates = Covariates(table, design, weights, codes, settings.match_r)
    at, compared = (
        {_varied_column(name, vary, documents, key): values for name, values in given.items()}
        for given in (at or {}, settings.at)
    )
    covariates.check_points(compared, key)
    return Question(
        name=name,
        vary=vary,
        design=design,
        patterns=distinct_rows(covariates.table)[1],
        weights=weights,
        clusters=codes,
        cluster=column,
        curves=covariates.curves(vary, at, key),
        contrasts=covariates.contrasts(vary, settings.reference, at | compared, key),
        profiles=covariates.profiles(vary),
        values=table[vary],
        match_r=settings.match_r,
        note=note,
        weighting=weighting,
        cluster_reason="" if settings.match_r else clusters.reason,
    )


def _varied(names: list[str], design: Design, documents: pd.DataFrame, key: str) -> list[str]:
    vary = list(dict.fromkeys(find_covariate(name, documents, f"{key}.vary") for name in names))
    for column in vary:
        if column not in design.columns:
            raise StudyError(
                f"{key}.vary: {column!r} is not in the formula {design.formula!r}. Add it there, "
                f"or vary one of {some(design.columns)}."
            )
    return vary or design.columns[:1]


def _varied_column(name: str, vary: list[str], documents: pd.DataFrame, key: str) -> str:
    if (column := find_covariate(name, documents, f"{key}.at")) not in vary:
        raise StudyError(f"{key}.at: {name!r} is not varied. Add it to `vary`.")
    return column


def _weights(
    settings: EffectSettings, documents: pd.DataFrame, key: str
) -> tuple[np.ndarray, list[str]]:
    """The weights, and a phrase for each kind."""
    weights, phrases = np.ones(len(documents)), []
    if settings.weights:
        column = find_covariate(settings.weights, documents, f"{key}.weights")
        require_values(documents, column, f"{key}.weights")
        values = documents[column]
        weights = as_numbers(values)
        is_bad = ~(np.isfinite(weights) & (weights >= 0)) | (values.dtype.kind == "M")
        if is_bad.any() or not weights.any():
            shown = some(values[is_bad].unique()) if is_bad.any() else "only zeros"
            raise StudyError(
                f"{key}.weights: {column!r} holds {shown}, but weights are numbers of 0 or more, "
                "and some are above 0. Correct them."
            )
        phrases.append(f"by {column}")
    if settings.count_texts_once:
        texts = text_codes(documents)
        weights = weights / np.bincount(texts)[texts]
        phrases.append("so that each source text counts once")
    return weights / weights.mean(), phrases


def _note(formula: str, has_others: bool, weighting: list[str], clusters: Clusters, n: int) -> str:
    averaged = ", with other covariates averaged over the corpus" if has_others else ""
    weighted = f" Documents were weighted {' and '.join(weighting)}." if weighting else ""
    return (
        f"{SHARES['words']} regressed on {formula} by fractional logit{averaged}."
        f"{weighted} The 95% intervals allow for {n:,} clusters (Bell and McCaffrey 2002), by "
        f"{clusters.reason}, and for an error of {SCALE_ERROR:.0%} in the scale of the shares."
    )
