import numpy as np
import pytest
from planted import match_topics, plant
from scipy import sparse

from topicgrid.models.lda.fitting import fit_lda
from topicgrid.selection.heldout import Completion


def draw_lda(alpha, eta=0.05, length=80, n_documents=1500, n_tokens=1000):
    rng = np.random.default_rng(len(alpha))
    beta = rng.dirichlet(np.full(n_tokens, eta), len(alpha))
    words = rng.dirichlet(alpha, n_documents) @ beta
    return sparse.csr_array(rng.multinomial(1 + rng.poisson(length - 1, n_documents), words)), beta


@pytest.mark.parametrize("k", [5, 8, 12])
def test_every_start_recovers_planted_topics(k):
    corpus = plant(k)
    for seed in range(5):
        assert match_topics(corpus.beta, fit_lda(corpus.counts, k, seed).beta)[1].min() > 0.97


def test_every_start_finds_rare_topics_and_their_alpha():
    alpha = np.geomspace(0.02, 0.5, 12)
    counts, beta = draw_lda(alpha)
    for seed in range(3):
        fit = fit_lda(counts, 12, seed)
        partners, cosines = match_topics(beta, fit.beta)
        assert cosines.min() > 0.9
        np.testing.assert_allclose(fit.alpha[partners], alpha, rtol=0.2, atol=0.02)


@pytest.mark.parametrize("length", [8, 80])
@pytest.mark.parametrize("alpha", [0.1, 0.3])
def test_learns_alpha_from_short_and_long_documents(alpha, length):
    counts, _ = draw_lda(np.full(8, alpha), length=length, n_documents=3000)
    assert fit_lda(counts, 8).alpha.mean() == pytest.approx(alpha, rel=0.3)


def test_eta_follows_the_truth_from_above():
    """Expected counts are smoother than true ones, most of all where topics are sparse."""
    truth = np.array([0.02, 0.1, 0.5])
    learnt = np.array([fit_lda(draw_lda(np.full(8, 0.1), eta)[0], 8).eta for eta in truth])
    assert (np.diff(learnt) > 0).all()
    assert (0.8 * truth < learnt).all() and (learnt < 3 * truth).all()


def test_predicts_new_words_as_well_as_cvb0_that_stores_its_responsibilities(inaugural):
    held, k = np.arange(inaugural.counts.shape[0]) % 5 == 0, 10
    known = inaugural.counts[:, inaugural.counts[~held].sum(axis=0) > 0]
    counts = known[~held]
    fit = fit_lda(counts, k)
    cells = counts.tocoo()
    by_document, by_token = (
        sparse.csr_array((cells.data, (side, np.arange(cells.nnz))), shape=(n, cells.nnz))
        for side, n in zip(cells.coords, counts.shape)
    )
    gamma = np.random.default_rng(0).dirichlet(np.ones(k), cells.nnz)
    for _ in range(200):
        documents, words = by_document @ gamma, by_token @ gamma
        totals = words.sum(axis=0) - gamma + len(words) * fit.eta
        gamma = (documents[cells.row] - gamma + fit.alpha) * (words[cells.col] - gamma + fit.eta)
        gamma /= totals
        gamma /= gamma.sum(axis=1, keepdims=True)
    test = Completion.split(known[held], counts)
    ours = test.log_likelihoods(fit).sum()
    fit.beta = ((words + fit.eta) / (words + fit.eta).sum(axis=0)).T
    assert (ours - test.log_likelihoods(fit).sum()) / test.lengths.sum() > -0.02


def test_an_empty_document_gets_the_prior():
    fit = fit_lda(plant().counts, 5)
    np.testing.assert_allclose(fit.infer(np.zeros((1, 400)))[0], fit.alpha / fit.alpha.sum())


@pytest.mark.parametrize("k", [5, 10])
def test_topics_stay_distinct_in_texts_of_six_words(inaugural, k):
    counts = inaugural.counts.astype(int)
    counts.data = np.random.default_rng(0).binomial(counts.data, 0.25)
    counts = counts[counts.sum(axis=1) > 0]
    for seed in range(3):
        fit = fit_lda(counts, k, seed)
        top_words = np.argsort(-fit.beta, axis=1)[:, :10]
        assert len(np.unique(top_words)) > 0.7 * top_words.size
        assert fit.theta.mean(axis=0).max() < 0.4
