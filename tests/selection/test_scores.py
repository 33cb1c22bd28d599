import numpy as np
import pandas as pd
import pytest
from inaugural import R_FIT, built, r_fit

from topicgrid import selection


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
