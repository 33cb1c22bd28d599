"""The spectral start against the same steps on a dense Q."""

import tracemalloc

import numpy as np
import pytest
from planted import plant

from topicgrid.models import find_anchors, fit_stm, recover_topics
from topicgrid.models.stm import spectral


def dense_q(counts):
    x = counts.toarray().astype(float)
    x = x[x.sum(axis=1) >= 2]
    weights = 1 / (x.sum(axis=1) * (x.sum(axis=1) - 1))
    q = x.T @ (x * weights[:, None]) - np.diag(weights @ x)
    return q / q.sum(axis=1, keepdims=True)


@pytest.fixture(params=[4, 60])
def counts(request):
    counts = plant(n_documents=2000, n_tokens=120, length=request.param).counts
    counts = counts[:, np.flatnonzero(counts.sum(axis=0) >= 15)]
    return counts[np.flatnonzero(counts.sum(axis=1))]


def test_anchors_are_farthest_from_the_span(counts):
    q, expected = dense_q(counts), []
    for _ in range(8):
        expected.append(np.argmax((q**2).sum(axis=1)))
        unit = q[expected[-1]] / np.linalg.norm(q[expected[-1]])
        q -= np.outer(q @ unit, unit)
    assert find_anchors(counts, 8, 0).tolist() == expected
    assert find_anchors(counts, 3, 0).tolist() == expected[:3]


def test_topics_follow_exponentiated_gradient(counts):
    anchors, q = find_anchors(counts, 5, 0.003), dense_q(counts)
    a, weights = q[anchors], np.full((len(q), 5), 0.2)
    for w, row in zip(weights, q):
        previous = np.inf
        for _ in range(500):
            r = a @ row - a @ (a.T @ w)
            w *= np.exp(100 * r)
            w /= w.sum()
            if abs(np.linalg.norm(r) - previous) < 1e-7:
                break
            previous = np.linalg.norm(r)
    weights[anchors] = np.eye(5)
    beta = weights.T * counts.sum(axis=0)
    beta /= beta.sum(axis=1, keepdims=True)
    assert np.median(np.abs(recover_topics(counts, anchors) - beta).sum(axis=0)) < 1e-5


def test_anchors_are_common_words_while_there_are_any(inaugural):
    shares = (inaugural.counts > 0).mean(axis=0)
    assert shares[find_anchors(inaugural.counts, 15, 0)].min() < 0.003
    assert shares[find_anchors(inaugural.counts, 15)].min() >= 0.003
    third = np.sort(shares)[-3]
    anchors = find_anchors(inaugural.counts, 6, third - 1e-9)
    assert len(set(anchors)) == 6
    assert shares[anchors[:3]].min() >= third


def test_tokens_left_out_keep_some_probability(monkeypatch):
    monkeypatch.setattr(spectral, "MAX_TOKENS", 50)
    counts = plant().counts
    totals = counts.sum(axis=0)
    anchors = find_anchors(counts, 5)
    assert totals[anchors].min() >= np.sort(totals)[-50]
    np.testing.assert_array_equal(recover_topics(counts, anchors).min(axis=0) > 0, totals > 0)


def test_a_large_vocabulary_needs_little_memory():
    fit_stm(plant().counts, 4, max_iter=1)  # compiled outside the measurement
    counts = plant(4, n_documents=3000, n_tokens=200_000, length=100).counts
    tracemalloc.start()
    fit_stm(counts, 4, max_iter=3)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 200e6  # Q for the 10,000 most frequent tokens alone would take 800 MB
