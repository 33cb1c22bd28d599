"""The settings of one named model."""

from pathlib import Path
from typing import Annotated

from pydantic import Field, field_validator

from topicgrid.errors import suggest
from topicgrid.models.formula import Formula
from topicgrid.settings import Count, CountOrZero, OneOrMore, Settings, setting

FAMILIES = ("stm", "lda", "nmf", "gensim_lda")
MAX_TOPICS = 500  # STM holds K × K numbers for each document of a block.


class ModelSettings(Settings):
    """One family with one set of settings, fitted for each K on each vocabulary."""

    family: str = setting("stm", f"One of {', '.join(FAMILIES)}. Default: the model's name.")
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
    prevalence: Formula | None = setting(
        None, "STM only: the formula for the fit. Default: `covariates`. `~ 1` gives the CTM."
    )
    match_r: bool = setting(False, "STM only: R stm's start and stopping rule, for replication.")

    @field_validator("family")
    @classmethod
    def _known_family(cls, name: str) -> str:
        # A fork's own family is a module beside this one. It is not imported, which would be slow.
        own = Path(__file__).with_name(f"{name}.py") if name.isidentifier() else Path()
        if not (own.is_file() and f"def fit_{name}(" in own.read_text(encoding="utf-8")):
            raise ValueError(f"there is no family {name!r}. {suggest(name, FAMILIES)}")
        return name

    @field_validator("k")
    @classmethod
    def _sorted(cls, ks: list[int]) -> list[int]:
        return sorted(set(ks))


def default_ks(n_documents: int) -> list[int]:
    """Five numbers of topics that a corpus of this size can support."""
    grids = {
        50: [2, 3, 4, 5, 6],
        200: [3, 5, 7, 10, 13],
        2_000: [5, 10, 15, 20, 25],
        10_000: [10, 20, 30, 40, 50],
        100_000: [10, 20, 40, 60, 80],
    }
    grid = next((ks for size, ks in grids.items() if n_documents < size), [20, 40, 60, 80, 100])
    return [k for k in grid if k <= max(n_documents // 2, 2)]
