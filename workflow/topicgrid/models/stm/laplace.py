"""The E-step's kernels: each document's posterior mode η and covariance ν.

f(η) = ½ (η − μ)ᵀ Σ⁻¹ (η − μ) − Σ_w c_w ln(θ · β_w) is minimised for a batch of sixteen documents
at once, one in each lane. Sums over a document's words have topics in the lanes instead, four words
at a time, and `transpose` leads from one layout to the other: vector `16c + d` of a transposed
array holds topics 16c to 16c + 15 of document d.

η has K entries here, not K − 1. θ ignores a shift of them all and the precision is extended to
ignore it too. The last topic is then like any other, and a diagonal is a good preconditioner.
"""

from typing import Any, NamedTuple

import numpy as np

from topicgrid.kernels.lane_algebra import cholesky, multiply, softmax, subtract_inverse
from topicgrid.kernels.simd import (
    WIDTH,
    absolute,
    add_four,
    aligned_zeros,
    four_totals,
    four_zeros,
    get_four,
    lane,
    lane_numbers,
    log,
    maximum,
    minimum,
    padded,
    set_four,
    splat,
    subroutine,
    total,
    transpose,
    vector_inlined,
    vector_kernel,
    vectors,
    where,
)

MEMORY = 6  # steps that L-BFGS remembers
TOLERANCE = 1e-6  # on gᵀ H⁻¹ g, twice what f could still fall
GRADIENT_STEPS = 3  # conjugate ones, in a rough step
MAX_MOVE = 3.0  # of any entry of η in one step
_NONE, _FOUR = np.uint64(0), np.uint64(4)  # An unsigned index needs no test for being negative.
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


@vector_kernel
def e_step(
    documents: Documents,
    model: Model,
    scratch: LaplaceScratch,
    batches: tuple[int, int],
    max_steps: int,
    with_nu: bool,
    usage: np.ndarray,
) -> float:
    """Move each η of a run of batches towards its mode, and return the sum of −f.

    `with_nu` adds −½ ln |H| to that and −ν to `scratch.minus_nu`. `usage` (V, K padded), unless it
    is empty, gains Σ_d c_dw φ_dw / β_w.
    """
    k = len(documents.eta)
    stored, eta = vectors(documents.eta), vectors(scratch.eta)
    bound = 0.0
    for batch in range(batches[0], batches[1]):
        for i in range(k):
            eta[i] = stored[i, batch]
        value = _minimise(documents, model, scratch, batch, max_steps)
        for i in range(k):
            stored[i, batch] = eta[i] - eta[k - 1]
        if len(usage):
            _add_usage(documents, scratch, batch, usage)
        if with_nu:
            value += 0.5 * _add_nu(documents, model, scratch, batch)
        bound -= total(value * vectors(documents.present)[batch])
    return bound


