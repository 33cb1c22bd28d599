"""The prior η ~ N(x Γ, Σ) of the structural topic model, and its M-step."""

from typing import Any

import numpy as np

from topicgrid.errors import StudyError
from topicgrid.kernels.simd import vector_kernel


def as_design(design: Any, n_documents: int, n_columns: int | None = None) -> np.ndarray:
    """`design` as floats (D, P), its first column ones. None is that column alone."""
    matrix = np.ones((n_documents, 1)) if design is None else np.asarray(design, dtype=np.float64)
    if matrix.ndim != 2 or len(matrix) != n_documents or n_columns not in (None, matrix.shape[1]):
        raise StudyError(
            f"The design has shape {matrix.shape}, but needs a row for each of {n_documents:,} "
            "documents" + (f" and the fit's {n_columns} columns." if n_columns else ".")
        )
    n_bad = np.count_nonzero(~np.isfinite(matrix).all(axis=1))
    if n_bad:
        raise StudyError(
            f"{n_bad:,} rows of the design hold missing or infinite values. Fill or drop them."
        )
    if matrix.shape[1] == 0 or (matrix[:, 0] != 1).any():
        raise StudyError("The design's first column must be all ones. Add an intercept.")
    return matrix


class Regression:
    """Variational ridge regressions of every column of η on one design.

    The unpenalised intercept drops out once the design is centred, and on the centred design's
    principal axes each posterior covariance is diagonal. So nothing is ever inverted.
    """

    def __init__(self, design: np.ndarray) -> None:
        self.n = len(design)
        self.centre = design[:, 1:].mean(axis=0)
        centred = design[:, 1:] - self.centre
        # With the largest columns first, the SVD keeps a dummy's axis beside a timestamp's.
        order = np.argsort(-np.linalg.norm(centred, axis=0), kind="stable")
        left, values, right = np.linalg.svd(centred[:, order], full_matrices=False)
        self.spread, self.axes = values**2, right.T[np.argsort(order)]
        self.scores = np.column_stack([design[:, 0], left * values])  # (D, P)

    def fit(self, cross: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients (P, K − 1) on `scores` and RᵀR of the residuals, from scoresᵀη and ηᵀη."""
        coefficients = np.zeros_like(cross)
        coefficients[0] = cross[0] / self.n
        centred = squares - np.outer(cross[0], coefficients[0])
        slopes = coefficients[1:]
        if len(slopes):
            _ridge(self.n, self.spread, cross[1:], centred, slopes)
        explained = slopes.T @ (cross[1:] - 0.5 * self.spread[:, None] * slopes)
        return coefficients, centred - explained - explained.T

    def gamma(self, coefficients: np.ndarray) -> np.ndarray:
        """Γ (P, K − 1): the same coefficients, for the design's own columns."""
        slopes = self.axes @ coefficients[1:]
        return np.vstack([coefficients[0] - self.centre @ slopes, slopes])


@vector_kernel
def _ridge(n: int, spread: Any, cross: Any, squares: Any, slopes: Any) -> None:
    """Fill `slopes`, learning each column's noise precision τ and penalty a with them."""
    p = len(spread) + 1
    for topic in range(slopes.shape[1]):
        tau, a, b = 1.0, float(p), 1.0
        for _ in range(1000):
            change = size = 0.0  # size is ‖w‖² + tr C, and error ‖y − Xw‖² + tr(XᵀX C)
            error = squares[topic, topic] + 1 / tau
            for j in range(p - 1):
                variance = 1 / (tau * spread[j] + a)
                w = tau * variance * cross[j, topic]
                change += abs(w - slopes[j, topic])
                slopes[j, topic] = w
                size += w * w + variance
                error += spread[j] * (w * w + variance) - 2 * w * cross[j, topic]
            tau = 0.5 * (n + 1) / (0.5 * error + b)
            b = 1 / (tau + 1)
            a = p / (4 / (a + 1) + size)
            if change < 1e-4:
                break
