"""The kernels of LDA and NMF, which share each count among the topics.

Token w of document d gives topic k the share γ_k ∝ (N_dk + α_k) (N_wk + η) / (N_k + V η), where the
N are the sums of these shares. That is EM for PLSA, which is KL-NMF. CVB0 first takes the token's
own γ out of N_dk and N_wk. Storing γ would take K numbers a count, so what is taken out here is the
γ that EM gives.

Arrays over topics are float32, with K padded to P, a multiple of WIDTH.
"""

from typing import Any, NamedTuple

import numpy as np

from topicgrid.kernels import simd
from topicgrid.kernels.simd import (
    WIDTH,
    add_four,
    four_totals,
    four_zeros,
    maximum,
    set_four,
    splat,
    total,
    vector_inlined,
    vector_kernel,
    vectors,
)

AHEAD = 8  # counts, between asking for a token's row and using it


class CountRows(NamedTuple):
    """A run of rows of a CSR matrix."""

    starts: np.ndarray  # (rows + 1,) int64, positions in the next two
    tokens: np.ndarray  # int32
    counts: np.ndarray  # float32


class PackedTopics(NamedTuple):
    words: np.ndarray  # (V, P), N_wk
    scale: np.ndarray  # (P,), 1 / (N_k + V η), and 0 in the padding
    alpha: np.ndarray  # (P,), 0 in the padding
    eta: np.float32
    leave_out: bool  # CVB0, or else EM
    unroll: tuple[int, ...]  # P / WIDTH long: the compiler knows a tuple's length


class Scratch(NamedTuple):
    """Working memory for one document, whose counts are taken WIDTH at a time."""

    shares: np.ndarray  # (WIDTH, P), each count's γ before it is normalised
    partial: np.ndarray  # (WIDTH, WIDTH), their sums in each lane
    norms: np.ndarray  # (WIDTH,), their sums
    weights: np.ndarray  # (WIDTH,), count / norm
    mass: np.ndarray  # (P,), N_dk + α_k
    side: np.ndarray  # (P,), (N_dk + α_k) / (N_k + V η)
    fresh: np.ndarray  # (P,), the document's new N_dk
    ahead: np.ndarray  # (P,), N_dk extrapolated

    @classmethod
    def allocate(cls, width: int) -> "Scratch":
        zeros = simd.aligned_zeros
        return cls(zeros(WIDTH, width), zeros(WIDTH, WIDTH), *zeros(2, WIDTH), *zeros(4, width))


@vector_inlined
def _four_tokens(tokens: np.ndarray, j: int, n: int) -> Any:
    """From j on. The last of the n fills what is missing."""
    places = (
        np.uint64(j),
        np.uint64(min(j + 1, n - 1)),
        np.uint64(min(j + 2, n - 1)),
        np.uint64(min(j + 3, n - 1)),
    )
    return tokens[places[0]], tokens[places[1]], tokens[places[2]], tokens[places[3]]


@vector_inlined
def _weigh(tokens: Any, n: int, topics: Any, scratch: Any) -> None:
    """Fill `norms` for the first n tokens, as EM has them."""
    words, side, eta = vectors(topics.words), vectors(scratch.side), topics.eta
    for j in range(0, n, 4):
        w, x, y, z = _four_tokens(tokens, j, n)
        norms = four_zeros()
        for c in range(len(topics.unroll)):
            rows = words[w, c] + eta, words[x, c] + eta, words[y, c] + eta, words[z, c] + eta
            norms = add_four(norms, side[c], rows[0], rows[1], rows[2], rows[3])
        set_four(scratch.norms, j, four_totals(norms))


@vector_inlined
def _without_own(gamma: Any, mass: Any, alpha: Any, word: Any, eta: Any, fitting: bool) -> Any:
    """(N_dk + α_k) (N_wk + η) without the token. A new document's tokens are not in N_wk."""
    return maximum(mass - gamma, alpha) * (maximum(word - gamma, eta) if fitting else word)


