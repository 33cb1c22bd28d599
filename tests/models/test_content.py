"""Content covariates on planted differences in wording."""

import numpy as np
import pandas as pd
import pytest
from worded import plant_wording

from topicgrid.errors import StudyError
from topicgrid.models import Inputs, fit_stm, load_fit, save_fit
from topicgrid.models.covariates import check_content
from topicgrid.models.stm.twins import without_twins
from topicgrid.selection.heldout import Completion
from topicgrid.selection.residuals import dispersion, fit_dispersion
from topicgrid.study import Study
from topicgrid.topics import topic_effects

CORPUS = plant_wording(5, speakers=400)


@pytest.fixture(scope="module")
def fit():
    return fit_stm(CORPUS.counts, 6, CORPUS.design, content=CORPUS.groups)


def attention(corpus, k, content):
    groups = corpus.groups if content else None
    found = fit_stm(corpus.counts, k, corpus.design, content=groups)
    asked = topic_effects(
        found, corpus.counts, corpus.documents, "~ party", author="speaker", content=groups
    )
    return asked.contrasts["estimate"]


def test_each_group_gets_its_words_and_other_topics_stay_alike(fit):
    distance = np.abs(fit.group_beta[0] - fit.group_beta[1]).sum(axis=1) / 2
    true = np.abs(CORPUS.beta[0, 0] - CORPUS.beta[1, 0]).sum() / 2
    assert distance.max() == pytest.approx(true, rel=0.15) and np.sort(distance)[-2] < 0.06
    for own, truth in zip(fit.group_beta[:, distance.argmax()], CORPUS.beta[:, 0]):
        assert np.corrcoef(own, truth)[0, 1] > 0.98
    mix = fit.theta[CORPUS.groups == 1].sum(axis=0) / fit.theta.sum(axis=0)
    mixed = (1 - mix[:, None]) * fit.group_beta[0] + mix[:, None] * fit.group_beta[1]
    np.testing.assert_allclose(fit.beta, mixed, atol=2e-4)


@pytest.mark.parametrize("seed", range(5, 8))
def test_a_spare_topic_invents_no_difference_in_attention(seed):
    corpus = plant_wording(seed, speakers=400)
    assert attention(corpus, 7, False).abs().max() > 0.12
    assert attention(corpus, 7, True).abs().max() < 0.04


def test_true_differences_in_attention_stay():
    found = attention(plant_wording(5, n=2400, gap=0.14, speakers=400), 6, True).sort_values()
    assert found.tolist() == pytest.approx([-0.14, 0, 0, 0, 0, 0.14], abs=0.03)


def test_topics_that_share_no_words_are_no_twins():
    beta = CORPUS.beta[0]
    assert without_twins(beta, np.array([[9.0, 0, 5, 5, 5, 5], [0, 9, 5, 5, 5, 5]])) is None
    split = np.vstack([CORPUS.beta[1, :1], beta])
    merged = without_twins(split, np.array([[0.0, 5, 5, 5, 5, 5, 5], [5, 0, 5, 5, 5, 5, 5]]))
    np.testing.assert_allclose(merged[0], CORPUS.beta[:, 0].mean(axis=0), atol=1e-8)


def test_threads_and_storage_change_nothing(fit, tmp_path):
    again = fit_stm(CORPUS.counts, 6, CORPUS.design, threads=2, content=CORPUS.groups)
    np.testing.assert_array_equal(again.group_beta, fit.group_beta)
    save_fit(fit, tmp_path, map(str, range(600)), map(str, range(1200)), groups=["a", "b"])
    stored = load_fit(tmp_path).fit
    np.testing.assert_array_equal(stored.group_beta, fit.group_beta)
    inputs = Inputs(CORPUS.counts, design=CORPUS.design, groups=CORPUS.groups)
    np.testing.assert_allclose(stored.infer_from(inputs), fit.theta, atol=0.005)
    unseen = Inputs(CORPUS.counts[:9], groups=np.full(9, -1))
    np.testing.assert_array_equal(stored.infer_from(unseen), fit.infer(CORPUS.counts[:9]))


def test_scores_use_each_groups_topics(fit):
    completion = Completion.split(CORPUS.counts[:300], CORPUS.counts)
    own, marginal, wrong = (
        completion.log_likelihoods(fit, 1, groups).sum()
        for groups in (CORPUS.groups[:300], None, 1 - CORPUS.groups[:300])
    )
    assert own > marginal > wrong
    assert (
        0.9
        < fit_dispersion(CORPUS.counts, fit, CORPUS.groups)
        < dispersion(CORPUS.counts, fit.theta, fit.beta)
    )


def test_mistakes_are_named(fit):
    with pytest.raises(StudyError, match="21 groups, and the limit is 20"):
        fit_stm(CORPUS.counts, 3, content=np.arange(1200) % 21)
    with pytest.raises(StudyError, match="give the documents' groups"):
        topic_effects(fit, CORPUS.counts, CORPUS.documents, "~ party")

    def check(**keys):
        return Study.check({"corpus": {"path": "x"}, "models": {"stm": keys}}).models["stm"]

    assert check(content="~ party").content == "party"
    with pytest.raises(StudyError, match="name one column"):
        check(content="~ party + year")
    with pytest.raises(StudyError, match="Take out `match_r`"):
        check(content="party", match_r=True)


def test_too_many_groups_are_not_blamed_on_a_formula():
    with pytest.raises(StudyError, match="600 groups, and the limit is 20"):
        check_content("~ factor(`Speaker`)", pd.DataFrame({"speaker": range(600)}))
