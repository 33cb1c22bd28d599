from dataclasses import fields
from functools import partial

import numpy as np
import pytest
from planted import match_topics, plant
from scipy import sparse

from topicgrid.errors import StudyError
from topicgrid.models import find_anchors, fit_stm
from topicgrid.models.stm.fitting import shared_anchors
from topicgrid.models.stm.posterior import split_documents, to_theta


def assert_identical(a, b):
    for field in fields(a):
        np.testing.assert_array_equal(getattr(a, field.name), getattr(b, field.name), field.name)


def assert_valid(fit):
    assert np.isfinite(fit.objective)
    for distributions in fit.beta, fit.theta:
        assert (distributions >= 0).all()
        np.testing.assert_allclose(distributions.sum(axis=1), 1, atol=1e-12)
    assert np.linalg.eigvalsh(fit.sigma).min() > 0


def test_match_r_agrees_with_r(inaugural):
    fit = fit_stm(inaugural.counts, 15, inaugural.design, match_r=True)
    partners, cosines = match_topics(inaugural.r_beta, fit.beta)
    bounds = inaugural.r["bound_by_iteration"]
    assert partners.tolist() == list(range(15))
    assert cosines.min() >= 0.98
    assert fit.converged
    assert fit.objective >= bounds[-1] * 1.0005
    np.testing.assert_allclose(fit.trace[:60], bounds[:60], rtol=5e-4)
    assert np.abs(fit.theta - inaugural.r_theta).mean() < 0.005


@pytest.mark.parametrize("covariates", [False, True])
@pytest.mark.parametrize("k", [5, 10, 15, 20, 25])
def test_default_does_not_stop_early(inaugural, k, covariates):
    design = inaugural.design if covariates else None
    fit = fit_stm(inaugural.counts, k, design)
    assert fit.converged
    for match_r in False, True:
        long = fit_stm(inaugural.counts, k, design, match_r, max_iter=300, tol=0)
        assert (long.iterations, long.converged) == (300, False)
        assert fit.objective >= long.objective * 1.002


@pytest.mark.parametrize("starts", [[{}], [{"match_r": True}], [{"seed": s} for s in range(5)]])
@pytest.mark.parametrize("k", [2, 5, 17])
def test_recovers_planted_topics(k, starts):
    truth = plant(k, n_documents=1500, effect=1.0, seed=k)
    fits = [fit_stm(truth.counts, k, truth.design, **start) for start in starts]
    fit = max(fits, key=lambda fit: fit.objective)
    assert_valid(fit)
    partners, cosines = match_topics(truth.beta, fit.beta)
    assert cosines.min() > 0.95
    assert np.corrcoef(truth.theta.ravel(), fit.theta[:, partners].ravel())[0, 1] > 0.95
    slopes = np.append(fit.gamma[1], 0)[partners]
    assert slopes[0] - slopes[1:].mean() == pytest.approx(1.0, abs=0.35)


@pytest.mark.parametrize("match_r", [False, True])
def test_threads_change_nothing(match_r):
    truth = plant(6, n_documents=3000, effect=1.0)
    assert len(split_documents(truth.counts, 6)) > 3
    one, two, three = (fit_stm(truth.counts, 6, truth.design, match_r, n) for n in (1, 2, 3))
    assert_identical(one, two)
    assert_identical(one, three)
    np.testing.assert_array_equal(one.infer(truth.counts), one.infer(truth.counts, threads=2))


def test_seed_decides_a_random_start():
    counts = plant().counts
    first, again, other = (fit_stm(counts, 5, seed=seed, max_iter=3) for seed in (1, 1, 2))
    assert_identical(first, again)
    assert not np.allclose(first.beta, other.beta)


@pytest.mark.parametrize("match_r", [False, True])
def test_one_list_of_anchors_serves_every_k(inaugural, match_r):
    anchors = shared_anchors(inaugural.counts, match_r)
    for k in (2, 15, 100):
        fit = partial(fit_stm, inaugural.counts, k, match_r=match_r, max_iter=1)
        assert_identical(fit(anchors=anchors), fit())


