"""The explorer's sample and map."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from topicgrid.reports.explorer.sample import MOST_DOCUMENTS, MOST_WORDS, choose_documents
from topicgrid.topics.layout import topic_circles, topic_map


@pytest.mark.parametrize("seed", range(6))
def test_a_sample_fills_the_page_with_top_documents_and_whole_texts(seed):
    rng = np.random.default_rng(seed)
    n, per_text, length = 50_000, rng.choice([1, 7]), rng.choice([10, 400])
    ids = np.arange(n).astype(str)
    documents = pd.DataFrame({"document_id": ids, "text_id": np.arange(n) // per_text})
    documents["n_words"] = rng.poisson(length, n)
    top = pd.Series(rng.choice(ids, 300))
    sample = choose_documents(documents, top, seed)
    assert top.isin(sample["document_id"]).all() and sample.index.is_monotonic_increasing
    assert 0.99 < max(len(sample) / MOST_DOCUMENTS, sample["n_words"].sum() / MOST_WORDS) < 1.0001
    drawn = sample[~sample["text_id"].isin(top.astype(int) // per_text)]
    assert (drawn["text_id"].value_counts() < per_text).sum() <= 3
    assert np.mean(drawn.index) == pytest.approx(n / 2, rel=0.2)
    assert len(choose_documents(documents[:900], top, seed)) == 900


def test_a_map_keeps_the_distances_of_three_topics():
    beta = np.random.default_rng(0).dirichlet(np.ones(30), 3)
    places = topic_map(beta)
    assert np.ptp(pdist(places) / pdist(np.sqrt(beta))) < 1e-9
    assert places.min() > -1e-9 and places.max() < 1 + 1e-9
    assert topic_map(beta[:1]).tolist() == [[0.5, 0.5]]


@pytest.mark.parametrize("k", [2, 12, 100])
def test_no_circle_covers_anothers_centre_although_two_topics_take_both_axes(k):
    rng = np.random.default_rng(k)
    beta = rng.dirichlet(np.full(200, 5.0), k)
    beta[:2] = rng.dirichlet(np.full(200, 0.02), 2)
    circles = topic_circles(beta, rng.dirichlet(np.full(k, 2.0)))
    assert (pdist(circles[:, :2]) > 0.9 * pdist(circles[:, 2:], lambda a, b: (a + b)[0])).all()
    assert (circles[:, :2] >= circles[:, 2:]).all()