@vector_inlined
def _leave_out(tokens: Any, n: int, topics: Any, scratch: Any, word_sums: Any) -> None:
    """Fill `shares` and `norms` for the first n tokens, as CVB0 has them."""
    words, scale, alpha = vectors(topics.words), vectors(topics.scale), vectors(topics.alpha)
    shares, side, mass = vectors(scratch.shares), vectors(scratch.side), vectors(scratch.mass)
    eta, fitting = topics.eta, len(word_sums) > 0
    vectors(scratch.weights)[0] = 1 / vectors(scratch.norms)[0]
    for j in range(n):
        w, inverse, norm = tokens[np.uint64(j)], scratch.weights[np.uint64(j)], splat(0)
        for c in range(len(topics.unroll)):
            if fitting:
                simd.prefetch(vectors(word_sums), (w, c))
            word = words[w, c] + eta
            share = (
                _without_own(side[c] * word * inverse, mass[c], alpha[c], word, eta, fitting)
                * scale[c]
            )
            shares[j, c] = share
            norm += share
        vectors(scratch.partial)[j] = norm
    partial = vectors(scratch.partial)
    for j in range(0, n, 4):
        set_four(
            scratch.norms,
            j,
            four_totals((partial[j], partial[j + 1], partial[j + 2], partial[j + 3])),
        )


@vector_inlined
def _share(cells: Any, d: int, document: Any, topics: Any, scratch: Any, word_sums: Any) -> float:
    """Sum document d's shares into `fresh`, and add them to `word_sums` if it has any rows.

    Returns the document's log likelihood; with `leave_out`, of each token given all the others.
    """
    shares, fresh, norms = vectors(scratch.shares), vectors(scratch.fresh), vectors(scratch.norms)
    words, side = vectors(topics.words), vectors(scratch.side)
    chunks, weights, likelihood = len(topics.unroll), scratch.weights, splat(0)
    masses = splat(0)
    for c in range(chunks):
        mass = vectors(document)[c] + vectors(topics.alpha)[c]
        vectors(scratch.mass)[c], side[c], fresh[c] = mass, mass * vectors(topics.scale)[c], 0
        masses += mass
    to_probability = 1 / max(total(masses) - topics.leave_out, topics.alpha[0])
    for start in range(cells.starts[d], cells.starts[d + 1], WIDTH):
        n = min(WIDTH, cells.starts[d + 1] - start)
        tokens, counts = cells.tokens[start:], cells.counts[start:]
        _weigh(tokens, n, topics, scratch)
        if topics.leave_out:
            _leave_out(tokens, n, topics, scratch, word_sums)
        used = simd.lane_numbers() < n
        if len(counts) < WIDTH:
            for j in range(n):
                weights[j] = counts[j]
            count = vectors(weights)[0]
        else:
            count = vectors(counts)[0]
        count, norm = simd.where(used, count, 0), simd.where(used, norms[0], 1)
        likelihood += count * simd.log(norm * to_probability)
        vectors(weights)[0] = count / norm
        for c in range(chunks):
            gathered = fresh[c]
            for j in range(n):
                w = tokens[np.uint64(j)]
                share = shares[j, c] if topics.leave_out else side[c] * (words[w, c] + topics.eta)
                share *= weights[np.uint64(j)]
                gathered += share
                if len(word_sums):
                    vectors(word_sums)[w, c] += share
            fresh[c] = gathered
    return total(likelihood)


@vector_inlined
def _extrapolate(new: Any, old: Any, momentum: Any) -> Any:
    """About new × (new / old) ^ momentum, so that no count can turn negative."""
    both, step = new + old + 1e-20, (new - old) * momentum
    return new * ((both + step) / (both - step))


@vector_inlined
def _exp_digamma(x: Any) -> Any:
    """exp ψ(x), within 0.2% from x = 1 on."""
    return x - 0.5 + 1 / (24 * x - 8)


@vector_inlined
def _tables(count: Any, prior: Any) -> Any:
    """prior × (ψ(count + prior) − ψ(prior)), the numerator of Minka's (2000) update of a prior.

    An expected count under 1 is taken as the chance of a count of 1. Put into ψ as it is, it would
    weigh far more than that, and drive the prior to infinity.
    """
    ratio = _exp_digamma(maximum(count, 1) + prior) / _exp_digamma(1 + prior)
    return simd.minimum(count, 1) + prior * simd.log(ratio)


