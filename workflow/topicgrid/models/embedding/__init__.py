"""The family `embedding`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar

from topicgrid.models.family import Guidable, Needs, Start

if TYPE_CHECKING:
    from topicgrid.models.fit import Fit
    from topicgrid.models.inputs import Inputs


class Embedding(Guidable):
    """Topics by meaning, from the vectors of a sentence encoder."""

    cost: ClassVar = 0.3

    def needs(self) -> Needs:
        return Needs(embeddings=True, codebook=self.codebook)

    def fit(self, inputs: Inputs, k: int, start: Start) -> Fit:
        from topicgrid.models.embedding.fitting import fit_embedding

        options = self.options(start)
        return fit_embedding(inputs.embeddings, inputs.counts, k, guide=inputs.guide, **options)

    @staticmethod
    def fit_type() -> type[Fit]:
        from topicgrid.models.embedding.fitting import EmbeddingFit

        return EmbeddingFit

    def describe(self, k: int, start: int) -> str:
        if self.codebook:
            return (
                f"{k} topics, for which each passage was matched with the categories by its "
                "vector, its document's keywords and its nearest neighbours, and took its shares "
                "from that match and a linear discriminant"
            )
        return (
            f"{k} topics found by k-means among these vectors, smoothed over their nearest "
            "neighbours, with each passage's shares from a linear discriminant"
        )


FAMILY = Embedding
