"""The family `embedding` on planted vectors, and its parts against brute force."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

from topicgrid.embeddings import neighbours
from topicgrid.embeddings.vectors import Embeddings, Passages, as_stored, unit
from topicgrid.errors import StudyError
from topicgrid.models import Inputs, fit_embedding, load_fit, save_fit
from topicgrid.topics.effects import topic_effects

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
K, D = 6, 48
CENTRES = unit(np.random.default_rng(0).normal(size=(K, D)))


def planted(n=900, noise=0.15, seed=1, odds=None):
    """Labels, vectors, and counts in which topic k has the words 5k to 5k + 4."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(K, n, p=odds)
    words = np.kron(np.eye(K), np.full(5, 0.16)) + 0.2 / (5 * K)
    counts = sparse.csr_array(rng.multinomial(6, words[labels]))
    return labels, CENTRES[labels] + rng.normal(0, noise, (n, D)), counts


def partners(fit, labels):
    return np.array([fit.theta[labels == label].sum(axis=0).argmax() for label in range(K)])


@pytest.mark.parametrize("seed", range(4))
def test_planted_topics_and_their_words_are_found(seed):
    labels, vectors, counts = planted(seed=seed, odds=[0.4, 0.25, 0.15, 0.1, 0.06, 0.04])
    fit = fit_embedding(vectors, counts, K, seed)
    fit.check("embedding", len(labels), 5 * K, K)
    assert adjusted_rand_score(labels, fit.theta.argmax(axis=1)) > 0.97
    top = np.argsort(-fit.beta[partners(fit, labels)], axis=1)[:, :5]
    assert (top // 5 == np.arange(K)[:, None]).all()


@pytest.mark.parametrize("n", [2, 70, 1300])
def test_links_are_those_of_scikit_learn(n):
    points = unit(np.random.default_rng(n).normal(size=(n, 8))).astype(np.float32)
    chosen = kneighbors_graph(points, min(max(n // 60, 3), 15, n - 1)).toarray()
    expected = np.eye(n) + chosen + chosen.T + chosen * chosen.T
    links = neighbours._link(points).toarray()
    np.testing.assert_allclose(links, expected / expected.sum(axis=1, keepdims=True), atol=1e-6)


def test_a_document_has_the_shares_of_its_passages():
    labels, vectors, counts = planted()
    # Each document has a passage of 90 tokens and one of 30.
    passages = Passages(np.arange(900) // 2, np.tile([90, 30], 450), as_stored(vectors))
    fit = fit_embedding(Embeddings(passages, np.arange(450), np.full(450, "en")), counts[::2], K)
    truth = 0.75 * np.eye(K)[labels[::2]] + 0.25 * np.eye(K)[labels[1::2]]
    order = (truth.T @ fit.theta).argmax(axis=1)
    assert np.abs(fit.theta[:, order] - truth).mean() < 0.02


@pytest.mark.parametrize("noise", [0.1, 0.2, 0.28])
def test_an_effect_keeps_its_size_where_topics_blur(noise):
    labels, vectors, counts = planted(4000, noise)
    group = np.random.default_rng(2).random(4000) < np.where(labels == 0, 0.85, 0.45)
    fit = fit_embedding(vectors, counts, K)
    topic = partners(fit, labels)[0] + 1
    tables = topic_effects(fit, counts, pd.DataFrame({"g": group}), "~ g", topics=[topic])
    truth = (labels[group] == 0).mean() - (labels[~group] == 0).mean()
    assert tables.contrasts["estimate"].item() == pytest.approx(truth, rel=0.15)


def test_topics_that_shade_into_each_other_are_not_pulled_further_apart():
    """One cloud without any cluster, and a group that lies to one side of it."""
    rng, group = np.random.default_rng(0), np.arange(3000) % 2
    vectors = rng.normal(0, np.geomspace(1, 0.2, D), (3000, D)) + np.outer(group, np.eye(D)[0])
    fit = fit_embedding(vectors, planted(3000)[2], K)
    regressed, main = (
        pd.DataFrame(shares).groupby(group).mean().to_numpy()
        for shares in (fit.unshrunk(fit.theta), np.eye(K)[fit.theta.argmax(axis=1)])
    )
    assert np.abs(np.diff(regressed.T)).sum() < 1.35 * np.abs(np.diff(main.T)).sum()
    assert regressed.min() > 0


def test_languages_share_topics_and_keep_their_true_difference():
    first, english, counts = planted()
    second, german, _ = planted(seed=2, odds=[0.5, *[0.1] * 5])
    accent = 1.5 * unit(np.random.default_rng(3).normal(size=(1, D)))
    both = Embeddings.of_vectors(
        np.vstack([english - accent, german + accent]), ["en"] * 900 + ["de"] * 900
    )
    labels = np.r_[first, second]
    fit = fit_embedding(both, sparse.vstack([counts] * 2), K)
    assert adjusted_rand_score(labels, fit.theta.argmax(axis=1)) > 0.95
    shares = fit.unshrunk(fit.theta)[:, partners(fit, labels)[0]]
    truth = (second == 0).mean() - (first == 0).mean()
    assert shares[900:].mean() - shares[:900].mean() == pytest.approx(truth, rel=0.1)


def test_a_sample_is_enough_and_keeps_what_many_say(monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_PASSAGES", 300)
    labels, vectors, counts = planted(3000)
    texts = np.r_[np.arange(3000), np.zeros(1500, int)]
    embeddings = Embeddings.of_vectors(vectors)[texts]
    fit = fit_embedding(embeddings, counts[texts], K)
    assert adjusted_rand_score(labels[texts], fit.theta.argmax(axis=1)) > 0.95
    weights = embeddings.neighbourhood.weights
    assert (len(weights), weights.max()) == (300, pytest.approx(1 / 3, abs=0.04))


def test_threads_change_nothing_and_a_stored_model_needs_no_old_document(tmp_path):
    _, vectors, counts = planted()
    fit = fit_embedding(vectors, counts, K)
    again = fit_embedding(vectors, counts, K, threads=2)
    assert np.array_equal(fit.theta, again.theta) and np.array_equal(fit.beta, again.beta)
    save_fit(fit, tmp_path, map(str, range(5 * K)), map(str, range(900)))
    new = Inputs(counts[:3], embeddings=Embeddings.of_vectors(vectors[:3]))
    np.testing.assert_allclose(load_fit(tmp_path).fit.infer_from(new), fit.theta[:3], atol=1e-5)
    with pytest.raises(StudyError, match="have 5 dimensions"):
        fit.infer_from(Inputs(counts[:3], embeddings=Embeddings.of_vectors(vectors[:3, :5])))


@pytest.mark.parametrize("seed", range(25))
def test_any_small_corpus_gives_a_whole_model(seed):
    """With few dimensions, equal vectors, and documents without words."""
    rng = np.random.default_rng(seed)
    n, d = rng.integers(2, 40), rng.integers(2, 30)
    vectors = rng.normal(size=(n, d))[rng.integers(rng.integers(1, n + 1), size=n)]
    counts, k = sparse.csr_array(rng.poisson(0.2, (n, 7))), int(rng.integers(2, n + 1))
    fit = fit_embedding(vectors, counts, k)
    fit.check("embedding", n, 7, k)
    np.testing.assert_allclose(fit.unshrunk(fit.theta).sum(axis=1), 1, 1e-4)


def test_what_cannot_be_fitted():
    _, vectors, counts = planted(20)
    with pytest.raises(StudyError, match="too many topics for 20 distinct"):
        fit_embedding(vectors, counts, 21)
    with pytest.raises(StudyError, match="vectors for 19 documents, and counts for 20"):
        fit_embedding(vectors[1:], counts, 2)
