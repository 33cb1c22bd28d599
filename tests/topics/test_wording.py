"""The words that a group uses more, against statsmodels and planted truth."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import sparse
from worded import plant_wording

from topicgrid.models import fit_lda, fit_stm
from topicgrid.topics import topic_wording
from topicgrid.topics.wording.comparison import compare_wording
from topicgrid.topics.wording.passages import are_general, leading_words
from topicgrid.topics.wording.sides import prepare_sides

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TOKENS = np.arange(600)


def wording(corpus, fit, formula="~ party + year", vary="party", **columns):
    documents = corpus.documents.assign(**columns)
    return topic_wording(fit, corpus.counts, TOKENS, documents, formula, vary, author="speaker")


@pytest.mark.parametrize("family", ["lda", "stm with content"])
def test_planted_words_are_found_and_few_others(family):
    n_true = n_listed = 0
    for seed in range(5, 8):
        corpus = plant_wording(seed, ratio=5)
        fit = (
            fit_lda(corpus.counts, 6)
            if family == "lda"
            else fit_stm(corpus.counts, 6, content=corpus.groups)
        )
        clear = wording(corpus, fit).query("clear")
        n_true += sum(
            t in corpus.words[level == "b"] for level, t in zip(clear["level"], clear["token"])
        )
        n_listed += len(clear)
    assert n_true >= 0.8 * 90 and n_true >= 0.9 * n_listed


@pytest.mark.parametrize("n_levels", [2, 3])
def test_estimates_and_errors_are_those_of_a_clustered_regression(n_levels):
    corpus = plant_wording(1, n=900, speakers=150)
    fit = fit_lda(corpus.counts, 6)
    documents = corpus.documents.assign(
        side=corpus.documents["speaker"] % n_levels, w=lambda d: 1 + d["year"] % 3
    )
    table = topic_wording(
        fit,
        corpus.counts,
        TOKENS,
        documents,
        "~ factor(side) + year",
        "side",
        author="speaker",
        weights="w",
    )
    row = table.query("level == '1'").nlargest(1, "count").iloc[0]
    joint = fit.theta[:, :, None] * (fit.beta + 1e-200)
    own = corpus.counts.toarray() * (joint / joint.sum(axis=1, keepdims=True))[:, row["topic"] - 1]
    lengths = own.sum(axis=1) + 1e-300
    kept, design = (
        lengths >= 0.2,
        sm.add_constant(np.column_stack([documents["side"] == 1, documents["year"]])),
    )
    model = sm.WLS(
        (own[:, row["token"]] / lengths)[kept],
        design[kept],
        (lengths * documents["w"])[kept].to_numpy(),
    )
    theirs = model.fit(cov_type="cluster", cov_kwds={"groups": documents["speaker"][kept]})
    assert row["estimate"] == pytest.approx(theirs.params[1]) == row["share"] - row["others"]
    assert (row["high"] - row["low"]) / 2 == pytest.approx(2 * theirs.bse[1], rel=0.06)


def repeated(corpus, factors):
    """With some words of the second topic said more often. Gives a function from columns and a
    formula to the ranks of those that are clear for party b."""
    counts, words = corpus.counts.toarray(), np.argsort(-corpus.beta[0, 1])[12:]
    for word, factor in zip(words, factors):
        counts[:, word] += np.random.default_rng(1).poisson(factor * counts[:, word])
    corpus = corpus._replace(counts=sparse.csr_array(counts))
    fit = fit_lda(corpus.counts, 6)

    def clear(formula, **columns):
        listed = wording(corpus, fit, formula, **columns).query("clear and level == 'b'")["token"]
        return np.flatnonzero(np.isin(words[: len(factors)], listed)).tolist()

    return clear


def test_one_speakers_word_is_not_his_partys():
    corpus = plant_wording(2, ratio=1, n=3000)
    speaker = corpus.documents["speaker"].mask(lambda own: own % 8 == 1, 1)
    clear = repeated(corpus, [10 * (speaker == 1)])
    assert clear("~ party", speaker=range(3000)) == [0] and clear("~ party", speaker=speaker) == []


def test_one_periods_word_is_not_the_partys_that_spoke_then():
    corpus = plant_wording(2, ratio=1, n=3000)
    late = np.random.default_rng(1).random(3000) < 0.1 + 0.8 * corpus.groups
    clear = repeated(corpus, [10 * late, 3 * corpus.groups])
    assert clear("~ party") == [0, 1] and clear("~ party + late", late=late) == [1]


def test_placebos_and_differences_in_attention_list_no_words():
    corpus = plant_wording(3, ratio=1, gap=0.1)
    fit = fit_lda(corpus.counts, 6)
    assert wording(corpus, fit)["clear"].sum() <= 1
    halves = (
        np.random.default_rng(seed).permutation(40)[corpus.documents["speaker"]] < 15
        for seed in range(10)
    )
    assert (
        sum(wording(corpus, fit, party=half).query("clear")["topic"].nunique() for half in halves)
        <= 3
    )


def test_columns_without_an_effect_blanks_and_groups_that_are_languages():
    corpus = plant_wording(5)
    fit, documents = fit_lda(corpus.counts, 6), corpus.documents
    documents["with blanks"] = documents["party"].mask(documents.index % 5 == 0)
    documents["same"] = "x"

    def compare(columns, **changes):
        sides = prepare_sides(columns, documents.assign(**changes), (), "speaker")
        return compare_wording(fit.beta, fit.theta, corpus.counts, TOKENS, sides)

    table = compare(["with blanks", "Year", "same"])
    assert table.groupby("covariate")["level"].nunique().to_dict() == {"with blanks": 2, "year": 4}
    assert table.groupby("covariate")["clear"].sum()["with blanks"] > 20
    assert compare(["party"], language=documents["party"]).empty


def test_a_word_that_is_a_groups_in_three_topics_is_general():
    rows = [(t, "a", "reuters", True) for t in (1, 2, 3)] + [(4, "a", "reuters", False)]
    rows += [(1, "a", "gangs", True), (2, "a", "gangs", True), (3, "b", "gangs", True)]
    table = pd.DataFrame(rows, columns=["topic", "level", "token", "clear"]).assign(covariate="c")
    table = table.assign(general=are_general, p_value=0.0)
    assert table["general"].tolist() == [True] * 3 + [False] * 4
    assert leading_words(table.query("topic == 1")).tolist() == ["gangs"]
