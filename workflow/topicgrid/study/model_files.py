"""A model's folder, as the jobs after it read it."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from topicgrid.columnar import read_arrays
from topicgrid.models.fit import Fit
from topicgrid.models.storage import load_fit, read_topic_table
from topicgrid.storage import read_json
from topicgrid.study.keys import model_key


class ModelFiles:
    """`results/models/V/M/kK/`."""

    def __init__(self, any_file: str | Path) -> None:
        self.folder = Path(any_file).parent
        self.vocabulary, self.model, k = self.folder.parts[-3:]
        self.k = int(k.removeprefix("k"))

    @property
    def name(self) -> dict[str, Any]:
        """The columns that name it in tables."""
        return {"vocabulary": self.vocabulary, "model": self.model, "k": self.k}

    @property
    def key(self) -> str:
        """`V/M/kK`."""
        return model_key(self.name)

    @cached_property
    def record(self) -> dict[str, Any]:
        """`fit.json`."""
        return read_json(self.folder / "fit.json")

    def fit(self) -> Fit:
        """The best start. θ has a row for each of the vocabulary's `rows`."""
        return load_fit(self.folder).fit

    def heldout_fit(self) -> Fit | None:
        """The fit without the held-out documents, if there are any."""
        has_one = self.record["extra"]["has_heldout"]
        return load_fit(self.folder / "heldout").fit if has_one else None

    def beta(self, start: int | None = None) -> np.ndarray:
        """(K, V) of the best start, or of another."""
        is_best = start in (None, self.start)
        path = self.folder / ("beta.parquet" if is_best else f"starts/beta_{start}.parquet")
        return read_topic_table(path)[1]

    def topic_weights(self, beta: np.ndarray) -> np.ndarray:
        """(K,) the mix of `beta`'s topics that best gives the corpus's word frequencies.

        It serves as prevalence for any start, although only the best one's θ is stored.
        """
        totals = read_arrays(self.vocabulary_folder / "columns.parquet", ["count"])["count"]
        weights = np.full(len(beta), 1 / len(beta))
        for _ in range(20):  # EM for a mixture.
            weights *= beta @ (totals / np.maximum(weights @ beta, 1e-100)) / totals.sum()
        return weights

    @cached_property
    def tokens(self) -> list[str]:
        """β's columns."""
        return list(read_arrays(self.folder / "beta.parquet", ["token"])["token"])

    @cached_property
    def normalization(self) -> str:
        """`none`, `stem` or `lemma`."""
        return read_json(self.folder / "vocabulary.json")["settings"]["normalize"]

    @property
    def vocabulary_folder(self) -> Path:
        """`results/vocabularies/V/`."""
        return self.folder.parents[3] / "vocabularies" / self.vocabulary

    @property
    def start(self) -> int:
        """The number of the start that was kept."""
        return self.record["extra"]["start"]

    @property
    def other_starts(self) -> list[int]:
        """The numbers of the starts that were not."""
        return [s["start"] for s in self.record["extra"]["starts"] if s["start"] != self.start]
