"""A study's effects, asked of any of its fits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.core.tables import stack
from topicgrid.kernels.threads import block_map
from topicgrid.models.fit import Fit
from topicgrid.topics.effects import observed
from topicgrid.topics.effects.estimation import Answers
from topicgrid.topics.effects.like_r import estimate_like_r, mean_nu_of
from topicgrid.topics.effects.question import SHARES, prepare_effect
from topicgrid.topics.effects.settings import EffectSettings
from topicgrid.topics.effects.trends import at_extremes, summarise_profiles
from topicgrid.topics.languages import own_languages, shares_by_language
from topicgrid.vocabulary.placement import CountedCorpus

_ESTIMATE = "estimate std_error low high"
_COLUMNS = {
    "effects": f"effect topic {_ESTIMATE}",
    "contrasts": f"effect topic covariate level reference {_ESTIMATE} p_value is_language",
    "coefficients": f"effect topic term {_ESTIMATE} p_value",
    "trends": "effect topic covariate p_value peak peak_share trough trough_share first "
    "first_share last last_share is_language",
    "observed": observed.COLUMNS,
}
# By name, the topics (from 1) whose shares are summed: a theme, or the parts of a split topic.
Sums = Mapping[Any, Sequence[int]]


class QuestionSet:
    """Prepared on all the documents, so that every fit is asked about the same values.

    Raises a StudyError for an effect that cannot be estimated.
    """

    def __init__(
        self,
        documents: pd.DataFrame,
        effects: Mapping[str, Any],
        author: str | None = None,
        threads: int = 1,
    ) -> None:
        self._languages, self._author, self._threads = documents["language"], author, threads
        self._settings = {name: EffectSettings.check(effect) for name, effect in effects.items()}
        self.questions = [
            prepare_effect(name, settings, documents, author)
            for name, settings in self._settings.items()
        ]

    def describe(self) -> dict[str, dict[str, Any]]:
        """What reports say of each effect."""
        return {
            q.name: {
                "formula": q.design.formula,
                "vary": q.vary,
                "categories": [column for column in q.vary if q.design.levels(column)],
                "has_points": bool(self._settings[q.name].at),
                "cluster": q.cluster,
                **{key: getattr(q, key) for key in ("cluster_reason", "weighting", "match_r")},
                "ignores_authors": bool(self._author and self._settings[q.name].cluster)
                and q.cluster in ("text_id", "document_id"),
                "n_clusters": int(np.count_nonzero(np.bincount(q.clusters, q.weights))),
                "notes": {kind: q.note.replace(SHARES["words"], SHARES[kind]) for kind in SHARES},
            }
            for q in self.questions
        }

    def shares(self, fit: Fit, corpus: CountedCorpus, sums: Sums | None = None) -> np.ndarray:
        """What is regressed: a row for each document, and a column for each topic or sum."""
        placement, shares = corpus.placement, fit.unshrunk(fit.theta)
        if fit.shares_from == "words":
            from topicgrid.topics.effects.shares import effect_shares  # It alone needs numba.

            fit = replace(fit, theta=placement.training.of_theta(fit.theta))
            fitted = None if corpus.training is corpus.counts else corpus.training
            shares = placement.with_copies(
                effect_shares(fit, corpus.counts, self._threads, fitted, corpus.groups)
            )
        return placement.by_document(_summed(shares, sums), len(self._languages))

    def estimate(
        self, fit: Fit, corpus: CountedCorpus, sums: Sums | None = None
    ) -> dict[str, pd.DataFrame]:
        """Every table, for each topic or for `sums`, which take the default method."""
        shares = self.shares(fit, corpus, sums)
        theta = corpus.placement.by_document(fit.theta, len(shares))
        names = list(sums or range(1, len(fit.beta) + 1))
        by_language, found = self._by_language(shares, _summed(theta, sums), fit), []
        with block_map(self._threads) as each:
            for question in self.questions:
                answers = Answers(question, shares, names, each)
                if question.match_r and not sums:
                    usual = estimate_like_r(question, theta, mean_nu_of(fit, question.name))
                else:
                    usual = answers.tables()
                tables = usual._asdict() | {"trends": summarise_profiles(answers.profiles())}
                mix = None if by_language is None else Answers(question, by_language, names, each)
                _mark_language_effects(tables["contrasts"], tables["trends"], mix)
                tables["observed"] = observed.observed_shares(question, shares, names)
                found.append(tables)
        stacked = {n: stack([t[n] for t in found], columns) for n, columns in _COLUMNS.items()}
        regressed = corpus.placement.all.of_documents(pd.DataFrame(shares, columns=names))
        regressed = regressed.add_prefix("topic_").reset_index(drop=True)
        regressed.insert(0, "document_id", pd.array(corpus.placement.ids, "str"))
        return stacked | {"shares": regressed}

    def compare(
        self, fit: Fit, corpus: CountedCorpus, sums: Sums, trends: pd.DataFrame
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """For specification curves: the contrasts, and the differences between the peaks and
        troughs of another fit's `trends`. Every fit takes the default method."""
        shares, contrasts, profiles = self.shares(fit, corpus, sums), [], []
        with block_map(self._threads) as each:
            for question in self.questions:
                answers = Answers(question, shares, list(sums), each)
                contrasts.append(answers.contrasts())
                profiles.append(answers.profiles())
        return pd.concat(contrasts), at_extremes(trends, pd.concat(profiles))

    def _by_language(self, shares: np.ndarray, theta: np.ndarray, fit: Fit) -> np.ndarray | None:
        """The shares that documents would have by their language alone, in the topics that belong
        to one. Other topics get a constant, unless they are the few."""
        is_shared = own_languages(theta, self._languages, fit).isna().to_numpy()
        if is_shared.all():
            return None
        is_shared = is_shared & (is_shared.mean() >= 0.5)
        means = shares_by_language(shares, self._languages)
        expected = means.reindex(self._languages).fillna(means.min()).to_numpy()
        return np.where(np.isnan(shares), np.nan, np.where(is_shared, 0.5, expected))


def _summed(shares: np.ndarray, sums: Sums | None) -> np.ndarray:
    if not sums:
        return shares
    return np.column_stack([shares[:, np.array(parts) - 1].sum(axis=1) for parts in sums.values()])


def _mark_language_effects(
    contrasts: pd.DataFrame, trends: pd.DataFrame, by_language: Answers | None
) -> None:
    """`is_language`: half of the difference or more follows from the mix of languages."""
    contrasts["is_language"], trends["is_language"] = False, False
    if by_language:
        explained = by_language.contrasts()["estimate"] / contrasts["estimate"]
        contrasts["is_language"] = explained >= 0.5
        explained = at_extremes(trends, by_language.profiles())["estimate"]
        trends["is_language"] = explained / (trends["peak_share"] - trends["trough_share"]) >= 0.5


def theme_tables(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """From the estimates for themes, if there are any."""
    return {
        f"theme_{name}": tables.get(name, stack([], _COLUMNS[name])).rename(
            columns={"topic": "theme"}
        )
        for name in ("effects", "contrasts", "trends", "observed")
    }
