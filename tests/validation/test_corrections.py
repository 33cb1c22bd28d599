"""Corrected figures against other programs, published values and planted truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from sklearn.metrics import precision_recall_fscore_support
from statsmodels.stats.proportion import proportion_confint

from topicgrid.topics.effects import EffectSettings, prepare_effect
from topicgrid.validation.coding import (
    Coded,
    Predictor,
    corrected_effect,
    corrected_shares,
    krippendorff_alpha,
)
from topicgrid.validation.coding.agreement import agreement_table, confusions, precision_and_recall
from topicgrid.validation.coding.estimates import codes_needed


def population(n=3000, seed=0):
    """Speakers in two parties. The model errs more for one party, and the last category is rare."""
    rng = np.random.default_rng(seed)
    speaker, year = rng.integers(40, size=n), rng.integers(50, size=n)
    party = speaker % 2
    odds = np.array([5, 3, 2, 0.15]) * rng.gamma(20, size=(40, 4))[speaker]
    odds[:, 1] *= 1 + party
    truth = rng.multinomial(1, odds / odds.sum(axis=1, keepdims=True)).astype(float)
    is_wrong = rng.random(n) < 0.1 + 0.3 * party
    predicted = 0.9 * np.where(is_wrong[:, None], np.eye(4)[0], truth) + 0.025
    columns = {"party": np.array(["a", "b"])[party], "speaker": speaker, "year": year}
    return truth, predicted, pd.DataFrame(columns).assign(w=1 + 3 * truth[:, 2] + party)


def draw(truth, predicted, n, seed):
    rows = np.random.default_rng(seed).permutation(len(truth))[:n]
    return Coded(predicted, rows, truth[rows])


def test_shares_are_those_of_ppi_python():
    """Its `ppi_mean_pointestimate` with `lam=1`, in version 0.2.3."""
    predicted = (np.arange(200)[:, None] * [3, 5, 7] % 11 + 1.0) / 12
    predicted /= predicted.sum(axis=1, keepdims=True)
    rows = np.arange(0, 200, 4)
    found = corrected_shares(Coded(predicted, rows, np.eye(3)[rows**2 // 7 % 3]))
    assert found["estimate"].tolist() == pytest.approx(
        [0.445942469, 0.195829602, 0.358227929], abs=1e-8
    )


def test_a_contrast_is_the_clustered_regression_of_the_outcomes():
    truth, predicted, documents = population()
    coded = draw(truth, predicted, 600, 1)
    question = prepare_effect(
        "e", EffectSettings(formula="~ party", weights="w"), documents, "speaker"
    )
    ours = corrected_effect(question, coded)["contrasts"].iloc[1]
    is_coded = np.isin(np.arange(3000), coded.rows)
    outcome = predicted[:, 1] + is_coded * (truth[:, 1] - predicted[:, 1]) * 5
    model = sm.WLS(
        outcome, sm.add_constant(documents["party"] == "b").astype(float), documents["w"]
    )
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": documents["speaker"]})
    assert ours["estimate"] == pytest.approx(theirs.params["party"])
    assert 1 < ours["std_error"] / theirs.bse["party"] < 1.1


def test_without_a_model_the_interval_is_near_wilsons():
    votes = np.eye(3)[np.repeat([0, 1, 2], [300, 92, 8])]
    ours = corrected_shares(Coded(np.full((400_000, 3), 1 / 3), np.arange(400), votes))
    theirs = np.array(proportion_confint([300, 92, 8], 400, method="wilson")).T
    np.testing.assert_allclose(ours[["low", "high"]], theirs, atol=0.005)


def test_coding_everything_gives_the_truth():
    truth, predicted, _ = population(200)
    found = corrected_shares(draw(truth, predicted, 200, 1))
    np.testing.assert_allclose(found[["estimate", "low", "high"]].T, [truth.mean(axis=0)] * 3)


@pytest.mark.parametrize("is_useless", [False, True])
@pytest.mark.parametrize("is_weighted", [False, True])
def test_shares_are_unbiased_and_covered(is_useless, is_weighted):
    truth, predicted, documents = population()
    predicted, weights = (
        predicted[:, ::-1] if is_useless else predicted,
        documents["w"].to_numpy() ** is_weighted,
    )
    true = np.average(truth, 0, weights)
    found = np.array(
        [corrected_shares(draw(truth, predicted, 300, seed), weights) for seed in range(300)]
    )
    assert (((found[..., 2] <= true) & (true <= found[..., 3])).mean(axis=0) > 0.91).all()
    # The rare category's estimate is at times raised to 0, which moves its mean but not its median.
    assert (np.abs(np.median(found[..., 0], 0) - true) < 0.25 * found[..., 0].std(axis=0)).all()
    assert np.median(found[..., 1].mean(axis=0) / found[..., 0].std(axis=0)) == pytest.approx(
        1, abs=0.1
    )


@pytest.mark.slow
def test_effects_cover_the_whole_corpus_and_find_no_false_curve():
    covers, p_values = [], []
    for seed in range(150):
        truth, predicted, documents = population(seed=seed)
        predicted[documents["year"] > 35] = np.eye(4)[2]  # The model alone would show a trend.
        settings = EffectSettings(
            formula="~ party + s(year, df=4)", vary=["party", "year"], weights="w"
        )
        question = prepare_effect("e", settings, documents, "speaker")
        ours, whole = (
            corrected_effect(question, draw(truth, predicted, n, seed)) for n in (400, 3000)
        )
        covers.append(
            whole["contrasts"]["estimate"].between(*ours["contrasts"][["low", "high"]].T.values)
        )
        p_values.append(ours["trends"].query("covariate == 'year'")["p_value"])
    assert np.mean(covers) > 0.94 and np.mean(covers, axis=0).min() > 0.9
    assert np.mean(np.array(p_values) < 0.05) < 0.07


def test_the_planned_sample_gives_the_planned_margin():
    truth, predicted, _ = population()
    shares = corrected_shares(draw(truth, predicted, 400, 0))
    for category, n in enumerate(codes_needed(shares, 400, 3000, 0.01)):
        later = pd.concat(corrected_shares(draw(truth, predicted, n, seed)) for seed in range(20))
        assert (later["high"] - later["low"])[category].mean() == pytest.approx(0.02, rel=0.25)
    half = (shares["high"] - shares["low"])[0] / 2
    assert codes_needed(shares, 400, 3000, half)[0] == 400


def test_an_estimate_without_an_interval_is_not_given():
    truth, predicted, documents = population()
    documents["party"] = documents["party"].mask(documents["speaker"] == 0, "c")
    question = prepare_effect("e", EffectSettings(formula="~ party"), documents, "speaker")
    found = corrected_effect(question, draw(truth, predicted, 300, 1))["contrasts"]
    assert found["estimate"].isna().equals(found["level"] == "c")


@pytest.mark.parametrize("has_vectors", [False, True])
def test_a_useless_model_learns_and_no_code_shapes_its_own_prediction(has_vectors):
    rng, labels = np.random.default_rng(1), np.arange(300) // 100
    counts = sparse.csr_array(rng.multinomial(4, np.kron(np.eye(3), np.full(8, 1 / 8))[labels]))
    theta, vectors = (
        rng.dirichlet(np.ones(3), 300),
        np.eye(3, 9)[labels] + rng.normal(0, 0.3, (300, 9)),
    )
    predictor = Predictor(theta, theta, counts, vectors if has_vectors else None)
    rows = rng.permutation(300)[:60]
    votes = np.eye(3)[labels[rows]]
    before = predictor.predict(rows, votes)
    assert np.mean(before.argmax(axis=1) == labels) > 0.95
    misleading = np.setdiff1d(np.arange(300), rows)[::2]
    mixed = np.vstack([votes, np.eye(3)[(labels[misleading] + 1) % 3]])
    trusted = predictor.predict(np.append(rows, misleading), mixed, 60)
    assert np.mean(trusted.argmax(axis=1) == labels) > 0.95
    votes[0] = np.roll(votes[0], 1)
    after = predictor.predict(rows, votes)
    assert (after[rows[0]] == before[rows[0]]).all() and (after != before).any()


def test_alpha_is_krippendorffs_own_figure():
    """Krippendorff (2011), Computing Krippendorff's alpha-reliability, example C."""
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    counts = np.array(
        [[sum(own[unit] == value for own in coders) for value in "12345"] for unit in range(12)]
    )
    assert krippendorff_alpha(counts) == pytest.approx(0.743, abs=0.0005)
    table = agreement_table(counts, list("12345"))
    assert table["n_texts"][0] == 11 and table["low"][0] < 0.743 < table["high"][0]
    assert table["alpha"].iloc[-1] == 1  # All who coded that text chose 5.
    assert agreement_table(np.eye(3), list("abc")).empty


def test_precision_and_recall_are_scikit_learns():
    labels, guesses = np.random.default_rng(1).integers(4, size=(2, 80))
    ours = precision_and_recall(confusions(guesses, np.eye(4)[labels]))
    np.testing.assert_allclose(
        [*ours.values()], precision_recall_fscore_support(labels, guesses, average=None)[:2]
    )
