"""What is checked and chosen before any fit."""

import numpy as np
import pandas as pd
import pytest

from topicgrid.errors import StudyError
from topicgrid.topics.effects import EffectSettings, prepare_effect


@pytest.fixture
def documents():
    rng = np.random.default_rng(0)
    text = np.arange(600) // 2
    speaker, year = text // 10, rng.integers(1990, 2020, 300)[text]
    return pd.DataFrame(
        {
            "text_id": text.astype(str),
            "speaker": [f"s{number}" for number in speaker],
            "party": np.where(speaker % 2, "left", "right"),
            "side": np.where(speaker % 2, "L", "R"),
            "wing": speaker % 4,
            "age": rng.uniform(30, 70, 30)[speaker],
            "year": year,
            "term": (year - 1990) // 2,
            "session": year.astype(str),
            "mood": rng.choice(["calm", "angry"], 300)[text],
            "tags": [["a"]] * 600,
        }
    )


def ask(documents, author=None, **settings):
    return prepare_effect("e", EffectSettings(**settings), documents, author)


@pytest.mark.parametrize(
    ("settings", "cluster"),
    [
        ({"formula": "~ party"}, "speaker"),
        ({"formula": "~ s(age, df=4)"}, "speaker"),
        ({"formula": "~ party + mood", "vary": "mood"}, "text_id"),
        ({"formula": "~ year"}, "text_id"),
        ({"formula": "~ speaker"}, "text_id"),
        ({"formula": "~ mood", "author": "Speaker"}, "speaker"),
        ({"formula": "~ speaker", "author": "speaker"}, "text_id"),
        ({"formula": "~ party", "author": "speaker", "cluster": "wing"}, "wing"),
    ],
)
def test_clusters_follow_the_tested_covariate(documents, settings, cluster):
    question = ask(documents, **settings)
    assert question.cluster == cluster
    assert f"{documents[cluster].nunique()} clusters" in question.note


def test_speakers_are_found_despite_blanks_and_changes_of_party(documents):
    documents.loc[:9, "party"] = "left"
    documents.loc[596:, "speaker"] = None
    question = ask(documents.drop(columns="age"), formula="~ party")
    assert (
        "32 clusters (Bell and McCaffrey 2002), by speaker, because party hardly varies"
        in question.note
    )


def test_six_speakers_are_clusters_though_each_has_many_debates(documents):
    six = documents[:120].drop(columns=["wing", "age"]).assign(debate=np.arange(120) // 4)
    assert ask(six, formula="~ party").cluster == "speaker"


def test_a_score_is_no_cluster_for_its_own_bands(documents):
    scores = documents[["text_id"]].assign(score=documents["year"] - 2005)
    assert (
        ask(scores.assign(tone=np.sign(scores["score"]).astype(str)), formula="~ tone").cluster
        == "text_id"
    )


def test_the_cells_of_an_experiment_are_no_clusters(documents):
    cells = documents[["text_id", "party"]].assign(condition=documents["wing"])
    assert ask(cells, formula="~ party").cluster == "text_id"


def test_a_rare_numeric_flag_is_still_contrasted(documents):
    question = ask(documents.assign(flag=(np.arange(600) < 20) * 1), formula="~ flag")
    assert question.contrasts[0].labels.to_numpy().tolist() == [["flag", "1", "0"]]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"formula": "~ partie"}, "formula: there is no column 'partie'. Did you mean 'party'"),
        ({"formula": "~ 1"}, "formula: it names no covariate"),
        ({"formula": "~ blank"}, "formula: 'blank' is blank in 1 text.*drop_missing"),
        ({"formula": "~ party + speaker"}, "formula: speaker cannot be told apart from party"),
        ({"vary": "mood"}, "vary: 'mood' is not in the formula"),
        ({"reference": "Left"}, "reference: .* Did you mean 'left'"),
        ({"cluster": "speakers"}, "cluster: there is no column"),
        ({"cluster": "blank"}, "cluster: 'blank' is blank"),
        ({"cluster": "side"}, "cluster: 'side' makes 2 cluster"),
        ({"weights": "blank"}, "weights: 'blank' is blank"),
        ({"weights": "mood"}, "weights: 'mood' holds '"),
        ({"weights": "negative"}, "weights: 'negative' holds '-1'"),
        ({"weights": "zero"}, "weights: 'zero' holds only zeros"),
        ({"weights": "one"}, "weights: only 1 cluster"),
        ({"weights": "age", "match_r": True}, "R's method has no clusters or weights"),
    ],
)
def test_mistakes_name_their_key(documents, settings, message):
    row = np.arange(600)
    documents = documents.assign(
        blank=np.where(row, row, np.nan), negative=row - 1, zero=0, one=(row == 0) * 1
    )
    with pytest.raises(StudyError, match=rf"^effects\.e[.:] ?{message}"):
        ask(documents, **{"formula": "~ party"} | settings)
