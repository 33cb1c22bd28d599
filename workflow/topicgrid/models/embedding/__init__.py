"""The family `embedding`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from topicgrid.models.family import Family, Needs, Start

if TYPE_CHECKING:
    from topicgrid.models.fit import Fit
    from topicgrid.models.inputs import Inputs


class Embedding(Family):
    """Topics by meaning, from the vectors of a sentence encoder."""

    cost: ClassVar = 0.3

    def needs(self) -> Needs:
        return Needs(embeddings=True)

    def fit(self, inputs: Inputs, k: int, start: Start) -> Fit:
        from topicgrid.models.embedding.fitting import fit_embedding

        return fit_embedding(inputs.embeddings, inputs.counts, k, **self.options(start))

    @staticmethod
    def fit_type() -> type[Fit]:
        from topicgrid.models.embedding.fitting import EmbeddingFit

        return EmbeddingFit

    def describe(self, k: int, start: int) -> str:
        return (
            f"{k} topics found by k-means among these vectors, smoothed over their nearest "
            "neighbours, with each passage's shares from a linear discriminant"
        )


FAMILY = Embedding
