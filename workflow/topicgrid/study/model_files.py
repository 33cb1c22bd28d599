"""A model's folder, as the jobs after it read it."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from topicgrid.columnar import read_arrays
from topicgrid.models.fit import Fit
from topicgrid.models.storage import load_fit
from topicgrid.storage import read_json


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

    @cached_property
    def record(self) -> dict[str, Any]:
        """`fit.json`."""
        return read_json(self.folder / "fit.json")

    def fit(self) -> Fit:
        """The best start. θ has a row for each of the vocabulary's `rows`."""
        return load_fit(self.folder).fit

    def heldout_fit(self) -> Fit | None:
        """The fit without the held-out documents, if there are any."""
        folder = self.folder / "heldout"
        return load_fit(folder).fit if (folder / "fit.json").exists() else None

    def beta(self, start: int | None = None) -> np.ndarray:
        """(K, V) of the best start, or of another."""
        is_best = start in (None, self.record["extra"]["start"])
        path = self.folder / ("beta.parquet" if is_best else f"starts/beta_{start}.parquet")
        return np.array([*read_arrays(path, [f"topic_{i + 1}" for i in range(self.k)]).values()])

    @property
    def other_starts(self) -> list[int]:
        """The numbers of the starts that were not kept."""
        extra = self.record["extra"]
        return [
            outcome["start"] for outcome in extra["starts"] if outcome["start"] != extra["start"]
        ]
