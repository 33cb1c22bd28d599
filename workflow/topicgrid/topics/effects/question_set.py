"""A study's effects, asked of any of its fits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.core.tables import stack
from topicgrid.models.fit import Fit
from topicgrid.topics.effects.estimation import estimate_contrasts, estimate_effect
from topicgrid.topics.effects.like_r import estimate_like_r, mean_nu_of
from topicgrid.topics.effects.question import SHARES, prepare_effect
from topicgrid.topics.effects.settings import EffectSettings
from topicgrid.vocabulary.placement import CountedCorpus

_ESTIMATE = "estimate std_error low high"
_COLUMNS = {
    "effects": f"effect topic {_ESTIMATE}",
    "contrasts": f"effect topic covariate level reference {_ESTIMATE} p_value",
    "coefficients": f"effect topic term {_ESTIMATE} p_value",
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
        self._n_documents, self._threads = len(documents), threads
        self._questions = [
            prepare_effect(name, EffectSettings.check(effect), documents, author)
            for name, effect in effects.items()
        ]

    def describe(self) -> dict[str, dict[str, Any]]:
        """What reports say of each effect."""
        return {
            q.name: {
                "formula": q.design.formula,
                "vary": q.vary,
                "categories": [column for column in q.vary if q.design.levels(column)],
                "cluster": q.cluster,
                "note": q.note,
                "note_on_theta": q.note.replace(SHARES["words"], SHARES["theta"]),
            }
            for q in self._questions
        }

    def estimate(
        self, fit: Fit, corpus: CountedCorpus, sums: Sums | None = None
    ) -> dict[str, pd.DataFrame]:
        """The three tables, for every topic or for `sums`, which take the default method."""
        shares, found = self._shares(fit, corpus, sums), []
        for question in self._questions:
            if question.match_r and not sums:
                theta = corpus.placement.by_document(fit.theta, self._n_documents)
                found.append(estimate_like_r(question, theta, mean_nu_of(fit, question.name)))
            else:
                names = list(sums) if sums else None
                found.append(estimate_effect(question, shares, names, self._threads))
        return {
            name: stack([getattr(tables, name) for tables in found], columns)
            for name, columns in _COLUMNS.items()
        }

    def contrasts(self, fit: Fit, corpus: CountedCorpus, sums: Sums) -> pd.DataFrame:
        """For a specification curve, which takes the default method in every fit."""
        shares = self._shares(fit, corpus, sums)
        tables = [estimate_contrasts(q, shares, list(sums), self._threads) for q in self._questions]
        return stack(tables, _COLUMNS["contrasts"])

    def _shares(self, fit: Fit, corpus: CountedCorpus, sums: Sums | None) -> np.ndarray:
        """A row for each document, and a column for each topic or sum."""
        if not self._questions:
            return np.empty((0, 0))
        placement, shares = corpus.placement, fit.theta
        if fit.shares_from == "words":
            from topicgrid.topics.effects.shares import effect_shares  # It alone needs numba.

            fit = replace(fit, theta=placement.training.of_theta(fit.theta))
            fitted = None if corpus.training is corpus.counts else corpus.training
            shares = placement.with_copies(effect_shares(fit, corpus.counts, self._threads, fitted))
        if sums:
            shares = np.column_stack(
                [shares[:, np.array(parts) - 1].sum(axis=1) for parts in sums.values()]
            )
        return placement.by_document(shares, self._n_documents)


def theme_tables(tables: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """`theme_effects` and `theme_contrasts` from the estimates for themes, if there are any."""
    return {
        f"theme_{name}": tables.get(name, stack([], _COLUMNS[name])).rename(
            columns={"topic": "theme"}
        )
        for name in ("effects", "contrasts")
    }
