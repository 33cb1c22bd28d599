"""A model's folder: its best start, the other starts' β, and its held-out fit."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet as pq

from topicgrid.codebooks.categories import Codebook, as_codebook
from topicgrid.core.storage import read_json
from topicgrid.models.family import Family, as_model
from topicgrid.models.fit import Fit
from topicgrid.models.starts import Starts
from topicgrid.models.storage import load_fit, read_topic_table, save_fit, topic_table
from topicgrid.study.model_inputs import read_groups
from topicgrid.study.results import Results
from topicgrid.study.vocabulary_files import read_counted
from topicgrid.vocabulary.placement import CountedCorpus


def category_names(extra: Mapping[str, Any]) -> dict[int, str]:
    """By topic, from a stored fit's `extra`."""
    return dict(enumerate(extra.get("codebook", ()), 1))


def group_coding(extra: Mapping[str, Any]) -> dict[str, Any]:
    """The `column` and the `levels` of a stored fit's groups. Empty if it has none."""
    return next(iter((extra.get("groups") or {}).get("codings", {}).values()), {})


class ModelFiles:
    """Those of the fit that `results` names."""

    def __init__(self, results: Results) -> None:
        self.results = results

    @cached_property
    def _record(self) -> dict[str, Any]:
        return read_json(self.results.model["fit"])

    @property
    def _extra(self) -> dict[str, Any]:
        return self._record["extra"]

    @property
    def model(self) -> Family:
        """The settings that it was fitted with."""
        return as_model(self._extra["settings"])

    @property
    def start(self) -> int:
        """The number of the start that was kept."""
        return self._extra["start"]

    @property
    def other_starts(self) -> list[int]:
        """The numbers of the starts that were not."""
        return [s["start"] for s in self._extra["starts"] if s["start"] != self.start]

    @property
    def has_emptied(self) -> bool:
        """Whether its θ has the documents that the vocabulary leaves no word of."""
        return self.model.needs().embeddings

    @property
    def codebook(self) -> Codebook:
        """As the model used it, if it has one."""
        return as_codebook(self._extra["codebook"].items(), self.results.model["fit"])

    @property
    def categories(self) -> dict[int, str]:
        """The names of the topics that are a codebook's categories."""
        return category_names(self._extra)

    def corpus(self) -> CountedCorpus:
        """The one that it was fitted to. Its groups are another file, which few rules declare."""
        return read_counted(self.results, self.has_emptied)

    def groups(self) -> np.ndarray | None:
        """Those of the rows of its counts, if each has its own topics."""
        return read_groups(self.results) if self._record.get("has_group_beta") else None

    @property
    def group_names(self) -> list[str] | None:
        """In the order of their numbers."""
        return group_coding(self._extra).get("levels")

    def with_groups(self, corpus: CountedCorpus) -> CountedCorpus:
        """Its corpus, as effects need it."""
        return replace(corpus, groups=self.groups())

    def fit(self) -> Fit:
        """The best start."""
        return load_fit(self.results.model).fit

    def heldout_fit(self) -> Fit | None:
        """The fit without the held-out documents, if there is one."""
        return load_fit(self.results.heldout_fit).fit if self._extra["has_heldout"] else None

    def beta(self, start: int | None = None) -> np.ndarray:
        """(K, V) of the best start, or of another."""
        is_best = start in (None, self.start)
        folder = self.results.model if is_best else self.results.at(start=start).starts
        return read_topic_table(folder["beta"])[1]

    def save(
        self,
        starts: Starts,
        model: Family,
        tokens: Sequence[str],
        ids: Iterable[str],
        has_heldout: bool,
        sources: Results,
    ) -> None:
        """With what it takes from the `sources`, the folder alone can take new texts."""
        extra = {
            "settings": model.model_dump(),
            "start": starts.start,
            "starts": starts.outcomes,
            "design": None,
            **{
                n: read_json(sources.at(covariates=n).grid["state"]) for n in model.needs().formulas
            },
            "has_heldout": has_heldout,
            "shares_from": starts.best.shares_from,
        }
        if model.needs().embeddings:
            extra["encoder"] = read_json(sources.embeddings["encoder"])
        if model.needs().codebook:
            extra["codebook"] = read_json(sources.grid["codebook"])["categories"]
        save_fit(
            starts.best, self.results.model, tokens, ids, extra, group_coding(extra).get("levels")
        )
        shutil.copyfile(sources.vocabulary["vocabulary"], self.results.model["vocabulary"])
        shutil.copyfile(sources.corpus["preparation"], self.results.model["preparation"])
        for start, beta in starts.others.items():
            Path(self.results.starts).mkdir(exist_ok=True)
            path = self.results.at(start=start).starts["beta"]
            pq.write_table(topic_table("token", tokens, beta), path)

    def save_heldout(self, fit: Fit, tokens: Sequence[str]) -> None:
        """Without its θ, which no score needs."""
        bare = replace(fit, theta=fit.theta[:0])
        save_fit(bare, self.results.heldout_fit, tokens, [], groups=self.group_names)
