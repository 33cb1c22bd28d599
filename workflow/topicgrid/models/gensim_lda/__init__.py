"""The family `gensim_lda`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from topicgrid.models.family import Family, Start

if TYPE_CHECKING:
    from topicgrid.models.fit import Fit
    from topicgrid.models.inputs import Inputs


class GensimLda(Family):
    """gensim's online LDA."""

    packages: ClassVar = ("gensim",)
    cost: ClassVar = 15
    references: ClassVar = {
        "Hoffman et al. 2010": "Hoffman, M. D., Blei, D. M. and Bach, F. (2010). Online learning "
        "for latent Dirichlet allocation. NIPS.",
    }

    def fit(self, inputs: Inputs, k: int, start: Start) -> Fit:
        from topicgrid.models.gensim_lda.fitting import fit_gensim_lda

        return fit_gensim_lda(inputs.counts, k, **self.options(start))

    @staticmethod
    def fit_type() -> type[Fit]:
        from topicgrid.models.gensim_lda.fitting import GensimLdaFit

        return GensimLdaFit

    def describe(self, k: int, start: int) -> str:
        return f"gensim's online latent Dirichlet allocation (Hoffman et al. 2010) with {k} topics"


FAMILY = GensimLda
