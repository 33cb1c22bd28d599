"""Which fits a study has, and which of them are chosen."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import ceil
from typing import Any

from topicgrid.pipeline.resources import SHARD_WORDS
from topicgrid.study.config import Study
from topicgrid.study.results import Results, first_of


class Grid:
    """`decided` gives the content of a file, once the checkpoint of that name has written it."""

    def __init__(
        self,
        study: Study,
        results: Results,
        decided: Callable[[str, str], Any],
        widens: bool = True,
    ) -> None:
        self._study, self._results, self._decided = study, results, decided
        self._first = next(iter(study.models))
        # The vocabularies and models whose K is chosen from the default grid.
        self.open_choices = [
            (chosen.vocabulary or next(iter(study.vocabularies)), chosen.model or self._first)
            for chosen in study.chosen
            if widens and not (chosen.k or study.models[chosen.model or self._first].k)
        ]
        # As inputs, they have Snakemake list a job's fits again when they have been written anew.
        is_given = all(model.k for model in study.models.values())
        self.k_files = [results.corpus["default_k"]] * (not is_given)
        self.k_files += [results.selection["further_k"]] * bool(self.open_choices)

    @property
    def unwidened(self) -> "Grid":
        """Without the further values of K that the first ones may call for."""
        return Grid(self._study, self._results, self._decided, widens=False)

    def ks(self, model: str) -> list[int]:
        """Those that are given, or else the default ones, any further ones and any chosen one."""
        if given := self._study.models[model].k:
            return given
        ks = {c.k for c in self._study.chosen if c.k and (c.model or self._first) == model}
        if self.open_choices:
            further = self._decided("widen_grid", self._results.selection["further_k"])
            ks.update(further.get(model, ()))
        return sorted(ks.union(self._decided("build_documents", self._results.corpus["default_k"])))

    def fit_files(self, names: str, vocabulary: str | None = None) -> list[str]:
        """These files of each fit on one vocabulary, or on all."""
        return [path for fit in self._fits(vocabulary) for path in fit.model.files(names).values()]

    def further_files(self, vocabulary: str | None = None) -> list[str]:
        """Those that the fits may have, of their other starts and their held-out fits."""
        paths: list[str] = []
        for fit in self._fits(vocabulary):
            starts = range(1, self._study.models[fit.wildcards["model"]].starts + 1)
            paths += [*fit.heldout_fit.files().values(), *self.group_files(fit.wildcards)]
            paths += [fit.starts["beta"].format(start=start) for start in starts]
        return paths

    def group_files(self, fit: Mapping[str, Any]) -> list[str]:
        """If the fit with these wildcards has groups: theirs, and any topics of their own."""
        if not self._study.models[fit["model"]].needs().groups:
            return []
        results = self._results.at(**fit, covariates="groups")
        own = results.by_group, results.heldout_by_group
        return [results.grid["matrix"], *(folder["group_beta"] for folder in own)]

    def shared_files(self, vocabulary: str, model: str) -> list[str]:
        """What is built once for every K of a model, because its family needs it."""
        needs = self._study.models[model].needs()
        results = self._results.at(vocabulary=vocabulary, model=model)
        paths = [*results.grid.files("anchors heldout_anchors").values()] * needs.anchors
        for name in needs.formulas:
            paths += results.at(covariates=name).grid.files("matrix state").values()
        return paths + self.keyword_files(vocabulary, model) + self.embedding_files(model)

    def codebook(self, model: str) -> str:
        """The user's file, if this model has one."""
        return self._study.models[model].needs().codebook or ""

    def keyword_files(self, vocabulary: str, model: str) -> list[str]:
        """What is made of that file."""
        folder = self._results.at(vocabulary=vocabulary, model=model).grid
        return [*folder.files("keywords codebook").values()] if self.codebook(model) else []

    def encoder_files(self, model: str) -> list[str]:
        """The record of the encoder, if this model needs one."""
        return [self._results.embeddings["encoder"]] * self._study.models[model].needs().embeddings

    def embedding_files(self, model: str) -> list[str]:
        """What stands for the vectors among a job's inputs, if this model needs them."""
        if not (shards := self.shard_files(model, "shard")):
            return []
        results = self._results
        return [
            results.corpus["totals"],
            *results.embeddings.files("rows encoder").values(),
            *shards,
        ]

    def shard_files(self, model: str, name: str = "vectors") -> list[str]:
        """This file of each shard, if the model needs any."""
        n = self.n_shards() if self._study.models[model].needs().embeddings else 0
        return [self._results.at(shard=shard + 1).embeddings[name] for shard in range(n)]

    def n_shards(self) -> int:
        """The jobs that share the encoding. The cores have no say, so the files are the same."""
        n_words = self._decided("build_documents", self._results.corpus["totals"])["n_words"]
        return 1 if self._study.embeddings.file else max(ceil(n_words / SHARD_WORDS), 1)

    def for_chosen(self, patterns: Iterable[str]) -> list[str]:
        """Paths with the wildcards of a fit, filled in for each chosen model."""
        chosen = self._decided("choose_models", self._results.selection["chosen"])
        return [pattern.format(**model) for model in chosen for pattern in patterns]

    def first_chosen(self, model: str) -> dict[str, Any]:
        """The `vocabulary`, `model` and `k` of this model's first chosen fit."""
        return first_of(model, self._decided("choose_models", self._results.selection["chosen"]))

    def _fits(self, vocabulary: str | None) -> Iterator[Results]:
        for name in [vocabulary] if vocabulary else self._study.vocabularies:
            for model in self._study.models:
                for k in self.ks(model):
                    yield self._results.at(vocabulary=name, model=model, k=k)
