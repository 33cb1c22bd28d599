"""What a codebook gives a model to go by."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Guide:
    """For D documents and C categories. Indexing it selects documents."""

    hits: Any  # (D, C), sparse: how often each category's keywords occur
    vectors: np.ndarray | None = None  # (C, dimensions) of the descriptions, given an encoder

    @property
    def shape(self) -> tuple[int, int]:
        return self.hits.shape

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(self.hits[rows], self.vectors)
