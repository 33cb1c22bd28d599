"""A document-term matrix in the formats of scipy, gensim, LDA-C (R stm) and MALLET."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import io, sparse

from topicgrid.errors import require_package
from topicgrid.exports.spreadsheets import write_csv


def to_gensim(counts: Any, tokens: Sequence[str]) -> tuple[Any, dict[int, str]]:
    """The `corpus` and `id2word` that gensim's models take."""
    require_package("gensim", "to_gensim")
    from gensim.matutils import Sparse2Corpus

    return Sparse2Corpus(counts, documents_columns=False), dict(enumerate(tokens))


def write_counts(
    counts: sparse.csr_matrix, tokens: Sequence[str], metadata: pd.DataFrame, folder: str | Path
) -> None:
    """Rows follow `metadata.csv`, which has `document_id`; columns follow `vocabulary.txt`."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "vocabulary.txt").write_text("".join(f"{t}\n" for t in tokens), encoding="utf-8")
    write_csv(metadata, folder / "metadata.csv")
    sparse.save_npz(folder / "counts.npz", counts)
    # gensim reads Matrix Market files of this one kind.
    with open(folder / "corpus.mm", "wb") as stream:
        io.mmwrite(stream, counts.astype(float), field="real", symmetry="general")
    with open(folder / "corpus.ldac", "w", encoding="utf-8") as file:
        for columns, values in _rows(counts):
            pairs = " ".join(map("{}:{}".format, columns.tolist(), values.tolist()))
            file.write(f"{len(columns)} {pairs}\n")
    words = np.array(tokens, object)
    with open(folder / "mallet.txt", "w", encoding="utf-8") as file:
        for name, (columns, values) in zip(metadata["document_id"], _rows(counts), strict=True):
            # MALLET ends a name at a space or a comma.
            file.write(
                re.sub(r"[\s,]", "_", name) + f"\tX\t{' '.join(words[columns].repeat(values))}\n"
            )


def _rows(counts: sparse.csr_matrix) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for start, end in zip(counts.indptr[:-1], counts.indptr[1:]):
        yield counts.indices[start:end], counts.data[start:end]
