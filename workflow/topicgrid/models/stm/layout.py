"""What the E-step's kernels work on.

f(η) = ½ (η − μ)ᵀ Σ⁻¹ (η − μ) − Σ_w c_w ln(θ · β_w) is minimised for a batch of sixteen documents
at once, one in each lane. Sums over a document's words have topics in the lanes instead, four words
at a time, and `transpose` leads from one layout to the other: vector `16c + d` of a transposed
array holds topics 16c to 16c + 15 of document d.

η has K entries here, not K − 1. θ ignores a shift of them all and the precision is extended to
ignore it too. The last topic is then like any other, and a diagonal is a good preconditioner.
"""

from typing import Any, NamedTuple

import numpy as np

from topicgrid.kernels.simd import (
    WIDTH,
    aligned_zeros,
    padded,
    vector_inlined,
)

MEMORY = 6  # steps that L-BFGS remembers
TOLERANCE = 1e-6  # on gᵀ H⁻¹ g, twice what f could still fall
MAX_MOVE = 3.0  # of any entry of η in one step
WORDS_AT_ONCE = 64  # their responsibilities fit in the first-level cache


class Documents(NamedTuple):
    """A block of documents, filled to whole batches with empty ones."""

    starts: np.ndarray  # (D + 1,); a document's words are filled to a multiple of 4 with count 0
    words: np.ndarray
    counts: np.ndarray
    lengths: np.ndarray  # (D,), n
    present: np.ndarray  # (D,), 0 for the filling
    mu: np.ndarray  # (K, D), the last row 0
    eta: np.ndarray  # (K, D), the last row 0


class Model(NamedTuple):
    beta: np.ndarray  # (V, K padded), positive
    precision: np.ndarray  # (K padded, K), Σ⁻¹ with a last row and column that make all sums 0
    plain_steps: int = 0  # how many steps start out as R's do, without a preconditioner


class LaplaceScratch(NamedTuple):
    """One batch's working memory. Arrays are (K padded, lanes) unless marked."""

    eta: np.ndarray
    theta: np.ndarray
    residual: np.ndarray  # η − μ
    gradient: np.ndarray
    diagonal: np.ndarray  # the reciprocal of a guess at H's
    direction: np.ndarray
    expected: np.ndarray  # Σ_w c_w φ_w
    theta_by_document: np.ndarray
    expected_by_document: np.ndarray
    steps: np.ndarray  # (MEMORY, K padded, lanes), L-BFGS's s
    changes: np.ndarray  # the same, its y
    factors: np.ndarray  # (2, MEMORY, lanes), its ρ and α
    probabilities: np.ndarray  # θ · β_w for the batch's words
    ratios: np.ndarray  # c_w over that
    likelihoods: np.ndarray  # (lanes,)
    phi: np.ndarray  # (WORDS_AT_ONCE, K padded), √c_w φ_w
    hessian: np.ndarray  # (K padded, K padded + 1, lanes); the odd width spreads rows in the cache
    upper: np.ndarray  # the same
    minus_nu: np.ndarray  # the same; −ν summed over batches, in the lower triangle


def make_scratch(k: int, max_batch_words: int) -> LaplaceScratch:
    size = padded(k)
    shapes = dict.fromkeys(LaplaceScratch._fields, (size, WIDTH)) | {
        **dict.fromkeys(["steps", "changes"], (MEMORY, size, WIDTH)),
        **dict.fromkeys(["hessian", "upper", "minus_nu"], (size, size + 1, WIDTH)),
        "factors": (2, MEMORY, WIDTH),
        **dict.fromkeys(["probabilities", "ratios"], (max_batch_words + WIDTH,)),
        "likelihoods": (WIDTH,),
        "phi": (WORDS_AT_ONCE, size),
    }
    return LaplaceScratch(**{name: aligned_zeros(*shape) for name, shape in shapes.items()})


@vector_inlined
def words_of(documents: Documents, batch: int, d: int) -> Any:
    """Where the words of a batch's document d start, in the block and in the batch, and how many
    they are."""
    first = batch * WIDTH
    start, stop = documents.starts[first + d], documents.starts[first + d + 1]
    return np.uint64(start), np.uint64(start - documents.starts[first]), np.uint64(stop - start)
