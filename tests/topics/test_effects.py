"""Estimates and errors, against statsmodels and brute force."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit

from topicgrid.errors import StudyError
from topicgrid.topics.effects import (
    EffectSettings,
    estimate_contrasts,
    estimate_effect,
    estimate_like_r,
    prepare_effect,
)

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

    left_out = [documents["text_id"].to_numpy() != text for text in range(60)]
    parts = [glm(y[keep], x[keep], w[keep]) for keep in left_out]
    steps = np.array([np.linalg.solve(m.hessian(full.params), m.score(full.params)) for m in parts])
    one_step = np.sqrt(59 / 60 * (steps**2).sum(axis=0))
    np.testing.assert_allclose(tables.coefficients["std_error"], one_step, rtol=1e-6)
    refitted = [contrast(model.fit().params) for model in parts]
    assert tables.contrasts["std_error"][0] == pytest.approx(np.std(refitted) * 59**0.5, rel=0.03)


def test_with_many_clusters_errors_approach_the_clustered_sandwich():
    documents, shares = corpus(n_texts=1500, each=3)
    question = ask(documents, "~ group * day", "group")
    theirs = glm(shares[:, 0], question.design.matrix, None).fit(
        cov_type="cluster", cov_kwds={"groups": documents["text_id"]}
    )
    ours = estimate_effect(question, shares[:, :1]).coefficients
    np.testing.assert_allclose(ours["std_error"], theirs.bse, rtol=0.01)


def test_equal_clusters_give_t_on_one_fewer_degrees_of_freedom():
    documents = pd.DataFrame({"text_id": np.arange(36) // 3, "g": np.arange(36) < 18})
    shares = np.random.default_rng(0).random((36, 1))
    row = estimate_contrasts(ask(documents, "~ g", "g"), shares).iloc[0]
    assert (row["level"], row["reference"]) == ("True", "False")
    assert row["estimate"] == pytest.approx(shares[:18].mean() - shares[18:].mean())
    assert row["high"] - row["estimate"] == pytest.approx(stats.t.ppf(0.975, 11) * row["std_error"])
    assert row["p_value"] == pytest.approx(
        2 * stats.t.sf(abs(row["estimate"]) / row["std_error"], 11)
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
