"""What every family asks of its input."""

from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.core.batches import row_batches
from topicgrid.errors import StudyError
from topicgrid.models.sizes import MAX_TOPICS


def as_counts(counts: Any, n_tokens: int | None = None) -> sparse.csr_array:
    """`counts` (D, V) as float32 CSR, sorted, without repeats or stored zeros. Never edits it."""
    matrix = sparse.csr_array(counts, dtype=np.float32)
    if matrix.ndim != 2:
        raise StudyError(f"The counts have shape {matrix.shape}. Give documents × tokens.")
    if n_tokens is not None and matrix.shape[1] != n_tokens:
        raise StudyError(
            f"The counts have {matrix.shape[1]:,} columns, but the model has {n_tokens:,} tokens. "
            "Count the documents with the model's own vocabulary."
        )
    if not (matrix.has_canonical_format and matrix.data.all()):
        matrix = matrix.copy()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
    n_bad = np.count_nonzero(~(np.isfinite(matrix.data) & (matrix.data > 0)))
    if n_bad:
        raise StudyError(f"{n_bad:,} of the counts are negative, missing or infinite. Fix them.")
    return matrix


def check_k(k: object) -> None:
    if not isinstance(k, int | np.integer) or not 2 <= k <= MAX_TOPICS:
        raise StudyError(f"K is {k!r}, but must be a whole number from 2 to {MAX_TOPICS:,}.")


def as_training_counts(counts: Any, k: int) -> sparse.csr_array:
    """As `as_counts`, if K topics can be fitted to them. Unused tokens are allowed."""
    check_k(k)
    matrix = as_counts(counts)
    n_documents = matrix.shape[0]
    empty = np.flatnonzero(np.diff(matrix.indptr) == 0)
    if len(empty):
        raise StudyError(
            f"{len(empty):,} of {n_documents:,} documents have no tokens (the first is row "
            f"{empty[0]}, counting from 0). Leave them out of the fit."
        )
    n_tokens = np.count_nonzero(token_totals(matrix))
    if k > min(n_documents, n_tokens):
        raise StudyError(
            f"K = {k} is too many topics for {n_documents:,} documents with {n_tokens:,} distinct "
            "tokens. Lower K, or keep more documents and tokens."
        )
    return matrix


def can_hold_out(counts: Any, is_heldout: np.ndarray, k: int) -> bool:
    """Whether any of the documents are held out, and the rest can be fitted with K topics."""
    kept = ~is_heldout
    return bool(is_heldout.any() and k <= min(kept.sum(), np.count_nonzero(kept @ counts)))


def token_totals(counts: sparse.csr_array) -> np.ndarray:
    """Each column's sum (V,), in double precision."""
    totals = np.zeros(counts.shape[1])
    for part in row_batches(counts):  # The product would first copy them all to that precision.
        totals += np.ones(part.shape[0]) @ part
    return totals


def as_hits(hits: Any, n_documents: int, k: int) -> sparse.csr_array:
    """A codebook's (D, C), if they go with these documents and K topics."""
    if hits.shape[0] != n_documents or hits.shape[1] > k:
        raise StudyError(
            f"The keywords are for {hits.shape[0]:,} documents and {hits.shape[1]} categories, and "
            f"the fit for {n_documents:,} documents and {k} topics. Give the same documents, and "
            "a topic for each category."
        )
    return as_counts(hits)
