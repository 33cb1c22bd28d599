"""A study's effects, asked of any of its fits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from topicgrid.models.fit import Fit
from topicgrid.study.documents import read_covariates
from topicgrid.study.vocabulary_files import VocabularyFiles
from topicgrid.tables import stack
from topicgrid.topics.effects.estimation import estimate_contrasts, estimate_effect
from topicgrid.topics.effects.like_r import estimate_like_r, mean_nu_of
from topicgrid.topics.effects.question import Question, prepare_effect
from topicgrid.topics.effects.settings import EffectSettings
from topicgrid.topics.effects.shares import effect_shares

_ESTIMATE = "estimate std_error low high"
_COLUMNS = {
    "effects": f"effect topic {_ESTIMATE}",
    "contrasts": f"effect topic covariate level reference {_ESTIMATE} p_value",
    "coefficients": f"effect topic term {_ESTIMATE} p_value",
}
# By name, the topics (from 1) whose shares are summed: a theme, or the parts of a split topic.
Sums = Mapping[Any, Sequence[int]]


class Questions:
    """Prepared on all the documents, so that every fit is asked about the same values.

    `settings` holds the configuration's `effects` and `corpus.author`.
    """

    def __init__(
        self, documents: str | Path, settings: Mapping[str, Any], threads: int = 1
    ) -> None:
        self.documents, self.settings, self.threads = read_covariates(documents), settings, threads

    @cached_property
    def prepared(self) -> list[Question]:
        """Raises a StudyError for an effect that cannot be estimated."""
        author = self.settings["corpus"]["author"]
        return [
            prepare_effect(name, EffectSettings.check(effect), self.documents, author)
            for name, effect in self.settings["effects"].items()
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
            }
            for q in self.prepared
        }

    def estimate(
        self, fit: Fit, vocabulary: VocabularyFiles, sums: Sums | None = None
    ) -> dict[str, pd.DataFrame]:
        """The three tables, for every topic or for `sums`, which take the default method."""
        shares, found = self._shares(fit, vocabulary, sums), []
        for question in self.prepared:
            if question.match_r and not sums:
                theta = self._by_document(fit.theta, vocabulary)
                found.append(estimate_like_r(question, theta, mean_nu_of(fit, question.name)))
            else:
                found.append(
                    estimate_effect(question, shares, list(sums) if sums else None, self.threads)
                )
        return {
            name: stack([getattr(tables, name) for tables in found], columns)
            for name, columns in _COLUMNS.items()
        }

    def contrasts(self, fit: Fit, vocabulary: VocabularyFiles, sums: Sums) -> pd.DataFrame:
        """For a specification curve, which takes the default method in every fit."""
        shares = self._shares(fit, vocabulary, sums)
        tables = [estimate_contrasts(q, shares, list(sums), self.threads) for q in self.prepared]
        return stack(tables, _COLUMNS["contrasts"])

    def _shares(self, fit: Fit, vocabulary: VocabularyFiles, sums: Sums | None) -> np.ndarray:
        if not self.prepared:
            return np.empty((0, 0))
        fit = replace(fit, theta=fit.theta[vocabulary.is_training])
        fitted = None if vocabulary.training is vocabulary.counts else vocabulary.training
        shares = effect_shares(fit, vocabulary.counts, self.threads, fitted)
        if sums:
            shares = np.column_stack(
                [shares[:, np.array(p) - 1].sum(axis=1) for p in sums.values()]
            )
        return self._by_document(shares[vocabulary.rows["row"]], vocabulary)

    def _by_document(self, values: np.ndarray, vocabulary: VocabularyFiles) -> np.ndarray:
        spread = np.full((len(self.documents), values.shape[1]), np.nan)
        spread[vocabulary.rows["document"]] = values
        return spread
