import numpy as np
import pytest
from planted import match_topics, plant
from scipy.special import kl_div
from sklearn.decomposition import NMF

from topicgrid.models.nmf.fitting import NmfFit, fit_nmf
from topicgrid.selection.heldout import Completion


def divergence(counts, theta, beta):
    dense = counts.toarray()
    return kl_div(dense, dense.sum(axis=1, keepdims=True) * theta @ beta).sum()


@pytest.mark.parametrize("k", [2, 15])
def test_ends_below_scikit_learns_divergence(inaugural, k):
    peer = NMF(k, beta_loss="kullback-leibler", solver="mu", random_state=1)
    peer.fit(inaugural.counts.astype(float))
    fit = fit_nmf(inaugural.counts, k)
    assert fit.objective == pytest.approx(divergence(inaugural.counts, fit.theta, fit.beta), 1e-5)
    assert fit.converged and fit.objective <= peer.reconstruction_err_**2 / 2
    assert NmfFit.minimises


def test_factorises_a_product_exactly():
    corpus = plant(k=3, n_documents=60, n_tokens=50, spread=3)
    product = 500 * corpus.theta @ corpus.beta
    fit = fit_nmf(product, 3)
    assert fit.converged
    np.testing.assert_allclose(500 * fit.theta @ fit.beta, product, atol=0.1)


def test_inference_reaches_the_optimum_of_plain_updates():
    counts = plant().counts
    fit, new = fit_nmf(counts[50:], 5), counts[:50]
    known = fit.beta.any(axis=0)
    new, beta, theta = new[:, known], fit.beta[:, known], np.full((50, 5), 0.2)
    for _ in range(2000):
        theta *= (new.toarray() / (theta @ beta)) @ beta.T
        theta /= theta.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(fit.infer(counts[:50]), theta, atol=0.005)


@pytest.mark.parametrize("k", [5, 8, 12])
def test_recovers_planted_topics_and_predicts_new_documents(k):
    corpus = plant(k)
    fit = fit_nmf(corpus.counts[60:], k)
    assert match_topics(corpus.beta, fit.beta)[1].min() > 0.95
    test = Completion.split(corpus.counts[:60], corpus.counts[60:])
    assert test.log_likelihoods(fit).sum() > np.sum(test.hidden @ np.log(test.background))


def test_smoothed_topics_predict_short_documents_better_than_word_frequencies(inaugural):
    held = np.arange(inaugural.counts.shape[0]) % 5 == 0
    known = inaugural.counts[:, inaugural.counts[~held].sum(axis=0) > 0]
    fit, test = fit_nmf(known[~held], 10), Completion.split(known[held], known[~held])
    assert match_topics(fit.beta, fit.smoothed().beta)[1].min() > 0.9
    frequencies = np.sum(test.hidden @ np.log(test.background))
    assert test.log_likelihoods(fit.smoothed()).sum() > frequencies
