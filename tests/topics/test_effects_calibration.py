"""Shares and intervals through real fits: against R, placebos and planted effects."""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from inaugural import FIXTURES, ROOT
from planted import match_topics, plant
from scipy import sparse

from topicgrid import models
from topicgrid.errors import StudyError
from topicgrid.topics.effects import effect_shares, topic_effects


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return lambda name: import_module(f"benchmarks.{name}")


def test_match_r_gives_the_curves_of_r(benchmark):
    theirs = pd.read_csv(FIXTURES / "stm_k15_effects.csv")
    ours = (
        benchmark("like_r").like_r(FIXTURES, 15, "Year", {"Year": theirs["Year"].unique()}).effects
    )
    np.testing.assert_array_equal(ours[["topic", "Year"]], theirs[["topic", "Year"]])
    errors = (theirs["high"] - theirs["low"]) / 3.92
    assert ((ours["estimate"] - theirs["estimate"]).abs() < 0.5 * errors).all()
    np.testing.assert_allclose(ours["std_error"], errors, rtol=0.25)


def test_placebos_are_rarely_significant(benchmark):
    """The benchmark has 1,000 tests a design. With 120, one design alone varies more."""
    names = "6 speakers", "chunks of 60 texts"
    p_values = pd.concat([benchmark("placebos").p_values(name, "stm", 12) for name in names])
    assert 0.025 <= (p_values < 0.05).mean(axis=None) <= 0.08
    assert (p_values < 0.05).mean().max() <= 0.1


def test_planted_effects_keep_their_size_on_short_answers(benchmark):
    calibration = benchmark("calibration")
    tables = [calibration.studies("separate", f, 2000, 25, 5) for f in ("stm", "lda", "nmf")]
    assert pd.concat(tables)["covered"].mean() >= 0.9
    assert [calibration.recovered(rows) for rows in tables] == pytest.approx([1, 1, 1], abs=0.1)


@pytest.mark.parametrize("sharpness", [0.8, 1.25])
def test_effects_do_not_follow_how_sharp_a_family_made_its_topics(sharpness):
    corpus = plant(n_documents=3000, length=30)
    fit = models.fit_lda(corpus.counts, 5)
    centre = fit.theta.mean(axis=0) @ fit.beta
    blurred = centre + 0.7 * (fit.beta - centre)
    first, second = (
        effect_shares(replace(fit, beta=centre + s * (blurred - centre)), corpus.counts)
        for s in (1, sharpness)
    )
    np.testing.assert_allclose(second.std(axis=0), first.std(axis=0), rtol=0.05)


@pytest.mark.parametrize("n_answers", [40, 400])
def test_a_topic_of_one_word_answers_keeps_its_size(n_answers):
    """Nearly: all topics share one scale, which the others set."""
    others = plant(k=3, n_documents=400, n_tokens=60, length=8).counts
    counts = sparse.block_diag([others, np.ones((n_answers, 1))], format="csr")
    is_answer = np.arange(400 + n_answers) >= 400
    group = np.random.default_rng(0).random(len(is_answer)) < np.where(is_answer, 0.9, 0.5)
    fit = models.fit_stm(counts, 4, np.column_stack([np.ones(len(group)), group]))
    shares = effect_shares(fit, counts)[:, fit.beta[:, -1].argmax()]
    assert shares[is_answer].mean() - shares[~is_answer].mean() == pytest.approx(1, abs=0.2)


def test_a_topic_is_not_spread_over_texts_that_lack_it():
    """Many small topics, each with texts and rare words of its own."""
    rng, own = np.random.default_rng(0), np.arange(400) % 20
    words = 0.3 * np.kron(np.eye(20), np.full(40, 1 / 40)) + 0.7 / 800
    counts = sparse.csr_array(rng.multinomial(40, words[own]))
    fit = models.fit_stm(counts, 20)
    shares, lacks = effect_shares(fit, counts), fit.theta < 0.02
    assert shares[lacks].mean() < fit.theta[lacks].mean() + 0.005


@pytest.mark.parametrize("family", ["stm", "lda", "nmf"])
def test_the_shares_are_those_of_the_topics_that_are_shown(family):
    """Their expectation under each shown topic alone singles that topic out, and no other."""
    counts = plant(k=3, n_documents=400, length=6).counts
    fit = getattr(models, f"fit_{family}")(counts, 6)
    measured = effect_shares(fit, sparse.csr_array(fit.beta), fitted=counts)
    others = np.where(np.eye(6), np.nan, measured)
    assert (np.diag(measured) > 0.45).all() and np.nanstd(others, axis=0).max() < 0.02


def test_shares_are_unshrunk_whatever_the_length():
    """Regressed on the truth they have a slope of 1, where θ has much less."""
    corpus = plant(n_documents=4000, length=10)
    fit = models.fit_stm(corpus.counts, 5)
    partners, _ = match_topics(corpus.beta, fit.beta)
    shares = effect_shares(fit, corpus.counts)

    def slope(values):
        return np.polyfit(corpus.theta.ravel(), values[:, partners].ravel(), 1)[0]

    assert slope(shares) == pytest.approx(1, abs=0.06)
    assert slope(fit.theta) < 0.85
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_array_equal(effect_shares(fit, corpus.counts, threads=2), shares)


@pytest.mark.parametrize("family", ["stm", "lda", "nmf"])
def test_shares_survive_spare_topics_unused_tokens_and_empty_rows(family):
    corpus = plant(k=2, n_documents=200, n_tokens=100)
    counts = sparse.hstack([corpus.counts, sparse.csr_array((200, 1))], format="csr")
    fit = getattr(models, f"fit_{family}")(counts, 9)
    unknown = np.zeros((2, 101))
    unknown[0, -1] = 1
    for rows in sparse.vstack([counts, sparse.csr_array(unknown)]), counts[:2]:
        shares = effect_shares(fit, rows)
        assert np.abs(shares).max() < 5
        np.testing.assert_allclose(shares.sum(axis=1), 1)


def test_one_call_finds_the_planted_effect():
    corpus = plant(effect=1.0)
    asked = corpus.counts, pd.DataFrame({"group": corpus.design[:, 1] == 1}), "~ group", "group"
    fit = models.fit_lda(corpus.counts, 5)
    topic = match_topics(corpus.beta, fit.beta)[0][0] + 1
    row = topic_effects(fit, *asked, topics=[topic]).contrasts.squeeze()
    truth = np.polyfit(corpus.design[:, 1], corpus.theta[:, 0], 1)[0]
    assert row["topic"] == topic
    assert 0 < row["low"] < truth < row["high"]
    with pytest.raises(StudyError, match=r"match_r: R's method needs an STM.* lda"):
        topic_effects(fit, *asked, match_r=True)
    with pytest.raises(StudyError, match="numbers from 1 to 5"):
        topic_effects(fit, *asked, topics=[0])
