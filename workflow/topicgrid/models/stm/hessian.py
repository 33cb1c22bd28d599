"""The Hessian of f for a batch of documents, and its inverse ν."""

from typing import Any

import numpy as np

from topicgrid.kernels.lane_algebra import cholesky, subtract_inverse
from topicgrid.kernels.simd import (
    WIDTH,
    absolute,
    add_four,
    four_zeros,
    get_four,
    maximum,
    splat,
    subroutine,
    total,
    transpose,
    vector_inlined,
    vectors,
    where,
)
from topicgrid.models.stm.layout import (
    WORDS_AT_ONCE,
    Documents,
    LaplaceScratch,
    Model,
    words_of,
)


@vector_inlined
def _add_outer_products(
    phi: np.ndarray, n_words: int, k: int, hessian: Any, d: int, is_first: bool
) -> None:
    """Add φᵀφ to document d's lower triangle, which is still transposed."""
    rows = vectors(phi)
    for a in range(0, k - 1, 4):
        for c in range(a // WIDTH + 1):
            sums, b = four_zeros(), WIDTH * c + d
            if not is_first:
                sums = hessian[a, b], hessian[a + 1, b], hessian[a + 2, b], hessian[a + 3, b]
            for i in range(n_words):
                f = get_four(phi[i], np.uint64(a))
                sums = add_four(sums, rows[i, c], f[0], f[1], f[2], f[3])
            hessian[a, b], hessian[a + 1, b], hessian[a + 2, b], hessian[a + 3, b] = sums


@subroutine
def _fill_hessian(documents: Documents, model: Model, scratch: LaplaceScratch, batch: int) -> None:
    """H = Σ⁻¹ + Σ c φ φᵀ − diag(Σ c φ) + n (diag θ − θ θᵀ), as a lower triangle of K − 1 rows.

    Rows of the identity fill it to a multiple of four.
    """
    k, n = len(documents.eta), vectors(documents.lengths)[batch]
    hessian, phi, beta = vectors(scratch.hessian), vectors(scratch.phi), vectors(model.beta)
    theta, shares = vectors(scratch.theta), vectors(scratch.theta_by_document)
    for d in range(WIDTH):
        start, place, length = words_of(documents, batch, d)
        words, counts, p = (
            documents.words[start:],
            documents.counts[start:],
            scratch.probabilities[place:],
        )
        size: Any = np.int64(length)
        for first in range(0, max(size, 1), WORDS_AT_ONCE):
            n_words = min(WORDS_AT_ONCE, size - first)
            for i in range(n_words):
                w, scale = words[first + i], np.sqrt(counts[first + i]) / p[first + i]
                for c in range(model.beta.shape[1] // WIDTH):
                    phi[i, c] = scale * shares[WIDTH * c + d] * beta[w, c]
            _add_outer_products(scratch.phi, n_words, k, hessian, d, first == 0)
    for a in range(k - 1):
        for c in range(0, a + 1, WIDTH):
            transpose(hessian, (a, c))
        for b in range(a + 1):
            hessian[a, b] += model.precision[a, b] - n * theta[a] * theta[b]
        hessian[a, a] += n * theta[a] - vectors(scratch.expected)[a]
    for a in range(k - 1, (k + 2) // 4 * 4):
        for b in range(a):
            hessian[a, b] = 0
        hessian[a, a] = 1


@subroutine
def add_nu(documents: Documents, model: Model, scratch: LaplaceScratch, batch: int) -> Any:
    """Subtract ν = H⁻¹ from `scratch.minus_nu`, and return ln |H|."""
    k, hessian = len(documents.eta), vectors(scratch.hessian)
    size = (k + 2) // 4 * 4
    _fill_hessian(documents, model, scratch, batch)
    log_determinant, definite = cholesky(hessian, size)
    if total(definite) < WIDTH:  # raise the diagonal of those lanes until it dominates
        _fill_hessian(documents, model, scratch, batch)
        for a in range(k - 1):
            others = splat(0)
            for b in range(k - 1):
                if b != a:
                    others += absolute(hessian[max(a, b), min(a, b)])
            raised = maximum(hessian[a, a], 1.00001 * others + model.precision[a, a])
            hessian[a, a] = where(definite, hessian[a, a], raised)
        log_determinant, definite = cholesky(hessian, size)
    present = vectors(documents.present)[batch]
    subtract_inverse(vectors(scratch.minus_nu), hessian, vectors(scratch.upper), size, present)
    return log_determinant
