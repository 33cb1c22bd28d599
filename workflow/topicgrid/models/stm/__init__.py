"""The family `stm`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import field_validator, model_validator

from topicgrid.core.settings import setting
from topicgrid.design.formula import Formula, formula_columns
from topicgrid.models.family import Family, Needs, Start
from topicgrid.models.sizes import MAX_GROUPS

if TYPE_CHECKING:
    import numpy as np

    from topicgrid.models.fit import Fit
    from topicgrid.models.inputs import Inputs


class Stm(Family):
    """The structural topic model."""

    prevalence: Formula | None = setting(
        None, "The formula for the fit. Default: `covariates`. `~ 1` gives the CTM."
    )
    content: str | None = setting(
        None,
        f"A column of up to {MAX_GROUPS} groups, each of which gets its own wording of each topic.",
    )
    match_r: bool = setting(False, "R stm's start and stopping rule, for replication.")

    is_logistic_normal: ClassVar = True
    references: ClassVar = {
        "Arora et al. 2013": "Arora, S., Ge, R., Halpern, Y., Mimno, D., Moitra, A., Sontag, D., "
        "Wu, Y. and Zhu, M. (2013). A practical algorithm for topic modeling with provable "
        "guarantees. ICML.",
        "Roberts et al. 2016": "Roberts, M. E., Stewart, B. M. and Airoldi, E. M. (2016). A model "
        "of text for experimentation in the social sciences. Journal of the American Statistical "
        "Association 111(515), 988–1003.",
    }

    @model_validator(mode="after")
    def _can_be_replicated(self) -> Self:
        if self.content and self.match_r:
            raise ValueError("R's fit with `content` cannot be replicated. Take out `match_r`.")
        return self

    @field_validator("content")
    @classmethod
    def _one_column(cls, content: str | None) -> str | None:
        """R has a formula here."""
        if not (content and content.lstrip().startswith("~")):
            return content
        if len(columns := formula_columns(content)) != 1:
            raise ValueError("name one column. To cross two, join them with corpus.columns.")
        return columns[0]

    def adopt_covariates(self, formula: str) -> None:
        self.prevalence = self.prevalence or formula

    def needs(self) -> Needs:
        return Needs(design=self.prevalence, groups=self.content, anchors=True)

    def find_anchors(self, counts: Any, threads: int) -> np.ndarray:
        from topicgrid.models.stm.fitting import shared_anchors

        return shared_anchors(counts, self.match_r, threads)

    def fit(self, inputs: Inputs, k: int, start: Start) -> Fit:
        from topicgrid.models.stm.fitting import enough_anchors, fit_stm

        options = self.options(start)
        options["anchors"] = enough_anchors(inputs.anchors, k)
        options["content"] = inputs.groups if self.content else None
        if start.number == 1:
            del options["seed"]  # The spectral start needs none.
        return fit_stm(inputs.counts, k, inputs.design, self.match_r, **options)

    @staticmethod
    def fit_type() -> type[Fit]:
        from topicgrid.models.stm.fitting import StmFit

        return StmFit

    def describe(self, k: int, start: int) -> str:
        text = f"a structural topic model (Roberts et al. 2016) with {k} topics"
        if formula_columns(self.prevalence or "~ 1"):
            text += f" and prevalence {self.prevalence}"
        if self.content:
            text += f", in which each {self.content} has its own wording, by sparse deviations"
        return text


FAMILY = Stm