def test_no_anchors_are_shared_where_no_fit_could_use_them():
    for counts in np.eye(4), np.empty((0, 4)), sparse.csr_array(np.ones((60_000, 4))):
        assert len(shared_anchors(counts)) == 0


def test_shared_anchors_give_the_same_fit():
    counts = plant().counts
    assert_identical(fit_stm(counts, 4, anchors=find_anchors(counts, 20)), fit_stm(counts, 4))


def test_progress_sees_every_iteration():
    seen = []
    fit = fit_stm(plant().counts, 5, max_iter=4, progress=lambda *step: seen.append(step))
    assert seen == list(enumerate(fit.trace, start=1))
    assert (fit.iterations, fit.converged) == (4, False)


@pytest.mark.parametrize("match_r", [False, True])
def test_own_corpus_gives_own_theta(inaugural, match_r):
    fit = fit_stm(inaugural.counts, 10, inaugural.design, match_r)
    theta = fit.infer(inaugural.counts[5:], design=inaugural.design[5:])
    np.testing.assert_allclose(theta, fit.theta[5:], atol=1e-4)


def test_inference_without_covariates():
    truth = plant(effect=1.0)
    fit = fit_stm(truth.counts[:500], 5, truth.design[:500])
    eta = np.log(fit.theta[:, :-1] / fit.theta[:, -1:])
    np.testing.assert_allclose(fit.prior_mean, eta.mean(axis=0), atol=1e-9)
    np.testing.assert_allclose(fit.prior_covariance, fit.mean_nu + np.cov(eta.T, bias=True))
    theta = fit.infer(sparse.vstack([truth.counts[500:], sparse.csr_array((1, 400))]))
    partners, _ = match_topics(truth.beta, fit.beta)
    assert np.abs(theta[:-1, partners] - truth.theta[500:]).mean() < 0.04
    np.testing.assert_allclose(theta[-1], to_theta(fit.prior_mean), atol=1e-3)
    assert fit.infer(truth.counts[:0]).shape == (0, 5)


@pytest.mark.parametrize("options", [{}, {"match_r": True}, {"seed": 1}])
def test_unused_tokens_get_nothing_and_tell_nothing(options):
    counts = plant().counts
    wide = sparse.hstack([sparse.csr_array((600, 3)), counts], format="csr")
    fit = fit_stm(wide, 5, **options)
    assert_valid(fit)
    assert not fit.beta[:, :3].any()
    assert match_topics(fit_stm(counts, 5, **options).beta, fit.beta[:, 3:])[1].min() > 0.999
    with_unseen = sparse.hstack([np.full((600, 3), 5), counts], format="csr")
    np.testing.assert_allclose(fit.infer(with_unseen), fit.infer(wide), atol=1e-3)


def test_any_form_of_the_same_counts_gives_the_same_fit():
    counts = plant().counts
    expected = fit_stm(counts, 3, max_iter=5)
    rows = [np.arange(a, b)[::-1] for a, b in zip(counts.indptr, counts.indptr[1:])]
    order = np.concatenate(rows).repeat(3)  # unsorted, repeated, and with stored zeros
    data = counts.data[order] * np.tile(np.float32([0.5, 0, 0.5]), counts.nnz)
    untidy = sparse.csr_array((data, counts.indices[order], 3 * counts.indptr), counts.shape)
    long = counts.copy()
    long.indices, long.indptr = long.indices.astype(np.int64), long.indptr.astype(np.int64)
    forms = untidy, long, counts.astype(np.uint8), sparse.csr_matrix(counts), counts.toarray()
    for form in forms:
        assert_identical(fit_stm(form, 3, max_iter=5), expected)
    assert untidy.nnz == 3 * counts.nnz


