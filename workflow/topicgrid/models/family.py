"""The contract of a family of models.

A family is a module or a folder of this package, named as the family, that gives its `Family`
class as `FAMILY`. That class says all that is known before a fit, and its `Fit` says the rest.
Every start of the workflow imports the class, so it imports the fitting code only to use it.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from topicgrid.core.settings import Count, CountOrZero, OneOrMore, Settings, UserPath, setting
from topicgrid.errors import StudyError, require_package, suggest
from topicgrid.models.sizes import MAX_TOPICS

if TYPE_CHECKING:
    import numpy as np

    from topicgrid.models.fit import Fit
    from topicgrid.models.inputs import Inputs


class Needs(NamedTuple):
    """What the workflow must build for a model, besides counts and tokens."""

    design: str | None = None  # a formula
    groups: str | None = None  # a column of categories
    anchors: bool = False  # the result of `Family.find_anchors`, which every K shares
    # The documents' vectors. Such a model also gets those that its vocabulary leaves no word of.
    embeddings: bool = False
    codebook: str | None = None  # a file. Its categories are then the first topics.

    @property
    def formulas(self) -> dict[str, str]:
        """Of the inputs that come from the documents' columns, by name."""
        both = {"design": self.design, "groups": self.groups and f"~ factor(`{self.groups}`)"}
        return {name: formula for name, formula in both.items() if formula}


class Start(NamedTuple):
    """One of a model's starts. `progress` takes each iteration's number, from 1, and objective."""

    number: int  # from 1
    seed: int
    threads: int = 1
    progress: Callable[[int, float], object] | None = None


class Family(Settings):
    """One family with one set of settings, fitted for each K on each vocabulary."""

    family: str = setting("", "One of the families below. Default: the model's name.")
    k: OneOrMore[Annotated[int, Field(ge=2, le=MAX_TOPICS)]] = setting(
        list, "The numbers of topics. Default: five values scaled to the corpus."
    )
    starts: Count = setting(1, "Fit this many times and keep the best. STM's first is spectral.")
    seed: CountOrZero = setting(1, "Start r uses `seed + r - 1`.")
    max_iter: Count | None = setting(None, "The most iterations. Default: the family's.")
    tol: float | None = setting(
        None,
        "The relative change at which a fit stops; 0 runs `max_iter`. Default: the family's.",
        ge=0,
    )

    packages: ClassVar[tuple[str, ...]] = ()  # that fitting needs, by their names in pip
    cost: ClassVar[float] = 1  # a fit's time, in STM fits
    is_logistic_normal: ClassVar[bool] = False  # so that its fit has a `posterior_covariance`
    references: ClassVar[Mapping[str, str]] = {}  # by the words in `describe` that cite them

    def needs(self) -> Needs:
        """What `fit` finds among its inputs."""
        return Needs()

    @abstractmethod
    def fit(self, inputs: Inputs, k: int, start: Start) -> Fit:
        """Fit K topics once."""

    @staticmethod
    @abstractmethod
    def fit_type() -> type[Fit]:
        """The class of its fits, with which stored ones are opened."""

    def describe(self, k: int, start: int) -> str:
        """How the methods paragraph goes on after "We report". `start` is the one that was kept."""
        return f"a {self.family} model with {k} topics"

    def find_anchors(self, counts: Any, threads: int) -> np.ndarray:
        """Columns of the counts, for a family that needs `anchors`."""
        raise NotImplementedError(f"The family {self.family} needs anchors, but finds none.")

    def adopt_covariates(self, formula: str) -> None:
        """Take the study's `covariates` as a default, if the family has any use for them."""

    def options(self, start: Start) -> dict[str, Any]:
        """`seed`, `threads` and `progress`, with `max_iter` and `tol` where they are set."""
        limits = self.model_dump(include={"max_iter", "tol"}, exclude_none=True)
        return limits | {"seed": start.seed, "threads": start.threads, "progress": start.progress}

    @field_validator("k")
    @classmethod
    def _sorted(cls, ks: list[int]) -> list[int]:
        return sorted(set(ks))

    @model_validator(mode="after")
    def _is_installed(self) -> Self:
        if isinstance(self.packages, str) or not isinstance(self.references, Mapping):
            raise StudyError(
                "its class must give `packages` as a list, and `references` as a dict."
            )
        for package in self.packages:
            require_package(package, f"The family {self.family}")
        return self


class Guidable(Family):
    """A family whose first topics can be the categories of a codebook."""

    codebook: UserPath | None = setting(
        None,
        "A file of your own categories, which become the first topics. `k` is then at least their "
        "number. Default for `k`: five more.",
    )


def family_names() -> list[str]:
    """All that there are. This imports every module of the package, which is slow."""
    names = (found.name for found in iter_modules([str(Path(__file__).parent)]))
    return [name for name in names if hasattr(import_module(f"{__package__}.{name}"), "FAMILY")]


def find_family(name: object) -> type[Family]:
    """The class that the module of this name declares."""
    module = f"{__package__}.{name}"
    exists = isinstance(name, str) and name.isidentifier() and find_spec(module)
    if family := exists and getattr(import_module(module), "FAMILY", None):
        return family
    advice = f"Its module, {module}, must give its Family class as FAMILY: see docs/extending.md."
    raise StudyError(
        f"there is no family {name!r}. {advice if exists else suggest(name, family_names())}"
    )


def as_model(settings: Mapping[str, Any]) -> Family:
    """A model from its keys in the configuration, `family` among them."""
    return find_family(settings["family"]).check(settings)
