import numpy as np
import pandas as pd
import pytest
from planted import plant
from scipy import linalg, sparse

from topicgrid import models, topics
from topicgrid.topics.specifications import sign_agreement

TOKENS = [f"w{i}" for i in range(300)]


def verdicts(counts, fit):
    """Against the same K from another start, a larger K and another family."""
    chosen, noise = fit(counts, 5), topics.shuffle_words(counts)
    null = fit(noise, 5)

    def words(model):
        return topics.in_single_words(model.beta, TOKENS, model.theta.mean(axis=0))

    others = [chosen, fit(counts, 5, seed=2), fit(counts, 7), models.fit_lda(counts, 6)]
    matches = pd.concat(
        topics.match_topics(words(chosen), words(other), words(null)).assign(k=len(other.beta))
        for other in others
    )
    scores = topics.cohesion(chosen.beta, counts)
    baseline = topics.noise_baseline(scores, topics.cohesion(null.beta, noise))
    return topics.judge_topics(matches, scores["cohesion"].to_numpy(), baseline)["verdict"].tolist()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", ["stm", "lda", "nmf"])
def test_planted_topics_are_robust_and_those_of_shuffled_words_are_not(family, seed):
    counts, fit = plant(5, 500, 300, 60, seed=seed).counts, getattr(models, f"fit_{family}")
    assert verdicts(counts, fit) == ["robust"] * 5
    assert set(verdicts(topics.shuffle_words(counts, seed=9), fit)) <= {"like noise", "weak"}


def blocks(*ranges):
    beta = np.array([[1.0 * (a <= i < b) for i in range(300)] for a, b in ranges]) + 1e-4
    return topics.in_single_words(beta / beta.sum(axis=1, keepdims=True), TOKENS)


def test_recurring_splitting_merging_and_vanishing():
    chosen = blocks((0, 40), (40, 80), (80, 130), (130, 170), (200, 300))
    other = blocks((40, 60), (0, 40), (60, 80), (80, 170))
    other = other._replace(
        beta=np.vstack([other.beta, np.r_[np.ones(200), np.zeros(100)] / 200]),
        prevalence=np.ones(5),
    )
    other.beta[:, 200:] = 0
    noise = topics.in_single_words(np.random.default_rng(0).dirichlet([0.1] * 300, 5), TOKENS)
    matches = topics.match_topics(chosen, other, noise)
    assert matches["status"].tolist() == ["recurs", "splits", "recurs", "merges", "vanishes"]
    assert matches["parts"].tolist()[:2] == [[2], [1, 3]]


def test_compounds_are_split_to_compare():
    words = topics.in_single_words(np.array([[0.5, 0.3, 0.2]]), ["civil_war", "war", "peace"])
    assert dict(zip(words.words, words.beta[0])) == {"civil": 0.5, "war": 0.8, "peace": 0.2}


def test_sign_agreement():
    table = pd.DataFrame(
        {
            "estimate": [2, 1, 3, -1, np.nan],
            "low": [1, -1, 1, -2, np.nan],
            "high": [3, 2, 4, -0.5, np.nan],
        }
    ).assign(effect="e", topic=1, covariate="c", level="b", reference="a")
    table["p_value"] = [0.01, 0.5, 0.01, 0.01, np.nan]
    row = sign_agreement(table.assign(is_chosen=table.index == 0)).iloc[0]
    assert row[["tested", "found", "same_sign", "significant", "opposite"]].tolist() == [
        4,
        3,
        2,
        1,
        1,
    ]


@pytest.mark.parametrize("family", ["stm", "lda", "nmf"])
def test_two_themes_with_nine_topics_are_flagged_and_with_two_are_not(family):
    rng = np.random.default_rng(0)
    themes = np.kron(np.eye(2), rng.dirichlet(np.ones(30)))
    counts = sparse.csr_matrix(rng.multinomial(50, themes[np.arange(200) % 2]))
    for k, expected in ((9, True), (2, False)):
        fit = getattr(models, f"fit_{family}")(counts, k)
        pairs = topics.topic_correlations(fit.beta, fit.theta)
        assert (pairs["near_identical"] | pairs["inseparable"]).any() == expected
        assert (pairs["similarity"][pairs["near_identical"]] > 0.7).all()


def test_one_word_in_most_texts_does_not_raise_the_bar_for_every_topic():
    plain = plant(8, 1500, 299, 6).counts
    retweets = np.random.default_rng(0).random((1500, 1)) < 0.7
    counts = sparse.hstack([plain, sparse.csr_array(retweets * 1)], format="csr")
    fits = [(counts, 9), (counts, 11), (topics.shuffle_words(counts), 9)]
    matches = topics.match_topics(
        *(topics.in_single_words(models.fit_stm(*fit).beta, TOKENS) for fit in fits)
    )
    assert matches["chance"].max() < 0.6
    assert matches["status"].isin(["recurs", "splits"]).sum() >= 7


def test_a_few_long_documents_do_not_hide_the_topic_of_the_short_ones():
    short, long = plant(3, 600, 150, 8), plant(2, 30, 150, 2000, seed=1)
    counts = sparse.block_diag([short.counts, long.counts], format="csr")
    beta = linalg.block_diag(short.beta, long.beta)
    assert (topics.cohesion(beta, counts)["cohesion"][:3] > 10).all()


def test_robust_means_three_quarters_of_the_fits_that_are_counted():
    matches = pd.DataFrame({"topic": 1, "k": 3, "status": ["recurs", "merges", "merges"]})
    judged = topics.judge_topics(matches, np.array([9, 9]), np.array([2, 2])).iloc[0]
    assert judged[["found", "tested", "verdict"]].tolist() == [1, 3, "fragile"]


def test_a_merger_counts_against_a_topic_only_where_there_was_room_for_it():
    matches = pd.DataFrame(
        {"topic": [1, 1, 2, 2], "k": [2, 3, 3, 3], "status": ["merges", "recurs"] * 2}
    )
    judged = topics.judge_topics(matches, np.array([9, 9, 9]), np.array([2, 2, 7]))
    assert judged["verdict"].tolist() == ["robust", "fragile", "weak"]


def test_half_of_a_merger_is_not_held_to_the_bar_of_a_whole_match():
    chosen, other = blocks((0, 100), (100, 200), (200, 300)), blocks((0, 100), (100, 300))
    matches = topics.match_topics(chosen, other, blocks((33, 133)))
    half = matches.iloc[1:].query("status != 'recurs'").iloc[0]
    assert half["chance"] < half["similarity"] < half["chance"] + 0.25 * (1 - half["chance"])
    assert half["status"] == "merges"