AWKWARD = {
    "two themes": lambda: np.kron(np.eye(2), np.ones((20, 10))),
    "one text repeated": lambda: np.ones((30, 12)),
    "as many topics as documents": lambda: plant(n_documents=9).counts,
    "documents of three words": lambda: plant(length=3).counts,
    "documents of one word": lambda: np.eye(12).repeat(5, axis=0),
    "documents of a million words": lambda: plant(n_documents=40).counts * 12_500,
    "fractional counts": lambda: plant().counts / 7,
}


@pytest.mark.parametrize("match_r", [False, True])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_corpora_give_a_fit(name, match_r):
    seed = 1 if name == "documents of one word" else None
    assert_valid(fit_stm(AWKWARD[name](), 9, match_r=match_r, seed=seed, tol=0, max_iter=200))


def test_awkward_designs_give_a_fit():
    truth = plant(effect=1.0)
    ones, group = truth.design.T
    year = np.random.default_rng(0).integers(1789, 2025, len(group))
    expected = fit_stm(truth.counts, 5, truth.design)
    for columns in [group, 0 * ones], [year, year * 3e7], [year * 3e16]:
        fit = fit_stm(truth.counts, 5, np.column_stack([ones, group, *columns]))
        assert_valid(fit)
        assert fit.objective == pytest.approx(expected.objective, rel=2e-4)
    wide = np.column_stack([np.ones(20), np.eye(20), group[:20]])
    assert_valid(fit_stm(truth.counts[:20], 5, wide))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"k": 1}, "K is 1"),
        ({"k": 2.5}, "K is 2.5"),
        ({"k": 5}, "K = 5 .* 6 documents with 4 distinct"),
        ({"counts": np.ones((2, 9)), "k": 3}, "K = 3 .* 2 documents"),
        ({"counts": np.tri(6, 4, -2)}, "2 of 6 documents have no tokens"),
        ({"counts": np.full((6, 4), -1)}, "24 of the counts are negative"),
        ({"counts": np.full((6, 4), np.nan)}, "missing"),
        ({"counts": np.eye(4)}, "only 0 tokens share a document"),
        ({"design": np.ones((5, 1))}, r"shape \(5, 1\).* 6 documents"),
        ({"design": np.zeros((6, 1))}, "first column"),
        ({"design": np.full((6, 1), np.nan)}, "6 rows .* missing"),
        ({"anchors": [0]}, "1 were given"),
        ({"anchors": [0, 0]}, "anchors repeat"),
        ({"max_iter": 0}, "max_iter is 0"),
        ({"threads": 0}, "threads is 0"),
    ],
)
def test_mistakes_are_named(changes, message):
    with pytest.raises(StudyError, match=message):
        fit_stm(**{"counts": np.ones((6, 4)), "k": 2} | changes)


def test_inference_refuses_other_shapes():
    truth = plant()
    fit = fit_stm(truth.counts, 5, truth.design, max_iter=2)
    with pytest.raises(StudyError, match="399 columns, but the model has 400"):
        fit.infer(truth.counts[:, 1:])
    with pytest.raises(StudyError, match="the fit's 2 columns"):
        fit.infer(truth.counts, design=truth.design[:, :1])


def test_a_large_corpus_starts_from_a_sample_and_ends_as_high(monkeypatch):
    truth = plant(5, 3000, effect=1.0)
    direct = fit_stm(truth.counts, 5, truth.design)
    monkeypatch.setattr("topicgrid.models.stm.fitting.PILOT_DOCUMENTS", 500)
    piloted = fit_stm(truth.counts, 5, truth.design)
    assert piloted.trace[0] > direct.trace[0]
    assert piloted.objective >= direct.objective * 1.0002
    assert match_topics(truth.beta, piloted.beta)[1].min() > 0.99


@pytest.mark.parametrize("seed", range(6))
def test_a_small_corpus_gets_no_anchor_by_chance(seed):
    truth = plant(5, 400, 300, 40, seed=seed)
    assert match_topics(truth.beta, fit_stm(truth.counts, 5).beta)[1].min() > 0.95
