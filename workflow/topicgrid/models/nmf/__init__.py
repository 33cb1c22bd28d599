"""The family `nmf`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from topicgrid.models.family import Family, Start

if TYPE_CHECKING:
    from topicgrid.models.fit import Fit
    from topicgrid.models.inputs import Inputs


class Nmf(Family):
    """Non-negative matrix factorisation."""

    references: ClassVar = {
        "Lee and Seung 1999": "Lee, D. D. and Seung, H. S. (1999). Learning the parts of objects "
        "by non-negative matrix factorization. Nature 401, 788–791.",
    }

    def fit(self, inputs: Inputs, k: int, start: Start) -> Fit:
        from topicgrid.models.nmf.fitting import fit_nmf

        return fit_nmf(inputs.counts, k, **self.options(start))

    @staticmethod
    def fit_type() -> type[Fit]:
        from topicgrid.models.nmf.fitting import NmfFit

        return NmfFit

    def describe(self, k: int, start: int) -> str:
        return (
            "a non-negative matrix factorisation under the Kullback-Leibler divergence (Lee and "
            f"Seung 1999) with {k} topics"
        )


FAMILY = Nmf
