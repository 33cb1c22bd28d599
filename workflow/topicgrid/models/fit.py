"""What every model family gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from topicgrid.errors import StudyError
from topicgrid.models.inputs import Inputs

NO_SHARE = 1e-12  # of an absent category. Many scores would be undefined at 0.


@dataclass(eq=False, repr=False)
class Fit(ABC):
    """A fitted topic model.

    Each family derives a dataclass from this one. Its further fields, arrays or JSON values, are
    saved and loaded with no more code.
    """

    beta: np.ndarray  # (K, V), each topic's distribution over tokens
    theta: np.ndarray  # (D, K), each document's distribution over topics
    objective: float  # of these parameters
    iterations: int
    converged: bool
    trace: np.ndarray  # (iterations,), the objective as each iteration found it
    # (G, K, V) if each group has its own version of the topics. `beta` is then their mix.
    group_beta: np.ndarray | None = field(default=None, kw_only=True)

    family: ClassVar[str]
    minimises: ClassVar[bool] = False  # whether a lower objective is better
    # The scores that judge a fit by the probability of words. Scores of β alone apply to all.
    scores: ClassVar[tuple[str, ...]] = ("heldout", "dispersion")
    # What effects regress: shares that are measured from the words and β, θ as it is, or the
    # `unshrunk` θ of a model that reads meaning, whose topics can therefore span languages.
    shares_from: ClassVar[Literal["words", "theta", "meaning"]] = "words"

    def __init_subclass__(cls, family: str) -> None:
        cls.family = family

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}(k={len(self.beta)}, objective={self.objective:.1f}, "
            f"iterations={self.iterations}, converged={self.converged})"
        )

    def check(self, family: str, n_documents: int, n_tokens: int, k: int) -> None:
        """Refuse what would break the contract, and make every later number wrong."""
        for name, shape in (("beta", (k, n_tokens)), ("theta", (n_documents, k))):
            rows = np.asarray(getattr(self, name))
            if rows.shape != shape or rows.min() < 0 or not np.allclose(rows.sum(axis=1), 1, 1e-3):
                raise StudyError(
                    f"the family gave a `{name}` of shape {rows.shape}. It needs the shape "
                    f"{shape}, no missing or negative values, and rows that sum to 1."
                )
        if (
            self.family != family
            or self.shares_from not in ("words", "theta", "meaning")
            or not set(self.scores) <= set(Fit.scores)
        ):
            raise StudyError(
                f"{type(self).__name__} must have family={family!r}, `scores` from {Fit.scores}, "
                "and `shares_from` as 'words', 'theta' or 'meaning'."
            )

    @property
    def has_covariates(self) -> bool:
        """Whether the documents' covariates helped to shape the topics."""
        return False

    @property
    def absent(self) -> np.ndarray:
        """The topics, from 0, that are categories of which the corpus shows no sign."""
        return np.flatnonzero(self.theta.max(axis=0, initial=0) <= 2 * NO_SHARE)

    def by_group(self, groups: np.ndarray | None) -> Iterator[tuple[Any, Self]]:
        """The rows of each of these documents' groups, and the model with that group's topics.

        A group that it has not seen, such as −1, gets the marginal ones.
        """
        if groups is None or self.group_beta is None:
            yield slice(None), self
            return
        for group in np.unique(groups):
            beta = self.group_beta[group] if 0 <= group < len(self.group_beta) else self.beta
            yield np.flatnonzero(groups == group), replace(self, beta=beta, group_beta=None)

    def unshrunk(self, theta: np.ndarray) -> np.ndarray:
        """What effects regress, unless that is measured from the words."""
        return theta

    def smoothed(self) -> "Fit":
        """The model that predicts held-out words: itself, unless the family overfits by design."""
        return self

    @abstractmethod
    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """θ (D, K) for counts (D, V) on the model's tokens, without covariates.

        Rows may be empty.
        """

    def infer_from(self, inputs: Inputs, threads: int = 1) -> np.ndarray:
        """θ (D, K) with whatever else the family needs, where a document has it."""
        return self.infer(inputs.counts, threads)

    def posterior_covariance(self) -> np.ndarray | None:
        """(K − 1, K − 1), the mean uncertainty of a document's η, in a logistic normal model."""
        return None
