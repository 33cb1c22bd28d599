"""What every model family gives."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np


@dataclass(eq=False, repr=False)
class Fit(ABC):
    """A fitted topic model.

    A family is one module of this package, named as the family, with a dataclass that derives from
    this one. Its further fields, arrays or JSON values, are saved and loaded with no more code.
    """

    beta: np.ndarray  # (K, V), each topic's distribution over tokens
    theta: np.ndarray  # (D, K), each document's distribution over topics
    objective: float  # of these parameters
    iterations: int
    converged: bool
    trace: np.ndarray  # (iterations,), the objective as each iteration found it

    family: ClassVar[str]
    minimises: ClassVar[bool] = False  # whether a lower objective is better
    families: ClassVar[dict[str, type["Fit"]]] = {}

    def __init_subclass__(cls, family: str) -> None:
        cls.family = family
        Fit.families[family] = cls

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(k={len(self.beta)}, objective={self.objective:.1f}, "
            f"iterations={self.iterations}, converged={self.converged})"
        )

    def smoothed(self) -> "Fit":
        """The model that predicts held-out words: itself, unless the family overfits by design."""
        return self

    @abstractmethod
    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """θ (D, K) for counts (D, V) on the model's tokens, without covariates.

        Rows may be empty.
        """
