"""Bursty words and correlated topics: logistic-normal shares, a Pólya urn for every topic."""

from functools import cache

import numpy as np
from scipy import sparse, special, stats

from . import Simulated

# Topics come in blocks, like a newspaper's sections, that share both documents and words.
_BLOCK = np.array([0, 0, 0, 0, 1, 1, 1, 2, 2, 2])
_LOG_SIZE = np.array([0.9, 0.3, -0.2, -0.8, 0.6, 0.0, -0.5, 0.4, -0.1, -1.1])
_LOGIT_SD = 2.1  # wide enough that two or three topics fill most of a document
_BLOCK_CORRELATION = 0.4
# Sums to zero, so that the remaining topics can keep their mean shares.
_EFFECTS = np.array([-0.045, 0.03, 0.0, 0.0, 0.0, 0.035, 0.0, -0.04, 0.02, 0.0])
_N_TOPICS = len(_BLOCK)

_N_WORDS = 4000
_N_GENERAL = 150  # the commonest words, which belong to no topic
_OWNED_FRACTION = 0.45  # of the other words
_LEAK = 0.02  # how often other topics use a topic's own word, relative to a shared word
_URN_WEIGHT = 120.0  # after this many tokens of a topic, half of the next ones are copies
_LOG_LENGTH_SD = 0.55
_CHUNK_TOKENS = 1_000_000  # bounds the memory of the per-token arrays


def simulate(
    n_documents: int, length: int, rng: np.random.Generator, planted: bool = True
) -> Simulated:
    """Draw new topics, and documents of `length` tokens on average in two random groups."""
    beta = _topics(rng)
    means, differences = _population(planted)
    group = rng.random(n_documents) < 0.5
    noise = _correlate(rng.standard_normal((n_documents, _N_TOPICS)))
    theta = special.softmax(means[group.astype(int)] + noise, axis=1)

    # The first token is certain, so no document is empty and the mean is still `length`.
    relative = rng.lognormal(-(_LOG_LENGTH_SD**2) / 2, _LOG_LENGTH_SD, n_documents)
    tokens = rng.multinomial(1 + rng.poisson((length - 1) * relative), theta)

    step = max(1, _CHUNK_TOKENS // length)
    chunks = [_words(tokens[i : i + step], beta, rng) for i in range(0, n_documents, step)]
    counts = sparse.csr_array(sparse.vstack(chunks, format="csr"))
    return Simulated(counts, group, beta, differences.copy())


def _topics(rng: np.random.Generator) -> np.ndarray:
    """Mix each topic's own words with its variation on one Zipf-Mandelbrot vocabulary."""
    rank = np.arange(_N_WORDS)
    frequency = (rank + 12.0) ** -1.05  # a flat head, as once stop words are removed
    owned = (rank >= _N_GENERAL) & (rng.random(_N_WORDS) < _OWNED_FRACTION)
    owner = rng.integers(_N_TOPICS, size=_N_WORDS)
    mine = owned & (owner == np.arange(_N_TOPICS)[:, None])

    # Common words depend less on the subject than rare ones do.
    spread = 0.35 + 0.45 * rank / (rank + _N_GENERAL)
    by_block = rng.standard_normal((_BLOCK.max() + 1, _N_WORDS))[_BLOCK]
    by_topic = rng.standard_normal((_N_TOPICS, _N_WORDS))
    weight = frequency * np.exp(spread * (by_block + by_topic) - spread**2)

    shared = weight * np.where(owned, _LEAK, 1.0)
    own = weight * mine
    own_mass = rng.uniform(0.2, 0.45, (_N_TOPICS, 1))  # some subjects have more jargon
    beta = (1 - own_mass) * shared / shared.sum(axis=1, keepdims=True)
    beta += own_mass * own / own.sum(axis=1, keepdims=True)
    return beta[:, rng.permutation(_N_WORDS)]  # a word's index should not reveal its role


def _correlate(normal: np.ndarray) -> np.ndarray:
    """Give rows of independent standard normals the covariance of the topics' logits."""
    correlation = _BLOCK_CORRELATION * (_BLOCK[:, None] == _BLOCK)
    np.fill_diagonal(correlation, 1.0)
    return _LOGIT_SD * normal @ np.linalg.cholesky(correlation).T


@cache
def _population(planted: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean logits of the False and True groups, and the differences in mean share."""
    if not planted:
        return np.stack([_LOG_SIZE, _LOG_SIZE]), np.zeros(_N_TOPICS)

    # Both groups use the same Sobol points, so most of the error cancels in the difference.
    # Their seed is fixed because the population must not depend on the caller's generator.
    normal = stats.qmc.MultivariateNormalQMC(np.zeros(_N_TOPICS), seed=0).random(2**16)
    odds = np.exp(_correlate(normal))

    def mean_share(mean: np.ndarray) -> np.ndarray:
        scale = np.exp(mean)
        return scale * ((1 / (odds @ scale)) @ odds) / len(odds)

    # Moving one logit moves every share, so solve for all of them by proportional fitting.
    reference = mean_share(_LOG_SIZE)
    shifted = _LOG_SIZE.copy()
    for _ in range(40):
        shifted += np.log((reference + _EFFECTS) / mean_share(shifted))
    # The fit converges far below the integration error, and this keeps the nulls exactly zero.
    return np.stack([_LOG_SIZE, shifted]), _EFFECTS


def _words(tokens: np.ndarray, beta: np.ndarray, rng: np.random.Generator) -> sparse.csr_array:
    """Turn (D, K) token counts into word counts, with one urn per document and topic.

    A token is either new from its topic or a copy of an earlier token of its urn. Either way
    its marginal distribution is the topic's, so bursts leave the expected counts unchanged.
    """
    n_documents = len(tokens)
    sizes = tokens.T.ravel()  # topic by topic, so that each topic's tokens are contiguous
    document = np.repeat(np.tile(np.arange(n_documents), _N_TOPICS), sizes)
    start = np.repeat(np.cumsum(sizes) - sizes, sizes)
    index = np.arange(len(start))
    earlier = index - start

    # One uniform draw decides both whether a token is a copy and which token it copies.
    pick = (rng.random(len(index)) * (earlier + _URN_WEIGHT)).astype(np.int64)
    source = np.where(pick < earlier, start + pick, index)
    # Follow copies of copies back to the original, halving every chain at each pass.
    while not np.array_equal(further := source[source], source):
        source = further

    new = np.concatenate(
        [rng.choice(_N_WORDS, n, p=p) for n, p in zip(tokens.sum(axis=0), beta, strict=True)]
    )
    entries = (np.ones(len(index), dtype=np.int64), (document, new[source]))
    return sparse.coo_array(entries, shape=(n_documents, _N_WORDS)).tocsr()
