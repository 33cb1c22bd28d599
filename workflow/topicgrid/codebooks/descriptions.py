"""What a model can make of a category's name and description."""

from collections.abc import Collection

import numpy as np

from topicgrid.codebooks.categories import Codebook
from topicgrid.corpus.tokenizer import tokenize
from topicgrid.embeddings.encoding import embed
from topicgrid.embeddings.sources import Source


def embed_codebook(codebook: Codebook, model: str | Source | None = None) -> np.ndarray:
    """(C, dimensions), from all that is said of each. Give the `model` that encoded the texts."""
    texts = [
        f"{name}: {own.description.rstrip('.')}. {', '.join(own.keywords).replace('*', '')}"
        for name, own in codebook.items()
    ]
    found = embed([text.replace(": . ", ": ").rstrip(":. ") or text for text in texts], model)
    return found.document_vectors().astype(np.float32)


def with_keywords(codebook: Codebook, stop_words: Collection[str]) -> Codebook:
    """For a model without an encoder: a category that has no keywords takes its own words."""
    filled = dict(codebook)
    for name, own in codebook.items():
        if not own.keywords:
            words = dict.fromkeys(tokenize([f"{name}. {own.description}"])[0])
            kept = [word for word in words if word not in stop_words and not word.isdigit()]
            filled[name] = own.model_copy(update={"keywords": kept})
    return filled
