"""f and its gradient for a batch of documents, and their words' use of the topics."""

from typing import Any

import numpy as np

from topicgrid.kernels.lane_algebra import multiply, softmax
from topicgrid.kernels.simd import (
    WIDTH,
    add_four,
    four_totals,
    four_zeros,
    get_four,
    lane,
    lane_numbers,
    log,
    set_four,
    splat,
    subroutine,
    total,
    transpose,
    vectors,
    where,
)
from topicgrid.models.stm.layout import (
    Documents,
    LaplaceScratch,
    Model,
    words_of,
)

_NONE, _FOUR = np.uint64(0), np.uint64(4)  # An unsigned index needs no test for being negative.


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
        start, place, n_words = words_of(documents, batch, d)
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
        start, place, n_words = words_of(documents, batch, d)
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
def find_gradient(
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
def evaluate(
    documents: Documents, model: Model, scratch: LaplaceScratch, batch: int, changed: Any
) -> Any:
    """The same, and returns f."""
    penalty = find_gradient(documents, model, scratch, batch, changed)
    for d in range(WIDTH):
        if not lane(changed, d):
            continue
        start, place, n_words = words_of(documents, batch, d)
        counts, p = vectors(documents.counts[start:]), vectors(scratch.probabilities[place:])
        likelihood = splat(0)
        for j in range((np.int64(n_words) + WIDTH - 1) // WIDTH):
            inside = lane_numbers() < np.int64(n_words) - WIDTH * j
            likelihood += where(inside, counts[j] * log(p[j]), 0)
        scratch.likelihoods[d] = total(likelihood)
    return penalty - vectors(scratch.likelihoods)[0]


@subroutine
def add_usage(documents: Documents, scratch: LaplaceScratch, batch: int, usage: np.ndarray) -> None:
    out, theta = vectors(usage), vectors(scratch.theta_by_document)
    for d in range(WIDTH):
        start, place, n_words = words_of(documents, batch, d)
        for c in range(usage.shape[1] // WIDTH):
            share = theta[WIDTH * c + d]
            for quad in range(n_words // _FOUR):
                words = get_four(documents.words, start + _FOUR * quad)
                ratios = get_four(scratch.ratios, place + _FOUR * quad)
                out[words[0], c] += ratios[0] * share
                out[words[1], c] += ratios[1] * share
                out[words[2], c] += ratios[2] * share
                out[words[3], c] += ratios[3] * share
