"""Discoveries, mixtures and themes, each against a truth from elsewhere."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from planted import match_topics, plant
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax
from statsmodels.stats.multitest import multipletests

from topicgrid.models import fit_lda
from topicgrid.topics.across_fits import mixture_weights
from topicgrid.topics.effects.discoveries import are_discoveries
from topicgrid.topics.effects.question_set import QuestionSet, theme_tables
from topicgrid.topics.effects.shares import effect_shares
from topicgrid.topics.specifications import judge
from topicgrid.vocabulary.placement import CountedCorpus, Placement


def test_benjamini_and_hochbergs_own_example():
    """Section 4 of their paper of 1995, in which four of the fifteen pass."""
    p_values = [0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459]
    p_values += [0.324, 0.4262, 0.5719, 0.6528, 0.759, 1]
    assert are_discoveries(p_values).tolist() == [True] * 4 + [False] * 11
    assert are_discoveries([]).tolist() == []
    assert are_discoveries([np.nan, 0.04]).tolist() == [False, True]


@pytest.mark.parametrize("seed", range(20))
def test_findings_are_statsmodels_discoveries_within_each_effect(seed):
    rng = np.random.default_rng(seed)
    p_values = rng.random(60) ** rng.integers(1, 8)
    p_values[rng.integers(60, size=15)] = rng.choice([np.nan, p_values[0], p_values[1]], 15)
    table = pd.DataFrame({"effect": rng.choice(["a", "b"], 60), "topic": range(60)})
    table = table.assign(covariate="x", level="1", reference="0", estimate=1, low=0, high=2)
    table = table.assign(p_value=p_values, is_language=False)
    judged = judge(table, table.assign(is_chosen=True))
    assert not judged["is_finding"][judged["p_value"].isna()].any()
    for _, rows in judged.dropna().groupby("effect"):
        passes = multipletests(rows["p_value"], 0.05, "fdr_bh")[0]
        assert rows["is_finding"].tolist() == passes.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_mixture_weights_are_those_of_a_general_optimiser(seed):
    corpus = plant(k=4, effect=1.5, seed=seed)
    totals = corpus.counts.sum(axis=0)
    shares = totals / totals.sum()
    best = minimize(lambda x: -shares @ np.log(softmax(x) @ corpus.beta), np.zeros(4), tol=1e-10)
    weights = mixture_weights(corpus.beta, totals)
    assert weights == pytest.approx(softmax(best.x), abs=1e-4)
    assert weights == pytest.approx(corpus.theta.mean(axis=0), abs=0.015)


def test_a_themes_effect_is_the_planted_one_with_the_error_of_its_summed_shares():
    planted, n = plant(k=4, n_documents=1500, effect=1.5), 1500
    fit, group = fit_lda(planted.counts, 4), planted.design[:, 1]
    partners = match_topics(planted.beta, fit.beta)[0]
    rows = dict.fromkeys(["document_id", "document", "row"], np.arange(n))
    corpus = CountedCorpus(planted.counts, [], Placement(rows | {"role": np.full(n, "train")}))
    documents = pd.DataFrame({"group": np.where(group, "b", "a"), "language": "en"})
    questions = QuestionSet(documents, {"e": {"formula": "~ group", "vary": "group"}})
    tables = theme_tables(questions.estimate(fit, corpus, {"Both": partners[:2] + 1}))

    (row,) = tables["theme_contrasts"].itertuples()
    truth = sm.OLS(planted.theta[:, :2].sum(axis=1), planted.design).fit().params[1]
    assert row.theme == "Both" and truth > 0.1 and row.estimate == pytest.approx(truth, abs=0.015)
    summed = effect_shares(fit, planted.counts)[:, partners[:2]].sum(axis=1)
    regression = sm.OLS(summed, planted.design).fit(cov_type="HC2")
    assert row.estimate == pytest.approx(regression.params[1], abs=1e-6)
    assert row.std_error == pytest.approx(regression.bse[1], rel=0.01)
    assert [len(table) for table in theme_tables({}).values()] == [0] * 4


def test_a_difference_that_is_only_one_of_language_is_no_finding():
    """Two languages with the same three themes. In each, one party favours the first."""
    planted, n = plant(k=3, n_documents=600, effect=1.5), 600
    counts = sparse.block_diag([planted.counts] * 2, format="csr")
    documents = pd.DataFrame({"party": np.tile(planted.design[:, 1] == 1, 2)})
    documents["language"] = documents["edition"] = np.repeat(["de", "en"], n)
    rows = dict.fromkeys(["document_id", "document", "row"], np.arange(2 * n))
    corpus = CountedCorpus(counts, [], Placement(rows | {"role": np.full(2 * n, "train")}))
    effects = {
        name: {"formula": "~ party + edition", "vary": name} for name in ("party", "edition")
    }
    tables = QuestionSet(documents, effects).estimate(fit_lda(counts, 6), corpus)
    for table in tables["contrasts"], tables["trends"]:
        assert table["is_language"].equals(table["effect"] == "edition")
    contrasts = tables["contrasts"]
    found = judge(contrasts, contrasts.assign(is_chosen=True)).query("is_finding")
    assert set(found["effect"]) == {"party"}
