"""gensim's online LDA (Hoffman, Blei and Bach 2010). Only fitting needs gensim."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from topicgrid.errors import require_package
from topicgrid.kernels.simd import aligned_zeros, padded
from topicgrid.kernels.threads import block_map
from topicgrid.models.checks import as_counts, as_training_counts, token_totals
from topicgrid.models.expected_counts import cut_rows, document_lengths, pack_topics
from topicgrid.models.fit import Fit
from topicgrid.models.responsibilities import CountRows, Scratch, settle_variational
from topicgrid.models.stopping import Progress, check_stopping, iterate, range_under

CHUNK = 2000  # documents to an update, as in gensim
MAX_STEPS = 200  # for one document
GAMMA_TOLERANCE = 1e-3  # the mean change at which a document stops, as in gensim
JUDGED = 5000  # documents, whose bound stands for the corpus's between passes


@dataclass(eq=False, repr=False)
class GensimLdaFit(Fit, family="gensim_lda"):
    """An LDA model from gensim. The objective is the variational bound; an iteration is a pass."""

    alpha: np.ndarray  # (K,)
    eta: float
    concentration: np.ndarray  # (K,), the sums of the topics' Dirichlet parameters λ = β × these

    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """The mean of θ (D, K) by gensim's E-step, from an even start in place of a random one."""
        counts = as_counts(counts, self.beta.shape[1])
        return _e_step(counts, self.beta * self.concentration[:, None], self.alpha, threads)[0]


def fit_gensim_lda(
    counts: Any,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    max_iter: int = 100,
    tol: float = 1e-3,
    progress: Progress | None = None,
) -> GensimLdaFit:
    """Fit K topics to `counts` (D, V) from one random start, with gensim's priors of 1 / K.

    Args:
        counts: Sparse. No row may be empty. A column of zeros gets β = 0.
        threads: For inference only: gensim's parallel training cannot be repeated exactly.
        max_iter: The most passes over the corpus.
        tol: The fit stops when the bound changes by less than this share of itself over two
            passes. 0 runs all `max_iter`.
        progress: Called with each pass's number, from 1, and bound.
    """
    require_package("gensim", "The family gensim_lda")
    from gensim.matutils import Sparse2Corpus
    from gensim.models.ldamodel import LdaModel, LdaState

    counts = as_training_counts(counts, k)
    check_stopping(max_iter, tol)
    used = token_totals(counts) > 0
    training = counts if used.all() else counts[:, used]
    (n, v), rng = training.shape, np.random.default_rng(seed)
    alpha, eta = np.full(k, 1 / k), 1 / k
    model = LdaModel(
        num_topics=k,
        id2word=dict(enumerate(range(v))),
        random_state=np.random.RandomState(rng.integers(2**32)),
        dtype=np.float64,
    )
    model.state.numdocs = n
    judged = training[np.sort(rng.permutation(n)[:JUDGED])]
    weight = document_lengths(training).sum() / document_lengths(judged).sum()

    def bounds() -> Iterator[float]:
        """The steps of `LdaModel.update`, which can neither stop early nor resume, with its rate.

        Each pass is shuffled, since corpora come sorted by date or source.
        """
        n_chunks = -(-n // CHUNK)
        for done in range(max_iter):
            for chunk, rows in enumerate(np.array_split(rng.permutation(n), n_chunks)):
                state = LdaState(model.eta, (k, v), model.dtype)
                model.do_estep(list(Sparse2Corpus(training[rows], documents_columns=False)), state)
                updates = done + n_chunks if done else chunk
                model.do_mstep((model.offset + updates) ** -model.decay, state)
            topics = model.state.get_lambda()
            yield weight * _e_step(judged, topics, alpha, threads)[1] - _divergence(topics, eta)

    with block_map(1):
        run = iterate(bounds(), max_iter, range_under(tol, window=2), progress)
    topics = model.state.get_lambda()
    concentration, beta = topics.sum(axis=1), np.zeros((k, len(used)))
    beta[:, used] = topics / concentration[:, None]
    theta, bound = _e_step(counts, beta * concentration[:, None], alpha, threads)
    objective = bound - _divergence(topics, eta)
    return GensimLdaFit(beta, theta, objective, *run, alpha, eta, concentration)


def _expected_log(parameters: np.ndarray) -> np.ndarray:
    """E ln x, for each row's Dirichlet distribution."""
    return digamma(parameters) - digamma(parameters.sum(axis=1, keepdims=True))


def _divergence(parameters: np.ndarray, prior: Any) -> float:
    """The summed Kullback-Leibler divergences of the rows' Dirichlet distributions from a prior."""
    prior = np.broadcast_to(prior, parameters.shape[1])
    cells = (parameters - prior) * _expected_log(parameters) - gammaln(parameters) + gammaln(prior)
    return float(cells.sum() + np.sum(gammaln(parameters.sum(axis=1)) - gammaln(prior.sum())))


def _e_step(
    counts: sparse.csr_array, topics: np.ndarray, alpha: np.ndarray, threads: int
) -> tuple[np.ndarray, float]:
    """θ (D, K) under λ (K, V), and the documents' part of the bound."""
    known, k = topics.any(axis=0), len(topics)
    if not known.all():
        counts, topics = counts[:, known], topics[:, known]
    logs = _expected_log(topics).T
    # Only the ratios within a token's row matter, and these fit single precision.
    peaks = logs.max(axis=1)
    words, prior = aligned_zeros(len(logs), padded(k)), aligned_zeros(padded(k))
    words[:, :k], prior[:k] = np.exp(np.maximum(logs - peaks[:, None], -40)), alpha
    packed = pack_topics(words, np.ones(k), 0, 0, False)
    lengths, theta = document_lengths(counts), np.empty((counts.shape[0], k))

    def solve(part: tuple[slice, CountRows]) -> float:
        rows, cells = part
        block, scratch = counts[rows], Scratch.allocate(padded(k))
        settled = aligned_zeros(block.shape[0], padded(k))
        settled[:, :k] = alpha + lengths[rows, None] / k
        settle_variational(cells, settled, prior, packed, k * GAMMA_TOLERANCE, MAX_STEPS, scratch)
        gamma = settled[:, :k].astype(float)
        theta[rows] = gamma / gamma.sum(axis=1, keepdims=True)
        weights = np.repeat(np.exp(_expected_log(gamma)), np.diff(block.indptr), axis=0)
        norms = np.einsum("nk,nk->n", weights, words[block.indices, :k])
        likelihood = block.data @ (np.log(norms) + peaks[block.indices])
        return likelihood - _divergence(gamma, alpha)

    with block_map(threads) as each:
        bounds = each(solve, cut_rows(counts, 1 + counts.nnz * k // 1_000_000))
    return theta, float(sum(bounds))
