from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from inaugural import R_FIT, built, r_fit
from planted import plant

from topicgrid import selection
from topicgrid.exports import to_gensim
from topicgrid.models import Inputs, fit_stm
from topicgrid.models.family import as_model
from topicgrid.models.starts import fit_start


def test_scores_from_rs_fit_equal_the_reference():
    beta, theta = r_fit()
    counts = built("bigrams").counts.matrix
    assert selection.coherence(beta, counts) == pytest.approx(R_FIT["coherence_by_rank"], abs=1e-9)
    assert selection.exclusivity(beta) == pytest.approx(R_FIT["exclusivity"], abs=1e-9)
    assert selection.dispersion(counts, theta, beta) == pytest.approx(R_FIT["dispersion"], rel=1e-6)


def test_words_that_never_meet_have_finite_scores():
    counts, beta = np.eye(4), np.array([[0.4, 0.3, 0.2, 0.1]])
    assert selection.coherence(beta, counts) == pytest.approx(6 * np.log(0.01 / 1.01))
    assert -1 <= selection.npmi(beta, counts)[0] < -0.8


@pytest.mark.parametrize("seed", range(20))
def test_frontier_agrees_with_brute_force(seed):
    points = np.random.default_rng(seed).integers(5, size=(9, 2)).astype(float)
    expected = [not any(a > x and b > y for a, b in points) for x, y in points]
    assert selection.on_frontier(*points.T).tolist() == expected


def test_an_undefined_score_neither_wins_nor_beats():
    assert selection.on_frontier([np.nan, 1, np.inf], [9, 1, 9]).tolist() == [False, True, False]


def grid(**columns):
    usual = {"vocabulary": "v", "model": "m", "k": [5, 10, 15], "frontier": True, "converged": True}
    return pd.DataFrame(
        usual | {"coherence": -1.0, "exclusivity": 9.0, "heldout_se": 0.02} | columns
    )


@pytest.mark.parametrize(
    ("columns", "k", "words"),
    [
        ({"heldout": [-7.2, -7.01, -7.0]}, 10, "within one standard error"),
        ({"heldout": [-7.2, -7.1, -7.0]}, 15, "edge of the grid, so try larger"),
        ({"heldout": [-7.2, -7.1, -7.0], "frontier": [True, True, False]}, 10, "best held-out"),
        ({"heldout": [np.nan, -7.1, -7.3]}, 10, "best held-out"),
        ({"heldout": np.nan, "coherence": [3, 2, 1], "exclusivity": [1, 2, 3]}, 10, "no held-out"),
        ({"heldout": [-7.0, -7.1, -7.2], "converged": False}, 5, "did not converge"),
    ],
)
def test_choice(columns, k, words):
    chosen = selection.choose_model(grid(**columns))
    assert chosen["k"] == k
    assert words in chosen["reason"]


def test_choice_never_compares_vocabularies():
    models = pd.concat([grid(heldout=[-8, -7, -9]), grid(vocabulary="small", heldout=[-1, -2, -3])])
    chosen = selection.choose_model(models.reset_index(drop=True))
    assert (chosen["vocabulary"], chosen["k"]) == ("v", 10)


def test_npmi_agrees_with_gensim():
    gensim = pytest.importorskip("gensim")
    beta, table = r_fit()[0], built("bigrams").counts
    bags, tokens = to_gensim(table.matrix, table.tokens["token"])
    texts = [[tokens[i] for i, _ in bag] for bag in bags]
    top = [[tokens[i] for i in np.argsort(-row)[:10]] for row in beta]
    # A window longer than any text makes each text one observation.
    theirs = gensim.models.CoherenceModel(
        topics=top,
        texts=texts,
        dictionary=gensim.corpora.Dictionary(texts),
        coherence="c_npmi",
        window_size=10**6,
        processes=1,
    )
    assert selection.npmi(beta, table.matrix) == pytest.approx(theirs.get_coherence_per_topic())


def test_agreement_against_all_matchings():
    rng = np.random.default_rng(0)
    first, second = rng.random((2, 4, 25))

    def average_jaccard(a, b):
        tops = [(set(np.argsort(-a)[:d]), set(np.argsort(-b)[:d])) for d in range(1, 11)]
        return np.mean([len(x & y) / len(x | y) for x, y in tops])

    best = max(
        np.mean([*map(average_jaccard, first, second[list(p)])]) for p in permutations(range(4))
    )
    assert selection.agreement(first, [second, first[::-1]]).mean() == pytest.approx((best + 1) / 2)
    assert np.isnan(selection.agreement(first, [])).all()


def test_heldout_score_against_dense_algebra():
    counts = plant(3, 200).counts
    completion, fit = selection.Completion.split(counts[:40], counts[40:]), fit_stm(counts[40:], 3)
    assert ((completion.seen + completion.hidden) != counts[:40]).nnz == 0
    assert np.abs(completion.seen.sum(axis=1).A1 - completion.lengths).max() == 1
    mixed = 0.999 * fit.infer(completion.seen) @ fit.beta + 0.001 * completion.background
    expected = (completion.hidden.toarray() * np.log(mixed)).sum(axis=1)
    assert completion.log_likelihoods(fit) == pytest.approx(expected)


@pytest.mark.parametrize(("n_texts", "whole"), [(100, True), (20, False)])
def test_heldout_documents_are_training_originals(n_texts, whole):
    documents = pd.DataFrame({"text_id": np.arange(1000) % n_texts, "duplicate_of": None})
    documents["split"] = np.where(documents["text_id"] % 5 == 0, "test", "train")
    heldout = pd.Series(selection.choose_heldout(documents))
    assert documents["split"][heldout].tolist() == ["train"] * 80
    assert (heldout.groupby(documents["text_id"]).nunique().max() == 1) == whole


def test_dispersion_of_the_true_model_is_about_one_and_sampling_keeps_it(monkeypatch):
    truth = plant(3, 3000, 100, length=300)
    exact = selection.dispersion(truth.counts, truth.theta, truth.beta)
    assert exact == pytest.approx(1.05, abs=0.1)
    monkeypatch.setattr("topicgrid.selection.residuals.MAX_CELLS", 1)
    assert selection.dispersion(truth.counts, truth.theta, truth.beta) == pytest.approx(
        exact, rel=0.01
    )


@pytest.mark.parametrize("family", ["stm", "lda", "nmf"])
@pytest.mark.parametrize("truth", [5, 8, 12])
def test_the_choice_is_within_one_step_of_a_planted_k(truth, family):
    ks, counts = [3, 5, 8, 12, 16, 20], plant(truth, 800, 600, seed=truth).counts
    model = as_model({"family": family})
    candidates = (
        selection.Candidate(
            "m", fit_start(model, Inputs(counts), k), (), fit_start(model, Inputs(counts[80:]), k)
        )
        for k in ks
    )
    completion = selection.Completion.split(counts[:80], counts[80:])
    models = selection.score_models(
        candidates, counts, [*map(str, range(600))], None, completion
    ).models
    chosen = selection.choose_model(models.assign(vocabulary="v"))["k"]
    assert abs(ks.index(chosen) - ks.index(truth)) <= 1
