"""What the rest of the library does with any family's declarations."""

import re
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from inaugural import ROOT
from planted import plant

from topicgrid import models
from topicgrid.embeddings import Embeddings
from topicgrid.errors import StudyError
from topicgrid.models.covariates import code_covariates, learn_covariates
from topicgrid.models.family import Needs, as_model, family_names, find_family
from topicgrid.models.starts import fit_start, fit_starts
from topicgrid.selection import Candidate, Completion, score_models
from topicgrid.study import Study
from topicgrid.topics import topic_effects

CORPUS = plant(k=3, n_documents=200, n_tokens=60, effect=1.5)


@pytest.fixture
def own_family(tmp_path, monkeypatch):
    """The path of a fork's models/mixture.py."""
    monkeypatch.setattr(models, "__path__", [*models.__path__, str(tmp_path)])
    yield tmp_path / "mixture.py"
    sys.modules.pop("topicgrid.models.mixture", None)


def test_a_family_of_0_2_0_is_told_its_step_and_works_after_it(own_family, tmp_path):
    earlier = (ROOT / "tests/fixtures/mixture_0_2_0.txt").read_text(encoding="utf-8")
    own_family.write_text(earlier)
    with pytest.raises(StudyError, match=r"models\.mixture: .* as FAMILY: see docs/extending"):
        Study.check({"corpus": {"path": "x"}, "models": {"mixture": {}}})
    stored = sys.modules.pop("topicgrid.models.mixture").fit_mixture(CORPUS.counts, 3, seed=2)
    models.save_fit(stored, tmp_path / "fit", range(60), range(200))

    step = re.search(r"```python\n(.*?)```", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.DOTALL)
    own_family.write_text(earlier + step[1])
    fit = fit_starts(as_model({"family": "mixture", "seed": 2}), models.Inputs(CORPUS.counts), 3)
    assert np.array_equal(fit.best.beta, stored.beta)
    opened = models.load_fit(tmp_path / "fit").fit
    assert np.array_equal(opened.infer(CORPUS.counts), stored.infer(CORPUS.counts))


@pytest.mark.parametrize("name", ["storage", "fit", "os.path", "../x", "", 3, None])
def test_no_other_module_is_a_family(name):
    with pytest.raises(StudyError, match="there is no family"):
        find_family(name)


def test_a_key_of_one_family_is_unknown_to_another():
    with pytest.raises(StudyError, match=r"models\.lda: unknown key 'match_r'"):
        Study.check({"corpus": {"path": "x"}, "models": {"lda": {"match_r": True}}})


def test_a_family_whose_library_is_missing_says_so(monkeypatch):
    monkeypatch.setattr("importlib.metadata.distributions", lambda name: [])
    with pytest.raises(StudyError, match=r"models\.gensim_lda: .* needs the package gensim"):
        Study.check({"corpus": {"path": "x"}, "models": {"gensim_lda": {}}})
    with pytest.raises(StudyError, match="needs the package gensim"):
        models.fit_gensim_lda(CORPUS.counts, 3)
    assert models.load_fit(ROOT / "tests/fixtures/stored/models/gensim_lda").fit.beta.any()


@pytest.mark.parametrize("name", family_names())
def test_each_family_cites_its_references_and_fits_without_covariates(name):
    for package in find_family(name).packages:
        pytest.importorskip(package)
    model = as_model({"family": name, "max_iter": 3, "tol": 0})
    vectors = Embeddings.of_vectors(CORPUS.theta)
    fit = fit_start(model, models.Inputs.without_covariates(CORPUS.counts, (), vectors), 3)
    told = model.describe(3, start=1) + getattr(fit, "origin", "")
    assert sorted(re.findall(r"\(([^()]* \d{4})\)", told)) == sorted(model.references)
    assert (type(fit), fit.family, fit.iterations) == (model.fit_type(), name, 3)
    assert (fit.posterior_covariance() is not None) == model.is_logistic_normal


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda fit: setattr(fit, "theta", 3 * fit.theta), "`theta` .* sum to 1"),
        (lambda fit: setattr(fit, "theta", np.nan * fit.theta), "`theta` .* no missing"),
        (lambda fit: setattr(fit, "beta", fit.theta), r"`beta` of shape \(200, 3\)"),
        (lambda fit: setattr(fit, "shares_from", "thetas"), "LdaFit must have"),
        (lambda fit: setattr(fit, "scores", ["held_out"]), "LdaFit must have"),
        (lambda fit: setattr(fit, "family", "lad"), "family='lda'"),
    ],
)
def test_a_fit_that_breaks_the_contract_is_refused(monkeypatch, spoil, message):
    spoil(fit := models.fit_lda(CORPUS.counts, 3))
    monkeypatch.setattr(find_family("lda"), "fit", lambda *_: fit)
    with pytest.raises(StudyError, match=message):
        fit_start(as_model({"family": "lda"}), models.Inputs(CORPUS.counts), 3)


def test_groups_are_numbered_as_on_the_training_side():
    documents = pd.DataFrame({"my party": list("cabbcad"), "split": ["train"] * 6 + ["test"]})
    matrix, state = learn_covariates(Needs(groups="my party").formulas["groups"], documents, "m")
    later = code_covariates(state, pd.DataFrame({"My Party": ["b", None, "a"]}))
    for values, numbers in ((matrix.to_numpy(), [2, 0, 1, 1, 2, 0, -1]), (later, [1, -1, 0])):
        inputs = models.Inputs(None).with_covariates({"groups": values})
        assert (inputs.groups.tolist(), inputs.n_groups) == (numbers, 3)


def test_scores_that_do_not_apply_are_missing(monkeypatch):
    counts, fit = CORPUS.counts, models.fit_lda(CORPUS.counts, 3)

    def scores():
        completion = Completion.split(counts[:20], counts[20:])
        tables = score_models([Candidate("m", fit, (), fit)], counts, ["w"] * 60, None, completion)
        return tables.models[["heldout", "dispersion", "coherence"]].notna().iloc[0].tolist()

    assert scores() == [True, True, True]
    monkeypatch.setattr(type(fit), "scores", ())
    assert scores() == [False, False, True]


def test_effects_regress_theta_if_the_family_says_so(monkeypatch):
    fit = replace(models.fit_lda(CORPUS.counts, 3), theta=CORPUS.theta)
    monkeypatch.setattr(type(fit), "shares_from", "theta")
    group = CORPUS.design[:, 1]
    documents = pd.DataFrame({"group": np.where(group, "b", "a")})
    contrasts = topic_effects(fit, CORPUS.counts, documents, "~ group").contrasts
    difference = CORPUS.theta[group == 1].mean(axis=0) - CORPUS.theta[group == 0].mean(axis=0)
    assert contrasts["estimate"].to_numpy() == pytest.approx(difference, abs=1e-6)
