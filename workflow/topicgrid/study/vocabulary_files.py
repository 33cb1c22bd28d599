"""A vocabulary's folder, as the jobs after it read it."""

from functools import cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from topicgrid.columnar import read_arrays, read_matrix


class VocabularyFiles:
    """`results/vocabularies/V/`. Rows of `counts` are the training side, then the test side."""

    def __init__(self, any_file: str | Path) -> None:
        self.folder = Path(any_file).parent

    @cached_property
    def counts(self) -> sparse.csr_matrix:
        """(rows, V)."""
        return read_matrix(self.folder / "counts.parquet")

    @cached_property
    def tokens(self) -> list[str]:
        """The V columns' names."""
        return list(read_arrays(self.folder / "columns.parquet", ["token"])["token"])

    @cached_property
    def rows(self) -> dict[str, np.ndarray]:
        """`document_id`, `document`, `row` and `role` for each document that gets a θ."""
        return read_arrays(self.folder / "rows.parquet")

    @cached_property
    def is_training(self) -> np.ndarray:
        """A mask of `rows`: the documents that are fitted."""
        return self.rows["role"] == "train"

    @cached_property
    def training(self) -> sparse.csr_matrix:
        """The counts that are fitted."""
        n = np.count_nonzero(self.is_training)
        return self.counts if n == self.counts.shape[0] else self.counts[:n]

    def heldout(self, path: str | Path) -> np.ndarray:
        """A mask of the rows of `training`, from the corpus's table of held-out documents."""
        chosen = read_arrays(path, ["document"])["document"].astype(int)
        return np.isin(self.rows["document"][self.is_training], chosen)
