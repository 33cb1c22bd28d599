"""What LDA, NMF and gensim's LDA must all do."""

import tracemalloc
from functools import cache
from importlib import import_module

import numpy as np
import pytest
from planted import match_topics, plant
from scipy import sparse

from topicgrid.errors import StudyError
from topicgrid.models import load_fit, save_fit
from topicgrid.models.family import find_family

CORPUS = plant(k=4, n_documents=200, n_tokens=200, length=60, spread=2.5)


@pytest.fixture(params=["lda", "nmf", "gensim_lda"])
def fit_family(request):
    for package in find_family(request.param).packages:
        pytest.importorskip(package)
    return getattr(import_module("topicgrid.models"), f"fit_{request.param}")


@cache
def fitted(fit_family):
    return fit_family(CORPUS.counts, 4)


def assert_sound(fit):
    for table in fit.beta, fit.theta:
        assert (table >= 0).all()
        np.testing.assert_allclose(table.sum(axis=1), 1)
    assert np.isfinite(fit.trace).all() and np.isfinite(fit.objective)


def test_recovers_planted_topics_and_shares(fit_family):
    fit = fitted(fit_family)
    partners, cosines = match_topics(CORPUS.beta, fit.beta)
    assert_sound(fit)
    assert fit.converged and cosines.min() > 0.95
    assert np.abs(fit.theta[:, partners] - CORPUS.theta).mean() < 0.06


def test_a_stored_fit_gives_its_own_theta(fit_family, tmp_path):
    fit = fitted(fit_family)
    save_fit(fit, tmp_path, map(str, range(200)), map(str, range(200)))
    loaded = load_fit(tmp_path).fit
    assert type(loaded) is type(fit)
    np.testing.assert_allclose(loaded.infer(CORPUS.counts), fit.theta, atol=1e-12)
    np.testing.assert_allclose(loaded.infer(CORPUS.counts[[7, 3]]), fit.theta[[7, 3]], atol=1e-12)


def test_threads_change_nothing_but_the_seed_does(fit_family):
    counts = plant(k=12, n_documents=2000, n_tokens=600).counts  # several blocks
    one, two = (fit_family(counts, 12, threads=threads, max_iter=1) for threads in (1, 2))
    assert np.array_equal(one.beta, two.beta) and np.array_equal(one.theta, two.theta)
    assert one.objective == two.objective
    assert not np.allclose(one.beta, fit_family(counts, 12, seed=2, max_iter=1).beta)


def test_a_fit_that_is_cut_short_says_so(fit_family):
    assert not fit_family(CORPUS.counts, 4, max_iter=2).converged


def test_no_tolerance_runs_every_iteration_and_reports_each(fit_family):
    n, seen = fitted(fit_family).iterations + 3, []
    fit = fit_family(CORPUS.counts, 4, max_iter=n, tol=0, progress=lambda *pair: seen.append(pair))
    assert fit.iterations == n and not fit.converged
    assert seen == list(enumerate(fit.trace, start=1))


@pytest.mark.parametrize("options", [{"max_iter": 0}, {"tol": -1}, {"threads": 0}])
def test_refuses_impossible_options(fit_family, options):
    with pytest.raises(StudyError, match=next(iter(options))):
        fit_family(CORPUS.counts, 4, **options)


def test_unused_tokens_get_nothing_and_tell_nothing(fit_family):
    fit = fit_family(sparse.hstack([CORPUS.counts, sparse.csr_array((200, 3))]), 4)
    assert not fit.beta[:, 200:].any()
    new = np.zeros((4, 203))
    new[[1, 3], 201], new[2:, 0] = 5, 2
    empty, unknown, plain, mixed = fit.infer(new)
    np.testing.assert_allclose(empty.sum(), 1)
    np.testing.assert_allclose([unknown, mixed], [empty, plain])
    assert fit.infer(new[:0]).shape == (0, 4)


@pytest.mark.parametrize(
    "counts", [2 * np.eye(2), np.ones((2, 2)), [[3, 0, 1], [0, 2, 0], [1, 1, 1]], np.eye(5)]
)
def test_tiny_corpora(fit_family, counts):
    fit = fit_family(np.array(counts), 2)
    assert_sound(fit)
    assert fit.converged


def test_a_corpus_of_two_words(fit_family):
    assert_sound(fit_family(np.eye(2), 2, max_iter=50))


def test_one_huge_document(fit_family):
    huge = np.random.default_rng(0).multinomial(5_000_000, CORPUS.beta[:2].mean(axis=0))
    fit = fit_family(sparse.vstack([CORPUS.counts, sparse.csr_array(huge[None])]), 4)
    assert_sound(fit)
    assert fit.converged
    assert np.abs(fit.theta[-1] @ fit.beta - huge / huge.sum()).sum() < 0.01


def test_two_themes_fitted_with_nine_topics(fit_family):
    corpus = plant(k=2, n_documents=200, n_tokens=100, spread=3)
    fit = fit_family(corpus.counts, 9)
    assert_sound(fit)
    assert fit.converged
    assert np.abs(fit.theta @ fit.beta - corpus.theta @ corpus.beta).sum(axis=1).mean() < 0.45


def test_200_000_tokens_take_little_memory(fit_family):
    rows, columns = np.arange(200_000) % 400, np.arange(200_000)
    counts = sparse.csr_array((np.ones(200_000), (rows, columns)))
    fitted(fit_family)  # so that imports and compilation are not counted
    tracemalloc.start()
    fit = fit_family(counts, 3, max_iter=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_sound(fit)
    assert peak < 200e6
