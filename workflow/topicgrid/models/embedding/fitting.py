"""Topics as clusters of passages' vectors, with mixed shares and β over words."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from topicgrid.codebooks.guide import Guide
from topicgrid.compiling import compiled
from topicgrid.embeddings.vectors import Embeddings
from topicgrid.errors import StudyError
from topicgrid.kernels.threads import BlockMap, block_map
from topicgrid.models.checks import as_counts, as_hits, check_k
from topicgrid.models.embedding.clusters import Clusters, members_of
from topicgrid.models.embedding.discriminant import Discriminant, fisher, make_as_sure, softmax
from topicgrid.models.embedding.guided import MOST_HITS, guided_rule
from topicgrid.models.fit import Fit
from topicgrid.models.inputs import Inputs
from topicgrid.models.stopping import Progress, Run, check_stopping, gain_under, iterate

_TRIES = 3  # of k-means, in one start
_BLOCK = 8192  # passages
_WORD_STEPS, _ETA = 4, 0.02


@dataclass(eq=False, repr=False)
class EmbeddingFit(Fit, family="embedding"):
    """The objective is the mean cosine of the smoothed vectors with their clusters' centres."""

    slopes: np.ndarray  # (dimensions, K)
    offsets: np.ndarray  # (K,)
    unmixing: np.ndarray  # (K, K)
    sizes: np.ndarray  # (K,), the topics' mean shares
    hit_weight: float = 0

    scores: ClassVar = ("heldout",)
    shares_from: ClassVar = "meaning"

    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """θ from the words alone, by which held-out documents are scored as in other families."""
        from topicgrid.models.expected_counts import fold_in

        with block_map(threads) as each:
            counts = as_counts(counts, self.beta.shape[1])
            return fold_in(counts, self.beta, self.sizes, True, 1e-3, each)[0]

    def infer_from(self, inputs: Inputs, threads: int = 1) -> np.ndarray:
        if inputs.embeddings is None:
            return self.infer(inputs.counts, threads)
        if (width := inputs.embeddings.shape[1]) != len(self.slopes):
            raise StudyError(
                f"These vectors have {width} dimensions, and those that the topics were fitted to "
                f"had {len(self.slopes)}. Make them with the same encoder."
            )
        rule = Discriminant(self.slopes, self.offsets, self.unmixing, self.hit_weight)
        with block_map(threads) as each:
            return _theta(inputs.embeddings, inputs.guide, rule, each)

    def unshrunk(self, theta: np.ndarray) -> np.ndarray:
        return theta @ self.unmixing


def fit_embedding(
    embeddings: Any,
    counts: Any,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    guide: Guide | None = None,
    max_iter: int = 100,
    tol: float = 1e-4,
    progress: Progress | None = None,
) -> EmbeddingFit:
    """Fit K topics to D documents.

    Args:
        embeddings: `Embeddings`, or a vector for each document. Give the same `Embeddings` for
            each K, and neighbours are found only once.
        counts: (D, V), sparse. They give the topics their words, and shape nothing else. Rows may
            be empty.
        threads: Never changes the result.
        guide: From a codebook, whose categories become the first topics.
        tol: k-means stops when a step gains less than this share of the objective.
        progress: Called with each iteration's number, from 1, and objective.
    """
    if not isinstance(embeddings, Embeddings):
        embeddings = Embeddings.of_vectors(embeddings)
    check_k(k)
    check_stopping(max_iter, tol)
    counts = as_counts(counts)
    if counts.shape[0] != embeddings.shape[0]:
        raise StudyError(
            f"There are vectors for {embeddings.shape[0]:,} documents, and counts for "
            f"{counts.shape[0]:,}. Give the same documents in the same order."
        )
    with block_map(threads) as each:
        space = embeddings.neighbourhood
        if k > len(space.weights):
            raise StudyError(
                f"K = {k} is too many topics for {len(space.weights):,} distinct passages. Lower K."
            )

        runs: list[Run] = []

        def cluster(rows: Any, n: int) -> np.ndarray:
            def attempt(rng: np.random.Generator) -> tuple[Run, np.ndarray]:
                clusters = Clusters(space.smoothed[rows], space.weights[rows], n, rng)
                run = iterate(clusters.steps(), max_iter, gain_under(tol), progress)
                return run, clusters.labels

            tries = each(attempt, np.random.default_rng(seed).spawn(_TRIES))
            run, labels = max(tries, key=lambda found: found[0].trace[-1])
            runs.append(run)
            return labels

        if guide:
            hits = as_hits(guide.hits, counts.shape[0], k)
            rule, labels = guided_rule(space, hits, guide.vectors, k, cluster)
        else:
            labels = cluster(slice(None), k)
            rule = make_as_sure(space, labels, *fisher(space, members_of(labels, space.weights, k)))
        theta = _theta(embeddings, guide, rule, each)
        beta = _topic_words(counts, theta)
    sums = members_of(labels, space.weights, k) @ space.smoothed
    objective = float(np.linalg.norm(sums, axis=1).sum())
    run = runs[0] if runs else Run(1, True, np.array([objective]))
    return EmbeddingFit(beta, theta, objective, *run, sizes=theta.mean(axis=0), **rule._asdict())


def _theta(
    embeddings: Embeddings, guide: Guide | None, rule: Discriminant, each: BlockMap
) -> np.ndarray:
    """The mean of each document's passages' shares, by their lengths."""
    weights, vectors = embeddings.weights, embeddings.passages.vectors
    theta = np.empty((weights.shape[0], len(rule.offsets)))
    slopes, offsets = rule.slopes.astype(np.float32), rule.offsets.astype(np.float32)

    def solve(first: int) -> None:
        own = weights[first : first + _BLOCK]
        mix = sparse.csr_array((own.data, np.arange(own.nnz), own.indptr))
        scores = vectors[own.indices].astype(np.float32) @ slopes + offsets
        if guide:  # A document's keywords are spread over its passages.
            hits = (mix.T @ guide.hits[first : first + _BLOCK]).toarray()
            scores[:, : hits.shape[1]] += rule.hit_weight * np.minimum(hits, MOST_HITS)
        mixed = mix @ softmax(scores)
        theta[first : first + _BLOCK] = mixed / mixed.sum(axis=1, keepdims=True)

    each(solve, range(0, len(theta), _BLOCK))
    return theta


def _topic_words(counts: sparse.csr_array, theta: np.ndarray) -> np.ndarray:
    """β by a few steps of EM under this θ, so that a word goes to the topics that explain it."""
    words = np.ones((counts.shape[1], theta.shape[1]))
    is_used = np.bincount(counts.indices, minlength=len(words))[:, None] > 0
    for _ in range(_WORD_STEPS):
        words = _expected_words(counts.indptr, counts.indices, counts.data, theta, words)
        words += _ETA * (is_used | ~is_used.any())
        words /= words.sum(axis=0)
    return np.ascontiguousarray(words.T)


@compiled(fastmath={"reassoc", "contract"})
def _expected_words(
    starts: np.ndarray, tokens: np.ndarray, counts: np.ndarray, theta: np.ndarray, words: np.ndarray
) -> np.ndarray:
    found = np.zeros_like(words)
    for d in range(len(theta)):
        for cell in range(starts[d], starts[d + 1]):
            w, total = tokens[cell], 0.0
            for k in range(words.shape[1]):
                total += theta[d, k] * words[w, k]
            scale = counts[cell] / total
            for k in range(words.shape[1]):
                found[w, k] += scale * theta[d, k] * words[w, k]
    return found