@vector_kernel
def rough_step(
    documents: Documents, model: Model, scratch: LaplaceScratch, usage: np.ndarray
) -> None:
    """Add to `usage`, and then move each η one step without another look at its words.

    It aims at the minimum of a quadratic guess at EM's bound, which bends more than f does.
    """
    k = len(documents.eta)
    stored, eta, move = vectors(documents.eta), vectors(scratch.eta), vectors(scratch.steps[0])
    for batch in range(len(documents.lengths) // WIDTH):
        for i in range(k):
            eta[i] = stored[i, batch]
        _find_gradient(documents, model, scratch, batch, splat(1))
        _add_usage(documents, scratch, batch, usage)
        _conjugate_gradients(model, scratch, k, vectors(documents.lengths)[batch])
        largest = splat(MAX_MOVE)
        for i in range(k):
            largest = maximum(largest, absolute(move[i]))
        length = MAX_MOVE / largest
        for i in range(k):
            stored[i, batch] = eta[i] - length * (move[i] - move[k - 1])


@vector_inlined
def _conjugate_gradients(model: Model, scratch: LaplaceScratch, k: int, n: Any) -> None:
    """`steps[0]` ≈ B⁻¹ g, where vᵀ B v = vᵀ Σ⁻¹ v + Σ_k h_k (v_k − θ · v)², and h is the mean of
    n θ and the expected counts. Uses up the gradient and those counts."""
    move, left = vectors(scratch.steps[0]), vectors(scratch.gradient)
    theta, h, scale = vectors(scratch.theta), vectors(scratch.expected), vectors(scratch.diagonal)
    direction, product = vectors(scratch.direction), vectors(scratch.residual)
    for i in range(k):
        h[i] = 0.5 * (n * theta[i] + h[i])
        move[i], direction[i], scale[i] = 0, 0, 1 / (model.precision[i, i] + h[i])
    before = splat(1)
    for _ in range(GRADIENT_STEPS):
        size, mean, pull, bend = splat(1e-12), splat(0), splat(0), splat(1e-12)
        for i in range(k):
            size += left[i] * left[i] * scale[i]
        kept, before = size / before, size
        for i in range(k):
            direction[i] = left[i] * scale[i] + kept * direction[i]
            mean += theta[i] * direction[i]
        multiply(model.precision, direction, product, k)
        for i in range(k):
            apart = h[i] * (direction[i] - mean)
            product[i] += apart
            pull += apart
        for i in range(k):
            product[i] -= theta[i] * pull
            bend += direction[i] * product[i]
        length = where(size > TOLERANCE, size / maximum(bend, 1e-3 * size), 0)
        for i in range(k):
            move[i] += length * direction[i]
            left[i] -= length * product[i]


@vector_inlined
def _words_of(documents: Documents, batch: int, d: int) -> Any:
    """Where the words of a batch's document d start, in the block and in the batch, and how many
    they are."""
    first = batch * WIDTH
    start, stop = documents.starts[first + d], documents.starts[first + d + 1]
    return np.uint64(start), np.uint64(start - documents.starts[first]), np.uint64(stop - start)


@subroutine
def _sum_words(
    documents: Documents, model: Model, scratch: LaplaceScratch, batch: int, changed: Any
) -> None:
    """For the documents in the `changed` lanes: θ · β_w, c_w over that, and their sum with β_w.

    Each is a loop of its own, so that no step waits for the one before.
    """
    beta, chunks = vectors(model.beta), model.beta.shape[1] // WIDTH
    theta, sums = vectors(scratch.theta_by_document), vectors(scratch.expected_by_document)
    words, p, r = documents.words, scratch.probabilities, scratch.ratios
    for d in range(WIDTH):
        start, place, n_words = _words_of(documents, batch, d)
        for quad in range(n_words // _FOUR if lane(changed, d) else _NONE):
            w, x, y, z = get_four(words, start + _FOUR * quad)
            dots = four_zeros()
            for c in range(chunks):
                share = theta[WIDTH * c + d]
                dots = add_four(dots, share, beta[w, c], beta[x, c], beta[y, c], beta[z, c])
            set_four(p, place + _FOUR * quad, four_totals(dots))
    counts = documents.counts[documents.starts[batch * WIDTH] :]
    for j in range((np.int64(place + n_words) + WIDTH - 1) // WIDTH):
        vectors(r)[j] = vectors(counts)[j] / vectors(p)[j]
    for d in range(WIDTH):
        start, place, n_words = _words_of(documents, batch, d)
        for c in range(chunks if lane(changed, d) else 0):
            weighted = splat(0)
            for quad in range(n_words // _FOUR):
                w, x, y, z = get_four(words, start + _FOUR * quad)
                rw, rx, ry, rz = get_four(r, place + _FOUR * quad)
                weighted += rw * beta[w, c] + rx * beta[x, c] + ry * beta[y, c] + rz * beta[z, c]
            sums[WIDTH * c + d] = weighted


@subroutine
def _copy_transposed(source: np.ndarray, target: np.ndarray) -> None:
    for c in range(0, len(source), WIDTH):
        for i in range(c, c + WIDTH):
            vectors(target)[i] = vectors(source)[i]
        transpose(vectors(target), c)


@subroutine
def _find_gradient(
    documents: Documents, model: Model, scratch: LaplaceScratch, batch: int, changed: Any
) -> Any:
    """Leave θ, the expected counts and the gradient at `scratch.eta`. Returns f's first term."""
    k = len(documents.eta)
    eta, theta, expected = vectors(scratch.eta), vectors(scratch.theta), vectors(scratch.expected)
    residual, gradient = vectors(scratch.residual), vectors(scratch.gradient)
    mu, n = vectors(documents.mu), vectors(documents.lengths)[batch]
    softmax(eta, theta, k)
    _copy_transposed(scratch.theta, scratch.theta_by_document)
    _sum_words(documents, model, scratch, batch, changed)
    _copy_transposed(scratch.expected_by_document, scratch.expected)
    for i in range(k):
        residual[i] = eta[i] - eta[k - 1] - mu[i, batch]
    multiply(model.precision, residual, gradient, k)
    penalty = splat(0)
    for i in range(k):
        penalty += residual[i] * gradient[i]
        expected[i] *= theta[i]
        gradient[i] += n * theta[i] - expected[i]
    return 0.5 * penalty


@subroutine
def _evaluate(
    documents: Documents, model: Model, scratch: LaplaceScratch, batch: int, changed: Any
) -> Any:
    """The same, and returns f."""
    penalty = _find_gradient(documents, model, scratch, batch, changed)
    for d in range(WIDTH):
        if not lane(changed, d):
            continue
        start, place, n_words = _words_of(documents, batch, d)
        counts, p = vectors(documents.counts[start:]), vectors(scratch.probabilities[place:])
        likelihood = splat(0)
        for j in range((np.int64(n_words) + WIDTH - 1) // WIDTH):
            inside = lane_numbers() < np.int64(n_words) - WIDTH * j
            likelihood += where(inside, counts[j] * log(p[j]), 0)
        scratch.likelihoods[d] = total(likelihood)
    return penalty - vectors(scratch.likelihoods)[0]


@subroutine
def _find_direction(scratch: LaplaceScratch, k: int, step: int) -> Any:
    """L-BFGS's two loops: direction ≈ H⁻¹ g. Returns gᵀ direction and its largest entry."""
    s, y = vectors(scratch.steps), vectors(scratch.changes)
    rho, alpha = vectors(scratch.factors[0]), vectors(scratch.factors[1])
    gradient, direction = vectors(scratch.gradient), vectors(scratch.direction)
    oldest = max(step - MEMORY, 0)
    for i in range(k):
        direction[i] = gradient[i]
    for past in range(step - 1, oldest - 1, -1):
        m, dot = past % MEMORY, splat(0)
        for i in range(k):
            dot += s[m, i] * direction[i]
        alpha[m] = rho[m] * dot
        for i in range(k):
            direction[i] -= alpha[m] * y[m, i]
    for i in range(k):
        direction[i] *= vectors(scratch.diagonal)[i]
    for past in range(oldest, step):
        m, dot = past % MEMORY, splat(0)
        for i in range(k):
            dot += y[m, i] * direction[i]
        for i in range(k):
            direction[i] += (alpha[m] - rho[m] * dot) * s[m, i]
    slope, largest = splat(0), splat(1e-12)
    for i in range(k):
        slope += gradient[i] * direction[i]
        largest = maximum(largest, absolute(direction[i]))
    return slope, largest


@subroutine
def _minimise(
    documents: Documents, model: Model, scratch: LaplaceScratch, batch: int, max_steps: int
) -> Any:
    """Up to `max_steps` of L-BFGS. Returns f, and leaves `scratch` describing the last η."""
    k, n = len(documents.eta), vectors(documents.lengths)[batch]
    eta, theta, expected = vectors(scratch.eta), vectors(scratch.theta), vectors(scratch.expected)
    gradient, direction = vectors(scratch.gradient), vectors(scratch.direction)
    s, y, rho = vectors(scratch.steps), vectors(scratch.changes), vectors(scratch.factors[0])
    moving = splat(1)
    value = _evaluate(documents, model, scratch, batch, moving)
    for step in range(max_steps):
        plain = step < model.plain_steps
        for i in range(k):
            curvature = model.precision[i, i] + 0.5 * (n * theta[i] + expected[i])
            vectors(scratch.diagonal)[i] = splat(1 if i < k - 1 else 0) if plain else 1 / curvature
        slope, largest = _find_direction(scratch, k, step)
        moving *= slope > TOLERANCE
        if total(moving) == 0:
            break
        m = step % MEMORY
        for i in range(k):
            s[m, i], y[m, i] = 0, gradient[i]
        ceiling = value + 1e-6 * absolute(value)  # single precision cannot see a smaller rise
        length, changed = moving if plain else moving * minimum(MAX_MOVE / largest, 1), moving
        for _ in range(10):
            for i in range(k):
                move = where(changed, 0 - length * direction[i], s[m, i])
                eta[i] += move - s[m, i]
                s[m, i] = move
            value = _evaluate(documents, model, scratch, batch, changed)
            changed *= value > ceiling
            if total(changed) == 0:
                break
            length *= 0.2
        bend = splat(0)
        for i in range(k):
            y[m, i] = gradient[i] - y[m, i]
            bend += s[m, i] * y[m, i]
        # f is not convex: a step along which it does not bend upwards is forgotten.
        rho[m] = where(bend > 1e-3 * length * slope + 1e-12, 1 / bend, 0)
    return value


@subroutine
def _add_usage(
    documents: Documents, scratch: LaplaceScratch, batch: int, usage: np.ndarray
) -> None:
    out, theta = vectors(usage), vectors(scratch.theta_by_document)
    for d in range(WIDTH):
        start, place, n_words = _words_of(documents, batch, d)
        for c in range(usage.shape[1] // WIDTH):
            share = theta[WIDTH * c + d]
            for quad in range(n_words // _FOUR):
                words = get_four(documents.words, start + _FOUR * quad)
                ratios = get_four(scratch.ratios, place + _FOUR * quad)
                out[words[0], c] += ratios[0] * share
                out[words[1], c] += ratios[1] * share
                out[words[2], c] += ratios[2] * share
                out[words[3], c] += ratios[3] * share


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
        start, place, length = _words_of(documents, batch, d)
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
def _add_nu(documents: Documents, model: Model, scratch: LaplaceScratch, batch: int) -> Any:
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
