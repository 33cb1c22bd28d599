"""Linear algebra on sixteen small problems at once, one in each lane.

A vector is (n, lanes) and a matrix (n, n, lanes), both as `simd.vectors`. Storage is padded with
zeros to a multiple of four rows, since work goes by tiles of four.
"""

from typing import Any

from topicgrid.kernels.simd import (
    add_four,
    exp,
    four_zeros,
    log,
    maximum,
    splat,
    sqrt,
    subroutine,
    vector_inlined,
    where,
)


@subroutine
def multiply(matrix: Any, x: Any, out: Any, n: int) -> None:
    """out = matrix x, for an ordinary matrix that all lanes share."""
    for i in range(0, n, 4):
        a, b, c, d = matrix[i], matrix[i + 1], matrix[i + 2], matrix[i + 3]
        sums = four_zeros()
        for j in range(n):
            sums = add_four(sums, x[j], a[j], b[j], c[j], d[j])
        out[i], out[i + 1], out[i + 2], out[i + 3] = sums


@subroutine
def softmax(x: Any, out: Any, n: int) -> None:
    largest = x[0]
    for i in range(1, n):
        largest = maximum(largest, x[i])
    norm = splat(0)
    for i in range(n):
        out[i] = exp(x[i] - largest)
        norm += out[i]
    scale = 1 / norm
    for i in range(n):
        out[i] *= scale


@subroutine
def _subtract_tile(out: Any, left: Any, right: Any, i: int, j: int, start: int, stop: int) -> None:
    """out[i:i+4, j:j+4] -= left[i:i+4, start:stop] right[j:j+4, start:stop]ᵀ.

    A quarter at a time: more than four running sums do not fit in AVX2's or NEON's registers.
    """
    for row in range(i, i + 4, 2):
        for column in range(j, j + 4, 2):
            a, b, c, d = four_zeros()
            for m in range(start, stop):
                x, y = right[column, m], right[column + 1, m]
                upper, lower = left[row, m], left[row + 1, m]
                a, b, c, d = a + upper * x, b + upper * y, c + lower * x, d + lower * y
            out[row, column] -= a
            out[row, column + 1] -= b
            out[row + 1, column] -= c
            out[row + 1, column + 1] -= d


@vector_inlined
def _substitute(x: Any, factor: Any, row: int, j: int) -> None:
    """Solve x[row, j:j+4] Lᵀ = itself, for the tile of L on the diagonal at j."""
    a = x[row, j] * factor[j, j]
    b = (x[row, j + 1] - a * factor[j + 1, j]) * factor[j + 1, j + 1]
    c = (x[row, j + 2] - a * factor[j + 2, j] - b * factor[j + 2, j + 1]) * factor[j + 2, j + 2]
    d = x[row, j + 3] - a * factor[j + 3, j] - b * factor[j + 3, j + 1] - c * factor[j + 3, j + 2]
    x[row, j], x[row, j + 1], x[row, j + 2], x[row, j + 3] = a, b, c, d * factor[j + 3, j + 3]


@subroutine
def cholesky(matrix: Any, n: int) -> Any:
    """Overwrite the lower triangle of A = L Lᵀ with L, the diagonal holding 1 / L[i, i].

    n is a multiple of four. Returns ln |A|, and 1 in the lanes where A is positive definite.
    """
    log_determinant, definite = splat(0), splat(1)
    for i in range(0, n, 4):
        for j in range(0, i, 4):
            _subtract_tile(matrix, matrix, matrix, i, j, 0, j)
            for row in range(i, i + 4):
                _substitute(matrix, matrix, row, j)
        _subtract_tile(matrix, matrix, matrix, i, i, 0, i)
        for j in range(i, i + 4):
            definite *= matrix[j, j] > 1e-12
            pivot = where(definite, matrix[j, j], 1)
            log_determinant += log(pivot)
            matrix[j, j] = 1 / sqrt(pivot)
            for row in range(j + 1, i + 4):
                matrix[row, j] *= matrix[j, j]
                for column in range(j + 1, row + 1):
                    matrix[row, column] -= matrix[row, j] * matrix[column, j]
    return log_determinant, definite


@subroutine
def subtract_inverse(out: Any, factor: Any, upper: Any, n: int, weight: Any) -> None:
    """out -= weight² A⁻¹ in the lower triangle, from `cholesky`'s factor. `upper` is scratch."""
    for i in range(0, n, 4):  # upper = weight L⁻ᵀ
        for row in range(i, i + 4):
            for column in range(i, n):
                upper[row, column] = 0
            upper[row, row] = weight
        for j in range(i, n, 4):
            _subtract_tile(upper, upper, factor, i, j, i, j)
            for row in range(i, i + 4):
                _substitute(upper, factor, row, j)
        for j in range(0, i + 4, 4):
            _subtract_tile(out, upper, upper, i, j, i, n)
