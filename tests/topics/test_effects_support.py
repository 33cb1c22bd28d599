import numpy as np
import pandas as pd
from planted import plant

from topicgrid.core.tables import stack
from topicgrid.models import fit_lda
from topicgrid.topics.effects import EffectSettings, effect_shares, estimate_effect, prepare_effect


def test_a_groups_curve_stays_within_its_own_years():
    rng = np.random.default_rng(0)
    years = {"early": rng.integers(1900, 1951, 200), "all": rng.integers(1900, 2001, 200)}
    documents = pd.concat(pd.DataFrame({"party": party, "year": x}) for party, x in years.items())
    settings = EffectSettings(formula="~ party * s(year, df=4)", vary=["year", "party"])
    question = prepare_effect("trend", settings, documents.reset_index(drop=True))
    curves = estimate_effect(question, rng.dirichlet([1, 1], 400)).effects
    last = curves.groupby("party")["year"].max()
    assert 1945 < last["early"] <= 1950 and last["all"] == years["all"].max()


def test_years_that_are_ids_and_so_text_give_the_same_curve():
    years, shares = np.arange(1900, 1960), np.random.default_rng(0).dirichlet([1, 1], 60)
    settings = EffectSettings(formula="~ s(year, df=4)", vary=["year"])
    curves = [
        estimate_effect(
            prepare_effect("trend", settings, pd.DataFrame({"year": x})), shares
        ).effects
        for x in (years, years.astype(str))
    ]
    pd.testing.assert_frame_equal(*curves)


def test_the_test_side_does_not_change_training_shares():
    counts = plant(3, 300).counts
    fit = fit_lda(counts[:200], 3)
    alone, beside = effect_shares(fit, counts[:200]), effect_shares(fit, counts, 1, counts[:200])
    np.testing.assert_array_equal(alone, beside[:200])


def test_stacked_effects_keep_their_covariates_types():
    table = stack([pd.DataFrame({"year": [1900]}), pd.DataFrame({"won": [True]})], "")
    assert table.dtypes.astype(str).tolist() == ["Int64", "boolean"]
