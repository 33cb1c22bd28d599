"""Estimates and errors, against statsmodels and brute force."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.linalg import sqrtm
from scipy.optimize import approx_fprime
from scipy.special import expit

from topicgrid.errors import StudyError
from topicgrid.topics.effects import (
    EffectSettings,
    estimate_contrasts,
    estimate_effect,
    estimate_like_r,
    estimate_trends,
    prepare_effect,
)
from topicgrid.topics.effects.observed import observed_shares

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def corpus(n_texts=60, each=6, seed=0):
    rng = np.random.default_rng(seed)
    text = np.repeat(np.arange(n_texts), 1 + rng.poisson(each - 1, n_texts))
    documents = pd.DataFrame(
        {
            "text_id": text,
            "group": np.array(["a", "b", "c"])[text % 3],
            "day": rng.integers(365, size=len(text)),
            "w": rng.uniform(0.2, 3, len(text)),
        }
    )
    eta = -1.5 + 0.6 * (text % 3 == 1) + documents["day"].to_numpy() / 365
    noise = rng.normal(0, 0.5, (n_texts, 3))[text] + rng.normal(0, 0.7, (len(text), 3))
    return documents, expit(eta[:, None] + noise)


def ask(documents, formula, vary, at=None, **settings):
    return prepare_effect(
        "e", EffectSettings(formula=formula, vary=vary, **settings), documents, at=at
    )


def glm(y, x, w):
    return sm.GLM(y, x, sm.families.Binomial(), var_weights=w)


@pytest.mark.parametrize("each", [1, 2, 12])
def test_weighted_and_clustered_estimates_agree_with_statsmodels(each):
    documents, shares = corpus(each=each)
    question = ask(documents, "~ group + day", "group", weights="w")
    tables = estimate_effect(question, shares[:, :1])
    x, y, w = question.design.matrix, shares[:, 0], documents["w"].to_numpy()
    full = glm(y, x, w).fit(tol=1e-13)
    np.testing.assert_allclose(tables.coefficients["estimate"], full.params, rtol=1e-7)

    def contrast(params):
        as_b, as_a = x.copy(), x.copy()
        as_b[:, 1:3], as_a[:, 1:3] = [1, 0], [0, 0]
        return np.average(expit(as_b @ params) - expit(as_a @ params), weights=w)

    assert tables.contrasts["estimate"][0] == pytest.approx(contrast(full.params))

    # CR2 as Bell and McCaffrey write it, with the whole hat matrix.
    root = np.sqrt(w * full.mu * (1 - full.mu))
    z, residuals = x * root[:, None], w * (y - full.mu) / root
    bread = np.linalg.inv(z.T @ z)
    rest = np.eye(len(z)) - z @ bread @ z.T
    texts = [documents["text_id"].to_numpy() == text for text in range(60)]
    scores = np.array([z[t].T @ np.linalg.solve(sqrtm(rest[t][:, t]), residuals[t]) for t in texts])
    covariance = bread @ scores.T @ scores @ bread
    np.testing.assert_allclose(tables.coefficients["std_error"], np.diag(covariance) ** 0.5, 1e-4)
    slope = approx_fprime(full.params, contrast, 1e-8)
    assert tables.contrasts["std_error"][0] == pytest.approx(
        (slope @ covariance @ slope) ** 0.5, 1e-3
    )


def test_with_many_clusters_errors_approach_the_clustered_sandwich():
    documents, shares = corpus(n_texts=1500, each=3)
    question = ask(documents, "~ group * day", "group")
    theirs = glm(shares[:, 0], question.design.matrix, None).fit(
        cov_type="cluster", cov_kwds={"groups": documents["text_id"]}
    )
    ours = estimate_effect(question, shares[:, :1]).coefficients
    np.testing.assert_allclose(ours["std_error"], theirs.bse, rtol=0.01)


def test_two_groups_of_equal_clusters_give_students_test_of_their_means():
    documents = pd.DataFrame({"text_id": np.arange(36) // 3, "g": np.arange(36) < 18})
    shares = np.random.default_rng(0).normal(0.5, 0.1, (36, 1))
    row = estimate_effect(ask(documents, "~ g", "g"), shares, scale_error=0).contrasts.iloc[0]
    theirs = stats.ttest_ind(*shares.reshape(2, 6, 3).mean(axis=2))
    assert (row["level"], row["reference"]) == ("True", "False")
    assert row["p_value"] == pytest.approx(theirs.pvalue, 1e-3)
    assert (row["low"], row["high"]) == pytest.approx(theirs.confidence_interval(), 1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_a_contrast_is_no_surer_than_its_least_sure_group(seed):
    """Three speeches a level, and a topic that only one level uses."""
    rng, text = np.random.default_rng(seed), np.arange(90) // 10
    documents = pd.DataFrame({"text_id": text, "g": np.array([*"abc"])[text // 3]})
    shares = np.where(text // 3 == 1, rng.uniform(0.35, 0.5, 9)[text], 0.01)
    shares = (shares + rng.normal(0, 0.002, 90))[:, None]
    means, contrasts, _ = estimate_effect(ask(documents, "~ g", "g"), shares, scale_error=0)
    group, contrast = means.iloc[1], contrasts.iloc[0]
    assert contrast["high"] - contrast["low"] > 0.95 * (group["high"] - group["low"])


def test_the_scale_widens_an_interval_but_decides_no_test():
    documents, shares = corpus(n_texts=3000, each=1)
    shares = np.column_stack([shares, np.random.default_rng(0).random((3000, 100))])
    question = ask(documents, "~ group", "group")
    exact, usual = (estimate_effect(question, shares, scale_error=e).contrasts for e in (0, 0.08))
    assert exact[["std_error", "p_value"]].equals(usual[["std_error", "p_value"]])
    assert (usual["low"] * usual["high"] > 0).equals(usual["p_value"] < 0.05)
    # An end is the truth from which the estimate lies exactly as far as both errors allow.
    for end in usual["low"], usual["high"]:
        allowed = np.hypot(exact["high"] - exact["estimate"], 1.96 * 0.08 * end)
        np.testing.assert_allclose((usual["estimate"] - end).abs(), allowed)


def test_a_rise_and_fall_is_found_though_its_ends_are_level():
    documents, _ = corpus(n_texts=400, each=1)
    truth = 0.04 + 0.16 * np.exp(-(((documents["day"] - 182) / 60) ** 2))
    shares = np.random.default_rng(0).normal(truth, 0.1)[:, None]
    question = ask(documents, "~ s(day, df=5)", "day")
    (trend,) = estimate_trends(question, shares).itertuples()
    assert estimate_contrasts(question, shares)["p_value"].item() > 0.05 > 1e-6 > trend.p_value
    assert (float(trend.peak), trend.peak_share) == pytest.approx((182, 0.2), rel=0.15)
    chosen = EffectSettings(formula="~ s(day, df=5)", at={"day": [30, 182]})
    (row,) = estimate_contrasts(prepare_effect("e", chosen, documents), shares).itertuples()
    assert (row.level, row.reference) == ("182", "30") and row.low < 0.16 < row.high


@pytest.mark.parametrize("n_texts", [8, 20, 200])
@pytest.mark.parametrize("vary", ["group", "day"])
def test_the_whole_test_rejects_one_placebo_in_twenty(n_texts, vary):
    documents, _ = corpus(n_texts, each=8)
    rng = np.random.default_rng(n_texts)
    noise = rng.normal(0, 0.5, (n_texts, 500))[documents["text_id"]]
    shares = expit(rng.normal(-1.5 + noise, 0.7))
    trends = estimate_trends(ask(documents, "~ group + s(day, df=4)", vary), shares)
    assert 0.015 <= (trends["p_value"] < 0.05).mean() <= 0.08


def test_with_many_independent_documents_the_whole_test_is_the_analysis_of_variance():
    documents, _ = corpus(n_texts=3000, each=1)
    shares = np.random.default_rng(0).random((3000, 20))
    theirs = stats.f_oneway(*(shares[documents["group"] == level] for level in "abc")).pvalue
    ours = estimate_trends(ask(documents, "~ group", "group"), shares)["p_value"]
    np.testing.assert_allclose(ours, theirs, atol=0.01)


def test_observed_shares_are_plain_means():
    documents, shares = corpus()
    question = ask(documents, "~ group + day", ["group", "day"])
    table = observed_shares(question, shares).query("topic == 2 and group == ''")
    levels, periods = (table[table["covariate"] == name] for name in ("group", "day"))
    np.testing.assert_allclose(
        levels["share"], pd.Series(shares[:, 1]).groupby(documents["group"]).mean()
    )
    assert periods["n_documents"].sum() == len(documents)
    for row in periods.itertuples():
        inside = documents["day"].between(*map(int, row.level.split(" to ")))
        assert (row.share, row.position) == pytest.approx(
            (shares[inside, 1].mean(), documents["day"][inside].mean())
        )


@pytest.mark.parametrize("n_treated", [2, 3, 5])
def test_a_level_that_few_clusters_hold_is_not_falsely_certain(n_treated):
    documents = pd.DataFrame({"text_id": np.arange(40), "g": np.arange(40) < n_treated})
    shares = np.random.default_rng(1).normal(0.3, 0.05, (40, 600))
    assert (estimate_contrasts(ask(documents, "~ g", "g"), shares)["p_value"] < 0.05).mean() < 0.07


def test_a_topic_does_not_depend_on_the_others_or_on_threads():
    documents, shares = corpus()
    question = ask(documents, "~ group * s(day, df=4)", ["group", "day"])
    both = estimate_effect(question, shares[:, [2, 0]], [3, 1], threads=2)
    alone = estimate_effect(question, shares[:, [0]], [1])
    for many, one in zip(both, alone):
        assert many["topic"].unique().tolist() == [3, 1]
        pd.testing.assert_frame_equal(
            many[many["topic"] == 1].reset_index(drop=True), one, check_exact=True
        )
    pd.testing.assert_frame_equal(estimate_contrasts(question, shares[:, [0]]), alone.contrasts)


def test_a_curve_has_the_same_value_at_one_point_and_on_a_grid():
    documents, shares = corpus()
    asked = documents, "~ group * s(day)", ["group", "day"]
    grid = estimate_effect(ask(*asked), shares).effects
    day = grid["day"][17]
    point = estimate_effect(ask(*asked, at={"day": [day], "group": ["b"]}), shares).effects
    assert 3 * 3 * 45 < len(grid) <= 3 * 3 * 50  # Each group has its own first and last day.
    expected = grid[(grid["day"] == day) & (grid["group"] == "b")].reset_index(drop=True)
    pd.testing.assert_frame_equal(point, expected)


def test_an_interaction_is_a_difference_of_differences():
    documents, shares = corpus()
    documents["late"] = documents["day"] > 180
    question = ask(documents, "~ group * late", ["group", "late"], reference="b")
    rows = estimate_contrasts(question, shares[:, :1]).set_index(
        ["covariate", "level", "reference"]
    )
    means = pd.Series(shares[:, 0]).groupby([documents["group"], documents["late"]]).mean()
    gain = means[:, True] - means[:, False]
    assert len(rows) == 5
    found = rows.loc[("group:late", "c × True", "b × False"), "estimate"]
    assert found == pytest.approx(gain["c"] - gain["b"])
    average = gain @ documents["group"].value_counts(normalize=True)
    assert rows.loc[("late", "True", "False"), "estimate"] == pytest.approx(average)
    # Without the term, the link alone would make a small difference look certain.
    assert len(estimate_contrasts(ask(documents, "~ group + late", ["group", "late"]), shares)) == 9


def test_a_large_corpus_is_averaged_over_almost_exactly():
    documents, shares = corpus(n_texts=20_000, each=1)
    question = ask(documents, "~ group + day + w", "group")
    tables = estimate_effect(question, shares[:, :1])
    rows = question.design.transform(documents.assign(group="c"))
    exact = expit(rows @ tables.coefficients["estimate"]).mean()
    assert abs(tables.effects["estimate"][2] - exact) < 0.02 * tables.effects["std_error"][2]


@pytest.mark.parametrize("zone", [None, "Europe/Paris"])
def test_dates_stay_dates(zone):
    documents, shares = corpus()
    dates = pd.Timestamp("2021-01-01") + pd.to_timedelta(documents["day"], "D")
    documents["sent on"] = dates.dt.tz_localize(zone)
    by_date = estimate_effect(ask(documents, "~ s(`sent on`, df=4)", "sent on"), shares)
    by_day = estimate_effect(ask(documents, "~ s(day, df=4)", "day"), shares)
    assert by_date.effects["sent on"].dtype == documents["sent on"].dtype
    assert by_day.effects["day"].dtype == documents["day"].dtype
    np.testing.assert_allclose(by_date.contrasts["estimate"], by_day.contrasts["estimate"], 1e-6)
    assert by_date.contrasts["level"][0].startswith("2021-11")


def test_a_column_with_a_reserved_name_answers_to_its_own():
    documents, shares = corpus()
    question = ask(documents.rename(columns={"group": "topic_user"}), "~ topic", "topic")
    assert estimate_effect(question, shares).effects["topic_user"].tolist() == ["a", "b", "c"] * 3


def test_texts_can_count_once():
    documents, shares = corpus()
    found = estimate_effect(
        ask(documents, "~ group", "group", count_texts_once=True), shares[:, :1]
    )
    texts = documents.assign(share=shares[:, 0]).groupby(["group", "text_id"])["share"].mean()
    np.testing.assert_allclose(found.effects["estimate"], texts.groupby("group").mean())


def test_a_level_held_by_one_cluster_has_no_interval():
    documents, shares = corpus()
    documents.loc[documents["text_id"] == 0, "group"] = "lone"
    tables = estimate_effect(ask(documents, "~ group + day", ["group", "day"]), shares)
    for table, column in (tables.effects, "group"), (tables.contrasts, "level"):
        assert table["estimate"].notna().all()
        assert table["low"].isna().equals(table[column] == "lone")


def test_absent_topics_are_finite_and_never_falsely_certain():
    documents, shares = corpus()
    is_c = (documents["group"] == "c").to_numpy()
    noise = np.random.default_rng(0).normal(-0.01, 0.05, len(shares))
    separated, noisy = (np.where(is_c, absent, shares[:, 0]) for absent in (0, noise))
    columns = np.column_stack([separated, noisy, np.zeros(len(shares)), 1e-5 * shares[:, 0]])
    effects, contrasts, coefficients = estimate_effect(ask(documents, "~ group", "group"), columns)
    means = pd.DataFrame(columns).groupby(documents["group"]).mean().clip(lower=0)
    np.testing.assert_allclose(effects["estimate"], means.T.to_numpy().ravel(), atol=1e-9)
    assert np.flatnonzero(effects["high"].isna()).tolist() == [2, 6, 7, 8]
    assert effects["std_error"][5] == pytest.approx(0.05 / is_c.sum() ** 0.5, rel=0.3)
    assert (contrasts["high"][[1, 3]] < 0).all()
    assert np.isfinite(coefficients["estimate"]).all()
    assert np.flatnonzero(coefficients["std_error"].isna()).tolist() == [2, 5, 6, 7, 8]


def test_rows_without_shares_are_left_out():
    documents, shares = corpus()
    is_kept = (documents["group"] != "c").to_numpy()
    question = ask(documents, "~ group", "group")
    found = estimate_contrasts(question, np.where(is_kept[:, None], shares, np.nan))
    expected = estimate_contrasts(ask(documents[is_kept], "~ group", "group"), shares[is_kept])
    pd.testing.assert_frame_equal(found[found["level"] == "b"].reset_index(drop=True), expected)
    assert found.loc[found["level"] == "c", ["estimate", "low"]].isna().all(axis=None)


def test_match_r_without_uncertainty_is_least_squares():
    documents, shares = corpus()
    is_kept = (documents["group"] != "c").to_numpy()
    theta = np.where(is_kept[:, None], shares / shares.sum(axis=1, keepdims=True), np.nan)
    question = ask(documents, "~ group + day", "group", match_r=True)
    found = estimate_like_r(question, theta, 1e-16 * np.eye(2), [2]).contrasts
    theirs = sm.OLS(theta[is_kept, 1], question.design.matrix[is_kept][:, [0, 1, 3]]).fit()
    np.testing.assert_allclose(found["estimate"], [theirs.params[1], np.nan], rtol=1e-5)
    assert found["std_error"][0] == pytest.approx(theirs.bse[1], rel=0.01)


@pytest.mark.parametrize(
    ("column", "dtype"), [("day", "Int64"), ("w", "Float64"), ("group", "category")]
)
@pytest.mark.parametrize("match_r", [False, True])
def test_pandas_own_types_change_nothing(column, dtype, match_r):
    documents, shares = corpus()

    def curve(table, vary):
        question = ask(table, "~ group + day + w", vary, match_r=match_r)
        return estimate_effect(question, shares).effects["estimate"]

    for vary in "day", "group", "w":
        np.testing.assert_allclose(
            curve(documents.astype({column: dtype}), vary), curve(documents, vary)
        )


def test_shares_of_another_corpus_are_refused():
    documents, shares = corpus()
    with pytest.raises(StudyError, match="a row for each document"):
        estimate_effect(ask(documents, "~ group", "group"), shares[1:])
