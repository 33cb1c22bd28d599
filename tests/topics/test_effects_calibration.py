"""Shares and intervals through real fits: against R, placebos and planted effects."""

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
def calibration(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return import_module("benchmarks.calibration")


def test_match_r_gives_the_curves_of_r(calibration):
    theirs = pd.read_csv(FIXTURES / "stm_k15_effects.csv")
    ours = calibration.like_r(FIXTURES, 15, "Year", {"Year": theirs["Year"].unique()}).effects
    np.testing.assert_array_equal(ours[["topic", "Year"]], theirs[["topic", "Year"]])
    errors = (theirs["high"] - theirs["low"]) / 3.92
    assert ((ours["estimate"] - theirs["estimate"]).abs() < 0.5 * errors).all()
    np.testing.assert_allclose(ours["std_error"], errors, rtol=0.25)


def test_placebos_are_rarely_significant(calibration):
    """The benchmark has 2,000 intervals a design. With 200, one design alone varies more."""
    names = "chunks of texts", "speeches, no author set", "answers of 15 words"
    rates = [calibration.false_alarms(name, "stm", 20).mean() for name in names]
    assert 0.03 <= np.mean(rates) <= 0.08
    assert max(rates) <= 0.1


def test_planted_effects_keep_their_size_on_short_answers(calibration):
    families = "stm", "lda", "nmf"
    tables = [calibration.planted_effects("answers of 25 words", f, 20) for f in families]
    assert pd.concat(tables)["covered"].mean() >= 0.9
    assert [calibration.recovered(rows) for rows in tables] == pytest.approx([1, 1, 1], abs=0.08)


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