@vector_kernel
def sweep(
    cells: CountRows,
    documents: np.ndarray,
    previous: np.ndarray,
    topics: PackedTopics,
    momentum: np.float32,
    scratch: Scratch,
    word_sums: np.ndarray,
    tables: np.ndarray,
) -> float:
    """Update N_dk once: `previous` (rows, P) gets the new sums, and `documents` goes beyond them.

    Fills `word_sums` (V, P), adds to α's `tables` (P,), and returns the log likelihood.
    """
    # Another core has just used these rows. Fetching them in order is far quicker than on demand.
    for w in range(len(word_sums)):
        for c in range(len(topics.unroll)):
            simd.prefetch(vectors(topics.words), (w, c))
            vectors(word_sums)[w, c] = 0
    likelihood = 0.0
    for d in range(len(documents)):
        likelihood += _share(cells, d, documents[d], topics, scratch, word_sums)
        for c in range(len(topics.unroll)):
            new = vectors(scratch.fresh)[c]
            vectors(documents)[d, c] = _extrapolate(new, vectors(previous)[d, c], momentum)
            vectors(previous)[d, c] = new
            if topics.leave_out:
                vectors(tables)[c] += _tables(new, vectors(topics.alpha)[c])
    return likelihood


@vector_kernel
def gather_words(
    word_sums: np.ndarray,
    start: int,
    stop: int,
    words: np.ndarray,
    previous: np.ndarray,
    momentum: np.float32,
    eta: np.float32,
    totals: np.ndarray,
) -> None:
    """Add up the blocks' `word_sums` (blocks, V, P) into some rows of N_wk, as `sweep` does N_dk.

    Adds N_k and η's tables to `totals` (2, P).
    """
    sums = vectors(word_sums)
    for w in range(start, stop):
        for c in range(words.shape[1] // WIDTH):
            new = splat(0)
            for block in range(len(word_sums)):
                new += sums[block, w, c]
            ahead = _extrapolate(new, vectors(previous)[w, c], momentum)
            vectors(words)[w, c], vectors(previous)[w, c] = ahead, new
            vectors(totals)[0, c] += ahead
            vectors(totals)[1, c] += _tables(new, splat(eta))


@vector_kernel
def settle(
    cells: CountRows,
    documents: np.ndarray,
    topics: PackedTopics,
    momentum: np.float32,
    tolerance: float,
    max_steps: int,
    scratch: Scratch,
) -> float:
    """Update each row of `documents` (rows, P) under fixed topics, until a step moves less than
    `tolerance` of it. Returns the log likelihood."""
    likelihood, current, ahead = 0.0, vectors(documents), vectors(scratch.ahead)
    for d in range(len(documents)):
        for c in range(len(topics.unroll)):
            ahead[c] = current[d, c]
        latest = 0.0
        for _ in range(max_steps):
            latest = _share(cells, d, scratch.ahead, topics, scratch, topics.words[:0])
            moved, length = splat(0), splat(0)
            for c in range(len(topics.unroll)):
                new, old = vectors(scratch.fresh)[c], current[d, c]
                moved += simd.absolute(new - old) + simd.absolute(new - ahead[c])
                length += new
                ahead[c], current[d, c] = _extrapolate(new, old, momentum), new
            if total(moved) <= tolerance * total(length):
                break
        likelihood += latest
    return likelihood


@vector_kernel
def settle_variational(
    cells: CountRows,
    gamma: np.ndarray,
    alpha: np.ndarray,
    topics: PackedTopics,
    tolerance: float,
    max_steps: int,
    scratch: Scratch,
) -> None:
    """As `settle` for variational Bayes, where each row of `gamma` is N_dk + `alpha` and a topic
    weighs exp ψ of that. A row stops when its summed change is under `tolerance`."""
    current = vectors(gamma)
    for d in range(len(gamma)):
        for _ in range(max_steps):
            for c in range(len(topics.unroll)):
                x = current[d, c]  # ψ(x) = ψ(x + 3) − steps, and the approximation is close from 3
                steps = 1 / x + 1 / (x + 1) + 1 / (x + 2)
                weight = _exp_digamma(x + 3) * simd.exp(0 - simd.minimum(steps, 30))
                vectors(scratch.ahead)[c] = weight
            _share(cells, d, scratch.ahead, topics, scratch, topics.words[:0])
            moved = splat(0)
            for c in range(len(topics.unroll)):
                new = vectors(scratch.fresh)[c] + vectors(alpha)[c]
                moved += simd.absolute(new - current[d, c])
                current[d, c] = new
            if total(moved) < tolerance:
                break
