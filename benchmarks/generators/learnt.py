"""Twelve topics that LDA learnt from real news, with Dirichlet shares."""

from functools import cache

import numpy as np
from scipy import sparse

from benchmarks.generators import Simulated
from benchmarks.harness import load_news

K = 12
_DIFFERENCES = np.array([0.04, -0.04, 0.03, -0.03, 0.02, -0.02, *[0.0] * (K - 6)])


@cache
def news_topics() -> np.ndarray:
    """(K, V), by tomotopy's Gibbs sampler, so that no bias of our own fits becomes the truth."""
    import tomotopy

    corpus, model = load_news(), tomotopy.LDAModel(k=K, eta=0.15, seed=1)
    for words in corpus.as_token_lists():
        model.add_doc(words)
    model.train(300, workers=1)
    beta = np.array([model.get_topic_word_dist(topic) for topic in range(K)], float)
    return beta / beta.sum(axis=1, keepdims=True)


def simulate(
    n_documents: int,
    length: int,
    rng: np.random.Generator,
    planted: bool = True,
    concentration: float = 1.5,
) -> Simulated:
    """With a `concentration` of 1.5 a document has two or three topics, and with 8 most of them."""
    beta, differences = news_topics(), planted * rng.permutation(_DIFFERENCES)
    group = rng.permutation(n_documents) % 2 == 1
    theta = rng.gamma(concentration * (1 / K + np.outer(group - 0.5, differences))) + 1e-100
    lengths = 1 + rng.poisson(length - 1, n_documents)
    by_topic = rng.multinomial(lengths, theta / theta.sum(axis=1, keepdims=True))
    rows = np.concatenate([np.repeat(np.arange(n_documents), n) for n in by_topic.T])
    words = [rng.choice(len(p), n, p=p) for p, n in zip(beta, by_topic.sum(axis=0))]
    places = rows.astype(np.int32), np.concatenate(words).astype(np.int32)
    counts = sparse.csr_array((np.ones(len(rows), int), places), (n_documents, beta.shape[1]))
    return Simulated(counts, group, beta, differences)
