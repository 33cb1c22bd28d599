"""The family `lda`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from topicgrid.models.family import Guidable, Needs, Start

if TYPE_CHECKING:
    from topicgrid.models.fit import Fit
    from topicgrid.models.inputs import Inputs


class Lda(Guidable):
    """Latent Dirichlet allocation."""

    references: ClassVar = {
        "Asuncion et al. 2009": "Asuncion, A., Welling, M., Smyth, P. and Teh, Y. W. (2009). On "
        "smoothing and inference for topic models. UAI.",
        "Blei et al. 2003": "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet "
        "allocation. Journal of Machine Learning Research 3, 993–1022.",
    }

    def needs(self) -> Needs:
        return Needs(codebook=self.codebook)

    def fit(self, inputs: Inputs, k: int, start: Start) -> Fit:
        from topicgrid.models.lda.fitting import fit_lda
        from topicgrid.models.lda.guided import fit_guided_lda

        if inputs.guide:
            return fit_guided_lda(inputs.counts, inputs.guide, k, **self.options(start))
        return fit_lda(inputs.counts, k, **self.options(start))

    @staticmethod
    def fit_type() -> type[Fit]:
        from topicgrid.models.lda.fitting import LdaFit

        return LdaFit

    def describe(self, k: int, start: int) -> str:
        method = (
            "latent Dirichlet allocation (Blei et al. 2003), fitted by CVB0 (Asuncion et al. 2009)"
        )
        if self.codebook:
            return (
                f"{method}, with {k} topics, in which a keyword counts only for its category, and "
                "each category's topic is held close to the words around its keywords"
            )
        return f"{method} with learnt priors, with {k} topics"


FAMILY = Lda
