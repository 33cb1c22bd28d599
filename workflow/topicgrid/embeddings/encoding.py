"""From texts to the vectors of their passages."""

from collections.abc import Callable, Sequence

import numpy as np

from topicgrid.embeddings.encoders import Encoder, load_encoder
from topicgrid.embeddings.passages import cut_passages
from topicgrid.embeddings.settings import EmbeddingSettings
from topicgrid.embeddings.sources import Source, choose_source
from topicgrid.embeddings.vectors import Embeddings, Passages, as_stored

_BLOCK = 512  # passages between reports of progress


def embed(
    texts: Sequence[str],
    model: str | Source | None = None,
    languages: Sequence[str] | None = None,
    threads: int = 1,
) -> Embeddings:
    """With a model's name or folder, or else the default for the texts' `languages`."""
    spoken = np.array(["en"] * len(texts) if languages is None else languages, object)
    if not isinstance(model, Source):
        model = choose_source(EmbeddingSettings(model=model), spoken)
    distinct, numbers = number_texts(texts)
    return Embeddings(encode_texts(distinct, load_encoder(model, threads)), numbers, spoken)


def number_texts(texts: Sequence[str]) -> tuple[list[str], np.ndarray]:
    """The distinct ones, which are all that need encoding, and each text's number among them."""
    numbers: dict[str, int] = {}
    own = np.array([numbers.setdefault(text, len(numbers)) for text in texts], np.int64)
    return list(numbers), own


def encode_texts(
    texts: Sequence[str], encoder: Encoder, progress: Callable[[int, int], object] | None = None
) -> Passages:
    """`progress` takes the passages that are done, and their total."""
    blocks = range(0, len(texts), _BLOCK)
    cut = [
        (first + number, passage, size)
        for first in blocks
        for number, passage, size in cut_passages(
            texts[first : first + _BLOCK], encoder.count, encoder.limit
        )
    ]
    vectors = [np.empty((0, 0), np.float16)] * (not cut)
    for first in range(0, len(cut), _BLOCK):
        vectors.append(as_stored(encoder.encode([row[1] for row in cut[first : first + _BLOCK]])))
        if progress:
            progress(first + len(vectors[-1]), len(cut))
    numbers, sizes = (np.array([row[column] for row in cut], np.int64) for column in (0, 2))
    return Passages(numbers, sizes, np.concatenate(vectors))
