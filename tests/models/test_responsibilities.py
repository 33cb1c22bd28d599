import numpy as np
import pytest
from planted import plant
from scipy.special import digamma

from topicgrid.kernels.threads import block_map
from topicgrid.models.checks import as_counts
from topicgrid.models.expected_counts import ExpectedCounts
from topicgrid.models.merging import merge_plan


def plain_sweep(counts, documents, words, alpha, eta, cvb0):
    """One update on dense (D, V, K) arrays, in double precision."""
    in_document, in_topic = documents[:, None].astype(float), words[None].astype(float)
    totals = words.sum(axis=0, dtype=float) + counts.any(axis=0).sum() * eta
    shares = (in_document + alpha) * (in_topic + eta) / totals
    if cvb0:
        own = shares / shares.sum(axis=2, keepdims=True)
        shares = ((in_document - own).clip(0) + alpha) * ((in_topic - own).clip(0) + eta) / totals
    norms = shares.sum(axis=2)
    mass = documents.sum(axis=1, keepdims=True) - cvb0 + alpha.sum()
    expected = shares * (counts / norms)[..., None]
    return expected.sum(axis=1), expected.sum(axis=0), np.sum(counts * np.log(norms / mass))


def plain_tables(counts, prior):
    return np.where(counts < 1, counts, prior * (digamma(counts + prior) - digamma(prior))).sum(0)


@pytest.mark.parametrize("cvb0", [True, False])
@pytest.mark.parametrize("k", [2, 16, 19])
def test_a_sweep_agrees_with_plain_numpy(k, cvb0):
    counts = as_counts(plant(k=3, n_documents=40, n_tokens=90, length=40, seed=k).counts)
    alpha, eta = np.linspace(0.05, 0.8, k), 0.07
    with block_map(1) as each:
        state = ExpectedCounts(counts, k, 1, each)
        for _ in range(5):
            before = state.documents[:, :k], state.words[:, :k]
            documents, words, likelihood = plain_sweep(counts.toarray(), *before, alpha, eta, cvb0)
            found = state.sweep(alpha, eta, cvb0, momentum=0)
            np.testing.assert_allclose(state.documents[:, :k], documents, rtol=1e-4)
            np.testing.assert_allclose(state.words[:, :k], words, rtol=1e-4)
            assert found.likelihood == pytest.approx(likelihood, rel=1e-6)
    assert not state.documents[:, k:].any() and not state.words[:, k:].any()
    assert found.eta_tables == pytest.approx(plain_tables(words, eta).sum(), rel=2e-3)
    if cvb0:
        np.testing.assert_allclose(found.alpha_tables, plain_tables(documents, alpha), rtol=2e-3)


def test_merging_reunites_topics_that_were_split():
    corpus, rng = plant(k=4, spread=3), np.random.default_rng(0)
    source = [0, 1, 2, 3, 1, 3, 3]
    documents, words = (
        side[:, source] * rng.exponential(size=(len(side), 7))
        for side in (corpus.theta, corpus.beta.T)
    )
    assert sorted(map(sorted, merge_plan(documents, words, 4))) == [[0], [1, 4], [2], [3, 5, 6]]
